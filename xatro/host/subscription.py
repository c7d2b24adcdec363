"""Pushing one viewer's events to a listener.

A subscription holds a cursor and no queue, so a listener that falls behind costs no memory.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from xatro.engine import PAGE_EVENTS, Told, Viewer

if TYPE_CHECKING:
    from xatro.host.match import Match

T = TypeVar("T")

_CONGESTED_SECONDS = 0.05


class Listener:
    """A gateway's end of an event stream."""

    def ready(self) -> bool:
        """Whether more can be sent now without piling up."""
        return True

    def events(self, batch: list[Told]) -> None:
        """Other listeners may get the very same list, so leave it unchanged."""
        raise NotImplementedError


def once_per_batch(encode: Callable[[list[Told]], T]) -> Callable[[list[Told]], T]:
    """`encode`, remembering its last batch, since a match's listeners mostly get the same one."""
    latest: list[Any] = [None, None]

    def encoded(batch: list[Told]) -> T:
        if batch is not latest[0]:
            latest[:] = batch, encode(batch)
        result: T = latest[1]
        return result

    return encoded


class Subscription:
    """Sends `listener` the committed events that `viewer` is told after `cursor`."""

    def __init__(
        self,
        match: "Match",
        viewer: Viewer,
        listener: Listener,
        cursor: int = 0,
        on_end: Callable[["Subscription"], None] | None = None,
    ) -> None:
        self._match = match
        self._viewer = viewer
        self._listener = listener
        self._cursor = cursor
        self._on_end = on_end
        self._resting = False
        match.subscriptions[self] = None

    def pump(self, shared: dict[Any, list[Told]] | None = None) -> None:
        """Send one page now, and any more on later turns of the reactor."""
        match = self._match
        if self._resting or self not in match.subscriptions:
            return
        if not self._listener.ready():
            self._rest(_CONGESTED_SECONDS)
            return
        batch = match.world.log.page(self._viewer, self._cursor, match.committed, shared)
        if batch:
            self._cursor += len(batch)
            self._listener.events(batch)
        if len(batch) == PAGE_EVENTS:
            self._rest(0)
        elif match.finished:
            self.cancel()
            match.let_go()

    def cancel(self) -> None:
        self._match.subscriptions.pop(self, None)
        if self._on_end is not None:
            self._on_end(self)

    def _rest(self, seconds: float) -> None:
        self._resting = True
        self._match.host.clock.callLater(seconds, self._resume)

    def _resume(self) -> None:
        self._resting = False
        self.pump()
