"""An instance from its birth to the trash."""

import csv
import io
import time

import numpy
from checks import history_of, kinds_of, lived, refused
from harness import SMALL, until

PROTOCOL = [
    {"kind": "swap_actions", "at": "20s"},
    {"kind": "silence", "fraction": 0.5, "at": "5s", "for": "3s", "every": "11s"},
    {"kind": "cut", "fraction": 0.3, "at": "31.003s"},
]


def small(client, name, **fields):
    return client.create(name, **{"seed": 5, "paused": True, **SMALL, **fields})


def test_invariant_1_one_future_at_any_pace_with_any_workers_and_viewers(serve):
    plain = small(serve("--workers", 1).client, "a")
    plain.protocol(PROTOCOL)
    plain.advance("10min")

    daemon = serve("--workers", 3, "--checkpoint-every", "20ms")
    small(daemon.client, "neighbour", paused=False, speed="max")
    busy = small(daemon.client, "a", speed=60)
    busy.protocol(PROTOCOL)
    with busy.stream("spikes", "reward", "rewiring", "body", "activity", "events"):
        busy.resume()
        until(lambda: busy.synapses() and busy.hash() and busy.history()
              and busy.status()["age_s"] > 40)
        busy.pause()
    daemon.restart()
    busy.advance("1.234s")
    busy.advance(to="10min")
    assert (busy.hash(), history_of(busy), lived(busy)) == (
        plain.hash(), history_of(plain), lived(plain))


def test_a_paced_instance_never_outruns_the_clock(client):
    began = time.monotonic()
    a = small(client, "a", paused=False, speed=20)
    until(lambda: a.status()["age_s"] > 10)
    age_s = a.pause()["age_s"]
    assert age_s <= 20 * (time.monotonic() - began)
    time.sleep(0.2)
    assert a.status()["age_s"] == age_s
    assert a.change(speed="max", paused=False)["state"] == "running"
    until(lambda: a.status()["age_s"] > 2000)


def test_advance_is_exact_adds_up_and_ends_with_a_pause(client):
    a = small(client, "a", paused=False)
    assert a.advance(to="1min")["state"] == "paused"
    assert a.advance("400 steps")["tick"] == 64000
    assert a.advance("100d", wait=False)["state"] == "running"
    assert a.advance("1d", wait=False)["advance_to_s"] == 64 + 101 * 86400
    assert client.call("GET", a.path, wait="50ms")["state"] == "running"
    assert a.pause()["advance_to_s"] is None
    for fields, pointer in [({"by": "0.5ms"}, "/by"), ({"to": "1s"}, "/to"), ({}, "/by"),
                            ({"by": 5}, "/by"), ({"by": "1e30d"}, "/by")]:
        with refused(422, pointer=pointer):
            client.call("POST", a.path + "/advance", fields)


def test_a_fork_shares_noise_past_and_plans_and_outlives_its_parent(daemon):
    a = small(daemon.client, "a")
    a.protocol(PROTOCOL)
    a.advance("10s")
    at_ten = a.hash()
    a.advance("5s")
    twin, other, earlier = a.fork("twin"), a.fork("other", seed=9), a.fork("earlier", at="10s")
    assert twin.status()["state"] == "paused" and twin.hash() == a.hash()
    assert earlier.hash() == at_ten
    a.advance(to="1min")
    expected = a.hash(), history_of(a), lived(a)
    daemon.client.purge(a.delete()["id"])
    for fork in (twin, other, earlier):
        fork.advance(to="1min")
    reseeded = other.hash()
    daemon.crash()
    for fork in (twin, earlier):
        assert (fork.hash(), history_of(fork), lived(fork)) == expected
    assert other.hash() == reseeded != expected[0]
    assert other.fork(at="10s").hash() == at_ten
    with refused(422, "future", "/at"):
        twin.fork(at="2min")
    with refused(409, "already", "/name"):
        twin.fork("other")


def test_a_restore_starts_a_branch_and_can_be_undone(daemon):
    a = small(daemon.client, "a")
    a.advance("10s")
    a.checkpoint("early")
    early = a.hash(), history_of(a)
    a.perturb("jolt")
    a.advance("10s")
    a.checkpoint("late")
    a.advance("1s")
    latest = a.hash()
    with refused(409, "already", "/name"):
        a.checkpoint("late")

    status = a.restore("early")
    assert (status["state"], status["tick"], status["branch"]) == ("paused", 10000, 2)
    daemon.crash()
    assert (a.hash(), history_of(a)) == early and "perturbation" not in kinds_of(a)
    a.restore(next(c["id"] for c in a.checkpoints() if c["cause"] == "before_restore"))
    assert a.hash() == latest and "perturbation" in kinds_of(a)
    a.restore("late")
    a.advance("1s")
    assert a.hash() == latest
    a.restore(at="4s")
    a.delete_checkpoint("early")
    a.advance("6s")
    daemon.crash()
    assert (a.hash(), history_of(a)) == early
    with refused(422, "no checkpoint", "/checkpoint"):
        a.restore("early")


