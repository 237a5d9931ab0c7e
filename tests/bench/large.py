"""Levers of growing size, and what their records cost a neighbour."""

import threading
import time

from bench.bench import show, speed_of, timed

FIXED = {"to_inhibitory": 0.575, "from_inhibitory": 0.6, "among_inhibitory": 0.55}
SIZES = {"input": 200, "hidden": 30, "relay": 10, "up": 10, "down": 10, "inhibitory": 20}


def lever(client, times):
    """With so many times the synapses, and as much drive into each neuron at birth."""
    wider = times ** 0.5
    projections = {name: {"probability": chance / wider} for name, chance in FIXED.items()}
    projections |= dict.fromkeys(["input", "recurrent"], {"theta_offset": 3 + (times > 1) * 2})
    return client.create(preset="lever", paused=True, network={
        "populations": {name: {"size": round(size * wider)} for name, size in SIZES.items()},
        "projections": projections})


def worst_lag_ms(neighbour, action):
    """How far a paced instance's age falls behind the clock meanwhile, and how long that takes."""
    worker = threading.Thread(target=action)
    began = time.monotonic()
    start = neighbour.status()["age_s"]
    worker.start()
    worst = 0
    while worker.is_alive():
        age = neighbour.status()["age_s"]
        worst = max(worst, time.monotonic() - began - (age - start))
        time.sleep(0.005)
    return {"took_s": time.monotonic() - began, "neighbour_lag_ms": 1e3 * worst}


def run(bench):
    with bench.one_core() as daemon:
        for times in 1, 10, 100, 210:
            before = daemon.client.lab()["resident_bytes"]
            instance = lever(daemon.client, times)
            speed, status = speed_of(instance), instance.status()
            synapses = status["synapses"]["potential"]
            show(f"{times} levers", synapses=synapses, x_real_time=speed,
                 ns_a_synapse_second=1e9 / speed / synapses,
                 bytes_a_synapse=status["memory_bytes"] / synapses,
                 resident_mb=(daemon.client.lab()["resident_bytes"] - before) / 1e6)
    with bench.serve() as daemon:
        client = daemon.client
        neighbour = client.create(preset="lever", speed=1)
        show("create ten million", took_s=timed(lambda: lever(client, 210).change(notes="large")))
        large = client.instance(next(item["name"] for item in client.instances() if item["notes"]))
        large.advance("2s")
        for name, action in [("checkpoint", large.checkpoint), ("fork", large.fork),
                             ("synapses as npz", lambda: client.send(
                                 "GET", large.path + "/synapses", format="npz"))]:
            show(f"{name} of ten million", **worst_lag_ms(neighbour, action))
