"""One TCP connection to the web port, guarded below HTTP and the WebSocket alike.

Both layers buffer whatever they are given and handle all of it at once. So they get their
input in small pieces, a slice at a time.
"""

from collections import deque
from collections.abc import Iterable
from typing import Any, Protocol

from twisted.internet.interfaces import IReactorTime, ISSLTransport
from twisted.python.failure import Failure

from xatro.gateways.web.framing import MessageReader, farewell, framed
from xatro.host.lobby.reception import Connection
from xatro.wire.guard import Guard
from xatro.wire.outlet import tune_socket

REQUEST_BYTES = 32_768
"""The most in one HTTP request. Other programs' cookies for the same host come with it."""

_PIECE_BYTES = 1_024


class Desk(Protocol):
    """The part of `Reception` that counts connections."""

    def admit(self, connection: Connection) -> bool: ...

    def depart(self, connection: Connection) -> None: ...

    def report_drop(self, connection: Connection, why: str) -> None: ...


class Socket(Protocol):
    def message_received(self, message: bytes) -> None: ...

    def closed(self) -> None: ...


class WebConnection(Guard):
    gathers_writes = True
    _socket: Socket

    def __init__(self, clock: IReactorTime, desk: Desk, http: Any) -> None:
        self.clock = clock
        self.open = False
        self.peer: Any = None
        self.encrypted = False
        self.most_bytes = REQUEST_BYTES
        """How much may arrive without completing a message."""
        self._desk = desk
        self._http = http
        self._input = bytearray()
        self._unfinished = 0
        self._reader: MessageReader | None = None
        """Set once the connection is a WebSocket."""
        self._messages: deque[bytes] = deque()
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
        if self._reader is not None:
            self._reader.close()
            self._socket.closed()
        self._desk.depart(self)

    def feed(self, data: bytes) -> None:
        if not self._closing:
            self._input += data

    def receive_one(self) -> bool:
        if self.open and self._input and not self._messages:
            self._read_piece()
        if self.open and self._messages:
            self._socket.message_received(self._messages.popleft())
        return self.open and bool(self._messages or self._input)

    def upgrade(self, response: bytes, socket: Socket) -> None:
        """Accept the request for a WebSocket. What follows is its messages."""
        self._reader, self._socket = MessageReader(), socket
        self._unfinished = 0
        self.write(response)

    def send_message(self, kind: int, payload: bytes) -> None:
        if not self._closing:
            self.write(framed(kind, payload))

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
            self.open = False
            # A browser opens spare connections and never uses them, which is no news.
            if self._reader is not None:
                if why:
                    self._desk.report_drop(self, why)
                if not self._closing:
                    self.outlet.write(farewell(why))
                    self.outlet.flush()
            self.transport.abortConnection()

    def _read_piece(self) -> None:
        piece = bytes(self._input[:_PIECE_BYTES])
        del self._input[:_PIECE_BYTES]
        self._unfinished += len(piece)
        if self._unfinished > self.most_bytes:
            self.drop(f"it sent a message of over {self.most_bytes:,} bytes")
        elif self._reader is None:
            self._http.dataReceived(piece)
        else:
            if messages := self._reader.read(piece):
                self._messages += messages
                self._unfinished = 0
            for reply in self._reader.replies():
                if reply:
                    self.write(reply)
                else:
                    self.close()


class Pipe:
    """The transport that Twisted's HTTP sees. Back-pressure is the connection's business."""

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
