"""What the daemon does for the dashboard. tests/web/ has the dashboard itself, in a browser."""

import re

import pytest
from checks import raw, refused
from harness import SMALL


def test_the_files_need_no_token_and_allow_nothing_from_outside(daemon):
    page = raw(daemon, "GET", "/", token=None)
    if page.status == 404:
        pytest.skip("the program was built without its dashboard")
    assert page.getheader("Content-Type").startswith("text/html")
    policy = page.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy and "unsafe" not in policy
    files = re.findall(r'(?:src|href)="([^"]+)"', page.content.decode())
    assert [raw(daemon, "GET", file, token=None).status for file in files] == [200] * 3
    assert raw(daemon, "GET", "/web/token", token=None).status == 404
    assert "/" not in daemon.client.call("GET", "/v1/openapi.json")["paths"]


@pytest.mark.parametrize("preset", ["rover", "cartpole-rate-abcd"])
def test_a_glimpse_is_what_the_life_goes_on_to_do(client, preset):
    a = client.create("a", preset=preset, paused=True)
    client.call("POST", f"{a.path}/perturbations", {"kind": "invert_actions", "at": "1500ms"})
    client.call("POST", f"{a.path}/advance", {"by": "1s"}, wait="60s")
    before = client.call("GET", f"{a.path}/hash")
    glimpse = client.call("GET", f"{a.path}/glimpse", frames=8, **{"for": "2s"})
    assert client.call("GET", f"{a.path}/hash") == before

    client.call("POST", f"{a.path}/advance", {"by": "2s"}, wait="60s")
    assert glimpse["hash"] == client.call("GET", f"{a.path}/hash")["hash"]
    assert glimpse == client.call("GET", f"{a.path}/replay", frames=8, **{"from": "1s"})
    first, *_, last = glimpse["frames"]
    assert (first["tick"], last["tick"]) == (glimpse["from_tick"], glimpse["to_tick"])
    assert first["pose"] != last["pose"] == client.call("GET", f"{a.path}/description")["pose"]
    assert len(last["activity"]) == (0 if preset == "rover" else a.status()["neurons"])


def test_a_robot_has_no_glimpse(client):
    a = client.create("a", body={"kind": "remote", "like": "cartpole"})
    with refused(409):
        client.call("GET", f"{a.path}/glimpse")


def test_history_in_so_many_bins_is_never_finer_than_its_record(client):
    a = client.create("a", paused=True, **SMALL)
    client.call("POST", f"{a.path}/advance", {"by": "70min"}, wait="60s")

    def history(start, end, **query):
        return client.call("GET", f"{a.path}/history", to=end, **{"from": start}, **query)

    old = history("70s", "240s", bins=100)
    assert old["age_s"] == [60, 120, 180] and None not in old["reward"]
    assert history("4001s", "4020s", bins=4)["age_s"] == [4000, 4005, 4010, 4015]
    with refused(422):
        history("0s", "1min", bins=4, every="1s")
