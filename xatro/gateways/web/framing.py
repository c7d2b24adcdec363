"""A WebSocket's handshake and frames, with no I/O."""

from struct import pack
from typing import cast

from twisted.web.http_headers import Headers as TwistedHeaders
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake
from websockets.frames import DATA_OPCODES, Close, CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Protocol, Side
from websockets.server import ServerProtocol

TEXT, BINARY = 0x81, 0x82
"""The first byte of a message that is sent as one frame."""

_HANDSHAKE = "Connection", "Upgrade", "Sec-WebSocket-Key", "Sec-WebSocket-Version"


def handshake(headers: TwistedHeaders) -> bytes | None:
    """The response that opens a WebSocket, if these are the headers of a request for one."""
    try:
        given = Headers((name, v) for name in _HANDSHAKE for v in headers.getRawHeaders(name, []))
    except (InvalidHandshake, UnicodeDecodeError):
        return None
    response = ServerProtocol().accept(Request("/", given))
    return response.serialize() if response.status_code == 101 else None


def framed(kind: int, payload: bytes) -> bytes:
    """A server's frame is its kind and length (RFC 6455, 5.2), which needs no `Frame` object."""
    size = len(payload)
    if size < 126:
        return pack("!BB", kind, size) + payload
    if size < 2**16:
        return pack("!BBH", kind, 126, size) + payload
    return pack("!BBQ", kind, 127, size) + payload


def farewell(why: str) -> bytes:
    """The frame that closes a socket for this fault; with none, because the server is going."""
    close = Close(CloseCode.POLICY_VIOLATION if why else CloseCode.GOING_AWAY, why[:120])
    return Frame(Opcode.CLOSE, close.serialize()).serialize(mask=False)


class MessageReader:
    def __init__(self) -> None:
        self._protocol = Protocol(Side.SERVER, max_size=None)  # The connection counts the bytes.
        self.replies = self._protocol.data_to_send
        """Gives the frames that answer pings, closes and faults, and `b""` to hang up."""
        self.close = self._protocol.receive_eof
        self._parts: list[bytes | bytearray | memoryview] = []

    def read(self, data: bytes) -> list[bytes]:
        """The messages that `data` completes."""
        self._protocol.receive_data(data)
        messages = []
        for frame in cast("list[Frame]", self._protocol.events_received()):
            if frame.opcode in DATA_OPCODES:
                self._parts.append(frame.data)
                if frame.fin:
                    messages.append(b"".join(self._parts))
                    self._parts.clear()
        return messages
