"""What the chat gateways share: lobbies, who sits where, and who hears what.

Invariants:

- A table's record is on disk before anyone is told of it. Its label is its match's too, which
  is how the two find each other after a restart. The label is public, and says nothing.
- Only committed events are delivered, each once: the public ones for the room, and the rest
  for the one seat that may know them.
- While a gateway is paused, no clock runs in any of its lobbies or matches.
"""

import re
import secrets
from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

from msgspec.structs import replace
from twisted.internet.interfaces import IDelayedCall

from xatro.engine import EVERYONE, PAGE_EVENTS, PUBLIC, GameType, Refusal, Told, Viewer
from xatro.gateways.chat.store import ChatStore, Record, Seat
from xatro.host import Avatar, Host, Match, Reply, Session
from xatro.host.host import storage_refusal
from xatro.journal import StorageError

PLAYING = "playing"
"""The stage of a table that has a match. The stages before it are its gateway's own."""

TABLES = 1_000


class Table:
    def __init__(self, gateway: "ChatGateway", label: str, record: Record) -> None:
        self.label = label
        self.record = record
        self.match: Match | None = None
        self.delivered = 0
        """How many of the match's events have been handed to the gateway."""
        self._gateway = gateway
        self._session = Session(None)
        self._avatars: dict[str, Avatar] = {}
        self._deadline: IDelayedCall | None = None
        self._seconds_left = 0.0

    @property
    def open(self) -> bool:
        return self.label in self._gateway.tables

    @property
    def names(self) -> dict[str, str]:
        return {seat.team: seat.name for seat in self.record.seats}

    def update(self, **changes: Any) -> None:
        """Change the record durably; or refuse, and change nothing."""
        record = replace(self.record, **changes)
        try:
            self._gateway.store.save(self.label, record)
        except StorageError:
            raise storage_refusal() from None
        self.record = record

    def note(self, **changes: Any) -> None:
        """Like `update`, for what has happened whether or not the disk can take it."""
        self.record = replace(self.record, **changes)
        with suppress(Refusal):
            self.update()

    def seats_with(self, team: str, **changes: Any) -> tuple[Seat, ...]:
        return tuple(replace(s, **changes) if s.team == team else s for s in self.record.seats)

    def close(self) -> None:
        self.pause()
        self._session.close()
        self._gateway.tables.pop(self.label, None)
        with suppress(StorageError):  # The next start finds that it is over, or lets it lapse.
            self._gateway.store.delete(self.label)

    # Clocks.

    def wait(self) -> None:
        """Give the lobby the whole time of its stage, afresh."""
        self.pause()
        self._seconds_left = self._gateway.patience[self.record.stage]
        if not self._gateway.paused:
            self.resume()

    def pause(self) -> None:
        if self._deadline is not None and self._deadline.active():
            self._seconds_left = self._deadline.getTime() - self._gateway.host.clock.seconds()
            self._deadline.cancel()
        if self.match is not None:
            self.match.pause()

    def resume(self) -> None:
        gateway = self._gateway
        if self.match is not None:
            self.match.resume()
        elif gateway.patience[self.record.stage]:
            seconds = max(0, self._seconds_left)
            self._deadline = gateway.host.clock.callLater(seconds, gateway.lapse, self)

    # The match.

    def start(self) -> None:
        """Turn the lobby into a match. If that fails the table closes, and the gateway is told."""
        gateway = self._gateway

        def stored(result: Any) -> None:
            if isinstance(result, Refusal):
                self.close()
                gateway.cancelled(self, result.sentence)

        self.pause()
        try:
            self.update(stage=PLAYING)
            match = gateway.host.create(
                gateway.game, self.record.settings, list(self.names), label=self.label
            )
            self.attach(match)
        except Refusal as refusal:
            stored(refusal)
        else:
            match.answer(stored, None)

    def attach(self, match: Match) -> None:
        self.match = match
        self._avatars = {team: match.join(self._session, team, person=True) for team in self.names}
        if self._gateway.paused:
            match.pause()

    def play(self, team: str, line: str, reply: Reply) -> None:
        """Reply with the line's answer or refusal, after any events that it caused."""
        avatar = self._avatars[team]

        def reworded(result: Any) -> None:
            if isinstance(result, Refusal) and result.code == "wrong-phase":
                playing = team not in avatar.match.world.state.out and not avatar.match.finished
                why = "it is not your turn" if playing else "you are out of the game"
                result = Refusal(result.code, why)
            reply(result)

        avatar.call("play", [line], None, reworded)

    def told(self, team: str | None, start: int) -> list[Told]:
        """The delivered events from place `start` on: the public's, or one seat's own."""
        assert self.match is not None
        log = self.match.world.log
        viewer = PUBLIC if team is None else Viewer(team)
        places = log.places(viewer)
        first, last = bisect_left(places, start), bisect_left(places, self.delivered)
        return [
            told
            for since in range(first, last, PAGE_EVENTS)
            for told in log.page(viewer, since, self.delivered)
            if team is None or log.audiences[places[told["cursor"] - 1]] != EVERYONE
        ]


