"""Requests, answers and pushes as JSON, on a WebSocket."""

from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from xatro.engine import Refusal
from xatro.gateways.web.connection import WebConnection
from xatro.gateways.web.framing import BINARY, TEXT
from xatro.gateways.web.shapes import encode
from xatro.host import Reply
from xatro.wire.guard import BEFORE_LOGIN

Id = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Annotated[str, Meta(max_length=64)]

_EXAMPLE = '{"id": 1, "call": "loginAnonymous", "args": []}'


class Request(Struct, forbid_unknown_fields=True):
    id: Id
    call: str
    on: int | None = None
    """An avatar. Without one, the call goes to the guest or the lobby."""
    args: list[Any] = []
    kwargs: dict[str, Any] = {}


class _Numbered(Struct):
    id: Id


_decode = msgspec.json.Decoder(Request).decode


class JsonSocket:
    """A subclass says what a request does."""

    def __init__(self, connection: WebConnection) -> None:
        self.connection = connection
        connection.most_bytes = BEFORE_LOGIN.bytes

    def handle(self, request: Request, reply: Reply) -> None:
        """Call `reply` once, now or later; or raise `Refusal`."""
        raise NotImplementedError

    @property
    def ready(self) -> bool:
        """Whether more can be sent now without piling up."""
        return not self.connection.congested

    def send(self, message: dict[str, Any]) -> None:
        self.send_text(encode(message))

    def send_text(self, text: str) -> None:
        self.connection.send_message(TEXT, text.encode())

    def send_packed(self, packed: bytes) -> None:
        self.connection.send_message(BINARY, packed)

    def closed(self) -> None:
        pass

    def message_received(self, message: bytes) -> None:
        try:
            request = _decode(message)
        except (ValueError, RecursionError) as error:
            sentence = f"{str(error)[:200]}; a request looks like {_EXAMPLE}"
            self._answer(_id_in(message), Refusal("bad-message", sentence))
            return
        reply = partial(self._answer, request.id)
        try:
            self.handle(request, reply)
        except Refusal as refusal:
            reply(refusal)

    def _answer(self, id: Id | None, result: Any) -> None:
        if not isinstance(result, Refusal):
            try:
                # Encoding a bare string is many times quicker than encoding a dict of two.
                if type(id) is int and (result is None or type(result) is str):
                    word = "null" if result is None else encode(result)
                    self.send_text(f'{{"id":{id},"result":{word}}}')
                else:
                    self.send({"id": id, "result": result})
                return
            except (TypeError, ValueError) as error:
                result = Refusal("game-bug", f"the answer cannot be sent: {error}")
        self.send({"id": id, "error": {"code": result.code, "sentence": result.sentence}})


def _id_in(message: bytes) -> Id | None:
    try:
        return msgspec.json.decode(message, type=_Numbered).id
    except (ValueError, RecursionError):
        return None
