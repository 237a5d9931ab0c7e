"""The daemon's streams as iterators."""

import json
import struct
from typing import Any

import numpy

from .http import Json

# By the code of a binary message: its topic, and the type and names of a record's fields.
_RECORDS = {
    1: ("spikes", "<u4", ["neurons"]),
    2: ("reward", "<f8", ["values"]),
    3: ("rewiring", "<u4", ["projections", "pre", "post", "born"]),
}


def _unpack(message: bytes) -> Json:
    code, count = struct.unpack_from("<II", message)
    topic, kind, names = _RECORDS[code]
    values = numpy.frombuffer(message, kind, offset=8 + 8 * count).reshape(count, len(names))
    ticks = numpy.frombuffer(message, "<i8", count, offset=8)
    return {"topic": topic, "ticks": ticks, **dict(zip(names, values.T))}


class Stream:
    """Messages as they come, with columns of numbers as arrays, until the daemon ends it."""

    def __init__(self, socket: Any) -> None:
        self._socket = socket

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Json:
        message = self._socket.recv()
        if not message:
            raise StopIteration
        parsed: Json = _unpack(message) if isinstance(message, bytes) else json.loads(message)
        return parsed

    def close(self) -> None:
        self._socket.shutdown()

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *unused: object) -> None:
        self.close()
