"""What the chat gateways share: lobbies, who sits where, and who hears what.

Invariants:

- A table's record is on disk before anyone is told of it. Its label is its match's too, which
  is how the two find each other after a restart. The label is public, and says nothing.
- Only committed events are delivered, each once: the public ones for the room, and the rest
  for the one seat that may know them.
- While a gateway is paused, no clock runs in any of its lobbies or matches.
"""

import secrets
from collections.abc import Mapping
from typing import ClassVar

from xatro.engine import GameType, Refusal, Told
from xatro.gateways.chat.store import ChatStore, Record
from xatro.gateways.chat.table import PLAYING, Table
from xatro.host import Host, Match

TABLES = 1_000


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
        matches = {match.own_label: match for match in self.host.live.values()}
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
        table = self.tables.get(match.own_label)
        if table is not None and table.match is match:
            start, table.delivered = table.delivered, match.committed
            private = {team: table.told(team, start) for team in table.names}
            try:
                self.deliver(table, table.told(None, start), private)
            finally:
                if match.finished:
                    table.close()
