"""A robot's end of the link, with reconnection and a watchdog."""

import json
import select
import socket as sockets
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import websocket

from .client import Instance
from .http import ApiError, Json

_BROKEN = (OSError, websocket.WebSocketException)
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 1.0
_CONNECT_S = 2.0


class LinkError(Exception):
    """The daemon refused the robot or one of its steps, or could not be reached in time."""


class Robot:
    """Connects to an instance with a remote body, and connects again whenever the link breaks.

    Channels are names, or objects with a name, unit and range, in the robot's own order.

    In lock-step, `step` waits for its action, through any reconnection, for up to `patience_s`.

    In real time an action holds until it expires, counted on this side from when its observation
    was sent. `step` waits no longer than a period, and `action` is `safe_action` (zeros by default)
    whenever none holds, as in shadow mode. `on_action` is called from another thread with each
    action as it comes, and by the watchdog with the safe one as soon as the last has expired.
    """

    def __init__(self, instance: Instance, observations: Sequence[str | Json],
                 actions: Sequence[str | Json], *, period_s: float | None = None,
                 safe_action: Sequence[float] | None = None,
                 on_action: Callable[[list[float]], None] | None = None,
                 patience_s: float = 60) -> None:
        self.safe_action = list(safe_action or [0.0] * len(actions))
        self.armed = False
        self.shadow: list[float] | None = None  # the latest action that was not to be applied
        self.connections = 0
        self._instance = instance
        self._hello = {"type": "hello", "observations": list(observations),
                       "actions": list(actions), "period_s": period_s}
        self._on_action = on_action
        self._patience_s = patience_s
        self._changed = threading.Condition()
        self._socket: Any = None
        self._failure: str | None = None  # why it has stopped for good
        self._refusal: str | None = None  # of the latest step
        self._seq = self._answered = 0
        self._step = ""
        self._sent_at: dict[int, float] = {}
        self._round_trip_us = 0
        self._action: list[float] | None = None
        self._expires = float("inf")
        self.terms = self._connect()
        self._threads = [threading.Thread(target=work, daemon=True)
                         for work in (self._listen, self._watch)]
        for thread in self._threads:
            thread.start()

    @property
    def action(self) -> list[float]:
        """What to apply now."""
        with self._changed:
            holds = self._action is not None and time.monotonic() < self._expires
            return list(self._action if holds and self._action else self.safe_action)

    def send(self, observation: Iterable[float], reward: float = 0.0, terminated: bool = False,
             truncated: bool = False) -> None:
        """Sends a step, if the link is up, and waits for nothing."""
        with self._changed:
            if self._failure:
                raise LinkError(self._failure)
            self._seq += 1
            self._sent_at[self._seq] = time.monotonic()
            self._sent_at.pop(self._seq - 1000, None)
            self._step = json.dumps({
                "type": "step", "seq": self._seq, "observation": [float(x) for x in observation],
                "reward": float(reward), "terminated": bool(terminated),
                "truncated": bool(truncated), "round_trip_us": self._round_trip_us,
            }, allow_nan=False)
            self._round_trip_us = 0
            self._transmit(self._step)

    def step(self, observation: Iterable[float], reward: float = 0.0, terminated: bool = False,
             truncated: bool = False) -> list[float]:
        """Sends a step, and returns what to apply."""
        realtime = self.terms["mode"] == "realtime"
        with self._changed:
            self._refusal = None
            self.send(observation, reward, terminated, truncated)
            answered = self._changed.wait_for(
                lambda: self._answered == self._seq or self._failure,
                self.terms["period_s"] if realtime else self._patience_s)
            trouble = self._failure or self._refusal
            if trouble or not (answered or realtime):
                raise LinkError(trouble or f"no action came in {self._patience_s} s")
            return self.action

    def close(self) -> None:
        self._give_up("the robot is closed")
        for thread in self._threads:
            thread.join()

    def __enter__(self) -> "Robot":
        return self

    def __exit__(self, *unused: object) -> None:
        self.close()

    def _transmit(self, message: str) -> None:
        """A link whose buffers are full is broken, so this never blocks the robot or its watchdog.
        """
        raw = self._socket and self._socket.sock  # the listener may close it at any moment
        if raw:
            frame = websocket.ABNF.create_frame(message, websocket.ABNF.OPCODE_TEXT).format()
            try:
                whole = bool(select.select([], [raw], [], 0)[1]) and raw.send(frame) == len(frame)
            except (*_BROKEN, ValueError):
                whole = False
            if not whole:
                self._cut()

    def _cut(self) -> None:
        with suppress(OSError, AttributeError):
            self._socket.sock.shutdown(sockets.SHUT_RDWR)

    def _set_action(self, action: list[float] | None, expires: float = float("inf")) -> None:
        held = self._action is not None
        self._action, self._expires = action, expires
        if self._on_action and (action is not None or held):
            self._on_action(list(self.safe_action if action is None else action))

    def _give_up(self, reason: str) -> None:
        with self._changed:
            self._failure = self._failure or reason
            self._set_action(None)
            self._cut()
            self._changed.notify_all()

    def _connect(self) -> Json:
        socket = self._instance.client.socket(self._instance.path + "/robot", _CONNECT_S)
        try:
            socket.send(json.dumps(self._hello))
            terms: Json = json.loads(socket.recv() or "{}")
            if terms.get("type") == "error":
                raise LinkError(terms["detail"])
            if terms.get("type") != "welcome":
                raise ConnectionError("the daemon hung up")
        except BaseException:
            socket.shutdown()
            raise
        socket.settimeout(terms["heartbeat_s"])
        with self._changed:
            self._socket, self.armed = socket, terms["armed"]
            self.connections += 1
            if self._failure:
                self._cut()
            elif terms["mode"] == "lockstep" and self._answered < self._seq:
                self._transmit(self._step)
        return terms

    def _reconnect(self) -> None:
        pause_s = _FIRST_PAUSE_S
        with self._changed:
            self._socket.shutdown()
            self._socket, self.armed = None, False
            self._set_action(None)
        while not self._socket:
            with self._changed:
                if self._changed.wait_for(lambda: self._failure, pause_s):
                    return
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
            try:
                self._connect()
            except (LinkError, ApiError) as refusal:
                if getattr(refusal, "status", 400) < 500:
                    self._give_up(str(refusal))
            except _BROKEN:
                pass

    def _take(self, message: Json) -> None:
        kind, seq, now = message["type"], message.get("seq", self._seq), time.monotonic()
        if kind == "error" and message.get("fatal"):
            if not message.get("retry"):
                self._give_up(message["detail"])
        elif kind in ("armed", "disarmed"):
            self.armed = kind == "armed"
            self._set_action(None)
        elif kind != "heartbeat" and seq > self._answered and not self._failure:
            self._answered = seq
            sent_at = self._sent_at.get(seq, float("-inf"))
            expires = sent_at + message["expires_us"] / 1e6 if "expires_us" in message else None
            self._round_trip_us = round(min(now - sent_at, 1e5) * 1e6)
            if kind == "error":
                self._refusal = message["detail"]
            elif kind == "shadow":
                self.shadow = message["action"]
            elif expires is None or now < expires:
                self._set_action(message["action"], expires or float("inf"))
        self._changed.notify_all()

    def _listen(self) -> None:
        while self._socket:
            try:
                while text := self._socket.recv():
                    with self._changed:
                        self._take(json.loads(text))
            except _BROKEN:
                pass
            finally:
                self._reconnect()

    def _watch(self) -> None:
        beat_s = (self.terms["heartbeat_s"] or float("inf")) / 3
        if beat_s == float("inf") and self.terms["mode"] == "lockstep":
            return
        next_beat = 0.0
        with self._changed:
            while not self._failure:
                now = time.monotonic()
                if now >= self._expires:
                    self._set_action(None)
                if now >= next_beat:
                    next_beat = now + min(beat_s, 10)
                    self._transmit('{"type":"heartbeat"}')
                self._changed.wait(min(self._expires, next_beat) - now)
