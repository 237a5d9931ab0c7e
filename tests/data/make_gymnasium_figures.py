"""Writes the figures that the cart-pole and the ant are tested against, beside this script.

They are measured on Gymnasium (Farama Foundation, MIT licence), which this needs, with MuJoCo.
"""

import json
import math
from pathlib import Path

import gymnasium
import mujoco
import numpy

SOURCE = f"Gymnasium {gymnasium.__version__} (Farama Foundation, MIT licence)"


def write(name, figures):
    """One row of each table to a line."""
    def text(value):
        if not isinstance(value, list) or not isinstance(value[0], dict):
            return json.dumps(value)
        return "[\n" + ",\n".join("  " + json.dumps(row) for row in value) + "]"

    members = ",\n".join(f' "{key}": {text(value)}' for key, value in figures.items())
    Path(__file__).with_name(name).write_text("{\n" + members + "\n}\n")


def cartpole():
    env = gymnasium.make("CartPole-v1").unwrapped
    env.reset(seed=1)
    start = env.state.tolist()
    steps = []
    for step in range(60):
        # A lean that changes sides swings the pole through most of its range.
        lean = 0.15 * math.sin(step / 6)
        right = bool(env.state[2] - lean + 0.15 * env.state[3] > 0)
        assert not env.step(int(right))[2]
        steps.append({"push": 1 if right else -1, "state": list(map(float, env.state))})
    return {"source": f"CartPole-v1 of {SOURCE}", "start": start, "steps": steps}


def ant():
    env = gymnasium.make("Ant-v5", reset_noise_scale=0).unwrapped
    env.reset(seed=1)
    model = env.model
    joints = [
        {
            "name": model.joint(joint).name,
            "range": model.jnt_range[joint].tolist(),
            "axis": model.jnt_axis[joint].tolist(),
            "armature": model.joint(joint).armature[0],
            "damping": model.joint(joint).damping[0],
            "gear": model.actuator_gear[actuator, 0],
            "control": model.actuator_ctrlrange[actuator].tolist(),
        }
        for joint, actuator in sorted(zip(model.actuator_trnid[:, 0], range(model.nu)))
    ]
    steps = []
    for step in range(20):
        # The test gives the same torques: joint j, counted from 1, gets 0.3 sin(step / 2 + j).
        action = [0.3 * math.sin(step / 2 + joint) for joint in model.actuator_trnid[:, 0]]
        info = env.step(numpy.array(action))[4]
        terms = ["reward_forward", "reward_survive", "reward_ctrl", "reward_contact"]
        steps.append({
            "height": round(env.data.qpos[2], 9),
            "joints": env.data.qpos[7:].round(9).tolist(),
            "rewards": [round(float(info[term]), 9) for term in terms],
        })
    return {
        "source": f"Ant-v5 of {SOURCE}, on MuJoCo {mujoco.__version__}",
        "period_s": env.dt,
        "masses": model.body_mass[1:].tolist(),
        "joints": joints,
        "steps": steps,
    }


write("gymnasium_cartpole.json", cartpole())
write("gymnasium_ant.json", ant())
