"""Lives far past the ends of 32-bit counters and of float32. Run with -s for figures."""

import random
import time

import numpy
import pytest

pytestmark = pytest.mark.long
DAYS, QUOTA_MB = 30, 64


def visit(instance, chance):
    """What clients do while a day passes. Some leave without a word."""
    with instance.stream("spikes", "reward", timeout=60) as stream:
        for _ in range(chance.randrange(3)):
            next(stream)
    instance.history("reward"), instance.events(), instance.synapses()


def test_thirty_days_of_swaps_lesions_kills_and_clients(serve):
    chance = random.Random(1)
    daemon = serve("--quota-mb", QUOTA_MB)
    a = daemon.client.create("a", preset="lever", seed=11, paused=True)
    a.protocol([{"kind": "swap_actions", "at": "24h", "every": "24h"},
                {"kind": "silence", "population": "hidden", "fraction": 0.2, "at": "30h",
                 "for": "2h", "every": "72h"},
                {"kind": "cut", "fraction": 0.1, "at": "54h", "every": "72h"}])
    readings = {}
    for day in range(1, DAYS + 1):
        a.advance(to=f"{day}d", wait=False)
        visit(a, chance)
        if day <= 10:
            time.sleep(chance.uniform(0, 3))
            daemon.crash()
        assert a.wait()["age_s"] == day * 86400
        time.sleep(0.3)
        readings[day] = daemon.client.lab()
        assert readings[day]["disk_bytes"] < QUOTA_MB << 20

    hours = a.history("completion_s", every="1h")["completion_s"].reshape(DAYS, 24)
    evenings = hours[:, 12:].mean(axis=1)
    recoveries = [int(numpy.argmax(day < 1.5)) + 1 for day in hours[1:]]
    unbroken = {key: [readings[day][key] for day in range(12, DAYS + 1)]
                for key in ("resident_bytes", "open_descriptors", "threads", "disk_bytes")}
    print(f"\ntick {a.status()['tick']}; hours 13-24 {numpy.round(evenings, 2)}; "
          f"hours to recover {recoveries}; days 12-30 {unbroken}")
    assert a.status()["tick"] > 2**31 and evenings.max() < 1.5
    assert [event["kind"] for event in a.events()].count("faulted") == 0
    assert max(unbroken["resident_bytes"]) < unbroken["resident_bytes"][0] + 4e6
    for key in "open_descriptors", "threads":
        assert min(unbroken[key][-5:]) <= min(unbroken[key][:5])


def test_plasticity_still_acts_after_2_to_the_25_steps(client):
    client.submit("evolve", preset="cartpole-lif-abcd", horizon=1000, seed=1, genome="g").result()
    a = client.create(genome="g", paused=True)

    def growth():
        before = a.synapses()["weight"].astype(float)
        a.advance("1000000 steps")
        return numpy.linalg.norm(a.synapses()["weight"] - before)

    early = growth()
    a.advance(to=f"{2**25} steps")
    late = growth()
    print(f"\nthe weights move by {early:.0f} in the first million steps and by {late:.0f} in "
          f"the million after 2^25; falls: {a.status()['episodes']}")
    assert late == pytest.approx(early, rel=0.2) and a.status()["state"] == "paused"
