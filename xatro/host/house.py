"""The server's own bots: child processes that play the seats reserved for `bot:NAME`."""

import os
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from xatro.host.host import Host
from xatro.host.lobby.teams import Teams
from xatro.host.match import Match
from xatro.host.names import HOUSE_PREFIX, ORGANISER_NAME

_log = Logger()

_TRUSTED = ("", ORGANISER_NAME)


def _house_seats(match: Match) -> list[str]:
    return [team for team in match.world.reserved if team.startswith(HOUSE_PREFIX)]


class _Child(ProcessProtocol):
    transport: Any

    def __init__(self, house: "House", match: Match, team: str) -> None:
        self.house, self.match, self.team = house, match, team
        self.last_words = b""

    def errReceived(self, data: bytes) -> None:
        self.last_words = (self.last_words + data)[-2_000:]

    def processEnded(self, reason: Failure) -> None:
        self.house.ended(self)


class House:
    """Starts a match's bots once its other teams are there, as places come free."""

    def __init__(self, reactor: Any, host: Host, teams: Teams, address: str) -> None:
        self._reactor = reactor
        self._host = host
        self._teams = teams
        self._address = address
        self._awaiting_visitors: set[str] = set()
        self._queue: deque[Match] = deque()
        self._children: set[_Child] = set()
        self._stopped = False
        host.on_open.append(self._opened)
        host.on_commit.append(self._committed)

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            with suppress(ProcessExitedAlready):
                child.transport.signalProcess("TERM")

    def ended(self, child: _Child) -> None:
        self._children.discard(child)
        if child.match.world.state.outcome is None:
            # A signal to the whole process group ends the child just before the server,
            # whose match must then go on after a restart.
            self._host.clock.callLater(1, self._give_up, child)
        self._start_more()

    def _give_up(self, child: _Child) -> None:
        if not self._stopped and child.match.world.state.outcome is None:
            words = child.last_words.decode(errors="replace")
            _log.error(
                "{team} died in match {match}: {words}",
                team=child.team,
                match=child.match.id,
                words=words,
            )
            child.match.forfeit(child.team, "crashed")

    def _opened(self, match: Match) -> None:
        if _house_seats(match):
            self._awaiting_visitors.add(match.id)
            if match.stored:
                self._committed(match)

    def _committed(self, match: Match) -> None:
        if match.id in self._awaiting_visitors:
            present = {*match.world.state.teams, *_house_seats(match)}
            if match.finished or present.issuperset(match.world.reserved):
                self._awaiting_visitors.remove(match.id)
                self._queue.append(match)
                self._start_more()

    def _start_more(self) -> None:
        places = self._host.limits.house_bots
        for match in [] if self._stopped else list(self._queue):
            seats = [] if match.finished else _house_seats(match)
            creator = match.header.creator
            own = sum(child.match.header.creator == creator for child in self._children)
            if seats and own and own + len(seats) > places // 2 and creator not in _TRUSTED:
                continue  # One team's matches must leave places for the other teams'.
            if self._children and len(self._children) + len(seats) > places:
                return
            self._queue.remove(match)
            for team in seats:
                self._start(match, team)

    def _start(self, match: Match, team: str) -> None:
        child = _Child(self, match, team)
        self._children.add(child)
        command = [sys.executable, "-P", "-m", "xatro", "join", match.id, team.split(":")[1]]
        command += ["--server", self._address, "--team", team, "--child"]
        environment = {**os.environ, "XATRO_TOKEN": self._teams.lend(team)}
        self._reactor.spawnProcess(child, sys.executable, command, environment)