def test_history_is_means_over_bins(client):
    a = client.create("a", preset="lever", seed=2, paused=True)
    a.advance("100s")
    fine = a.history("reward", "completion_s", every="1s")
    rewards = a.replay("0s", "100s")["steps.reward"]
    assert numpy.allclose(fine["reward"], rewards.reshape(100, 1000).mean(axis=1))
    assert numpy.isnan(fine["completion_s"]).any() and numpy.nanmin(fine["completion_s"]) > 0
    coarse = a.history("reward", start="10s", end="55s", every="20s")
    assert list(coarse["age_s"]) == [10, 30, 50]
    assert numpy.allclose(coarse["reward"], [fine["reward"][i:min(i + 20, 55)].mean()
                                             for i in (10, 30, 50)])
    assert history_of(a, metrics="reward", to="3min", every="1min")["reward"][2] is None
    assert {"rate_hz", "functional_synapses", "synapses_born", "synapses_retracted",
            "weight_norm"} <= set(a.history())
    assert client.send("GET", a.path + "/history", format="csv").startswith(b"age_s,reward,")
    with refused(422, "reward", "/metrics"):
        a.history("rewrd")
    with refused(422, "bins", "/every"):
        a.history(end="1000d", every="1s")


def test_synapses_agree_with_the_status_in_every_format(client):
    a = client.create("a", preset="lever", paused=True)
    counts = a.advance("5s")["synapses"]
    arrays = a.synapses()
    assert len(arrays["pre"]) == counts["potential"]
    assert len(a.synapses(functional=True)["pre"]) == counts["functional"]
    assert numpy.array_equal(arrays["weight"] > 0, arrays["theta"] > 0)
    rows = list(csv.DictReader(io.StringIO(
        client.send("GET", a.path + "/synapses", format="csv").decode())))
    assert numpy.array_equal(numpy.float32([row["weight"] for row in rows]), arrays["weight"])
    assert (a.synapses("from_inhibitory")["weight"] <= 0).all()


def test_perturbations_are_previewed_listed_cancelled_and_taken_whole(daemon):
    a = small(daemon.client, "a")
    untouched = a.hash()
    preview = a.protocol(PROTOCOL, dry_run=True)
    with refused(422, "hiden", "/1/population"):
        a.protocol([PROTOCOL[0], {"kind": "silence", "population": "hiden"}])
    assert a.hash() == untouched and a.perturbations() == []
    assert a.protocol(PROTOCOL) == preview
    assert [item["tick"] for item in preview] == [20000, 5000, 31003]
    assert a.status()["next_perturbation_s"] == 5
    for item in preview:
        a.cancel(item["id"])
    daemon.crash()
    assert a.hash() == untouched
    with refused(409, "still to come"):
        a.cancel(1)
    with refused(404):
        a.cancel(9)


def test_a_replay_regenerates_what_was_streamed(client):
    a = small(client, "a")
    a.protocol(PROTOCOL)
    a.advance("15s")
    topics = {"spikes": [], "reward": [], "rewiring": []}
    with a.stream(*topics, timeout=30) as stream:
        a.advance("10s")
        a.perturb("stimulate", drive=1)
        a.advance("10s")
        at_end = a.hash()
        a.delete()
        for message in stream:
            topics[message["topic"]].append(message)
    a = client.undelete(1)
    a.advance("1min")
    replay = a.replay("15s", "35s")
    for topic, column, name in [
            ("spikes", "ticks", "spikes.ticks"), ("spikes", "neurons", "spikes.neurons"),
            ("reward", "values", "steps.reward"), ("rewiring", "pre", "rewiring.pre"),
            ("rewiring", "born", "rewiring.born")]:
        streamed = numpy.concatenate([message[column] for message in topics[topic]])
        assert len(streamed) > 0 and numpy.array_equal(streamed, replay[name])
    as_json = client.call("GET", a.path + "/replay", **{"from": "15s", "to": "35s"})
    assert as_json["hash"] == at_end
    assert as_json["steps"]["actions"]["first"] == list(replay["steps.actions.first"])
    a.advance("5h")
    with refused(422, "shorter window", "/to"):
        a.replay("0s", "5h")


