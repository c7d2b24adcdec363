"""What the organiser's link carries in place of the token, since a browser keeps its history."""

from twisted.internet.interfaces import IReactorTime

from xatro.engine import Refusal
from xatro.host.lobby.teams import new_token

TICKET_SECONDS = 300


class Tickets:
    """Each is good once, until it expires or the server stops."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._expiries: dict[str, float] = {}

    def issue(self) -> str:
        now, ticket = self._clock.seconds(), new_token()
        self._expiries = {other: end for other, end in self._expiries.items() if end > now}
        self._expiries[ticket] = now + TICKET_SECONDS
        return ticket

    def spend(self, ticket: str) -> None:
        if self._expiries.pop(ticket, 0) <= self._clock.seconds():
            raise Refusal("bad-ticket", "this link was used or has expired; run `xatro link` again")
