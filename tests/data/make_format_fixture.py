"""Writes the fixture of a new format version: a data folder, an export and a genome.

    PYTHONPATH=tests:api/python python3 tests/data/make_format_fixture.py tests/data/format-N
"""

import json
import sqlite3
import sys
import tempfile
from pathlib import Path

import perennial
from harness import SMALL, Daemon

TINY = {"populations": {"hidden": {"size": 4}, "hidden2": {"size": 4}}}
MODEL = b"""<mujoco><worldbody><body><joint name="hinge"/><geom size="0.1"/></body></worldbody>
<actuator><motor joint="hinge"/></actuator></mujoco>"""


def fill(client):
    sampling = client.create("sampling", paused=True, **SMALL)
    sampling.advance("2s")
    sampling.checkpoint("named")
    sampling.protocol([{"kind": "silence", "fraction": 0.3, "for": "9s"},
                       {"kind": "swap_actions", "at": "8s", "every": "1h"}])
    sampling.advance("3.456s")
    evolved = client.submit("evolve", preset="cartpole-lif-abcd", network=TINY, generations=3,
                            genome="g")
    evolved.wait()
    client.submit("stability", genome="g", start_at="2200-01-01T00:00:00Z", every="1d")
    client.create("plastic", genome="g", paused=True).advance("30s")
    client.create("uploaded", paused=True, body=client.put_model("hinge", MODEL)["body"],
                  network={"populations": {"in": {"kind": "direct"},
                                           "out": {"kind": "rate", "size": 1}},
                           "projections": {"all": {"from": "in", "to": "out", "rule": "stdp"}},
                           "decoders": {"all": {"kind": "graded", "population": "out"}}})
    remote = client.create("remote", genome="g", body={"kind": "remote", "like": "cartpole"})
    with perennial.Robot(remote, ["x", "x_dot", "theta", "theta_dot"], ["push"]) as robot:
        for step in range(60):
            robot.step([0, 0, step / 600, 0], 1)
    client.create("deleted", genome="g", paused=True).delete()
    client.create_token("viewer", "viewer")
    return evolved.result()


def facts_of(instance):
    return {"hash": instance.client.call("GET", instance.path + "/hash"),
            "history": instance.client.call("GET", instance.path + "/history", metrics="reward"),
            "events": instance.events(), "perturbations": instance.perturbations()}


def main(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        with Daemon(Path(scratch) / "data") as daemon:
            client = daemon.client
            expected = {"result": fill(client), "instances": {
                item["name"]: facts_of(client.instance(item["name"]))
                for item in client.instances()}}
            (folder / "sampling.life").write_bytes(client.instance("sampling").export())
            (folder / "genome.json").write_text(json.dumps(client.genome("g")) + "\n")
        sqlite3.connect(daemon.data / "perennial.db").execute(
            "VACUUM INTO ?", [str(folder / "perennial.db")])
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


main(Path(sys.argv[1]))
