"""Perennial on Gymnasium's own tasks. It needs gymnasium and mujoco, so it runs by itself:

    PYTHONPATH=tests:api/python python3 -m bench.gymnasium_tasks [pole rover pendulum uploads]
"""

import sys
import tempfile
from pathlib import Path

import gymnasium
import mujoco
import numpy
from harness import ROOT, Daemon
from perennial import Robot
from perennial.gym import bridge

from bench.bench import show


def pole(client):
    """An evolved genome on CartPole-v1, without its time limit and with the channels reversed."""
    client.submit("evolve", preset="cartpole-lif-abcd", horizon=1000, seed=1, genome="g").result()
    instance = client.create(genome="g", body={"kind": "remote", "like": "cartpole"})
    env = gymnasium.make("CartPole-v1").unwrapped
    observation, _ = env.reset(seed=1)
    steps, fell = 0, False
    with Robot(instance, ["theta_dot", "theta", "x_dot", "x"], ["push"]) as robot:
        while steps < 100_000 and not fell:
            observation, _, fell, *_ = env.step(int(robot.step(observation[::-1], 1)[0] > 0))
            steps += 1
    show("CartPole-v1", steps=steps, falls=fell)


def rover(client):
    """The rover's model, stepped here, with its task written out again."""
    model = mujoco.MjModel.from_xml_path(str(ROOT / "core/presets/bodies/rover.xml"))
    data, chance = mujoco.MjData(model), numpy.random.default_rng(1)
    instance = client.create(preset="rover", seed=11, body={"kind": "remote", "like": "rover"})
    target, since, reward, reached = None, 0, 0, numpy.zeros(8)
    with Robot(instance, ["bearing", "distance", "speed", "yaw_rate"], ["left", "right"]) as robot:
        for step in range(len(reached) * 90_000):
            if target is None:
                angle, since = chance.uniform(0, 2 * numpy.pi), step
                target = complex(*data.qpos[:2]) + chance.uniform(0.5, 1.5) * numpy.exp(1j * angle)
            turn = numpy.exp(-1j * data.qpos[2])
            offset = (target - complex(*data.qpos[:2])) * turn
            speed = (complex(*data.qvel[:2]) * turn).real
            data.ctrl[:2] = robot.step([numpy.angle(offset), abs(offset), speed, data.qvel[2]],
                                       reward)
            mujoco.mj_step(model, data)
            distance = abs(target - complex(*data.qpos[:2]))
            reward = (abs(offset) - distance) / 0.01
            reached[step // 90_000] += distance < 0.15
            target = None if distance < 0.15 or step - since >= 1000 else target
    print("rover, targets a minute in each half hour:", numpy.round(reached / 30, 1))


def random_score(env):
    env.reset(seed=1), env.action_space.seed(1)
    totals = [0]
    while len(totals) <= 200:
        _, reward, terminated, truncated, _ = env.step(env.action_space.sample())
        totals[-1] += reward
        if terminated or truncated:
            totals.append(0), env.reset()
    return numpy.mean(totals[:-1])


def pendulum(client):
    """The sampling network that the daemon proposes, from birth."""
    env = gymnasium.make("Pendulum-v1")
    totals = bridge(env, "pendulum", 600_000, client=client, seed=11)
    show("Pendulum-v1, reward an episode", random=random_score(env),
         first_100=numpy.mean(totals[:100]), last_100=numpy.mean(totals[-100:]))
    print("by tenths:", [round(part.mean()) for part in numpy.array_split(numpy.array(totals), 10)])


def uploads(client):
    assets = Path(gymnasium.__file__).parent / "envs/mujoco/assets"
    fallen = {"low": {"signal": "position", "axis": "z", "below": 0.7}}
    for name, substeps, ends in ("hopper", 4, fallen), ("half_cheetah", 5, {}):
        body = client.put_model(name, (assets / f"{name}.xml").read_bytes())["body"]
        del body["observations"]["rootx"]
        body |= {"substeps": substeps, "ends": ends, "start": {"position_half_width": 0.005},
                 "rewards": {"forward": {"signal": "joint_velocity", "joint": "rootx"}}}
        result = client.submit("evolve", body=body, horizon=200, generations=60, population=32,
                               seed=11).result()
        show(f"{name}, fitness", first=result["curve"]["mean"][0], last=result["fitness"])


with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder) / "data") as daemon:
    for task in pole, rover, pendulum, uploads:
        if task.__name__ in (sys.argv[1:] or [task.__name__]):
            task(daemon.client)
