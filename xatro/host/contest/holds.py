"""Holding the clock of a match that both teams have left, as they have after a restart.

A hold ends when both are back. It also ends once one of them has waited for the grace, counted
in full even during an outage, so that staying away buys a team no more time to think than that.
"""

from weakref import WeakKeyDictionary

from xatro.host.match import Match


class Holds:
    def __init__(self) -> None:
        self._waited: WeakKeyDictionary[Match, float] = WeakKeyDictionary()

    def begin(self, match: Match) -> None:
        if match not in self._waited:
            self._waited[match] = 0
            match.pause()

    def tick(self, match: Match, here: list[bool], seconds: float, grace: float) -> None:
        """`here` says of each team whether it is in its seat."""
        if not any(here):
            if match.world.state.teams:  # Otherwise they are only on their way to it.
                self.begin(match)
        elif match in self._waited:
            self._waited[match] += seconds
            if all(here) or self._waited[match] >= grace:
                del self._waited[match]
                match.resume()
