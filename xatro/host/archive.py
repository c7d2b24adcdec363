"""Matches read back from the journal, which stay in memory only while someone needs them."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from xatro.engine import Refusal, quoted
from xatro.host.match import Match
from xatro.journal import Damaged, StorageError, load_world
from xatro.journal.records import Unfit

if TYPE_CHECKING:
    from xatro.host.host import Host

_log = Logger()

EVENTS_AT_ONCE = 1_000
"""A longer match is read back a page for each turn of the reactor, if its reader can wait."""


class Archive:
    def __init__(self, host: "Host") -> None:
        self._host = host
        self._in_use: WeakValueDictionary[str, Match] = WeakValueDictionary()
        self._recent: deque[Match] = deque(maxlen=4)
        """Saves folding a match again for each page that a reader asks for."""
        self.set_aside: set[int] = set()
        """Matches that cannot be read. Their rows are untouched, and tried at each start."""
        self._waiting: dict[str, deque[Callable[[], None]]] = {}
        """For each match that is being read back, oldest first, the calls that need it."""
        self._reading: IDelayedCall | None = None

    def keep(self, match: Match) -> None:
        self._in_use[match.id] = match
        match.world.retire()

    def is_slow(self, id: str) -> bool:
        """Whether `find` would hold up the server, so that a caller should use `after_reading`."""
        if id in self._waiting:
            return True
        if id in self._host.live or id in self._in_use or not _is_id(id):
            return False
        return int(id) not in self.set_aside and self._host.journal.length(int(id)) > EVENTS_AT_ONCE

    def after_reading(self, id: str, then: Callable[[], None]) -> None:
        """Call `then`, on a turn of its own, once `find` is quick for this finished match."""
        self._waiting.setdefault(id, deque()).append(then)
        if self._reading is None:
            self._reading = self._host.clock.callLater(0, self._read_on, self._read_waiting())

    def stop(self) -> None:
        if self._reading is not None:
            self._reading.cancel()
            self._reading = None

    def find(self, id: str) -> Match:
        match = self._in_use.get(id)
        if match is None:
            if not _is_id(id):
                raise _no_such_match(id)
            match = self.load(int(id))
            if not match.finished:
                match.clock.stop_alarm()
                raise _set_aside(id)
            self.keep(match)
            self._recent.append(match)
        return match

    def load(self, id: int) -> Match:
        if id in self.set_aside:
            raise _set_aside(str(id))
        host = self._host
        try:
            header = host.journal.header(id)
            if header is not None:
                entries = host.journal.entries(id)
                world = load_world(host.find_game(header.game), header, entries)
                return Match(host, header, world, entries)
        except (Damaged, StorageError, Refusal) as error:
            self._report(id, error)
            raise _set_aside(str(id)) from None
        raise _no_such_match(str(id))

    def _read_on(self, steps: Iterator[bool]) -> None:
        more = next(steps, False)
        self._reading = self._host.clock.callLater(0, self._read_on, steps) if more else None

    def _read_waiting(self) -> Iterator[bool]:
        while self._waiting:
            id, calls = next(iter(self._waiting.items()))
            try:
                yield from self._read_pages(int(id))
            except (Damaged, StorageError, Refusal) as error:
                self._report(int(id), error)
            del self._waiting[id]
            _held = self._in_use.get(id)  # Until its callers are done, whatever else is read.
            for then in calls:
                try:
                    then()
                except Exception:
                    _log.failure("A bug in the server, handling a call on match {id}", id=id)
                yield True

    def _read_pages(self, id: int) -> Iterator[bool]:
        host = self._host
        header = host.journal.header(id)
        assert header is not None
        game = host.find_game(header.game)
        match = Match(host, header, load_world(game, header, ()), ())
        for page in host.journal.pages(id):
            load_world(game, header, page, match.world)
            match.recall(page)
            yield True
        match.mark_committed()
        if not match.finished:
            raise Damaged("its last events are missing")
        if match.id not in self._in_use:
            self.keep(match)
            self._recent.append(match)

    def _report(self, id: int, error: Exception) -> None:
        self.set_aside.add(id)
        state = "kept as it is," if isinstance(error, Unfit) else "damaged"
        _log.critical(
            "Match {id} is {state} and set aside: {why}", id=id, state=state, why=str(error)
        )


def _is_id(id: str) -> bool:
    return id.isascii() and id.isdigit() and len(id) < 18 and id[0] != "0"


def _no_such_match(id: str) -> Refusal:
    return Refusal("no-such-match", f"there is no match {quoted(id)}; the page lists them")


def _set_aside(id: str) -> Refusal:
    return Refusal("match-damaged", f"match {id} cannot be read back; tell the organiser")
