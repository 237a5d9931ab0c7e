"""Every JSON reply that a test gets through `client` is checked against the OpenAPI document."""

import json
import re
from contextlib import ExitStack

import jsonschema
import perennial
import pytest
from harness import Daemon


class CheckedClient(perennial.Client):
    document = None

    def send(self, method, path, body=None, **query):
        content = super().send(method, path, body, **query)
        if CheckedClient.document is None:
            CheckedClient.document = json.loads(super().send("GET", "/v1/openapi.json"))
        operations = [methods[method.lower()] for pattern, methods in self.document["paths"].items()
                      if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path.split("?")[0])
                      and method.lower() in methods]
        assert len(operations) == 1, f"{method} {path} is not in the OpenAPI document"
        forms = next(iter(operations[0]["responses"].values())).get("content", {})
        assert bool(forms) == bool(content) or query.get("format") == "csv"
        if "application/json" in forms and query.get("format", "json") == "json":
            self.check(json.loads(content), forms["application/json"]["schema"])
        return content

    def check(self, value, schema):
        schema = {**schema, "components": self.document["components"]}
        jsonschema.Draft202012Validator(schema).validate(value)


class CheckedDaemon(Daemon):
    client_class = CheckedClient


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests that take minutes")


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not item.config.getoption("--long"):
        pytest.skip("needs --long")


@pytest.fixture
def serve(tmp_path):
    """Starts a daemon with those flags, on a new folder unless `data` is given."""
    with ExitStack() as daemons:
        def start(*flags, data=None, **options):
            start.count += 1
            return daemons.enter_context(
                CheckedDaemon(data or tmp_path / f"data{start.count}", *flags, **options))

        start.count = 0
        yield start


@pytest.fixture
def daemon(serve):
    return serve()


@pytest.fixture
def client(daemon):
    return daemon.client
