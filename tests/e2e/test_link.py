"""The robot link, spoken message by message."""

import json
import sqlite3
import struct
import time
from contextlib import suppress

import numpy
import pytest
from checks import history_of, kinds_of, refused
from harness import until

CHANNELS = ["x", "x_dot", "theta", "theta_dot"]
REMOTE = {"kind": "remote", "like": "cartpole"}


class Wire:
    def __init__(self, instance, **hello):
        self.socket = instance.client.socket(instance.path + "/robot", 30)
        self.welcome = self.ask(type="hello", **{"observations": CHANNELS, "actions": ["push"],
                                                 **hello})

    def tell(self, **message):
        self.socket.send(json.dumps(message))

    def hear(self):
        return json.loads(self.socket.recv() or "null")

    def ask(self, **message):
        self.tell(**message)
        return self.hear()

    def step(self, seq, observation=(0, 0, 0.01, 0), **fields):
        return self.ask(type="step", seq=seq, observation=observation, **fields)


def remote(client, name="a", **body):
    return client.create(name, preset="cartpole-rate-abcd-leak", body={**REMOTE, **body})


@pytest.mark.parametrize("hello, pointer", [
    ({"observations": CHANNELS[:3]}, "/observations"),
    ({"observations": [*CHANNELS[:3], "omega"]}, "/observations/3"),
    ({"observations": [*CHANNELS, "x"]}, "/observations/4"),
    ({"observations": [{"name": "x", "unit": "cm"}, *CHANNELS[1:]]}, "/observations/0/unit"),
    ({"actions": [{"name": "push", "low": 0}]}, "/actions/0/low"),
    ({"period": "10ms"}, "/period"),
])
def test_a_mismatch_is_refused_before_anything_moves(client, hello, pointer):
    a = remote(client)
    good = Wire(a, period="20ms", actions=[{"name": "push", "low": -1, "high": 1, "unit": ""}])
    bad = Wire(a, **hello)
    assert (bad.welcome["type"], bad.welcome["pointer"], bad.hear()) == ("error", pointer, None)
    assert a.status()["tick"] == 0 and good.step(1)["type"] == "action"


def test_a_remote_life_is_the_simulated_one_in_any_order_and_either_form(client):
    local = client.create("local", preset="cartpole-rate-abcd-leak", paused=True)
    local.advance("300 steps")
    replay = local.replay("0s", "300 steps")
    order = CHANNELS[::-1]
    steps = numpy.stack([replay[f"steps.observations.{name}"] for name in order], axis=1)
    a = remote(client)
    assert a.status()["state"] == "waiting"
    wire = Wire(a, observations=order)
    assert [channel["name"] for channel in wire.welcome["observations"]] == order
    assert [wire.step(seq, list(step))["action"][0] for seq, step in enumerate(steps)] == list(
        replay["steps.actions.push"])
    assert a.status()["state"] == "running"

    text, binary = Wire(remote(client, "text")), Wire(remote(client, "binary"))
    for seq, step in enumerate(numpy.float32(steps).tolist()):
        binary.socket.send_binary(struct.pack("<BBHII5f", 1, seq % 2, 4, seq, 0, 0.5, *step))
        assert struct.unpack("<BBHIIf", binary.socket.recv()) == (
            2, 0, 1, seq, 0, *text.step(seq, step, reward=0.5, terminated=seq % 2 == 1)["action"])
    assert client.instance("text").hash() == client.instance("binary").hash()
    assert client.instance("text").status()["episodes"] == 150


def test_in_lockstep_every_step_gets_one_reply_whatever_is_wrong_with_it(client):
    a = remote(client, limits={"push": [-0.25, 0.25]})
    wire = Wire(a)
    first = wire.step(5)
    assert abs(first["action"][0]) == 0.25 and wire.step(5) == first
    assert "must rise" in wire.step(4)["detail"]
    for observation, words in [([0, 0, None, 0], "finite"), ([0, 0], "needs 4"), ("x", "array")]:
        assert (reply := wire.step(6, observation))["seq"] == 6 and words in reply["detail"]
    assert "finite" in wire.step(6, reward=None)["detail"]
    wire.socket.send('{"type": "step", "seq": 6, "observation": [NaN, 0, 0, 0]}')
    assert "invalid JSON" in wire.hear()["detail"]
    wire.socket.send_binary(struct.pack("<BBHII5f", 1, 0, 4, 6, 0, 0, 0, float("inf"), 0, 0))
    assert "finite" in wire.hear()["detail"]
    assert a.status()["tick"] == 1

    a.pause()
    for seq in (9, 10):
        wire.tell(type="step", seq=seq, observation=[0] * 4)
    assert wire.ask(type="heartbeat") == {"type": "heartbeat"} and a.status()["tick"] == 1
    a.resume()
    assert [wire.hear()["seq"], wire.hear()["seq"]] == [9, 10]
    counts = a.link()["counts"]
    assert [counts[key] for key in ("answered", "missing", "repeated", "refused")] == [3, 3, 2, 6]
    with suppress(ConnectionError):
        wire.socket.send("x" * 300000)
    until(lambda: not a.link()["connected"])


def test_a_new_connection_fences_off_the_old_and_a_life_without_one_waits(client):
    a = remote(client)
    old = Wire(a)
    old.step(1)
    new = Wire(a)
    assert new.welcome["tick"] == 1 and "taken control" in old.hear()["detail"]
    assert new.step(1)["type"] == "action"
    new.socket.shutdown()
    until(lambda: a.status()["state"] == "waiting")
    assert a.fork().status()["state"] == "waiting" and a.status()["tick"] == 2
    with refused(409, "robot"):
        a.advance("1s")
    with refused(422, "simulated"):
        client.submit("stability", instance="a")
    last = Wire(a)
    a.delete()
    assert "deleted" in last.hear()["detail"]
    with refused(409):
        Wire(client.create(preset="lever", paused=True))


