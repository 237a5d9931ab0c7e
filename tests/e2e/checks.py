"""What the end-to-end tests share."""

import http.client
from contextlib import contextmanager

import perennial
import pytest


@contextmanager
def refused(status, words="", pointer=None):
    with pytest.raises(perennial.ApiError) as caught:
        yield
    assert (caught.value.status, words in caught.value.detail) == (status, True), caught.value
    assert pointer in (None, caught.value.pointer), caught.value


def raw(daemon, method, path, body=None, token="admin", **headers):
    """The response itself, with its bytes as `content`."""
    if token:
        headers["Authorization"] = f"Bearer {daemon.token if token == 'admin' else token}"
    connection = http.client.HTTPConnection(daemon.address, timeout=60)
    connection.request(method, path, body,
                       {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


def history_of(instance, **query):
    return instance.client.call("GET", instance.path + "/history", **query)


def kinds_of(instance):
    return [event["kind"] for event in instance.events()]


def lived(instance):
    """The events that the life itself raised, which any replay must raise again."""
    return [(event["tick"], event["kind"], event["detail"]) for event in instance.events()
            if event["kind"].startswith("perturbation")]
