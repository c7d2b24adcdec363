"""What the page needs beyond a bot's calls: live frames, and seats for people.

The server cannot tell a person from a program that says it is one. So a seat with no time
bank exists only in a match that `challenge` opened, and nobody is put into such a match:
its rivals are built-in bots, or teams that join it by its id.
"""

from typing import Any

from xatro.engine import Refusal, TurnGame, check_call, make_settings, rulebook
from xatro.gateways.web.broadcast import Broadcast, Broadcasts
from xatro.gateways.web.interfaces import IPage
from xatro.gateways.web.messages import JsonSocket, Request
from xatro.host import Avatar, Reply
from xatro.host.lobby.doors import Lobby, Visitor
from xatro.host.lobby.reception import is_local
from xatro.host.names import ORGANISER_NAME, house_teams

FRIENDLY_LABEL = "friendly"
SPECTATED_MATCHES = 16


class PageCalls:
    """One socket's. Each handler takes the door of the socket's latest login."""

    def __init__(self, socket: JsonSocket, broadcasts: Broadcasts) -> None:
        self._socket = socket
        self._broadcasts = broadcasts
        self._spectated: dict[str, Broadcast] = {}

    def call(self, door: Visitor, request: Request, reply: Reply) -> None:
        try:
            args = check_call(IPage, request.call, request.args, request.kwargs)
            result = getattr(self, request.call)(door, *args)
        except Refusal as refusal:
            result = refusal.with_traceback(None)
        if request.call in ("registerGuest", "redeem"):
            reply(result)  # It saw no match, and a failed commit must not eat a token.
        else:
            door.host.answer(reply, result)

    def close(self) -> None:
        while self._spectated:
            self._spectated.popitem()[1].remove(self._socket)

    def spectate(self, door: Visitor, match: str, name: str) -> None:
        found = door.host.find(match)
        viewer = door.reception.cinema.viewer(found, door.session.team, name)
        self.lookAway(door, match)
        if len(self._spectated) >= SPECTATED_MATCHES:
            raise Refusal("too-many-watches", f"spectate at most {SPECTATED_MATCHES} matches")
        self._spectated[match] = self._broadcasts.add(found, viewer, self._socket)

    def lookAway(self, door: Visitor, match: str) -> None:
        if match in self._spectated:
            self._spectated.pop(match).remove(self._socket)

    def registerGuest(self, door: Visitor, name: str) -> tuple[str, str]:
        if not door.reception.registration_open:
            raise Refusal("registration-closed", "sign in with a team's name and token to play")
        return door.reception.teams.add_guest(name)

    def redeem(self, door: Visitor, ticket: str) -> str:
        door.reception.tickets.spend(ticket)  # First, since one sent in the clear is no secret.
        connection = self._socket.connection
        if not (connection.encrypted or is_local(connection.peer)):
            raise Refusal("insecure-connection", "the organiser logs in over loopback or TLS")
        return door.reception.teams.lend(ORGANISER_NAME)

    def challenge(
        self,
        door: Visitor,
        name: str,
        bot: str | None,
        first: bool,
        settings: dict[str, Any] | None,
    ) -> str:
        lobby, game = _lobby(door), door.host.find_game(name)
        if not issubclass(game, TurnGame):
            raise Refusal("not-for-people", f"{game.name} is played in real time, by programs")
        seats = None
        if bot is not None:
            book, defaults = rulebook(game), door.host.defaults.get(game.name, {})
            count = book.seats(make_settings(book.settings_type, defaults, settings or {}))
            seats = house_teams([bot] * (count - 1))
            seats.insert(0 if first else count, lobby.team)
        return lobby.create(name, settings, seats, FRIENDLY_LABEL)

    def sit(self, door: Visitor, match: str) -> Avatar:
        if door.host.find(match).header.label != FRIENDLY_LABEL:
            raise Refusal("not-for-people", f"match {match} is for programs; start one of your own")
        return _lobby(door).seat(match, "captain", None, person=True)


def _lobby(door: Visitor) -> Lobby:
    if not isinstance(door, Lobby):
        raise Refusal("no-team", "log in as a team, or as a guest from registerGuest, to play")
    return door
