"""The server's end of a connection, which no client can use to stall the others.

A connection gets a bounded slice of each reactor turn, and is not read from while it has
input waiting or is behind with its own reading. So what it holds of the server's memory is
one read, one message and a bounded amount of output. A slice that overruns is followed by
a rest as long, and a burst of output outside its slices has to wait for them too.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IPushProducer, IReactorTime
from twisted.internet.protocol import Protocol, connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from xatro.wire.broker import Broker
from xatro.wire.decoding import Bounds
from xatro.wire.outlet import Outlet

_log = Logger()

BEFORE_LOGIN = Bounds(bytes=4_096, items=256)
AFTER_LOGIN = Bounds(bytes=262_144, items=8_192)
UNSENT_BYTES = 8 * 2**20
UNREAD_SECONDS = 60
REFERENCES = 4_096
SLICE_MESSAGES = 64
SLICE_SECONDS = 0.002
OVERRUN_SECONDS = 0.005
LONGEST_REST_SECONDS = 1
BURST_BYTES = 131_072


@implementer(IPushProducer)
class Guard(Protocol):
    """Slices and back-pressure, for a protocol that supplies these attributes."""

    transport: Any
    clock: IReactorTime
    open: bool
    feed: Callable[..., None]
    """Takes bytes, and only keeps them."""
    receive_one: Callable[..., bool]
    """Handles the next message, if there is one, and says whether more may be waiting."""
    drop: Callable[..., None]
    """Ends the connection at once, for the reason given."""

    gathers_writes = False
    """Whether `write` may hold bytes until the turn's end; not if the transport gets others."""
    outlet: Outlet
    congested = False
    """Whether the transport's buffer is full, because the client is not reading."""
    busy = False
    """Set by a protocol that takes no message until it calls `carry_on`."""
    bursting = False
    """Whether so much has been written since its last slice that more should wait."""
    _unsent = _burst = 0
    _paused = False
    _next_slice: IDelayedCall | None = None
    _patience: IDelayedCall | None = None

    def connectionMade(self) -> None:
        self.outlet = Outlet(self.transport, gather=self.gathers_writes)
        super().connectionMade()
        self.transport.registerProducer(self, True)

    def connectionLost(self, reason: Failure | None = None) -> None:
        super().connectionLost(reason or connectionDone)
        for call in (self._next_slice, self._patience):
            if call is not None and call.active():
                call.cancel()

    def dataReceived(self, data: bytes) -> None:
        self.feed(data)
        if not self._paused and self._next_slice is None:
            self._take_slice()
        else:
            self._yield_turn(0)

    def write(self, data: bytes) -> None:
        if self.congested:
            self._unsent += len(data)
            if self._unsent > UNSENT_BYTES:
                self.drop(f"it left over {UNSENT_BYTES:,} bytes unread")
        if self.open:
            if not self.outlet.corked:
                self._burst += len(data)
                if self._burst > BURST_BYTES:
                    self.bursting = True
                    self._yield_turn(0)
            self.outlet.write(data)

    def carry_on(self) -> None:
        self.busy = False
        self._come_back()

    def pauseProducing(self) -> None:
        if not self.congested and self.open:
            self.congested = True
            why = f"it left its answers unread for {UNREAD_SECONDS} seconds"
            self._patience = self.clock.callLater(UNREAD_SECONDS, self.drop, why)

    def resumeProducing(self) -> None:
        self.congested, self._unsent = False, 0
        if self._patience is not None and self._patience.active():
            self._patience.cancel()
        if self._paused:
            self._come_back()

    def stopProducing(self) -> None:
        pass

    def _take_slice(self) -> None:
        self._next_slice, self.bursting, self._burst = None, False, 0
        self.outlet.corked = True
        seconds = self.clock.seconds
        began, spent, more, allowed = seconds(), 0.0, True, SLICE_MESSAGES
        try:
            while more and allowed and spent <= SLICE_SECONDS and not (self.congested or self.busy):
                more = self.receive_one()
                allowed -= 1
                spent = seconds() - began
        except Exception:
            _log.failure("A bug in the server, handling a call")
            self.drop("the server failed")
        if spent > OVERRUN_SECONDS:
            self._yield_turn(min(spent, LONGEST_REST_SECONDS))
        elif more:
            self._yield_turn(0)
        elif self._paused and self.open:
            self._paused = False
            self.transport.resumeProducing()
        self.outlet.flush()

    def _yield_turn(self, rest: float) -> None:
        if not self._paused and self.open:
            self._paused = True
            self.transport.pauseProducing()
        if not (self.congested or self.busy):
            self._come_back(rest)

    def _come_back(self, rest: float = 0) -> None:
        if self._next_slice is None and self.open:
            self._next_slice = self.clock.callLater(rest, self._take_slice)


class GuardedBroker(Guard, Broker):
    gathers_writes = True

    def __init__(self, clock: IReactorTime) -> None:
        super().__init__(BEFORE_LOGIN, is_client=False)
        self.clock = clock
        self.feed = self.decoder.feed
        self._owed: deque[tuple[int, Any]] | None = None
        """Answers that a commit released in a burst, which are encoded in later slices."""

    def answer(self, request: int, result: Any) -> None:
        if self._owed is not None:
            self._owed.append((request, result))
        elif self.bursting:
            self._owed = deque([(request, result)])
        else:
            Broker.answer(self, request, result)

    def receive_one(self) -> bool:
        if self._owed is None:
            return Broker.receive_one(self)
        request, result = self._owed.popleft()
        self._owed = self._owed or None
        Broker.answer(self, request, result)
        return True

    def export(self, target: object) -> int:
        if len(self.objects) >= REFERENCES:
            self.drop(f"it held over {REFERENCES:,} references")
        return super().export(target)
