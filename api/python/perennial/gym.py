"""A Gymnasium environment as the body of an instance.

A Box of observations gives a channel for each element, and a Discrete one a channel for each value.
A Box of actions gives a channel from -1 to 1 for each element. Two discrete actions share one
channel, whose sign chooses; more have a channel each, and the largest chooses.
"""

from collections.abc import Sequence
from typing import Any

import numpy

from .client import Client
from .http import ApiError, Json
from .robot import Robot

_UNBOUNDED = 3.0  # the nominal range of a channel that has none


def _observe(space: Any, observation: Any) -> Any:
    if hasattr(space, "n"):
        return numpy.arange(space.n) == observation - space.start
    return numpy.ravel(observation)


def _act(space: Any, action: list[float]) -> Any:
    if hasattr(space, "n"):
        return space.start + int(action[0] > 0 if space.n == 2 else numpy.argmax(action))
    low, high = _bounds(space)
    scaled = low + (high - low) * (numpy.clip(action, -1, 1) + 1) / 2
    return numpy.clip(scaled.reshape(space.shape), space.low, space.high).astype(space.dtype)


def _bounds(space: Any) -> tuple[Any, Any]:
    if hasattr(space, "n"):
        return numpy.zeros(space.n), numpy.ones(space.n)
    if not hasattr(space, "low"):
        raise TypeError(f"a space must be a Box or Discrete, not {space}: flatten it first")
    low, high = (numpy.ravel(bound).astype(float) for bound in (space.low, space.high))
    low = numpy.where(low > -1e9, low, numpy.minimum(high, _UNBOUNDED) - 2 * _UNBOUNDED)
    return low, numpy.where((high < 1e9) & (high > low), high, low + 2 * _UNBOUNDED)


def body_of(env: Any, observations: Sequence[str] | None = None,
            actions: Sequence[str] | None = None) -> Json:
    """The description of a remote body that fits the environment."""
    low, high = _bounds(env.observation_space)
    space = env.action_space
    count = 1 if getattr(space, "n", 0) == 2 else len(_bounds(space)[0])
    names = observations or [f"observation_{i}" for i in range(len(low))]
    period_s = float(getattr(env.unwrapped, "dt", getattr(env.unwrapped, "tau", 0.02)))
    return {
        "kind": "remote",
        "period": f"{round(period_s * 1e6) / 1000}ms",
        "observations": [{"name": name, "low": float(a), "high": float(b)}
                         for name, a, b in zip(names, low, high, strict=True)],
        "actions": list(actions or [f"action_{i}" for i in range(count)]),
    }


def bridge(env: Any, name: str, steps: int | None = None, *, client: Client | None = None,
           observations: Sequence[str] | None = None, actions: Sequence[str] | None = None,
           seed: int | None = None, **fields: Any) -> list[float]:
    """Lets the instance `name` live in `env`, for so many steps or for ever.

    If there is no such instance it is created, from `fields` such as `genome`, or else with the
    sampling network that the daemon proposes. `observations` and `actions` name the environment's
    channels in its own order. Returns the total reward of each episode that ended.
    """
    client = client or Client()
    body = body_of(env, observations, actions)
    instance = client.instance(name)
    try:
        instance.status()
    except ApiError as refusal:
        if refusal.status != 404:
            raise
        client.create(name, **{"body": body, "seed": seed, **fields})

    totals: list[float] = []
    total, step = 0.0, 0
    outcome = (0.0, False, False)
    observation, _ = env.reset(seed=seed)
    with Robot(instance, [channel["name"] for channel in body["observations"]],
               body["actions"]) as robot:
        while steps is None or step < steps:
            action = robot.step(_observe(env.observation_space, observation), *outcome)
            observation, reward, terminated, truncated, _ = env.step(_act(env.action_space, action))
            outcome = (reward, terminated, truncated)
            total, step = total + float(reward), step + 1
            if terminated or truncated:
                totals.append(total)
                total = 0.0
                observation, _ = env.reset()
    return totals
