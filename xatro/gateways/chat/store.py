"""What the chat gateways remember beyond the journal, in a file for the owner alone."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from twisted.logger import Logger

from xatro.journal.database import open_database, storage_errors

_log = Logger()

SCHEMA = ["CREATE TABLE tables (label TEXT PRIMARY KEY, record BLOB NOT NULL)"]


class Seat(Struct, frozen=True):
    team: str
    """The person's name in the match, which never changes."""
    name: str
    """What the chat calls them now."""
    code_digest: str = ""
    """Of the code that proves who they are, where the chat itself cannot."""


class Record(Struct, frozen=True):
    """One table: a lobby, and then its match."""

    room: str
    stage: str
    seats: tuple[Seat, ...]
    leader: str
    """The team that is in charge."""
    settings: dict[str, Any] = {}
    direct: bool = False
    """Whether it is played in direct messages, and not in its room."""


class ChatStore:
    """Each write is synced, or raises `StorageError`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._database = open_database(path, SCHEMA)

    def close(self) -> None:
        self._database.close()

    def load(self, prefix: str) -> dict[str, Record]:
        """By label, oldest first."""
        query = "SELECT * FROM tables WHERE instr(label, ?) = 1 ORDER BY rowid"
        with storage_errors(self._path):
            rows = self._database.execute(query, (prefix,)).fetchall()
        records = {}
        for label, stored in rows:
            try:
                records[label] = msgspec.json.decode(stored, type=Record)
            except msgspec.DecodeError as error:
                _log.critical("{label} is damaged and set aside: {why}", label=label, why=error)
        return records

    def save(self, label: str, record: Record) -> None:
        self._write(
            "INSERT OR REPLACE INTO tables VALUES (?, ?)", label, msgspec.json.encode(record)
        )

    def delete(self, label: str) -> None:
        self._write("DELETE FROM tables WHERE label = ?", label)

    def _write(self, statement: str, *values: object) -> None:
        with storage_errors(self._path), self._database as database:
            database.execute(statement, values)
