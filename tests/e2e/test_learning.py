"""The presets learn and recover, on seeds that they were not tuned on. Run with -s for figures."""

import numpy
import pytest

pytestmark = [pytest.mark.long, pytest.mark.parametrize("seed", range(11, 16))]


def mean(instance, metric, start, end):
    return numpy.nanmean(instance.history(metric, start=f"{start}h", end=f"{end}h",
                                          every="1h")[metric])


def test_the_lever_is_learnt_and_learnt_again_unless_it_is_frozen(client, seed):
    a = client.create(preset="lever", seed=seed, paused=True)
    a.advance("24h")
    a.perturb("swap_actions", actions=["up", "down"])
    frozen = a.fork()
    frozen.perturb("freeze")
    a.advance("6h"), frozen.advance("6h")
    learnt = mean(a, "completion_s", 12, 24)
    after, stuck = ([mean(each, "completion_s", hour, hour + 1) for hour in range(24, 30)]
                    for each in (a, frozen))
    print(f"\nlever {seed}: {learnt:.2f} s, then {numpy.round(after, 2)}; frozen {min(stuck):.2f}")
    assert learnt < 1.0 and after[-1] < 1.5 and min(stuck) > 2.5


@pytest.mark.parametrize("preset, least", [("rover", 19), ("arm", 60)])
def test_a_robot_reaches_targets_before_and_after_a_motor_swap(client, seed, preset, least):
    a = client.create(preset=preset, seed=seed, paused=True)
    a.perturb("swap_actions", at="12h")
    a.advance("24h")
    before, after = mean(a, "targets_per_min", 8, 12), mean(a, "targets_per_min", 20, 24)
    print(f"\n{preset} {seed}: {before:.1f} targets a minute, then {after:.1f}")
    assert min(before, after) >= least


def test_patterns_are_routed(client, seed):
    a = client.create(preset="routing", seed=seed, paused=True)
    a.advance("12h")
    reward = mean(a, "pattern_reward", 8, 12)
    print(f"\nrouting {seed}: {reward:.2f}")
    assert reward >= 0.7
