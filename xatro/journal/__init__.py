"""Storage: the journal of matches and, apart from it, the teams' credentials."""

from xatro.journal.credentials import Credentials
from xatro.journal.database import StorageError
from xatro.journal.folder import DataFolder
from xatro.journal.records import Damaged, Entry, Header, Journal, Result, Unrecorded, load_world
from xatro.journal.sqlite import SQLiteJournal

__all__ = [
    "Credentials",
    "Damaged",
    "DataFolder",
    "Entry",
    "Header",
    "Journal",
    "Result",
    "SQLiteJournal",
    "StorageError",
    "Unrecorded",
    "load_world",
]
