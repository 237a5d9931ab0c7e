"""The job queue, genomes and `perennial run`."""

import csv
import io
import json
import signal
import subprocess
from datetime import datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest
from checks import kinds_of, raw, refused
from harness import PROGRAM, SMALL, run, until

QUICK = {"preset": "cartpole-lif-abcd", "generations": 10, "seed": 1}
LONG = {"preset": "cartpole-rate-abcd-leak", "generations": 60, "horizon": 4000, "seed": 2,
        "stages": [{"horizon": 100, "share": 0.5}], "starts": "wide",
        "network": {"populations": {"input": {"normalise": True, "scale": 1}}}}
ENDLESS = {"preset": "cartpole-lif-abcd", "generations": 1000000}


def test_a_genome_is_the_same_on_any_workers_and_across_kills(serve):
    expected = serve("--workers", 1).client.submit("evolve", **LONG).result()
    daemon = serve("--workers", 2)
    job = daemon.client.submit("evolve", **LONG)
    for share, how in [(0.05, signal.SIGTERM), (0.2, signal.SIGKILL), (0.4, signal.SIGTERM)]:
        seen = until(lambda: (status := job.status())["progress"] > share and status)
        assert seen["state"] == "running" and seen["eta_s"] > 0 and seen["status"]["generation"]
        daemon.restart(how)
    assert job.status()["progress"] > 0.4
    assert job.result() == expected
    assert expected["curve"]["horizon"] == [100] * 30 + [4000] * 30


def test_an_evolved_genome_lives_is_tested_and_travels(serve):
    client = serve().client
    result = client.submit("evolve", preset="cartpole-lif-abcd", horizon=1000, generations=100,
                           seed=1, genome="g").result()
    assert (result["genome"], result["fitness"]) == ("g", 1000)
    tested = client.submit("stability", genome="g", lives=4, steps=20000, seed=1).result()
    assert [(life["steps"], life["reward"], life["end"]) for life in tested["lives"]] == (
        [(20000, 20000, "survived")] * 4)
    norms = tested["by_age"]["weight_norm"]
    assert norms[-1] > 5 * norms[3]
    frozen = client.submit("stability", genome="g", lives=4, steps=20000, seed=1,
                           freeze=True).result()
    assert frozen["by_age"]["weight_norm"][3:] == [norms[3]] * 5
    pushed = client.submit("stability", genome="g", lives=3, perturbations=[
        {"kind": "invert_actions", "after": "500 steps"}]).result()
    assert all(500 < life["steps"] < 600 for life in pushed["lives"])
    assert pushed["ends"] == {"fell": 3} and pushed["by_age"]["alive"][:4] == [3, 3, 3, 0]

    elsewhere = serve().client
    assert elsewhere.put_genome("h", client.genome("g"))["hash"] == result["hash"]
    twins = [client.create(genome="g", paused=True), elsewhere.create(genome="h", paused=True)]
    elsewhere.delete_genome("h")
    assert [twin.advance("10min")["episodes"] for twin in twins] == [0, 0]
    assert twins[0].hash() == twins[1].hash() and list(elsewhere.genomes()) == []
    with refused(422, "4 observations and 1 action, and \"ant\" has 27 observations and 8 actions"):
        client.create(genome="g", body={"kind": "ant"})
    with refused(409, "already a genome", "/genome"):
        client.submit("evolve", genome="g", **QUICK)
    # At its own sigma every member reaches the horizon, and ties move nothing.
    more = client.submit("evolve", from_genome="g", generations=1, sigma=1, genome="g",
                         replace=True).wait()
    assert more["settings"]["horizon"] == 1000 and client.genome("g")["hash"] != result["hash"]


def test_stability_runs_on_forks_and_leaves_the_instance_alone(daemon):
    a = daemon.client.create("a", paused=True, **SMALL)
    a.advance("10.005s")
    before = a.hash()
    ask = {"instance": "a", "lives": 3, "steps": 400000}
    expected = daemon.client.submit("stability", **ask).result()
    assert len({life["reward"] for life in expected["lives"]}) == 3 and a.hash() == before
    job = daemon.client.submit("stability", **ask)
    a.delete()
    until(lambda: job.status()["progress"] > 0.2)
    daemon.restart()
    assert job.result() == expected


def test_survival_is_shown_while_the_lives_go_on(client):
    job = client.submit("stability", preset="lever", lives=2, steps=10**12)
    seen = until(lambda: (status := job.status()["status"]) and status["oldest_steps"] and status)
    assert (seen["lives_done"], seen["survival"]["survival"]) == (0, [1])
    assert "survival" not in next(client.jobs())["status"]


def test_invariant_7_a_candidate_that_diverges_ranks_last_and_the_job_goes_on(client):
    wild = {"preset": "cartpole-rate-oja", "network": {"projections": {"hidden": {"rate": 300}}}}
    assert client.submit("evolve", generations=5, **wild).result()["diverged"] > 0
    assert "diverged" in client.submit("stability", **wild).result()["ends"]


def test_jobs_queue_and_can_be_cancelled(serve):
    client = serve("--max-jobs", 1).client
    first, second, third = (client.submit("evolve", **ask) for ask in (ENDLESS, ENDLESS, QUICK))
    until(lambda: first.status()["state"] == "running")
    assert [job["state"] for job in client.jobs()] == ["queued", "queued", "running"]
    with refused(409, "no report"):
        first.report()
    with refused(409, "cancel it first"):
        first.delete()
    assert second.cancel()["state"] == first.cancel()["state"] == "cancelled"
    assert third.result()["genome"] == f"job-{third.id}"
    with refused(409, "already ended"):
        third.cancel()
    second.delete()
    assert [job["id"] for job in client.jobs("cancelled")] == [first.id]
    assert client.lab()["memory_bytes"] == 0


