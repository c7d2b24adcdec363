"""A guarded connection that carries lines, each taken once the one before has been answered."""

from collections.abc import Iterable, Iterator
from typing import Any

from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.python.failure import Failure
from zope.interface import implementer

from xatro.host.lobby.reception import Reception
from xatro.wire.guard import Guard
from xatro.wire.outlet import tune_socket

LINE_BYTES = 1_024
JOIN_SECONDS = 600
"""How long a new connection has to join. A person may be typing."""


@implementer(IHalfCloseableProtocol)
class LineSocket(Guard):
    encrypted = False

    def __init__(self, reception: Reception) -> None:
        self.reception = reception
        self.peer: Any = None
        self.clock = reception.host.clock
        self.open = False
        self._input = bytearray()
        self._input_ended = False
        self._pages: Iterator[list[str]] | None = None

    # What a subclass provides.

    def take_line(self, line: bytes) -> None:
        """Handle a line that is not blank. `carry_on` must follow, now or later."""
        raise NotImplementedError

    def hung_up(self) -> None:
        """Nothing more will be read or sent."""

    # What a subclass uses.

    def send(self, lines: Iterable[str]) -> None:
        self.write("".join(f"{line}\r\n" for line in lines).encode())

    def send_pages(self, pages: Iterator[list[str]]) -> None:
        """Send a long answer as fast as it is read. Until its end, `ready` is false."""
        self._pages = pages

    def ready(self) -> bool:
        return not self.congested and self._pages is None

    def drop(self, why: str) -> None:
        if self.open and why:
            self.reception.report_drop(self, why)
        self._shut()
        self.transport.abortConnection()

    # Twisted's part, and the guard's.

    def connectionMade(self) -> None:
        self.open = True
        super().connectionMade()
        self.peer = self.transport.getPeer()
        tune_socket(self.transport)
        self.reception.admit(self, JOIN_SECONDS)

    def connectionLost(self, reason: Failure | None = None) -> None:
        self._shut()
        super().connectionLost(reason)
        self.reception.depart(self)

    def readConnectionLost(self) -> None:
        """`printf ... | nc` stops writing at once, and still expects its answers."""
        self._input_ended = True
        self.dataReceived(b"")

    def writeConnectionLost(self) -> None:
        pass

    def feed(self, data: bytes) -> None:
        if self.open:
            self._input += data

    def receive_one(self) -> bool:
        """Send a page or take a line; or give `False` if there is neither."""
        if self._pages is not None:
            page = next(self._pages, None)
            self.send(page or ())
            if page is None:
                self._pages = None
            return True
        head, newline, _ = self._input[: LINE_BYTES + 2].partition(b"\n")
        line = bytes(head.removesuffix(b"\r"))
        if len(line) > LINE_BYTES:
            self.send([f"error line-too-long a line is at most {LINE_BYTES} bytes"])
            self._close()
        elif newline:
            del self._input[: len(head) + 1]
            if line.strip(b" \t"):
                self.busy = True
                self.take_line(line)
            return True
        elif self._input_ended and self.open:
            self._close()
        return False

    def _close(self) -> None:
        """End the connection once what has been sent is read, or the guard's patience ends."""
        self.pauseProducing()
        self._shut()
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def _shut(self) -> None:
        if self.open:
            self.open = False
            self._input.clear()
            self._pages = None
            # Later, because a connection can be dropped in the middle of a step of its match.
            self.clock.callLater(0, self.hung_up)
