"""The robots that ship: the Python class, its bridge and the example in C."""

import math
import os
import subprocess
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy
import perennial
import pytest
from harness import PROGRAM, until
from proxy import Proxy

# Its action is the tanh of its observation, so each action tells which observation it answers.
ECHO = {"populations": {"in": {"kind": "direct"}, "out": {"kind": "rate", "size": 1}},
        "projections": {"all": {"from": "in", "to": "out", "weight_mean": 1, "weight_sd": 0}},
        "decoders": {"all": {"kind": "graded", "population": "out"}}}
BODY = {"kind": "remote", "period": "20ms", "observations": ["count"], "actions": ["echo"]}
SAFE = [-1.0]


def test_through_a_bad_link_no_stale_action_is_applied_and_the_watchdog_acts(daemon):
    expiry_s = 0.2
    daemon.client.create("a", network=ECHO, body={**BODY, "mode": "realtime", "arming": False,
                                                  "expiry": f"{expiry_s}s"})
    token = daemon.client.create_token("robot", "robot", "a")
    proxy = Proxy(daemon.address)
    sent, applied = [], []
    robot = perennial.Robot(perennial.Client(proxy.url, token).instance("a"), ["count"], ["echo"],
                            safe_action=SAFE, on_action=lambda action: applied.append(action))

    def drive(seconds):
        """Returns whether the robot ends with a live action."""
        for _ in range(round(seconds / 0.02)):
            robot.send([len(sent) / 10000])
            sent.append(time.monotonic())
            time.sleep(0.02)
            now, action = time.monotonic(), robot.action
            assert action == SAFE or now < sent[round(math.atanh(action[0]) * 10000)] + expiry_s
        return action != SAFE

    with robot:
        until(lambda: drive(0.2))
        proxy.delay_s = 0.15
        assert not drive(1)
        until(lambda: applied[-1] == SAFE)
        proxy.delay_s = 0
        until(lambda: drive(0.2))
        proxy.flowing.clear()
        drive(0.6)
        assert applied[-1] == SAFE
        calls, ticks = len(applied), daemon.client.instance("a").status()["tick"]
        stalled_until = len(sent) + 50
        assert not drive(1.4)
        assert len(applied) == calls and daemon.client.instance("a").status()["tick"] == ticks
        proxy.flowing.set()
        until(lambda: drive(0.2))
        assert all(action == SAFE or math.atanh(action[0]) * 10000 > stalled_until
                   for action in applied[calls:])
        connections = robot.connections
        proxy.cut()
        until(lambda: drive(0.2) and robot.connections > connections)
    assert applied[-1] == SAFE
    proxy.close()


def test_a_lockstep_robot_waits_out_a_restart_but_yields_to_another(daemon):
    a = daemon.client.create("a", network=ECHO, body=BODY)
    with pytest.raises(perennial.LinkError, match="echo"):
        perennial.Robot(a, ["count"], ["eko"])
    with perennial.Robot(a, ["count"], ["echo"]) as robot:
        robot.step([0.1])
        daemon.stop()
        starter = threading.Timer(0.2, daemon.start)
        starter.start()
        assert robot.step([0.5]) == pytest.approx([math.tanh(0.5)], abs=1e-6)
        starter.join()
        with pytest.raises(perennial.LinkError, match="needs 1"):
            robot.step([1, 2])
        with perennial.Robot(a, ["count"], ["echo"]), pytest.raises(perennial.LinkError,
                                                                    match="taken control"):
            robot.step([0])
    assert a.status()["tick"] == 2


class Environment:
    """Gymnasium's interface, with episodes of five steps."""

    def __init__(self, observation_space, action_space, observation):
        self.observation_space, self.action_space = observation_space, action_space
        self.unwrapped, self.dt, self.observation, self.actions = self, 0.05, observation, []

    def reset(self, seed=None):
        return self.observation, {}

    def step(self, action):
        self.actions.append(action)
        return self.observation, 2, len(self.actions) % 5 == 0, False, {}


def box(low, high):
    low, high = numpy.float32(low), numpy.float32(high)
    return SimpleNamespace(low=low, high=high, shape=low.shape, dtype=low.dtype)


def test_the_bridge_fits_discrete_and_continuous_spaces(client):
    continuous = Environment(box([-numpy.inf], [numpy.inf]), box([0], [10]), [0.5])
    assert perennial.bridge(continuous, "c", 12, client=client, network=ECHO) == [10, 10]
    assert continuous.actions[-1] == pytest.approx([5 + 5 * math.tanh(0.5)])
    assert client.instance("c").status()["episodes"] == 2

    for count in (2, 3):
        choices = SimpleNamespace(n=count, start=1)
        discrete = Environment(choices, choices, 2)
        perennial.bridge(discrete, f"d{count}", 3000, client=client)
        assert set(discrete.actions) == set(range(1, count + 1))


def test_the_robot_in_c_drives_a_life(daemon):
    a = daemon.client.create("a", preset="cartpole-lif-abcd",
                             body={"kind": "remote", "like": "cartpole"})
    robot = subprocess.run(
        [Path(PROGRAM).with_name("example-robot"), *daemon.address.split(":"), "a", "500"],
        env={**os.environ, "PERENNIAL_TOKEN": daemon.token}, capture_output=True, text=True)
    assert robot.returncode == 0 and "median" in robot.stdout, robot.stderr
    assert a.status()["tick"] == 500 and a.status()["episodes"] > 0
