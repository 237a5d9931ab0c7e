"""A real daemon in a process of its own, for the end-to-end tests and the benchmarks."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import perennial

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("PERENNIAL", str(ROOT / "build/perennial"))

# Learns nothing worth knowing, but has every kind of state, and a step of several ticks.
SMALL = {
    "body": {"kind": "routing"},
    "network": {
        "reward": {"kind": "non_negative"},
        "populations": {
            "input": {"kind": "scattered", "size": 20, "observations": ["cue_x", "cue_y"]},
            "first": {"kind": "stochastic", "size": 4, "bias": 1},
            "second": {"kind": "stochastic", "size": 4, "bias": 1},
        },
        "projections": {"input": {"from": "input", "to": ["first", "second"], "rule": "sampling",
                                  "beta_per_s": 0.01}},
        "decoders": {name: {"kind": "spikes", "population": name} for name in ("first", "second")},
    },
}


def run(*arguments, **options):
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True,
                          **options)


def until(condition, seconds=60):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come true"
        time.sleep(0.01)
    return value


class Daemon:
    """Keeps its port across restarts, so that its client stays good."""

    client_class = perennial.Client

    def __init__(self, data, *flags, prefix=(), **options):
        self.data = Path(data)
        self.log = self.data.with_name(self.data.name + ".log")
        self.flags, self.prefix, self.options = flags, prefix, options
        self.address = "127.0.0.1:0"
        self.start()

    def start(self):
        command = [*self.prefix, PROGRAM, "serve", "--data", self.data, "--listen", self.address,
                   *self.flags]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE,
                                            stderr=log, text=True, **self.options)
        greeting = self.process.stdout.readline()
        assert greeting.startswith("Listening on"), self.log.read_text()
        self.url = greeting.split()[-1]
        self.address = self.url.removeprefix("http://")
        self.token = (self.data / "token").read_text().strip()
        self.client = self.client_class(self.url, self.token)

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(how)
        status = self.process.wait(120)
        self.process.stdout.close()
        assert status == (0 if how == signal.SIGTERM else -how), self.log.read_text()[-3000:]

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def crash(self):
        self.restart(signal.SIGKILL)

    def logged(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def __enter__(self):
        return self

    def __exit__(self, *unused):
        if not self.process.stdout.closed:
            self.stop()
