"""A connection that carries lines, and that no client can use to stall the others.

Lines are taken one at a time, each after the one before has been answered, and for a bounded
slice of each reactor turn. The socket is not read while lines wait, and no line is taken while
the client is behind with its own reading. So a connection holds one read and bounded output.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IHalfCloseableProtocol, IPushProducer
from twisted.internet.protocol import Protocol
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from xatro.host.reception import Reception
from xatro.wire.guard import SLICE_MESSAGES, SLICE_SECONDS, UNREAD_SECONDS

_log = Logger()

LINE_BYTES = 1_024
JOIN_SECONDS = 600
"""How long a new connection has to join. A person may be typing."""


@implementer(IPushProducer, IHalfCloseableProtocol)
class LineSocket(Protocol):
    transport: Any
    encrypted = False

    def __init__(self, reception: Reception) -> None:
        self.reception = reception
        self.peer: Any = None
        self._clock = reception.host.clock
        self._input = bytearray()
        self._pages: Iterator[list[str]] | None = None
        self._open = self._answering = self._congested = self._paused = self._input_ended = False
        self._next_slice: IDelayedCall | None = None
        self._patience: IDelayedCall | None = None

    # What a subclass provides.

    def take_line(self, line: bytes) -> None:
        """Handle a line that is not blank. `answered` must follow, now or later."""
        raise NotImplementedError

    def hung_up(self) -> None:
        """Nothing more will be read or sent."""

    # What a subclass uses.

    def send(self, lines: Iterable[str]) -> None:
        if self._open:
            self.transport.write("".join(f"{line}\r\n" for line in lines).encode())

    def send_pages(self, pages: Iterator[list[str]]) -> None:
        """Send a long answer as fast as it is read. Until its end, `ready` is false."""
        self._pages = pages

    def answered(self) -> None:
        self._answering = False
        self._come_back()

    def ready(self) -> bool:
        return not self._congested and self._pages is None

    def drop(self, why: str) -> None:
        if self._open and why:
            self.reception.report_drop(self, why)
        self._shut()
        self.transport.abortConnection()

    # Twisted's part.

    def connectionMade(self) -> None:
        self._open = True
        self.peer = self.transport.getPeer()
        if hasattr(self.transport, "setTcpNoDelay") and hasattr(self.peer, "port"):
            self.transport.setTcpNoDelay(True)
            self.transport.setTcpKeepAlive(True)
        if self.reception.admit(self, JOIN_SECONDS):
            self.transport.registerProducer(self, True)

    def connectionLost(self, reason: Failure | None = None) -> None:
        self._shut()
        self.reception.depart(self)
        for call in (self._next_slice, self._patience):
            if call is not None and call.active():
                call.cancel()

    def dataReceived(self, data: bytes) -> None:
        if self._open:
            self._input += data
            if self._next_slice is None:
                self._take_slice()
            else:
                self._pause()

    def readConnectionLost(self) -> None:
        """`printf ... | nc` stops writing at once, and still expects its answers."""
        self._input_ended = True
        self._come_back()

    def writeConnectionLost(self) -> None:
        pass

    def pauseProducing(self) -> None:
        self._congested = True
        self._run_out_of_patience()

    def resumeProducing(self) -> None:
        self._congested = False
        if self._patience is not None and self._patience.active():
            self._patience.cancel()
        self._come_back()

    def stopProducing(self) -> None:
        pass

    def _take_slice(self) -> None:
        self._next_slice = None
        deadline = self._clock.seconds() + SLICE_SECONDS
        for _ in range(SLICE_MESSAGES):
            if self._answering or self._congested or not self._open:
                break
            try:
                if not self._step():
                    return
            except Exception:
                _log.failure("A bug in the server, handling a line")
                self.drop("the server failed")
            if self._clock.seconds() > deadline:
                break
        if self._input:
            self._pause()
        if not (self._answering or self._congested):
            self._come_back()

    def _step(self) -> bool:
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
                self._answering = True
                self.take_line(line)
            return True
        elif self._input_ended:
            self._close()
        elif self._paused:
            self._paused = False
            self.transport.resumeProducing()
        return False

    def _pause(self) -> None:
        if self._open and not self._paused:
            self._paused = True
            self.transport.pauseProducing()

    def _come_back(self) -> None:
        if self._next_slice is None and self._open:
            self._next_slice = self._clock.callLater(0, self._take_slice)

    def _close(self) -> None:
        """End the connection once what has been sent is read."""
        self._shut()
        self._run_out_of_patience()
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def _run_out_of_patience(self) -> None:
        if self._patience is None or not self._patience.active():
            why = f"it left its lines unread for {UNREAD_SECONDS} seconds"
            self._patience = self._clock.callLater(UNREAD_SECONDS, self.drop, why)

    def _shut(self) -> None:
        if self._open:
            self._open = False
            self._input.clear()
            self._pages = None
            # Later, because a connection can be dropped in the middle of a step of its match.
            self._clock.callLater(0, self.hung_up)
