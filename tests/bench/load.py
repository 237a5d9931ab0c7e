"""Five hundred levers in real time, and the API beside them."""

import selectors
import threading
import time
from contextlib import ExitStack

from bench.bench import percentiles_ms, show, speed_of, timed

LIVES = 500


def over(client, seconds):
    before = client.lab()
    time.sleep(seconds)
    after = client.lab()
    wall = after["uptime_seconds"] - before["uptime_seconds"]
    return {"cores": (after["cpu_seconds_total"] - before["cpu_seconds_total"]) / wall,
            "lives_in_real_time": (after["ticks_total"] - before["ticks_total"]) / wall / 1000,
            "resident_mb": after["resident_bytes"] / 1e6}


def spikes(client):
    fast = client.create(preset="lever", speed=1500)
    with fast.stream("spikes") as stream:
        count, gaps, began = 0, 0, time.monotonic()
        while (took := time.monotonic() - began) < 4:
            message = next(stream)
            count += len(message.get("ticks", ()))
            gaps += message["topic"] == "gap"
    fast.delete()
    show("one binary stream", spikes_per_s=count / took, gaps=gaps)


def viewers(client, instance):
    with ExitStack() as stack, selectors.DefaultSelector() as ready:
        for _ in range(100):
            socket = client.socket(instance.path + "/stream", topics="spikes,reward,body")
            stack.callback(socket.shutdown)
            ready.register(socket, selectors.EVENT_READ)
        figures, gaps = {}, 0
        watcher = threading.Thread(target=lambda: figures.update(over(client, 4)))
        watcher.start()
        while watcher.is_alive():
            gaps += sum('"gap"' in key.fileobj.recv() for key, _ in ready.select(0.1))
    show("with 100 viewers on one", **figures, gaps=gaps)


def stalled_viewers(bench):
    with bench.one_core() as daemon, ExitStack() as stack:
        lever = daemon.client.create(preset="lever", paused=True)
        lever.advance("2h")
        alone = speed_of(lever)
        for _ in range(20):
            stack.enter_context(lever.stream("spikes", "reward"))
        lever.advance("1h")
        show("20 viewers that never read, x real time", without=alone, beside=speed_of(lever),
             resident_mb=daemon.client.lab()["resident_bytes"] / 1e6)


def run(bench):
    stalled_viewers(bench)
    with bench.serve() as daemon:
        client = daemon.client
        show("idle", **over(client, 3))
        old = client.create(preset="routing", paused=True, network={
            "update": "10s", "ticks_per_step": 1,
            "populations": {"input": {"size": 8}}})
        old.advance("30d")
        empty = client.lab()["resident_bytes"]
        took = timed(lambda: [client.create(f"lever-{i}", preset="lever", seed=i, speed=1)
                              for i in range(LIVES)])
        time.sleep(2)
        show(f"{LIVES} levers", created_s=took, **over(client, 5),
             mb_each=(client.lab()["resident_bytes"] - empty) / LIVES / 1e6)
        one = client.instance("lever-7")
        show("status", **percentiles_ms(one.status, 2000))
        show("list of all", **percentiles_ms(lambda: list(client.instances()), 20))
        show("30 days of history, hourly", **percentiles_ms(
            lambda: client.send("GET", old.path + "/history", every="1h"), 50))
        spikes(client)
        viewers(client, one)
        show("restart", stop_s=timed(daemon.stop), start_s=timed(daemon.start))
        daemon.client.instance("lever-1").checkpoint()
        show("a checkpoint holds its life",
             ms=1e3 * daemon.client.lab()["checkpoint_longest_hold_seconds"])
