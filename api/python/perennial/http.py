"""Requests and WebSockets to one daemon."""

import http.client
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import websocket

Json = dict[str, Any]


class ApiError(Exception):
    """A refusal by the daemon, with the members of its problem document."""

    def __init__(self, status: int, body: bytes) -> None:
        try:
            problem = json.loads(body)
        except ValueError:
            problem = {"detail": body.decode(errors="replace")}
        self.status = status
        self.detail: str = problem.get("detail", "")
        self.pointer: str | None = problem.get("pointer")
        super().__init__(f"{status}{' at ' + self.pointer if self.pointer else ''}: {self.detail}")


def _spell(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return ",".join(map(str, value))
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _plain(value: Any) -> Any:
    """Lets NumPy's numbers and arrays be sent as JSON."""
    return value.tolist()


class Connection:
    """Where a daemon is, and who calls it.

    The URL defaults to $PERENNIAL_URL or the daemon's default address. The token defaults to
    $PERENNIAL_TOKEN, or for that default address to the default data folder's.
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        url = url or os.environ.get("PERENNIAL_URL")
        token = token or os.environ.get("PERENNIAL_TOKEN")
        if not token and url:
            raise ValueError("give a token, or set PERENNIAL_TOKEN")
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        self.url = (url or "http://127.0.0.1:7340").rstrip("/")
        self.token = token or (data / "perennial/token").read_text().strip()

    def _target(self, path: str, query: Mapping[str, object]) -> str:
        given = {key: _spell(value) for key, value in query.items() if value is not None}
        return path + ("?" + urlencode(given, quote_via=quote) if given else "")

    def send(self, method: str, path: str, body: object = None, *, key: str | None = None,
             **query: object) -> bytes:
        """The bytes of the reply. `body` is JSON or bytes, and `key` an Idempotency-Key."""
        url = urlsplit(self.url)
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        headers = {"Authorization": f"Bearer {self.token}"}
        if key:
            headers["Idempotency-Key"] = key
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body, default=_plain).encode()
        connection = kind(url.netloc)
        try:
            connection.request(method, url.path + self._target(path, query), body, headers)
            reply = connection.getresponse()
            content = reply.read()
        finally:
            connection.close()
        if reply.status >= 400:
            raise ApiError(reply.status, content)
        return bytes(content)

    def call(self, method: str, path: str, body: object = None, **query: Any) -> Json:
        """The same for a reply in JSON, which is {} where there is none."""
        reply: Json = json.loads(self.send(method, path, body, **query) or "{}")
        return reply

    def items(self, path: str, **query: Any) -> Iterator[Json]:
        """Every item of a list, page by page."""
        while True:
            page = self.call("GET", path, **query)
            yield from page["items"]
            if page["next"] is None:
                return
            query["next"] = page["next"]

    def socket(self, path: str, timeout: float | None = 10, **query: object) -> Any:
        """An open WebSocket. Like a request, it goes through no proxy."""
        try:
            return websocket.create_connection(
                "ws" + self.url.removeprefix("http") + self._target(path, query),
                timeout=timeout, header=[f"Authorization: Bearer {self.token}"],
                suppress_origin=True, skip_utf8_validation=True, http_no_proxy=["*"])
        except websocket.WebSocketBadStatusException as refusal:
            raise ApiError(refusal.status_code, str(refusal).encode()) from None
