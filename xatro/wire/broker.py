"""Perspective Broker's calls, answers and references, for either end of a connection.

It speaks to a stock `pb.Broker` unchanged. It is not a subclass of one because all of that
class's reading, writing and dispatch would be replaced: they are unbounded, and slow.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from twisted.internet.protocol import Protocol
from twisted.python.failure import Failure
from twisted.spread import pb

from xatro.engine import Refusal
from xatro.wire.banana import Violation, integer, opening, string, word
from xatro.wire.decoding import Bounds, Decoder
from xatro.wire.encoding import NotPlain, Reference, encode
from xatro.wire.jelly import Opaque
from xatro.wire.outlet import Outlet, tune_socket

ROOT = b"root"

Callback = Callable[[Any], None]
"""Takes a call's result, or a `Refusal`."""

_DIALECT = b"pb"
_VERSION = opening(2) + word(b"version") + integer(pb.Broker.version)
_MESSAGE = opening(7) + word(b"message")
_PUSH = _MESSAGE + integer(0)
_ANSWER = opening(3) + word(b"answer")
_ERROR = opening(3) + word(b"error")
_DECREF = opening(2) + word(b"decref")
_FAILURE = opening(2) + string(b"twisted.spread.pb.CopyableFailure")
_IDS = int, bytes
_TEXTS = frozenset({str})
_NO_KEYWORDS = encode({})

_PB_ERROR = "twisted.spread.pb.Error"
_LOGIN_ERRORS = ["twisted.cred.error.UnauthorizedLogin", "twisted.cred.error.LoginFailed"]


class Remote:
    """An object at the other end, which is told when this is dropped."""

    def __init__(self, broker: "Broker", id: int | bytes) -> None:
        self.broker = broker
        self.address = integer(id) if isinstance(id, int) else string(id)
        self._counted = isinstance(id, int)

    def send(
        self,
        name: str,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        callback: Callback | None = None,
    ) -> None:
        """With no callback, no answer is asked for. If the link drops, none is called."""
        self.broker.send_call(self.address, name, args, kwargs, callback)

    def __del__(self) -> None:
        if self._counted:
            self.broker.write(_DECREF + self.address)

    def __repr__(self) -> str:
        return "<remote reference>"


