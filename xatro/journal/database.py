"""Opening an SQLite file of ours: durable, private, and of a format that we know."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path


class StorageError(Exception):
    """A file could not be used. The text is one line for the organiser."""


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise StorageError(f"cannot use {path}: {error}") from error


def open_database(path: Path, schema: Sequence[str], *, create: bool = True) -> sqlite3.Connection:
    """Open `path`, and bring it up to date unless `create` is off.

    `schema[n]` takes a file from format version n to n + 1. An older file is copied aside
    before it is upgraded, and a newer one is left untouched.
    """
    with storage_errors(path):
        if create and not path.exists():
            path.touch(0o600)
        database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=1)
        try:
            _prepare(database, path, schema, create)
        except BaseException:
            database.close()
            raise
    return database


def copy_database(database: sqlite3.Connection, target: Path) -> None:
    """Write a consistent copy, which is safe while another process commits."""
    with storage_errors(target):
        target.touch(0o600)
        with closing(sqlite3.connect(target)) as copy:
            database.backup(copy)


def _prepare(database: sqlite3.Connection, path: Path, schema: Sequence[str], write: bool) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(schema):
        raise StorageError(
            f"{path} has format {version}, and this xatro reads up to {len(schema)}: upgrade xatro"
        )
    if not write:
        if version < len(schema):
            raise StorageError(f"{path} has an older format: start the server once to upgrade it")
        return
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    # On macOS a plain fsync leaves the data in the drive's cache.
    database.execute("PRAGMA fullfsync = ON")
    if 0 < version < len(schema):
        copy_database(database, path.with_name(f"{path.name}.format-{version}"))
    for reached, script in enumerate(schema[version:], version + 1):
        database.executescript(f"BEGIN; {script}; PRAGMA user_version = {reached}; COMMIT")
