"""One TCP connection to the web port, guarded below HTTP and the WebSocket alike.

Twisted's HTTP and WebSocket layers buffer whatever they are given and handle all of it at
once. So they sit on a pipe, and get their input in small pieces, a slice at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable
from struct import pack
from typing import Any, Protocol

from twisted.internet.interfaces import IReactorTime, ISSLTransport
from twisted.python.failure import Failure
from wsproto.utilities import LocalProtocolError

from xatro.host.lobby.reception import Connection
from xatro.wire.guard import Guard
from xatro.wire.outlet import tune_socket

REQUEST_BYTES = 32_768
"""The most in one HTTP request. Other programs' cookies for the same host come with it."""

TEXT, BINARY = 0x81, 0x82
"""The first byte of a WebSocket message that is sent as one frame."""

_PIECE_BYTES = 1_024


class Desk(Protocol):
    """The part of `Reception` that counts connections."""

    def admit(self, connection: Connection) -> bool: ...

    def depart(self, connection: Connection) -> None: ...

    def report_drop(self, connection: Connection, why: str) -> None: ...


class WebConnection(Guard):
    gathers_writes = True

    def __init__(self, clock: IReactorTime, desk: Desk, http: Any) -> None:
        self.clock = clock
        self.open = False
        self.peer: Any = None
        self.encrypted = False
        self.most_bytes = REQUEST_BYTES
        """How much may arrive without completing a message."""
        self.upgraded = False
        self._desk = desk
        self._http = http
        self._input = bytearray()
        self._unfinished = 0
        self._handlers: deque[Callable[[], None]] = deque()
        self._closing = False

    def connectionMade(self) -> None:
        self.open = True
        super().connectionMade()
        self.peer = self.transport.getPeer()
        self.encrypted = ISSLTransport.providedBy(self.transport)
        tune_socket(self.transport)
        self._http.makeConnection(Pipe(self))
        self._desk.admit(self)

    def connectionLost(self, reason: Failure | None = None) -> None:
        self.open = False
        super().connectionLost(reason)
        self._http.connectionLost(reason)
        self._desk.depart(self)

    def feed(self, data: bytes) -> None:
        if not self._closing:
            self._input += data

    def receive_one(self) -> bool:
        if not self.open:
            return False
        if not self._handlers:
            if not self._input:
                return False
            piece = bytes(self._input[:_PIECE_BYTES])
            del self._input[:_PIECE_BYTES]
            self._unfinished += len(piece)
            if self._unfinished > self.most_bytes:
                self.drop(f"it sent a message of over {self.most_bytes:,} bytes")
                return False
            try:
                self._http.dataReceived(piece)
            except LocalProtocolError:
                self.drop("it went on after closing its WebSocket")
        if self._handlers and self.open:
            self._handlers.popleft()()
        return bool(self._handlers or self._input)

    def upgrade(self) -> None:
        """The request was for a WebSocket, and what follows is its messages."""
        self.upgraded = True
        self._unfinished = 0

    def received(self, handle: Callable[[], None]) -> None:
        """A whole message has arrived; call this to handle it, when its turn comes."""
        self._unfinished = 0
        self._handlers.append(handle)

    def send_message(self, kind: int, payload: bytes) -> None:
        """A server's frame is its kind and length (RFC 6455, 5.2). wsproto is slow at it."""
        if not self._closing:
            size = len(payload)
            if size < 126:
                self.write(pack("!BB", kind, size) + payload)
            elif size < 2**16:
                self.write(pack("!BBH", kind, 126, size) + payload)
            else:
                self.write(pack("!BBQ", kind, 127, size) + payload)

    def close(self) -> None:
        """End the connection once what was written has been sent."""
        if self.open and not self._closing:
            self._closing = True
            self._input.clear()
            self.outlet.flush()
            self.transport.unregisterProducer()
            self.transport.loseConnection()

    def drop(self, why: str) -> None:
        if self.open:
            # A browser opens spare connections and never uses them, which is no news.
            if why and self.upgraded:
                self._desk.report_drop(self, why)
            self.open = False
            self.transport.abortConnection()


class Pipe:
    """The transport that Twisted's layers see. Back-pressure is the connection's business."""

    disconnecting = False

    def __init__(self, connection: WebConnection) -> None:
        self.connection = connection
        self.getPeer = connection.transport.getPeer
        self.getHost = connection.transport.getHost

    def write(self, data: bytes) -> None:
        if not self.disconnecting:
            self.connection.write(data)

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def loseConnection(self) -> None:
        self.disconnecting = True
        self.connection.close()
