"""What holds for every route: tokens, problems, limits, paging, retries and formats."""

import csv
import io
import json
import socket
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import perennial
import pytest
from checks import raw, refused
from harness import SMALL, run, until


def test_every_route_but_the_public_ones_needs_a_token(daemon):
    paths = daemon.client.call("GET", "/v1/openapi.json")["paths"]
    for path, methods in paths.items():
        for method in methods:
            for token in (None, "wrong"):
                reply = raw(daemon, method.upper(), path.replace("{", "").replace("}", ""),
                            token=token)
                assert reply.status == (200 if path == "/healthz" else 401), (method, path)
    assert stat.S_IMODE((daemon.data / "token").stat().st_mode) == 0o600
    assert run("token", "--data", daemon.data).stdout.strip() == daemon.token


def test_roles_reach_only_their_routes_and_tokens_are_revocable(daemon):
    admin = daemon.client
    admin.create("a", paused=True, **SMALL)
    admin.create("b", paused=True, **SMALL)
    secrets = {role: admin.create_token(role, role, "a" if role == "robot" else None)
               for role in ("viewer", "operator", "robot")}
    for path, methods in admin.call("GET", "/v1/openapi.json")["paths"].items():
        for method, operation in methods.items():
            target = path.replace("{name}", "b").replace("{", "").replace("}", "")
            if operation["x-role"] != "anyone":
                assert raw(daemon, method.upper(), target, token=secrets["robot"]).status == 403
            if method != "get" and path != "/v1/login":
                assert raw(daemon, method.upper(), target, token=secrets["viewer"]).status == 403
    viewer, operator, robot = (perennial.Client(daemon.url, secret) for secret in secrets.values())
    assert viewer.instance("a").status() == robot.instance("a").status()
    assert operator.instance("a").advance("1s")["age_s"] == 1
    with refused(403, "admin"):
        operator.create_token("mine", "operator")

    stream = viewer.instance("a").stream(timeout=30)
    admin.revoke_token("viewer")
    assert list(stream) == []
    daemon.restart()
    with refused(401):
        viewer.lab()
    assert operator.lab()["version"]
    stored = b"".join(path.read_bytes() for path in (daemon.log, *daemon.data.glob("perennial*")))
    assert not any(secret.encode() in stored for secret in (daemon.token, *secrets.values()))


def test_a_retried_token_request_neither_stores_nor_repeats_the_secret(client):
    ask = {"name": "v", "role": "viewer"}
    assert "token" in client.call("POST", "/v1/tokens", ask, key="k")
    assert "token" not in client.call("POST", "/v1/tokens", ask, key="k")


def test_a_cookie_works_from_this_origin_alone(daemon):
    cookie = raw(daemon, "POST", "/v1/login").getheader("Set-Cookie")
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and daemon.token not in cookie
    cookie = cookie.split(";")[0]
    assert raw(daemon, "GET", "/v1/lab", token=None, Cookie=cookie, Origin=daemon.url).status == 200
    assert raw(daemon, "GET", "/v1/lab", token=None, Cookie=cookie[:-1] + "x").status == 401
    assert raw(daemon, "GET", "/v1/lab", Origin="http://elsewhere.example").status == 403


LEVER = {"name": "a", "preset": "lever"}
BAD_REQUESTS = [
    (b'{"name": "a",\n "preset": }', 400, None, "line 2"),
    (b'{"name": "a", "name": "b"}', 422, "/name", "twice"),
    (b'{"name": "\xff"}', 400, None, "UTF-8"),
    (b"[" * 100, 422, None, "nesting"),
    (b"[1]", 422, None, "object"),
    ({**LEVER, "sead": 1}, 422, "/sead", '"seed"'),
    ({**LEVER, "name": "../a"}, 422, "/name", "not a name"),
    ({**LEVER, "preset": "leaver"}, 422, "/preset", "lever"),
    ({**LEVER, "seed": -1}, 422, "/seed", "whole number"),
    ({**LEVER, "speed": 0}, 422, "/speed", '"max"'),
    ({**LEVER, "guards": {"silence": {"window": "1.5s"}}}, 422, "/guards/silence/window", "whole"),
    ({**LEVER, "body": {"threshold": -1}}, 422, "/body/threshold", "0.001"),
    ({**LEVER, "network": {"projections": {"input": {"temperature": -1}}}}, 422,
     "/network/projections/input/temperature", "0 to 100"),
    ({**LEVER, "network": {"populations": {"hidden": {"size": 900000}}}}, 413,
     "/network/projections/input", "memory"),
    ({"name": "a", "genome": "none"}, 422, "/genome", "no genome"),
    ({"name": "a"}, 422, "/network", "missing"),
]


def test_bad_input_names_its_field_and_changes_nothing(daemon):
    for body, status, pointer, words in BAD_REQUESTS:
        reply = raw(daemon, "POST", "/v1/instances",
                    body if isinstance(body, bytes) else json.dumps(body))
        problem = json.loads(reply.content)
        assert reply.getheader("Content-Type") == "application/problem+json"
        assert (reply.status, problem["status"], problem.get("pointer")) == (
            status, status, pointer)
        assert words in problem["detail"], problem
    assert list(daemon.client.instances()) == []
    assert daemon.client.lab()["memory_bytes"] == 0


