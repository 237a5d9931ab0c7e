"""Crashes, damage, full disks, backups and old data."""

import json
import random
import resource
import shutil
import signal
import sqlite3
import threading
import time
from http.client import HTTPException

import pytest
from checks import history_of, kinds_of, lived, refused
from harness import ROOT, SMALL, run, until

LIVES = {"small": SMALL, "lever": {"preset": "lever"}, "rover": {"preset": "rover"},
         "pole": {"preset": "cartpole-lif-abcd-leak"}}
KINDS = [{"kind": "invert_actions", "for": "3s"}, {"kind": "jolt", "sd": 0.05},
         {"kind": "silence", "fraction": 0.2, "for": "2s", "every": "7s", "times": 3},
         {"kind": "sensor_noise", "for": "1s"}, {"kind": "cut", "fraction": 0.1, "for": "1s"},
         {"kind": "freeze", "for": "1.5s"}]


def edit(daemon, statement, *values):
    with sqlite3.connect(daemon.data / "perennial.db") as store:
        assert store.execute(statement, values).rowcount > 0
    store.close()


def perturb_until_killed(daemon, chance, acknowledged):
    """Returns the request that the kill cut off, which may or may not have been committed."""
    killer = threading.Timer(chance.uniform(0, 0.12), daemon.process.kill)
    killer.start()
    while True:
        request = (chance.choice(list(LIVES)), str(chance.random()),
                   {**chance.choice(KINDS), "after": f"{chance.choice([0, 0, 1, 20])}s"})
        try:
            acknowledged.append(send(daemon, *request))
            time.sleep(chance.uniform(0, 0.05))
        except (OSError, HTTPException):
            killer.join()
            return request


def send(daemon, name, key, fields):
    reply = daemon.client.call("POST", f"/v1/instances/{name}/perturbations", fields, key=key)
    return name, reply, fields


def test_invariant_5_killed_at_100_moments_lives_end_as_if_never_interrupted(serve):
    chance = random.Random(1)
    daemon = serve("--checkpoint-every", "40ms")
    for name, fields in LIVES.items():
        daemon.client.create(name, seed=7, speed=200, **fields)
    acknowledged = []
    for _ in range(100):
        cut_off = perturb_until_killed(daemon, chance, acknowledged)
        daemon.crash()
        acknowledged.append(send(daemon, *cut_off))

    calm = serve().client
    for name, fields in LIVES.items():
        crashed = daemon.client.instance(name)
        end = crashed.pause()["age_s"]
        requests = [event for event in crashed.events() if event["kind"] == "perturbation"]
        mine = [(reply["id"], request) for to, reply, request in acknowledged if to == name]
        assert [(e["detail"]["id"], e["detail"]["request"]) for e in requests] == mine
        twin = calm.create(name, seed=7, paused=True, **fields)
        for event in requests:
            twin.advance(to=f"{event['age_s']}s")
            calm.call("POST", twin.path + "/perturbations", event["detail"]["request"])
        twin.advance(to=f"{end}s")
        assert end > 100 and len(mine) > 20
        assert (crashed.hash(), history_of(crashed), lived(crashed)) == (
            twin.hash(), history_of(twin), lived(twin))
    assert run("check", daemon.data).returncode == 0


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_instances_come_back_as_they_were(daemon, how):
    client = daemon.client
    paused = client.create("paused", speed=50, notes="kept", **SMALL)
    until(lambda: paused.status()["age_s"] > 1)
    status, hashed = paused.pause(), paused.hash()
    running = client.create("running", speed="max", **SMALL)
    advancing = client.create("advancing", paused=True, **SMALL)
    advancing.advance("3h", wait=False)
    daemon.restart(how)
    assert (paused.status(), paused.hash()) == (status, hashed)
    assert running.status()["state"] == "running"
    assert advancing.wait()["age_s"] == 3 * 3600


def test_a_running_life_loses_no_more_than_its_last_moments(daemon):
    a = daemon.client.create("a", speed=100, **SMALL)
    with sqlite3.connect(daemon.data / "perennial.db") as store:
        stored = until(lambda: store.execute("SELECT tick FROM progress").fetchone()[0])
    store.close()
    daemon.crash()
    assert a.status()["tick"] >= stored


def test_a_damaged_checkpoint_falls_back_to_the_one_before(daemon):
    a = daemon.client.create("a", paused=True, **SMALL)
    b = daemon.client.create("b", paused=True, **SMALL)
    a.advance("10s")
    a.perturb("jolt")
    a.advance("10s")
    expected = a.hash(), history_of(a)
    daemon.stop()
    edit(daemon, "UPDATE chunks SET data = substr(data, 1, 99) WHERE blob IN"
         " (SELECT blob FROM checkpoints WHERE tick = 20000 OR instance = 2)")
    checked = run("check", "--data", daemon.data)
    assert checked.returncode == 1
    assert 'instance "a": the checkpoint at tick 20000' in checked.stdout
    daemon.start()
    assert (a.hash(), history_of(a)) == expected and "checkpoint_damaged" in kinds_of(a)
    assert b.status()["state"] == "faulted" and "cannot be loaded" in b.status()["reason"]
    daemon.client.purge(b.delete()["id"])
    assert run("check", "--data", daemon.data).returncode == 0


