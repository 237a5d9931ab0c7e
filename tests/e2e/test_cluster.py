"""Jobs on `perennial worker` processes, through a real NATS server."""

import os
import signal

import pytest
from cluster import Cluster
from harness import run, until
from test_models import TASK, slider

EVOLVE = {"preset": "cartpole-rate-abcd-leak", "generations": 150, "population": 16, "seed": 2,
          "network": {"populations": {"input": {"normalise": True}}}}


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as made:
        yield made


def test_every_kind_of_job_gives_what_it_gives_on_the_local_pool(serve, cluster):
    cluster.start_server()
    cluster.start_worker(), cluster.start_worker()
    results = []
    for daemon in serve(), serve("--nats", cluster.url, "--local-jobs=false"):
        client = daemon.client
        body = {**client.put_model("puck", slider())["body"], **TASK}
        client.submit("evolve", **{**EVOLVE, "generations": 10}, genome="g").result()
        swap = {"kind": "swap_actions"}
        results.append([job.result() for job in [
            client.submit("stability", genome="g", lives=5),
            client.submit("evolve", body=body, generations=3, horizon=20),
            client.submit("recovery", preset="lever", warm_up="90.5s", perturbations=swap,
                          **{"for": "1min"}),
            client.submit("study", arms=["cartpole-lif-abcd", {"body": body}], seeds=2, steps=100,
                          evolve={"generations": 2, "horizon": 20})]])
    assert results[0] == results[1]
    assert client.lab()["remote_tasks_total"] == (10 * 8 + 8) + 5 + (3 * 32 + 8) + (1 + 5) + 4
    assert "secret" not in daemon.log.read_text()


def test_a_job_outlives_its_workers_the_server_and_the_daemon(serve, cluster):
    expected = serve().client.submit("evolve", **EVOLVE).result()
    daemon = serve("--nats", cluster.url, "--local-jobs=false")
    first, second = cluster.start_worker(), cluster.start_worker()
    job = daemon.client.submit("evolve", **EVOLVE)
    server = cluster.start_server()

    def reach(share):
        assert until(lambda: (done := job.status()["progress"]) > share and done) < 1

    reach(0.1)
    first.kill()
    reach(0.3)
    server.kill(), server.wait()
    cluster.start_server()
    reach(0.5)
    daemon.crash()
    second.terminate()
    assert second.wait() == 0
    cluster.start_worker()
    assert job.result() == expected


def test_the_daemon_finishes_alone_what_a_frozen_worker_holds(serve, cluster):
    cluster.start_server()
    worker = cluster.start_worker()
    ask = {"preset": "lever", "lives": 6, "steps": 1500000}
    client = serve("--nats", cluster.url, "--workers", 1).client
    until(lambda: client.lab()["remote_threads"] == 1)
    job = client.submit("stability", **ask)
    until(lambda: job.status()["progress"] > 0)
    worker.send_signal(signal.SIGSTOP)
    assert job.result() == serve().client.submit("stability", **ask).result()
    until(lambda: client.lab()["remote_threads"] == 0)


def test_wrong_credentials_and_other_bits_are_refused(serve, cluster):
    cluster.start_server()
    client = serve("--nats", cluster.url).client
    wrong = run("worker", "--nats", cluster.url.replace("secret", "guess"), timeout=60)
    assert wrong.returncode == 1 and "Authentication" in wrong.stderr
    assert "--nats" in run("worker").stderr
    other = run("worker", "--nats", cluster.url, timeout=60,
                env={**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"})
    assert other.returncode == 1 and "would give other bits" in other.stderr
    assert client.lab()["remote_threads"] == 0
