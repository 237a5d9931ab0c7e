"""Evolution on one and two threads, and on one and two workers behind a NATS server."""

from cluster import Cluster
from harness import until

from bench.bench import show, steps_per_second

JOBS = {"ant": {"preset": "ant-lif-abcd-leak"},
        "cart-pole": {"preset": "cartpole-lif-abcd", "horizon": 1000}}


def compare(what, speeds):
    for name in JOBS:
        one, two = (speed[name] for speed in speeds)
        show(f"{name}, {what}, steps/s", one=one, two=two, ratio=two / one)


def speeds_of(client):
    return {name: steps_per_second(client, 4, **job) for name, job in JOBS.items()}


def run(bench):
    with bench.serve("--workers", 1) as one, bench.serve("--workers", 2) as two:
        compare("threads", [speeds_of(one.client), speeds_of(two.client)])
    with Cluster(bench.folder) as cluster:
        cluster.start_server()
        with bench.serve("--nats", cluster.url, "--local-jobs=false") as daemon:
            client, speeds = daemon.client, []
            for processor in range(2):
                cluster.start_worker(("taskset", "-c", processor))
                until(lambda: client.lab()["remote_threads"] > processor)
                speeds.append(speeds_of(client))
            compare("workers", speeds)
            before = client.lab()
            job = client.submit("evolve", **JOBS["ant"], generations=100, horizon=1).wait()
            after = client.lab()
            tasks = after["remote_tasks_total"] - before["remote_tasks_total"]
            cpu_s = after["cpu_seconds_total"] - before["cpu_seconds_total"]
            traffic = {way: after["nats_bytes_total"][way] - before["nats_bytes_total"][way]
                       for way in ("in", "out")}
            show("ant lives of one step", ms_a_generation=10 * job["elapsed_s"],
                 daemon_us_a_task=1e6 * cpu_s / tasks,
                 bytes_in_a_task=traffic["in"] / tasks,
                 bytes_out_a_worker_and_generation=traffic["out"] / 200)