@pytest.mark.parametrize("method, path, status", [
    ("GET", "/v1/nothing", 404), ("GET", "/v1/instances/none", 404), ("PUT", "/v1/instances", 405),
    ("GET", "/v1/instances/a%2Fhash", 404), ("GET", "/v1/instances?limt=1", 422),
    ("GET", "/v1/instances?limit=0", 422), ("GET", "/v1/jobs/first", 404),
    ("GET", "/v1/presets/none", 404), ("GET", "/v1/stream", 426),
])
def test_a_bad_path_or_query_is_a_problem(daemon, method, path, status):
    assert json.loads(raw(daemon, method, path).content)["status"] == status


def test_a_body_as_an_editor_saves_it_means_the_same(client):
    clean = client.create("clean", preset="lever", seed=1000, paused=True)
    saved = '\ufeff{\r\n\t"name" : "saved",\r\n\t"preset":"lever", "seed":1e3, "paused":true}\r\n'
    client.call("POST", "/v1/instances", saved.encode())
    clean.advance("90s")
    client.instance("saved").advance(" 1.5 min ")
    assert clean.hash() == client.instance("saved").hash()


def test_limits_are_refused_and_the_daemon_goes_on(serve):
    daemon = serve("--max-instances", 2, "--memory-mb", 4, "--max-websockets", 1,
                   "--request-timeout", "1s")
    client = daemon.client
    assert raw(daemon, "POST", "/v1/instances", b" " * (2 << 20)).status == 413
    client.create("a", preset="lever", paused=True)
    with refused(413, "memory limit"):
        client.create("b", preset="lever")
    client.create("b", paused=True, **SMALL)
    client.instance("a").delete()
    client.create("c", paused=True, **SMALL)
    with refused(409, "max_instances"):
        client.create("d", **SMALL)
    with client.stream(), refused(503):
        client.stream()

    host, port = daemon.address.split(":")
    with socket.create_connection((host, port), timeout=30) as dripping:
        dripping.sendall(b"GET /healthz HTTP/1.1\r\n")
        assert dripping.recv(100) == b""
    until(lambda: client.lab()["websockets"] == 0)


def test_lists_page_and_come_as_csv(client):
    for name in "edcba":
        client.create(name, paused=True, notes='=1+1,"é"\n', **SMALL)
    assert [item["name"] for item in client.items("/v1/instances", limit=2)] == list("abcde")
    assert list(client.items("/v1/presets", limit=7)) == list(client.presets())
    text = client.send("GET", "/v1/instances", format="csv").decode()
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    assert [row["name"] for row in rows] == list("abcde")
    assert rows[0]["notes"] == "'=1+1,\"é\"\n" and rows[0]["synapses.potential"] == "800"


def test_an_idempotency_key_makes_a_post_safe_to_retry(daemon):
    a = daemon.client.create("a", paused=True, **SMALL)

    def advance(by="10s"):
        return daemon.client.call("POST", a.path + "/advance", {"by": by}, key="once")

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda unused: advance(), range(8)))
    daemon.crash()
    assert replies == [advance()] * 8
    assert a.wait()["age_s"] == 10
    with refused(422, "different request"):
        advance("20s")
    for path, body in [(a.path + "/fork", {}), (a.path + "/perturbations", {"kind": "freeze"}),
                       (a.path + "/checkpoints", {"name": "c"}), ("/v1/instances", SMALL),
                       ("/v1/jobs", {"kind": "stability", "instance": "a", "steps": 10})]:
        assert (daemon.client.call("POST", path, body, key=path)
                == daemon.client.call("POST", path, body, key=path))
    assert len(list(daemon.client.instances())) == 3 and len(list(daemon.client.jobs())) == 1
    with sqlite3.connect(daemon.data / "perennial.db") as store:
        assert store.execute("SELECT count(*) FROM receipts").fetchone() == (6,)


def test_presets_follow_the_schemas_and_are_what_a_user_could_write(client):
    presets = [item["name"] for item in client.presets()]
    assert {"lever", "routing", "rover", "arm", "ant-lif-abcd-leak"} <= set(presets)
    for schema in client.document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    for name in presets:
        preset = client.preset(name)
        client.check(preset["network"], {"$ref": "#/components/schemas/Network"})
        client.check(preset["body"], {"$ref": "#/components/schemas/Body"})
        twins = [client.create(seed=3, paused=True, **fields) for fields in
                 ({"preset": name}, {"network": preset["network"], "body": preset["body"]})]
        assert [twin.advance("1s")["state"] for twin in twins] == ["paused"] * 2
        assert twins[0].hash() == twins[1].hash()


def test_metrics_and_logs_are_for_machines(daemon):
    daemon.client.create("a", paused=True, **SMALL).advance("2s")
    lines = daemon.client.send("GET", "/metrics").decode().splitlines()
    values = dict(line.split() for line in lines if not line.startswith("#"))
    assert values['perennial_instances{state="paused"}'] == "1"
    assert values['perennial_instance_age_seconds{name="a"}'] == "2"
    assert values["perennial_ticks_total"] == "2000"
    assert any(entry.get("route") == "/v1/instances" and entry["status"] == 201
               for entry in daemon.logged())
