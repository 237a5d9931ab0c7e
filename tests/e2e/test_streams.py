"""The WebSockets that carry telemetry."""

import http.client
import json

import numpy
from checks import refused
from harness import SMALL, until


def test_json_and_binary_carry_the_same(client):
    a = client.create("a", paused=True, **SMALL)
    text = client.socket(a.path + "/stream", 30, topics="spikes,reward,rewiring")
    binary = a.stream("spikes", "reward", "rewiring", timeout=30)
    a.advance("20s")
    a.delete()
    messages = [list(binary), [json.loads(message) for message in iter(text.recv, "")]]
    for topic, column in [("spikes", "ticks"), ("spikes", "neurons"), ("reward", "values"),
                          ("rewiring", "post")]:
        first, second = (numpy.concatenate([m[column] for m in each if m["topic"] == topic])
                         for each in messages)
        assert numpy.array_equal(first, second)


def test_bodies_activity_and_events_are_sampled_and_told(client):
    rover = client.create("rover", preset="rover")
    scene = rover.description()["scene"]
    with rover.stream("body", "activity", "events", timeout=30) as stream:
        rover.perturb("push")
        seen = {}
        while len(seen) < 3:
            seen.setdefault((message := next(stream))["topic"], message)
    assert len(seen["body"]["pose"]) == scene["pose_count"]
    assert len(seen["activity"]["values"]) == rover.status()["neurons"]
    assert seen["events"]["detail"]["request"] == [{"kind": "push"}]
    with refused(422):
        rover.stream("spike")


def test_the_lab_stream_tells_of_instances_and_jobs(client):
    with client.stream(timeout=30) as stream:
        client.create("a", paused=True, **SMALL).delete()
        job = client.submit("stability", preset="cartpole-lif-static")
        changes = []
        while not changes or changes[-1] != (job.id, "done"):
            message = next(stream)
            changes.append((message["job"]["id"], message["job"]["state"]) if "job" in message
                           else (message["instance"]["name"], message["change"]))
    assert changes[0] == ("a", "created") and ("a", "deleted") in changes
    assert (job.id, "running") in changes


def test_invariant_8_viewers_that_never_read_cost_bounded_memory_and_are_told(client):
    a = client.create("a", preset="lever", paused=True)
    twin = a.fork()
    stalled = [a.stream("spikes", "reward", timeout=60) for _ in range(20)]
    a.advance("1h")
    filled = client.lab()["resident_bytes"]
    a.advance("2h")
    assert client.lab()["resident_bytes"] < min(filled + 20e6, 120e6)
    twin.advance("3h")
    assert a.hash() == twin.hash()

    a.delete()
    covered = 0
    for message in stalled[0]:
        if message["topic"] == "reward":
            assert message["ticks"][0] == covered + 1
            covered = message["ticks"][-1]
        elif message.get("of") == "reward":
            assert message["from_tick"] == covered + 1
            covered = message["to_tick"]
        if covered == 3 * 3600_000:
            break
    assert covered == 3 * 3600_000


def test_sockets_that_come_and_go_leave_nothing_behind(daemon):
    client = daemon.client
    a = client.create("a", speed=50, **SMALL)
    descriptors = client.lab()["open_descriptors"]
    headers = {"Authorization": f"Bearer {daemon.token}"}
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13",
               "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==", **headers}
    for turn in range(100):
        connection = http.client.HTTPConnection(daemon.address, timeout=30)
        connection.request("GET", a.path, headers=headers)
        connection.getresponse().read()
        connection.request("GET", a.path + "/stream", headers=upgrade)
        assert turn % 2 or connection.getresponse().status == 101
        connection.close()
    until(lambda: (lab := client.lab())["websockets"] == 0
          and lab["open_descriptors"] <= descriptors)
    with a.stream():
        daemon.stop()