def test_hardware_is_in_shadow_until_armed_and_again_after_a_reconnect(client):
    a = remote(client, mode="realtime", expiry="30s", heartbeat="30s")
    with refused(409, "no robot"):
        a.arm()
    wire, before = Wire(a), a.hash()
    shadows = [wire.step(seq) for seq in range(3)]
    assert not wire.welcome["armed"] and {reply["type"] for reply in shadows} == {"shadow"}
    assert (a.hash(), a.status()["state"]) == (before, "waiting")
    assert a.arm()["armed"] and wire.hear() == {"type": "armed"}
    assert wire.step(3) == {**shadows[0], "type": "action", "seq": 3, "expires_us": 30000000}
    a.disarm()
    assert wire.hear() == {"type": "disarmed"} and wire.step(4)["type"] == "shadow"
    a.arm()
    assert Wire(a).step(1)["type"] == "shadow" and a.status()["tick"] == 1
    assert {"robot_connected", "armed", "disarmed"} <= set(kinds_of(a))


def test_in_real_time_the_newest_step_wins_and_nothing_races_to_catch_up(client):
    a = remote(client, mode="realtime", arming=False, period="200ms", expiry="30s", heartbeat="2s")
    wire = Wire(a)
    began = time.monotonic()
    for seq in (*range(1, 101), 50):
        wire.tell(type="step", seq=seq, observation=[0] * 4, round_trip_us=100)
    while wire.hear()["seq"] < 100:
        pass
    ticks = a.status()["tick"]
    assert ticks <= 2 + (time.monotonic() - began) / 0.19
    assert wire.hear()["retry"]
    link = a.link()
    assert (link["counts"]["superseded"], link["counts"]["repeated"]) == (100 - ticks, 1)
    assert link["histograms"]["round_trip"][link["histograms"]["below_us"].index(128)] == 101


def test_a_step_that_expires_in_the_daemon_is_dropped_and_counted(client):
    a = remote(client, mode="realtime", arming=False, period="4s", expiry="300ms")
    wire = Wire(a)
    wire.step(1)
    wire.tell(type="step", seq=2, observation=[0] * 4)
    until(lambda: a.link()["counts"]["deadlines_missed"] == 1)
    assert a.status()["tick"] == 1 and sum(a.link()["histograms"]["overrun"]) == 1


def test_a_remote_life_survives_a_crash_and_can_be_replayed(daemon):
    a = remote(daemon.client)
    wire = Wire(a)
    actions = []
    for seq in range(300):
        if seq == 100:
            at_100 = a.hash()
        if seq == 150:
            a.perturb("jolt")
        actions += wire.step(seq, [seq / 300, 0, numpy.sin(seq) / 10, 0], reward=seq)["action"]
    expected = a.hash(), history_of(a)
    with sqlite3.connect(daemon.data / "perennial.db") as store:
        until(lambda: store.execute("SELECT max(end) FROM inputs").fetchone() == (300,))
    store.close()
    daemon.crash()
    assert (a.hash(), history_of(a)) == expected
    assert list(a.replay("0s", "6s")["steps.actions.push"]) == actions
    assert a.fork().fork(at="100 steps").hash() == at_100
    a.restore(at="100 steps")
    Wire(a).step(1)
    after = a.hash()
    a.pause()
    daemon.crash()
    assert a.hash() == after


def test_a_brain_moves_to_a_robot_and_back(client):
    rover = client.create("rover", preset="rover", paused=True)
    rover.protocol([{"kind": "swap_actions", "at": "1h"},
                    {"kind": "scale", "property": "mass", "factor": 2, "at": "1h"}])
    rover.advance("60s")
    real = rover.fork("real", body={"kind": "remote", "like": "rover"}, paused=False)
    assert numpy.array_equal(real.synapses()["theta"], rover.synapses()["theta"])
    assert history_of(real, metrics="reward") == history_of(rover, metrics="reward")
    assert [item["kind"] for item in real.perturbations()] == ["swap_actions"]
    channels = rover.description()
    wire = Wire(real, observations=channels["observations"], actions=channels["actions"])
    for seq in range(100):
        wire.step(seq, reward=1)
    back = real.fork("back", body={"kind": "rover"}, paused=True)
    assert numpy.array_equal(back.synapses()["theta"], real.synapses()["theta"])
    assert back.advance("10s")["age_s"] == 70 + 100 * channels["period_s"]
    with refused(422, "4 observations and 2 actions", "/body"):
        rover.fork(body={"kind": "cartpole"})


def test_a_thousand_reconnects_leak_nothing(client):
    a = remote(client, mode="realtime", expiry="30s")

    def after_reconnects(count):
        for _ in range(count):
            wire = Wire(a)
            wire.step(1) if _ % 50 == 0 else wire.tell(type="heartbeat")
            wire.socket.shutdown()
        return until(lambda: (lab := client.lab())["websockets"] == 0
                     and lab["http_connections"] == 1
                     and lab["memory_bytes"] == a.status()["memory_bytes"] and lab)

    before, after = after_reconnects(200), after_reconnects(1000)
    assert after["open_descriptors"] <= before["open_descriptors"] + 1
    assert after["threads"] <= before["threads"] + 1
    assert after["resident_bytes"] < before["resident_bytes"] + 3e6