class Broker(Protocol):
    """`objects` holds what the peer may call: anything with the `call` method of a door."""

    transport: Any
    remote_type: Callable[["Broker", int], Remote] = Remote

    def __init__(self, bounds: Bounds, *, is_client: bool) -> None:
        self.objects: dict[int | bytes, Any] = {}
        self.decoder = Decoder(bounds)
        self.open = False
        self.on_drained: Callable[[], None] = lambda: None
        """Called when all that has arrived has been handled."""
        self._is_client = is_client
        self._greeted = False
        self._last_object = self._last_request = 0
        self._callbacks: dict[int, Callback] = {}

    def connectionMade(self) -> None:
        self.open = True
        self.outlet = Outlet(self.transport)
        tune_socket(self.transport)
        if not self._is_client:
            self.write(opening(1) + string(_DIALECT))

    def connectionLost(self, reason: Failure | None = None) -> None:
        self.open = False
        self.objects.clear()
        self._callbacks.clear()
        self.decoder.clear()

    def dataReceived(self, data: bytes) -> None:
        self.decoder.feed(data)
        self.outlet.corked = True
        while self.receive_one():
            pass
        self.on_drained()
        self.outlet.flush()

    def ready(self) -> None:
        """The handshake is done, and calls may be sent."""

    def drop(self, why: str) -> None:
        """End the connection at once, unsent bytes and all."""
        if self.open:
            self.open = False
            self.transport.abortConnection()

    def write(self, data: bytes) -> None:
        if self.open:
            self.outlet.write(data)

    def receive_one(self) -> bool:
        """Handle the next message, if a whole one has arrived, and say if more may have."""
        try:
            if self.open and (message := self.decoder.next(self._remote)) is not None:
                if self._greeted:
                    self._handle(message)
                else:
                    self._greet(message)
        except Violation as violation:
            self.drop(f"it sent {violation}")
        return self.decoder.unread and self.open

    def send_call(
        self,
        address: bytes,
        name: str,
        args: Sequence[Any],
        kwargs: Mapping[str, Any] | None,
        callback: Callback | None,
    ) -> None:
        arguments = self._encode(tuple(args))
        keywords = self._encode(kwargs) if kwargs else _NO_KEYWORDS
        self._last_request += 1
        if callback is not None:
            self._callbacks[self._last_request] = callback
        heading = _heading(name, callback is not None)
        self.write(
            b"".join((_MESSAGE, integer(self._last_request), address, heading, arguments, keywords))
        )

    def push(self, address: bytes, name: str, arguments: bytes) -> None:
        """A call that wants no answer, whose tuple of arguments has been encoded already."""
        heading = _heading(name, False)
        self.write(b"".join((_PUSH, address, heading, arguments, _NO_KEYWORDS)))

    def answer(self, request: int, result: Any) -> None:
        if not self.open:
            return
        if not isinstance(result, Refusal):
            try:
                self.write(_ANSWER + integer(request) + self._encode(result))
                return
            except (TypeError, ValueError) as error:
                result = Refusal("game-bug", f"the answer cannot be sent: {error}")
        self.write(_ERROR + integer(request) + _FAILURE + encode(_failure_state(result)))

    def export(self, target: Any) -> int:
        """Give the id under which the peer may call `target`."""
        self._last_object += 1
        self.objects[self._last_object] = target
        return self._last_object

    def _greet(self, message: Any) -> None:
        if message != _DIALECT and not (type(message) is list and _DIALECT in message):
            raise Violation("something that is not Perspective Broker")
        self._greeted = True
        self.write(string(_DIALECT) + _VERSION if self._is_client else _VERSION)
        self.ready()

    def _handle(self, message: Any) -> None:
        match message:
            case [b"message", request, id, name, wanted, args, kwargs] if (
                type(request) is int and type(id) in _IDS and type(name) is bytes
            ):
                if type(args) is not tuple or not (kwargs == {} or _are_keywords(kwargs)):
                    raise Violation("a call with malformed arguments")
                reply = partial(self.answer, request) if wanted else _ignore
                target = self.objects.get(id, _RELEASED)
                target.call(name.decode("utf-8", "replace"), args, kwargs, reply)
            case [b"answer", request, result] if type(request) is int:
                self._callbacks.pop(request, _ignore)(result)
            case [b"error", int(request), Opaque(state=state)]:
                self._callbacks.pop(request, _ignore)(_refusal_of(state))
            case [b"decref", int(id)]:
                target = self.objects.pop(id, None)
                if hasattr(target, "release"):
                    target.release()
            case [b"version", pb.Broker.version]:
                pass
            case _:
                raise Violation("a message that is no call, answer or release")

    def _encode(self, value: Any) -> bytes:
        try:
            return encode(value)
        except NotPlain:
            return encode(self._with_references(value))

    def _with_references(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            items = map(self._with_references, value)
            return list(items) if isinstance(value, list) else tuple(items)
        if isinstance(value, dict):
            return {key: self._with_references(item) for key, item in value.items()}
        return Reference(self.export(value)) if hasattr(value, "call") else value

    def _remote(self, id: int) -> Remote:
        return type(self).remote_type(self, id)


class _Released:
    def call(self, name: str, args: Any, kwargs: Any, reply: Callback) -> None:
        reply(Refusal("no-such-object", "that reference was released; log in or join again"))


_RELEASED = _Released()


@lru_cache(maxsize=256)
def _heading(name: str, wanted: bool) -> bytes:
    return string(name.encode()) + integer(wanted)


def _ignore(result: Any) -> None:
    pass


def _are_keywords(kwargs: Any) -> bool:
    return type(kwargs) is dict and _TEXTS.issuperset(map(type, kwargs))


def _failure_state(refusal: Refusal) -> dict[str, Any]:
    """A `pb.CopyableFailure` of a `pb.Error`. A wrong token is cred's usual error as well."""
    kinds = [*_LOGIN_ERRORS, _PB_ERROR] if refusal.code == "bad-token" else [_PB_ERROR]
    return {
        "type": kinds[0].encode(),
        "value": str(refusal),
        "parents": [*kinds, "builtins.Exception", "builtins.BaseException", "builtins.object"],
        "traceback": "Traceback unavailable\n",
        "tb": None,
        "frames": [],
        "stack": [],
        "captureVars": False,
        "count": 0,
    }


def _refusal_of(state: Any) -> Refusal:
    text = str(state.get("value", "")) if isinstance(state, dict) else ""
    code, colon, sentence = text.partition(": ")
    return Refusal(code, sentence) if colon else Refusal("remote-error", text)
