"""The server's front desk, shared by every gateway: who may connect, log in and stay."""

import re
from collections import Counter
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address
from typing import Any, Protocol

from twisted.cred.checkers import ANONYMOUS, AllowAnonymousAccess
from twisted.cred.error import UnauthorizedLogin
from twisted.cred.portal import IRealm, Portal
from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from xatro.catalog import find_bot
from xatro.engine import GameType, Refusal
from xatro.host.contest.director import Director
from xatro.host.frames.cinema import Cinema
from xatro.host.host import Host
from xatro.host.lobby.doors import Guest, Lobby, OrganiserLobby, Visitor
from xatro.host.lobby.interfaces import IVisitor
from xatro.host.lobby.seating import Seating
from xatro.host.lobby.teams import Teams
from xatro.host.lobby.tickets import Tickets
from xatro.host.names import GUEST_PREFIX, ORGANISER_NAME
from xatro.host.session import Reply, Session

_log = Logger()

DROP_LINES_PER_MINUTE = 20

_HOUSE_NAME = re.compile(r"bot:([a-z0-9_-]+)(:[2-9]|:[1-9][0-9])?")


def is_local(address: Any) -> bool:
    """Whether a Twisted address is on loopback, or is a socket in the file system."""
    host = getattr(address, "host", None)
    if host is None:
        return True
    ip = ip_address(host)
    return ((isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip).is_loopback


class Connection(Protocol):
    """What a gateway's connection offers the reception."""

    peer: Any
    """Its Twisted address."""
    encrypted: bool

    def drop(self, why: str) -> None:
        """End it at once; `Reception.depart` follows."""


class _Stay:
    def __init__(self, deadline: IDelayedCall) -> None:
        self.deadline = deadline
        self.logins = 0
        self.logouts: list[Callable[[], None]] = []
        self.team: str | None = None


@implementer(IRealm)
class Reception:
    """A gateway calls `admit`, then `log_in` for each attempt, and at last `depart`."""

    def __init__(self, host: Host, teams: Teams, *, registration_open: bool) -> None:
        self.host = host
        self.teams = teams
        self.registration_open = registration_open
        self.seating = Seating(host)
        self.cinema = Cinema()
        self.tickets = Tickets(host.clock)
        self.sessions: dict[str, set[Session]] = {}
        """Each connected team's sessions."""
        self.director = Director(self)
        self._portal = Portal(self, [teams, AllowAnonymousAccess()])
        self._stays: dict[Connection, _Stay] = {}
        self._logging_in: dict[Connection, None] = {}
        self._by_address: Counter[str] = Counter()
        self._minute = self._drop_lines = 0

    def admit(self, connection: Connection, login_seconds: float | None = None) -> bool:
        """Count a new connection and start its time to log in; or drop it."""
        limits, address = self.host.limits, _address_of(connection)
        if len(self._stays) >= limits.connections:
            connection.drop(f"the server has {limits.connections:,} connections")
            return False
        if address and self._by_address[address] >= limits.connections_per_address:
            connection.drop(f"its address has {limits.connections_per_address:,} connections")
            return False
        if len(self._logging_in) >= limits.connections_logging_in:
            # The oldest goes, so that idle connections cannot keep a real client out.
            oldest = next(iter(self._logging_in))
            del self._logging_in[oldest]
            oldest.drop("it had not logged in, and others were waiting")
        seconds = login_seconds or limits.login_seconds
        why = f"it did not log in within {seconds:g} seconds"
        deadline = self.host.clock.callLater(seconds, connection.drop, why)
        self._stays[connection] = _Stay(deadline)
        self._logging_in[connection] = None
        self._by_address[address] += 1
        return True

    def count_attempt(self, connection: Connection) -> bool:
        """Count a try at logging in; drop a connection that has had too many."""
        stay = self._stays[connection]
        stay.logins += 1
        if stay.logins > self.host.limits.logins_per_connection:
            connection.drop(f"it tried to log in {stay.logins} times")
            return False
        return True

    def log_in(self, connection: Connection, credentials: Any, reply: Reply) -> None:
        """Reply with the door that these cred credentials open, or with a refusal."""

        def opened(result: tuple[Any, Visitor, Callable[[], None]]) -> None:
            _, door, logout = result
            stay = self._stays[connection]
            stay.logouts.append(logout)
            stay.team = door.session.team or stay.team
            self._end_wait(connection, stay)
            reply(door)

        def refused(failure: Failure) -> None:
            if failure.trap(UnauthorizedLogin, Refusal) is Refusal:
                reply(failure.value)
            else:
                reply(Refusal("bad-token", "there is no such team, or that is not its token"))

        self._portal.login(credentials, connection, IVisitor).addCallbacks(opened, refused)

    def settle(self, connection: Connection) -> None:
        """Let a connection stay, in a gateway that has no login."""
        if connection in self._stays:
            self._end_wait(connection, self._stays[connection])

    def depart(self, connection: Connection) -> None:
        stay = self._stays.pop(connection, None)
        if stay is not None:
            self._end_wait(connection, stay)
            address = _address_of(connection)
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]
            for logout in stay.logouts:
                logout()

    def report_drop(self, connection: Connection, why: str) -> None:
        """One line in the log, unless this minute has had its share."""
        minute = int(self.host.clock.seconds() // 60)
        if minute != self._minute:
            self._minute, self._drop_lines = minute, 0
        self._drop_lines += 1
        if self._drop_lines <= DROP_LINES_PER_MINUTE:
            stay = self._stays.get(connection)
            last = self._drop_lines == DROP_LINES_PER_MINUTE
            _log.warn(
                "Dropped {who} at {where}: {why}.{more}",
                who=(stay and stay.team) or "a client",
                where=getattr(connection.peer, "host", "a local socket"),
                why=why,
                more=" Further drops this minute go unlogged." if last else "",
            )

    def connections(self) -> list[Connection]:
        return list(self._stays)

    def revoke(self, team: str) -> None:
        for session in list(self.sessions.get(self.teams.revoke(team), ())):
            session.hang_up()

    def check_house_name(self, game: GameType, team: str) -> None:
        """Refuse a seat such as `bot:strong` unless the game has that built-in bot."""
        named = _HOUSE_NAME.fullmatch(team)
        find_bot(game, named[1] if named else team)

    def requestAvatar(self, avatarId: Any, mind: Any, *interfaces: Any) -> Any:
        if avatarId is ANONYMOUS:
            guest = Session(None)
            return IVisitor, Guest(self, guest), guest.close
        if avatarId == ORGANISER_NAME and not (mind.encrypted or is_local(mind.peer)):
            raise Refusal("insecure-connection", "the organiser logs in over loopback or TLS")
        if avatarId.startswith(GUEST_PREFIX) and not self.registration_open:
            raise Refusal("registration-closed", "guests cannot play now; use a team's token")
        sessions = self.sessions.setdefault(avatarId, set())
        if len(sessions) >= self.host.limits.connections_per_team:
            raise Refusal("too-many-connections", f"{avatarId} has {len(sessions)}; close some")
        session = Session(avatarId, lambda: mind.drop("its token was revoked"))
        sessions.add(session)

        def logout() -> None:
            session.close()
            sessions.discard(session)
            if not sessions:
                del self.sessions[avatarId]

        door = OrganiserLobby if avatarId == ORGANISER_NAME else Lobby
        return IVisitor, door(self, session), logout

    def _end_wait(self, connection: Connection, stay: _Stay) -> None:
        self._logging_in.pop(connection, None)
        if stay.deadline.active():
            stay.deadline.cancel()


def _address_of(connection: Connection) -> str:
    return "" if is_local(connection.peer) else str(connection.peer.host)
