"""The journal on disk: one synced transaction for all that a reactor turn wrote.

Entries lie in the order of writing, whatever their match, and the index on them leads with
the block of 512 that each is in. So a commit touches the last page or two of each. Keyed
by match alone, it would rewrite a page for every match that moved: 8 KB for each move.
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec

from xatro.engine import Event
from xatro.journal.database import copy_database, open_database, storage_errors
from xatro.journal.records import Damaged, Entry, Header, Result

SCHEMA = [
    """
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY,
        header BLOB NOT NULL,
        result BLOB,
        first_block INTEGER NOT NULL,
        last_block INTEGER
    );
    CREATE INDEX unfinished ON matches (id) WHERE result IS NULL;
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        at REAL NOT NULL,
        events BLOB NOT NULL,
        bot TEXT,
        number INTEGER,
        reply TEXT
    );
    CREATE INDEX by_block ON entries (id >> 9, match);
    CREATE TABLE contests (seq INTEGER PRIMARY KEY, contest INTEGER NOT NULL, event BLOB NOT NULL);
    CREATE INDEX by_contest ON contests (contest)
    """
]

_BLOCK = "(SELECT ifnull(max(id), 0) >> 9 FROM entries)"
_OPEN = f"INSERT INTO matches VALUES (?, ?, NULL, {_BLOCK}, NULL)"
# sqlite3 looks for an adapter for each None and each bytes, which is a third of a row's cost.
_APPEND = """
    INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, nullif(?, ''), nullif(?, -1), nullif(?, ''))
"""
_CLOSE = f"UPDATE matches SET result = ?, last_block = {_BLOCK} WHERE id = ?"
_ENTRIES = f"""
    WITH RECURSIVE span (block, last) AS (
        SELECT first_block, min(ifnull(last_block, {_BLOCK}), {_BLOCK}) FROM matches WHERE id = ?1
        UNION ALL SELECT block + 1, last FROM span WHERE block < last
    )
    SELECT seq, at, events, bot, number, reply
    FROM span CROSS JOIN entries INDEXED BY by_block ON id >> 9 = +block AND match = ?1
"""
_SPAN = (
    f"SELECT first_block, min(last_block, {_BLOCK}) FROM matches WHERE id = ? AND result NOTNULL"
)
_IN_BLOCK = "FROM entries INDEXED BY by_block WHERE id >> 9 = ? AND match = ? ORDER BY id"
_PAGE_ENTRIES = 256

_encode = msgspec.json.Encoder().encode


class SQLiteJournal:
    """A `Journal` in one file. With `create` off it only reads, beside a running server."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._path = path
        self._database = open_database(path, SCHEMA, create=create)
        self._opened: list[tuple[int, bytes]] = []
        self._entries: list[tuple[Any, ...]] = []
        self._closed: list[tuple[bytes, int]] = []
        self._contests: list[tuple[int, bytes]] = []

    def close(self) -> None:
        self._database.close()

    def copy_to(self, target: Path) -> None:
        copy_database(self._database, target)

    def open_match(self, header: Header) -> None:
        self._opened.append((header.id, _encode(header)))

    def append(
        self,
        match: int,
        seq: int,
        at: float,
        events: Sequence[Event],
        bot: str | None = None,
        number: int | None = None,
        reply: str | None = None,
    ) -> None:
        stored, number = bytearray(_encode(events)), -1 if number is None else number
        self._entries.append((match, seq, at, stored, bot or "", number, reply or ""))

    def close_match(self, match: int, result: Result) -> None:
        self._closed.append((_encode(result), match))

    def append_to_contest(self, contest: int, event: msgspec.Struct) -> None:
        self._contests.append((contest, _encode(event)))

    def commit(self) -> None:
        contests, self._contests = self._contests, []
        opened, entries, closed = self._opened, self._entries, self._closed
        self._opened, self._entries, self._closed = [], [], []
        with storage_errors(self._path), self._database as database:
            if opened:
                database.executemany(_OPEN, opened)
            database.executemany(_APPEND, entries)
            if closed:
                database.executemany(_CLOSE, closed)
            if contests:
                database.executemany("INSERT INTO contests VALUES (NULL, ?, ?)", contests)

    def last_id(self) -> int:
        return self._read("SELECT max(id) FROM matches")[0][0] or 0

    def unfinished(self) -> list[int]:
        rows = self._read("SELECT id FROM matches WHERE result IS NULL ORDER BY id")
        return [id for (id,) in rows]

    def finished(self, limit: int, before: int | None = None) -> list[tuple[Header, Result]]:
        rows = self._read(
            "SELECT header, result FROM matches WHERE result IS NOT NULL AND id < ?"
            " ORDER BY id DESC LIMIT ?",
            2**62 if before is None else before,
            limit,
        )
        found = []
        for header, result in rows:
            try:
                found.append((_decode(header, Header), _decode(result, Result)))
            except Damaged:
                continue  # Asking for that match by its id says what is wrong with it.
        return found

    def header(self, match: int) -> Header | None:
        rows = self._read("SELECT header FROM matches WHERE id = ?", match)
        return _decode(rows[0][0], Header) if rows else None

    def result(self, match: int) -> Result | None:
        rows = self._read("SELECT result FROM matches WHERE id = ? AND result IS NOT NULL", match)
        return _decode(rows[0][0], Result) if rows else None

    def last_contest(self) -> int:
        return self._read("SELECT max(contest) FROM contests")[0][0] or 0

    def contest_events(self, contest: int) -> list[bytes]:
        rows = self._read("SELECT event FROM contests WHERE contest = ? ORDER BY seq", contest)
        return [event for (event,) in rows]

    def entries(self, match: int) -> list[Entry]:
        return list(map(Entry._make, sorted(self._read(_ENTRIES, match), key=itemgetter(0))))

    def length(self, match: int) -> int:
        for block in reversed(self._blocks(match)):
            if rows := self._read(f"SELECT seq {_IN_BLOCK} DESC LIMIT 1", block, match):
                return int(rows[0][0])
        return 0

    def pages(self, match: int) -> Iterator[list[Entry]]:
        query = f"SELECT seq, at, events, bot, number, reply {_IN_BLOCK}"
        page: list[Entry] = []
        for block in self._blocks(match):
            page += map(Entry._make, self._read(query, block, match))
            if len(page) >= _PAGE_ENTRIES:
                yield page
                page = []
        yield page

    def _blocks(self, match: int) -> range:
        rows = self._read(_SPAN, match)
        return range(rows[0][0], rows[0][1] + 1) if rows else range(0)

    def _read(self, query: str, *parameters: int) -> list[Any]:
        with storage_errors(self._path):
            return self._database.execute(query, parameters).fetchall()


def _decode(stored: bytes, kind: type) -> Any:
    try:
        return msgspec.json.decode(stored, type=kind)
    except (ValueError, TypeError) as error:
        raise Damaged(f"its {kind.__name__.lower()} cannot be read: {error}") from error
