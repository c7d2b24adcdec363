"""Who is here, who is waiting for a match, and who has been away long enough to be absent.

None of this is stored, so a restarted server gives every team its full grace again. Time away
is counted in the server's own ticks, so a laptop that slept counts none. When most of the
teams vanish together the fault is the room's, and their time away passes ten times slower.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from xatro.host.session import Reply, Session

ANSWER_SECONDS = 4
"""A waiting team is answered this often, and shows that it is still there by asking again."""

OUTAGE_RATE = 0.1


class Asking(NamedTuple):
    session: Session
    reply: Reply
    after: int | None
    """The last match whose result the team has been told."""
    heard: str
    """What it was last told to wait for."""
    since: float


class Fault(NamedTuple):
    reason: str
    """What a match's outcome calls it."""
    kind: str
    detail: str


class Presence:
    def __init__(self) -> None:
        self.asking: dict[str, Asking] = {}
        self.seen: set[str] = set()
        self.benched: dict[str, Fault] = {}
        """Each team that is sitting out until its bot is mended, and why."""
        self._away: defaultdict[str, float] = defaultdict(float)

    def arrive(self, team: str) -> None:
        self.seen.add(team)
        self._away[team] = 0

    def set_away(self, team: str, seconds: float) -> None:
        self._away[team] = seconds

    def away(self, team: str) -> float:
        return self._away[team]

    def tick(
        self, seconds: float, grace: float, needed: Collection[str], here: Collection[str]
    ) -> None:
        """Count time against the `needed` teams that are not `here`."""
        vanished = self.seen.intersection(needed).difference(here, self.benched)
        outage = sum(self._away[team] < grace for team in vanished) > len(here)
        for team in needed if here else ():
            self._away[team] += seconds * (OUTAGE_RATE if outage else 1)
        for team in here:
            self.arrive(team)
