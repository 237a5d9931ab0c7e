"""The command line, the config file, systemd and the TLS proxy."""

import json
import os
import re
import socket
import ssl
import subprocess
from pathlib import Path

import perennial
import pytest
from checks import refused
from harness import PROGRAM, ROOT, SMALL, run, until


def test_the_command_line_explains_itself():
    assert re.fullmatch(r"perennial \d+\.\d+\.\d+\n", run("--version").stdout)
    assert "backup" in run("--help").stdout and "--quota-mb" in run("serve", "--help").stdout
    for arguments, words in [(["serv"], '"serve"'), (["serve", "--lisen", "x"], "--listen"),
                             (["serve", "--workers", "-1"], "0 to 1024"), (["run"], "missing"),
                             (["serve", "--data"], "needs a value")]:
        attempt = run(*arguments)
        assert attempt.returncode == 2 and words in attempt.stderr


def test_bench_measures():
    figures = json.loads(run("bench", "--only", "lever", "--time", "10ms", "--json").stdout)
    assert figures["steps_per_s"] == pytest.approx(1000 * figures["speed"], rel=0.1)


def test_a_config_file_gives_settings_and_flags_win(serve, tmp_path):
    config = tmp_path / "config.json"
    config.write_bytes(b'\xef\xbb\xbf{\r\n\t"workers": 3,\r\n\t"quota_mb": 1e2\r\n}\r\n')
    lab = serve("--config", config, "--workers=1").client.lab()
    assert (lab["workers"], lab["disk_quota_bytes"]) == (1, 100 << 20)
    config.write_text('{"worker": 3}')
    assert re.search(r'config.json: .*"workers"', run("serve", "--config", config).stderr)
    sample = serve("--config", ROOT / "systemd/config.json")
    assert sample.client.lab()["disk_quota_bytes"] == 20480 << 20


def test_the_demo_starts_once(serve):
    daemon = serve("--demo")
    assert [(item["name"], item["state"]) for item in daemon.client.instances()] == [
        ("lever", "running"), ("rover", "running")]
    daemon.client.instance("lever").delete()
    daemon.restart()
    assert [item["name"] for item in daemon.client.instances()] == ["rover"]


def test_systemd_is_told_of_readiness_life_and_the_end(serve, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(tmp_path / "notify"))
        manager.settimeout(30)
        daemon = serve(env={**os.environ, "NOTIFY_SOCKET": str(tmp_path / "notify"),
                            "WATCHDOG_USEC": "600000"})
        assert [manager.recv(99), manager.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
        daemon.stop()
        until(lambda: manager.recv(99) == b"STOPPING=1")


def test_the_unit_is_valid_and_hardened(tmp_path):
    unit = tmp_path / "perennial.service"
    unit.write_text((ROOT / "systemd/perennial.service").read_text()
                    .replace("/usr/local/bin/perennial", PROGRAM))

    def analyse(*arguments):
        """As a user's unit, since only root can analyse others where systemd has never run."""
        done = subprocess.run(["systemd-analyze", "--user", *arguments, unit], text=True,
                              capture_output=True,
                              env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)})
        assert done.returncode == 0 and "perennial.service:" not in done.stderr, done.stderr
        return done.stdout

    analyse("verify", "--man=no", "--recursive-errors=no")
    scored = analyse("security", "--offline=true")
    assert float(re.search(r"exposure level for .*: ([\d.]+)", scored)[1]) < 3


def test_the_tls_recipe_carries_requests_and_websockets(daemon, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", tmp_path / "key.pem",
                    "-out", tmp_path / "certificate.pem"], check=True, capture_output=True)
    site = ((ROOT / "systemd/nginx.conf").read_text().replace("/etc/perennial", str(tmp_path))
            .replace("443", f"127.0.0.1:{port}").replace("127.0.0.1:7340", daemon.address))
    folders = "".join(f"{kind}_temp_path {tmp_path};"
                      for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    Path(tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        f"http {{ access_log off; {folders} {site} }}")
    for variable in ("SSL_CERT_FILE", "WEBSOCKET_CLIENT_CA_BUNDLE"):
        monkeypatch.setenv(variable, str(tmp_path / "certificate.pem"))

    with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            until((tmp_path / "pid").exists)
            client = perennial.Client(f"https://127.0.0.1:{port}", daemon.token)
            with client.create("a", **SMALL).stream(timeout=30) as stream:
                assert next(stream)["topic"] in ("spikes", "reward")
            with refused(422, "not an exported"):
                client.import_instance(bytes(5 << 20))
            browser = ssl.create_default_context().wrap_socket(
                socket.create_connection(("127.0.0.1", port)), server_hostname="127.0.0.1")
            browser.sendall(f"POST /v1/login HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nOrigin: "
                            f"{client.url}\r\nAuthorization: Bearer {daemon.token}\r\n\r\n"
                            .encode())
            assert b"; Secure" in browser.recv(9999)
        finally:
            nginx.terminate()