class ChatGateway:
    """A subclass reads its chat's messages and words the news. It starts out paused."""

    namespace: ClassVar[str]
    game: ClassVar[GameType]

    def __init__(self, host: Host, store: ChatStore, patience: Mapping[str, float]) -> None:
        """`patience` is the seconds that a lobby may spend in each stage; 0 is no limit."""
        self.host = host
        self.store = store
        self.patience = patience
        self.tables: dict[str, Table] = {}
        self.paused = True

    # What a subclass provides.

    def deliver(self, table: Table, public: list[Told], private: dict[str, list[Told]]) -> None:
        """Pass on new events. Once they include the end, the table closes."""
        raise NotImplementedError

    def lapse(self, table: Table) -> None:
        """A lobby has run out of time. Close it or start it."""
        raise NotImplementedError

    def cancelled(self, table: Table, why: str) -> None:
        """Say that a table has been closed."""
        raise NotImplementedError

    # Tables.

    def start(self) -> None:
        """Take up the tables that were open when the server last ran."""
        matches = {match.header.label: match for match in self.host.live.values()}
        for label, record in self.store.load(f"{self.namespace}:").items():
            table = self.tables[label] = Table(self, label, record)
            if record.stage != PLAYING:
                table.wait()
            elif label in matches:
                table.attach(matches[label])
                table.delivered = matches[label].committed
            else:
                table.close()
                self.cancelled(table, "it ended while the bot was away")
        self.host.on_commit.append(self._committed)

    def stop(self) -> None:
        self.pause()
        self.host.on_commit.remove(self._committed)

    def pause(self) -> None:
        self.paused = True
        for table in list(self.tables.values()):
            table.pause()

    def resume(self) -> None:
        if self.paused:
            self.paused = False
            for table in self.tables.values():
                table.resume()

    def open_table(self, record: Record) -> Table:
        if len(self.tables) >= TABLES:
            raise Refusal("server-full", f"{TABLES:,} games are open; try again later")
        table = Table(self, f"{self.namespace}:{secrets.token_hex(8)}", record)
        table.update()
        self.tables[table.label] = table
        table.wait()
        return table

    def table_of(self, team: str) -> Table | None:
        for table in self.tables.values():
            if any(seat.team == team for seat in table.record.seats):
                return table
        return None

    def _committed(self, match: Match) -> None:
        table = self.tables.get(match.header.label)
        if table is not None and table.match is match:
            start, table.delivered = table.delivered, match.committed
            private = {team: table.told(team, start) for team in table.names}
            try:
                self.deliver(table, table.told(None, start), private)
            finally:
                if match.finished:
                    table.close()


def with_names(text: str, names: Mapping[str, str]) -> str:
    """`text` with each team's name replaced by what the chat calls that person."""
    teams = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(teams, lambda found: names[found[0]], text) if names else text


def sentence(words: str) -> str:
    """A refusal's words, to stand alone in a message."""
    return words[:1].upper() + words[1:] + "." * (not words.endswith((".", "?", "!")))
