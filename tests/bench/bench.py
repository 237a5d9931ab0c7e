"""What the benchmarks share."""

import itertools
import json
import os
import subprocess
import time

import numpy
from harness import Daemon

ONE_CORE = ("taskset", "-c", "0")


class Bench:
    def __init__(self, folder, peers):
        self.folder, self.peers = folder, peers
        self.numbers = itertools.count()

    def serve(self, *flags, **options):
        return Daemon(self.folder / f"data{next(self.numbers)}", *flags, **options)

    def one_core(self, kernels=None):
        chosen = {"PERENNIAL_KERNELS": kernels} if kernels else {}
        return self.serve("--workers", 1, prefix=ONE_CORE, env={**os.environ, **chosen})

    def peer(self, *arguments):
        """The speed that a peer prints last, or NaN without peers."""
        if not self.peers:
            return float("nan")
        printed = subprocess.check_output([self.peers, *map(str, arguments)])
        return list(json.loads(printed).values())[-1]


def show(what, **figures):
    print(f"{what:44}", "  ".join(f"{name} {value:,.0f}" if abs(value) >= 1000
                                  else f"{name} {value:.3g}" for name, value in figures.items()),
          flush=True)


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def percentiles_ms(action, times):
    taken = [timed(action) * 1e3 for _ in range(times)]
    return {"median_ms": numpy.median(taken), "p99_ms": numpy.percentile(taken, 99)}


def speed_of(instance, seconds=1.0):
    """Simulated seconds per second of `advance`, in the first run that lasts that long."""
    by = 2
    while (took := timed(lambda: instance.advance(f"{by}s"))) < seconds:
        by = round(by * min(20, 1.3 * seconds / took)) + 1
    return by / took


def steps_per_second(client, seconds=1.5, **fields):
    """Of a whole evolve job, from its submission to its result."""
    generations = 2
    while True:
        began = time.perf_counter()
        steps = client.submit("evolve", seed=1, generations=generations, **fields).result()["steps"]
        if (took := time.perf_counter() - began) >= seconds:
            return steps / took
        generations = round(generations * min(8, 1.3 * seconds / took)) + 1