def test_an_export_is_the_whole_instance(serve):
    a = small(serve().client, "a", notes="ünïcode")
    a.protocol(PROTOCOL)
    a.advance("12s")
    a.checkpoint("abandoned")
    abandoned = a.hash()
    a.restore(at="7s")
    a.checkpoint("kept")
    a.advance("15.5s")
    exported = a.export()

    elsewhere = serve()
    b = elsewhere.client.import_instance(exported)
    elsewhere.crash()
    assert (b.name, b.status()["notes"], b.events()[:-1]) == ("a", "ünïcode", a.events())
    for twin in (a, b):
        twin.advance("30s")
    assert (b.hash(), history_of(b), lived(b)) == (a.hash(), history_of(a), lived(a))
    assert b.fork(at="3s").hash() == a.fork(at="3s").hash()
    assert b.restore("kept")["age_s"] == 7
    b.restore("abandoned")
    assert b.hash() == abandoned

    flipped = bytearray(exported)
    flipped[len(flipped) // 2] ^= 1
    for damaged, words in [(exported[:-9], "damaged"), (bytes(flipped), "damaged"), (b"", "not an"),
                           (exported.replace(b"instance 1", b"instance 2", 1), "newer")]:
        with refused(422, words):
            elsewhere.client.import_instance(damaged, "c")


def test_the_trash_gives_back_and_expires(serve):
    daemon = serve()
    client = daemon.client
    a = small(client, "a")
    a.advance("7s")
    before = a.hash()
    entry = a.delete()
    with refused(404):
        a.status()
    small(client, "a")
    daemon.restart()
    with refused(409, "already"):
        client.undelete(entry["id"])
    assert client.undelete(entry["id"], "b").hash() == before
    assert list(client.trash()) == []

    brief = serve("--trash-time", "1s").client
    small(brief, "a").delete()
    until(lambda: list(brief.trash()) == [])


def test_guards_checkpoint_raise_an_event_and_may_pause(client):
    quiet = small(client, "quiet", guards={"silence": {"window": "10s", "pause": True}})
    quiet.perturb("silence", at="25s")
    status = quiet.advance("10min")
    assert (status["age_s"], status["state"]) == (40, "paused") and "silence" in status["reason"]
    until(lambda: any(c["cause"] == "guard" and c["age_s"] == 40 for c in quiet.checkpoints()))
    assert quiet.advance("1min")["age_s"] == 100

    loud = small(client, "loud")
    loud.protocol([{"kind": "freeze"}, {"kind": "stimulate", "drive": 9, "at": "2min"}])
    poor = small(client, "poor", guards={"collapse": {"window": "1min"}, "silence": False})
    poor.protocol([{"kind": "reward_pulse", "for": "5min"}, {"kind": "silence"}])
    for instance, guard, age_s in [(loud, "runaway", 180), (poor, "collapse", 360)]:
        assert instance.advance("10min")["age_s"] == 600
        assert [(event["detail"]["guard"], event["age_s"]) for event in instance.events()
                if event["kind"] == "guard"] == [(guard, age_s)]


def test_a_pause_is_never_seen_before_the_age_at_which_it_came(client):
    a = small(client, "a", guards={"silence": {"window": "10s", "pause": True}})
    a.perturb("silence", at="10s", duration="10s", every="1min")
    assert [a.advance("1d")["age_s"] for _ in range(200)] == list(range(20, 12000, 60))


def test_invariant_7_a_fault_stays_in_its_instance(daemon):
    client = daemon.client
    wild = client.create("wild", preset="cartpole-rate-oja", paused=True,
                         network={"projections": {"hidden": {"rate": 1000}}})
    ant = client.create("ant", preset="ant-rate-static", paused=True)
    ant.protocol([{"kind": "scale", "property": "mass", "factor": 0.001, "at": "1s"},
                  {"kind": "push", "force_n": 1e6, "at": "1s", "for": "10s"}])
    calm = client.create("calm", preset="cartpole-rate-static", paused=True)
    statuses = [instance.advance("1min") for instance in (wild, ant, calm)]
    assert [status["state"] for status in statuses] == ["faulted", "faulted", "paused"]
    assert "diverged" in statuses[0]["reason"] and "MuJoCo" in statuses[1]["reason"]
    assert statuses[2]["episodes"] > 10
    daemon.crash()
    assert wild.status() == statuses[0] and kinds_of(wild).count("faulted") == 1
    with refused(409, "faulted"):
        wild.resume()
    assert ant.restore(at="0.5s")["state"] == "paused"
