"""Recovery, analysis and study jobs, and the job files that ship."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from checks import refused
from harness import ROOT, SMALL, until

SWAP = {"kind": "swap_actions"}
STUDY = {"arms": ["cartpole-rate-static", {"name": "<b>=1", "preset": "cartpole-lif-oja"}],
         "horizons": [50, 200], "seeds": 3, "lives": 2, "steps": 3000,
         "evolve": {"generations": 40}}


def figures_of(job):
    return [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", job.report(), re.S)]


def rows_of(job):
    return list(csv.DictReader(io.StringIO(job.report("csv"))))


def test_a_rover_recovers_from_a_swap_and_its_frozen_twin_does_not(client):
    job = client.submit("recovery", preset="rover", seed=7, warm_up="3h", perturbations=SWAP,
                        controls=["frozen"], bin="15min", **{"for": "3h"})
    twin, perturbed, frozen = job.result()["lives"]
    assert (twin["dip"], twin["reward_lost"], twin["recovery_s"]) == (0, 0, 0)
    assert perturbed["dip"] > 0.2 and perturbed["recovered"] == 1
    assert 0 < perturbed["reward_lost"] < frozen["reward_lost"] / 2
    assert (frozen["recovered"], frozen["turnover_per_h"]) == (0, 0)
    assert figures_of(job)
    assert [row["arm"] for row in rows_of(job)] == ["twin", "perturbed", "frozen"]


def test_the_twin_of_a_recovery_is_the_instance_s_own_future(client):
    a = client.create("a", paused=True, **SMALL)
    a.advance("20s")
    result = client.submit("recovery", instance="a", perturbations=SWAP, bin="10s",
                           **{"for": "40s"}).result()
    a.advance("40s")
    arms = {arm["arm"]: arm["curves"] for arm in result["arms"]}
    own = a.history("reward", start="20s", every="10s")["reward"]
    assert arms["twin"]["reward"] == pytest.approx(own, rel=1e-5)
    assert arms["fresh_noise"]["reward"] != arms["twin"]["reward"]
    assert set(arms["wiring_frozen"]["turnover_per_h"]) == {0}
    assert min(arms["twin"]["turnover_per_h"]) > 0


def test_an_analysis_agrees_with_the_synapses_of_the_same_life(client):
    job = client.submit("analysis", **SMALL, seed=3, interval="1min", trigger="cue",
                        **{"for": "5min"})
    a = client.create("a", paused=True, seed=3, **SMALL)
    a.advance("4min")
    before = a.synapses()["theta"] > 0
    a.advance("1min")
    after = a.synapses()["theta"] > 0
    result = job.result()
    assert result["functional"] == pytest.approx(after.mean())
    assert result["replaced"] == pytest.approx((before & ~after).sum() / before.sum())
    peaks = [row.index(max(row)) for row in result["activity"]["rates_hz"]]
    assert len(peaks) == 8 and peaks == sorted(peaks) and result["activity"]["trials"] > 10
    assert len(figures_of(job)) > 5 and len(rows_of(job)) == 5
    with refused(422, "sampling synapses"):
        client.submit("analysis", preset="cartpole-lif-abcd")


def test_a_study_s_cells_are_the_jobs_that_they_stand_for_and_survive_a_restart(daemon):
    client = daemon.client
    job = client.submit("study", **STUDY)
    expected = job.result()
    rows = rows_of(job)
    assert len(rows) == 2 * 2 * 3 * 2 and rows[-1]["arm"] == "<b>=1"
    alone = client.submit("evolve", preset="cartpole-lif-oja", horizon=200, generations=40, seed=3)
    assert rows[-1]["hash"] == alone.result()["hash"]
    for group in expected["groups"]:
        steps = [life["steps"] for life in expected["lives"]
                 if (life["arm"], life["horizon"]) == (group["arm"], group["horizon"])]
        mean = group["mean_steps"]
        assert mean["low"] <= mean["estimate"] == pytest.approx(sum(steps) / 6)
    assert figures_of(job) and "<b>" not in job.report()
    again = client.submit("study", **STUDY)
    until(lambda: again.status()["progress"] > 0.3)
    daemon.restart()
    assert again.status()["progress"] > 0.15 and again.result() == expected


def test_a_sweep_runs_every_combination(client):
    sweep = {"/evolve/sigma": [0.1, 0.2], "/network/projections/input/bound": ["clip", "leak"]}
    groups = client.submit("study", arms=["cartpole-lif-abcd"], seeds=1, steps=50, sweep=sweep,
                           evolve={"generations": 1}).result()["groups"]
    assert [(group["evolve"]["sigma"], group["evolve"]["network"]["projections"]["input"]["bound"])
            for group in groups] == [(0.1, "clip"), (0.1, "leak"), (0.2, "clip"), (0.2, "leak")]


@pytest.mark.parametrize("fields, pointer", [
    ({"arms": ["nothing"]}, "/arms/0"), ({"arms": ["lever", "lever"], "evolve": False}, "/arms/1"),
    ({"arms": [7]}, "/arms/0"), ({"sweep": {"sigma": [1]}}, "/sweep/sigma"),
    ({"evolve": {"seed": 1}}, "/arms/0"), ({"evolve": 3}, "/evolve"),
    ({"horizons": [0.5]}, "/arms/0"), ({"metrics": ["speed"]}, "/arms/0"),
])
def test_a_bad_study_is_refused(client, fields, pointer):
    with refused(422, pointer=pointer):
        client.submit("study", **{**STUDY, **fields})


def test_an_evolved_scaffold_is_born_competent_and_goes_on_rewiring(client):
    scaffold = {"projections": {"motor": {"scaffold": True}}}
    client.submit("evolve", preset="rover", network=scaffold, horizon=500, generations=60,
                  genome="g", seed=1).result()
    born, plain = (client.create(paused=True, seed=5, **source)
                   for source in ({"genome": "g"}, {"preset": "rover"}))
    born.advance("5min"), plain.advance("5min")
    scores = [each.history("reward", "synapses_born", every="5min") for each in (born, plain)]
    assert scores[0]["reward"][0] > 0.1 + scores[1]["reward"][0]
    assert scores[0]["synapses_born"][0] > 0


@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/studies/*.json")),
                         ids=lambda path: path.stem)
def test_a_job_file_that_ships_is_accepted(client, path):
    assert client.estimate(**json.loads(path.read_text()))["most_steps"] > 0
