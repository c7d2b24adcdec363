"""Matches read back from the journal, which stay in memory only while someone needs them."""

from collections import deque
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from twisted.logger import Logger

from xatro.engine import Refusal, quoted
from xatro.host.match import Match
from xatro.journal import Damaged, StorageError, load_world

if TYPE_CHECKING:
    from xatro.host.host import Host

_log = Logger()


class Archive:
    def __init__(self, host: "Host") -> None:
        self._host = host
        self._in_use: WeakValueDictionary[str, Match] = WeakValueDictionary()
        self._recent: deque[Match] = deque(maxlen=4)
        """Saves folding a match again for each page that a reader asks for."""
        self.set_aside: set[int] = set()
        """Matches that cannot be read. Their rows are untouched, and tried at each start."""

    def keep(self, match: Match) -> None:
        self._in_use[match.id] = match

    def find(self, id: str) -> Match:
        match = self._in_use.get(id)
        if match is None:
            if not (id.isascii() and id.isdigit() and len(id) < 18 and id[0] != "0"):
                raise _no_such_match(id)
            match = self.load(int(id))
            if not match.finished:
                match.stop_alarm()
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
            self.set_aside.add(id)
            _log.critical("Match {id} is damaged and set aside: {why}", id=id, why=str(error))
            raise _set_aside(str(id)) from None
        raise _no_such_match(str(id))


def _no_such_match(id: str) -> Refusal:
    return Refusal("no-such-match", f"there is no match {quoted(id)}; matches() lists them")


def _set_aside(id: str) -> Refusal:
    return Refusal("match-damaged", f"match {id} cannot be read back; tell the organiser")