@pytest.mark.parametrize("fields, pointer", [
    ({"population": 63}, "/population"), ({"horizn": 1}, "/horizn"),
    ({"objective": {"speed": 1}}, "/objective/speed"), ({"preset": "lever", "starts": "wide"},
                                                        "/starts"),
    ({"stages": [{"horizon": 0, "share": 1}]}, "/stages/0/horizon"),
    ({"body": {"kind": "remote", "like": "cartpole"}}, "/body"),
    ({"start_at": "tomorrow"}, "/start_at"), ({"every_age": "1h"}, "/every_age"),
    ({"expect": {"fitnes": {"at_least": 1}}}, "/expect/fitnes"),
])
def test_a_bad_job_is_refused(client, fields, pointer):
    with refused(422, pointer=pointer):
        client.submit("evolve", **{**QUICK, **fields})
    assert list(client.jobs()) == []


def test_a_dry_run_estimates_and_submits_nothing(client):
    estimate = client.estimate("stability", preset="lever", lives=3, steps=1000)
    assert estimate["most_steps"] == 3000 and 0 < estimate["most_wall_s"] <= estimate["most_cpu_s"]
    assert list(client.jobs()) == []


def test_reports_stand_alone_and_keep_text_as_text(daemon):
    for kind, ask, rows in [("evolve", QUICK, 10), ("stability", {"preset": QUICK["preset"]}, 20)]:
        job = daemon.client.submit(kind, notes="<script>é</script>", **ask)
        job.wait()
        page = job.report()
        assert "&lt;script&gt;é" in page and "<script" not in page and "src=" not in page
        figure = ElementTree.fromstring(page[page.index("<svg"):page.index("</svg>") + 6])
        assert len(figure.findall("{*}path")) > 4 and "nan" not in page
        assert len(list(csv.DictReader(io.StringIO(job.report("csv"))))) == rows
    assert "default-src 'none'" in raw(daemon, "GET", job.path + "/report").getheader(
        "Content-Security-Policy")


def test_schedules_by_wall_time_survive_restarts_and_do_not_pile_up(daemon):
    client = daemon.client
    now = datetime.now(timezone.utc)
    later = client.submit("evolve", start_at=(now + timedelta(seconds=1)).isoformat(), **QUICK)
    never = client.submit("evolve", start_at="2200-01-01T00:00:00+01:00", **QUICK)
    hourly = client.submit("evolve", start_at=(now - timedelta(minutes=190)).isoformat(),
                           every="1h", **QUICK)
    often = client.submit("evolve", every="1s", keep=2, **QUICK)
    daemon.crash()
    assert later.result()["hash"] and never.status()["state"] == "scheduled"
    until(lambda: often.status()["schedule"]["runs"] >= 3)
    often.cancel()
    assert len(list(client.jobs(parent=often.id))) == 2
    assert (hourly.status()["schedule"]["runs"], hourly.status()["schedule"]["missed"]) == (1, 3)


def test_a_schedule_by_age_tests_forks_at_exact_ages_and_raises_failures(daemon):
    client = daemon.client
    a = client.create("a", paused=True, **SMALL)
    a.perturb("silence", at="150s")
    twin = a.fork()
    schedule = client.submit("stability", instance="a", every_age="1min", lives=2, steps=2000,
                             expect={"mean_reward": {"at_least": 1e-6}})
    a.advance("200s")
    daemon.crash()
    until(lambda: [job["state"] for job in client.jobs(parent=schedule.id)] == ["done"] * 3)
    assert [(job["settings"]["at"], job["passed"]) for job in client.jobs(parent=schedule.id)] == [
        ("3min", False), ("2min", True), ("1min", True)]
    until(lambda: "threshold_failed" in kinds_of(a))
    twin.advance("200s")
    assert a.hash() == twin.hash()
    a.delete()
    assert schedule.wait()["state"] == "failed"


def test_run_resumes_and_its_genome_feeds_the_next_job(client, tmp_path):
    job = tmp_path / "evolve.json"
    job.write_bytes(b"\xef\xbb\xbf" + json.dumps({"kind": "evolve", **LONG}, indent="\t")
                    .replace("\n", "\r\n").encode())
    out = tmp_path / "out"
    with subprocess.Popen([PROGRAM, "run", job, "--out", out], stderr=subprocess.PIPE) as first:
        first.stderr.readline()
        first.send_signal(signal.SIGINT)
        assert b"same command" in first.stderr.read()
    assert run("run", job, "--out", out).returncode == 0
    assert json.loads((out / "result.json").read_text()) == client.submit("evolve", **LONG).result()

    test = tmp_path / "test.json"
    test.write_text('{"kind": "stability", "genome": "out/genome.json", "steps": 1e3, "lives": 3}')
    assert "another job" in run("run", test, "--out", out).stderr
    assert run("run", test, "--out", tmp_path / "tested").returncode == 0
    assert len((tmp_path / "tested/table.csv").read_text().splitlines()) == 4
    test.write_text('{"kind": "stability",\n "lives": 3,}')
    assert "test.json: invalid JSON at line 2" in run("run", test, "--out", tmp_path / "no").stderr
