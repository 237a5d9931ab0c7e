"""The round trip of the robot in C, on loopback."""

import os
import subprocess
from pathlib import Path

from harness import PROGRAM


def drive(daemon, what):
    printed = subprocess.check_output(
        [Path(PROGRAM).with_name("example-robot"), *daemon.address.split(":"), "robot", "50000"],
        env={**os.environ, "PERENNIAL_TOKEN": daemon.token}, text=True)
    print(f"{what:44}", printed, end="", flush=True)


def run(bench):
    with bench.serve() as daemon:
        daemon.client.create("robot", preset="cartpole-lif-abcd-leak",
                             body={"kind": "remote", "like": "cartpole"})
        drive(daemon, "idle")
        daemon.client.submit("evolve", preset="ant-lif-abcd-leak")
        drive(daemon, "while evolution fills every core")
