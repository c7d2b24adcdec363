"""The teams and the digests of their tokens, kept apart so that a journal can be shared."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from xatro.journal.database import copy_database, open_database, storage_errors

SCHEMA = [
    """
    CREATE TABLE teams (
        name TEXT PRIMARY KEY COLLATE NOCASE,
        display_name TEXT NOT NULL,
        digest BLOB
    )
    """
]


class TeamRecord(NamedTuple):
    name: str
    display_name: str
    digest: bytes | None
    """`None` once revoked. The name stays taken, or its history would pass to a stranger."""


class Credentials:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._path = path
        self._database = open_database(path, SCHEMA, create=create)

    def close(self) -> None:
        self._database.close()

    def copy_to(self, target: Path) -> None:
        copy_database(self._database, target)

    def load(self) -> list[TeamRecord]:
        with storage_errors(self._path):
            return list(map(TeamRecord._make, self._database.execute("SELECT * FROM teams")))

    def save(self, teams: Iterable[TeamRecord], remove: Iterable[str] = ()) -> None:
        """Add or replace all of these and remove the named ones, synced, or do nothing."""
        with storage_errors(self._path), self._database as database:
            database.executemany("INSERT OR REPLACE INTO teams VALUES (?, ?, ?)", teams)
            database.executemany("DELETE FROM teams WHERE name = ?", zip(remove))
