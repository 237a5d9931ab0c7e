"""The manual is true. Its `sh` and `python` blocks run; `bash` blocks install or serve."""

import json
import os
import re
import subprocess
import sys

import pytest
import reference
from harness import PROGRAM, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
API = re.search(r"^api\(\).*$", PAGES[0].read_text(), re.M)[0]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|python)")],
                         ids=lambda page: page.name)
def test_the_commands_of_a_page_run(serve, tmp_path, page):
    daemon = serve("--demo", data=tmp_path / "perennial")
    (tmp_path / "build").symlink_to(os.path.dirname(PROGRAM))
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / ".curlrc").write_text("fail-with-body\nnoproxy = *\n")
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path), "CURL_HOME": str(tmp_path),
                   "PERENNIAL_URL": daemon.url, "PERENNIAL_TOKEN": daemon.token,
                   "PYTHONPATH": os.pathsep.join(sys.path)}
    commands = "\n".join([API, *blocks(page, "sh")]).replace("localhost:7340", daemon.address)
    commands = commands.replace("127.0.0.1 7340", daemon.address.replace(":", " "))
    program = "".join(blocks(page, "python"))
    for command in ["bash", "-ec", commands], [sys.executable, "-c", program]:
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True,
                              text=True)
        assert done.returncode == 0, done.stdout[-1000:] + done.stderr
    assert all(job["state"] != "failed" for job in daemon.client.jobs())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_json_parses(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    for block in blocks(page, "json"):
        assert isinstance(json.loads(block), (dict, list))


def test_the_reference_is_up_to_date(client):
    assert reference.page(client.call("GET", "/v1/openapi.json")) == (
        ROOT / "docs/reference.md").read_text(), "run tests/reference.py"