def test_across_a_change_of_numerics_a_life_goes_on_but_its_past_is_closed(daemon):
    a = daemon.client.create("a", paused=True, **SMALL)
    a.advance("10s")
    daemon.stop()
    edit(daemon, "UPDATE checkpoints SET platform = 'numerics 0'")
    daemon.start()
    a.advance("10s")
    until(lambda: any(c["cause"] == "platform" for c in a.checkpoints()))
    assert [e["detail"] for e in a.events() if e["kind"] == "platform_changed"] == [
        {"from": "numerics 0", "to": "numerics 1", "inexact": False}]
    with refused(409, "other bits"):
        a.fork(at="5s")
    with refused(409, "other bits"):
        a.replay("5s", "15s")
    assert len(a.replay("12s", "13s")["steps.ticks"]) == 100


def test_checkpoints_are_thinned_to_the_quota_but_never_named_ones(serve):
    daemon = serve("--quota-mb", 16, "--checkpoint-cpu", "5ms")
    a = daemon.client.create("a", preset="lever", paused=True)
    a.advance("1min")
    a.checkpoint("named")
    at_named = a.hash()
    while daemon.client.lab()["checkpoints_total"] < 60:
        assert a.advance("10min")["reason"] is None
    assert sum(path.stat().st_size for path in daemon.data.iterdir()) < 16 << 20
    assert 3 < len(a.checkpoints()) < 30
    a.restore("named")
    assert a.hash() == at_named


def test_a_full_quota_pauses_clearly_and_room_resumes(serve):
    daemon = serve("--quota-mb", 16, "--checkpoint-every", "50ms")
    a = daemon.client.create("a", preset="lever", paused=True, speed=100)
    with refused(507, "quota"):
        for count in range(100):
            a.checkpoint(f"c{count}")
    a.resume()
    status = until(lambda: (status := a.status())["state"] == "paused" and status)
    assert "full" in status["reason"] and daemon.client.lab()["disk_full"]
    for number in range(count):
        a.delete_checkpoint(f"c{number}")
    until(lambda: a.status()["tick"] > status["tick"] + 1000)


def test_a_full_disk_refuses_changes_and_loses_nothing(serve):
    daemon = serve("--checkpoint-every", "50ms")
    a = daemon.client.create("a", speed=100, paused=True, **SMALL)
    a.perturb("jolt", at="1min")
    a.resume()
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (1, -1))
    until(lambda: a.status()["state"] == "paused")
    assert "full" in a.status()["reason"]
    with refused(507, "full"):
        a.perturb("freeze")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
    until(lambda: a.status()["age_s"] > 100)
    end = a.pause()["age_s"]
    daemon.crash()
    twin = daemon.client.create("twin", paused=True, **SMALL)
    twin.perturb("jolt", at="1min")
    twin.advance(f"{end}s")
    assert (a.hash(), lived(a)) == (twin.hash(), lived(twin))


def test_a_backup_of_a_running_daemon_is_a_data_folder(serve, tmp_path):
    daemon = serve("--checkpoint-every", "10ms")
    a = daemon.client.create("a", speed="max", **SMALL)
    tick = a.perturb("jolt")["tick"]
    assert run("backup", tmp_path / "copy", "--data", daemon.data).returncode == 0
    assert "exists" in run("backup", "--data", daemon.data, "--out", tmp_path / "copy").stderr
    assert run("check", tmp_path / "copy").stdout.endswith("ok\n")
    a.pause()
    copy = serve(data=tmp_path / "copy").client.instance("a")
    assert copy.fork(at=f"{tick}ms", paused=True).hash() == a.fork(at=f"{tick}ms").hash()


def test_a_folder_is_locked_and_a_newer_or_foreign_one_is_refused(daemon):
    def complaint():
        attempt = run("serve", "--data", daemon.data, "--listen", "127.0.0.1:0", timeout=60)
        assert attempt.returncode == 1
        return attempt.stderr

    assert "another perennial" in complaint()
    daemon.stop()
    with sqlite3.connect(daemon.data / "perennial.db") as store:
        store.execute("PRAGMA user_version = 2")
    store.close()
    assert "newer format version 2" in complaint()
    (daemon.data / "perennial.db").write_text("something else\n" * 100)
    assert "not a database" in complaint()


def test_format_1_opens_whole(serve, tmp_path):
    """tests/data/make_format_fixture.py wrote these, and they are never written again."""
    fixture = ROOT / "tests/data/format-1"
    expected = json.loads((fixture / "expected.json").read_text())
    (tmp_path / "old").mkdir()
    shutil.copy(fixture / "perennial.db", tmp_path / "old")
    assert run("check", tmp_path / "old").returncode == 0
    client = serve(data=tmp_path / "old").client
    client.import_instance((fixture / "sampling.life").read_bytes(), "imported")
    expected["instances"]["imported"] = expected["instances"]["sampling"]
    for name, facts in expected["instances"].items():
        instance = client.instance(name)
        assert client.call("GET", instance.path + "/hash") == facts["hash"]
        assert history_of(instance, metrics="reward") == facts["history"]
        assert instance.events()[:len(facts["events"])] == facts["events"]
        assert instance.perturbations() == facts["perturbations"]
        assert name == "remote" or instance.advance("10s")["state"] == "paused"
    assert client.instance("sampling").restore("named")["age_s"] == 2
    assert client.undelete(next(client.trash())["id"]).status()["name"] == "deleted"
    assert client.job(1).result() == expected["result"]
    assert client.job(2).status()["state"] == "scheduled"
    genome = json.loads((fixture / "genome.json").read_text())
    assert client.put_genome("again", genome)["hash"] == (
        client.genome("g")["hash"]) == expected["result"]["hash"]
    assert [token["name"] for token in client.tokens()] == ["viewer"]
