"""A server's data folder: which file is which, and the lock that keeps it to one server."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import IO

from xatro.journal.credentials import Credentials
from xatro.journal.database import StorageError, copy_database, storage_errors
from xatro.journal.files import replace_file
from xatro.journal.sqlite import SQLiteJournal


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.journal = self.path / "journal.sqlite"
        self.credentials = self.path / "credentials.sqlite"
        self.chat = self.path / "chat.sqlite"
        self.organiser_token = self.path / "organiser.token"
        self.address = self.path / "address"
        """`HOST:PORT` at which programs on this machine reach the running server."""
        self.listening = self.path / "listening"
        """`tcp` or `tls`, then the `:HOST:PORT` on which the server listens for teams."""
        self.page = self.path / "page"
        """The URL at which a browser on this machine reaches the running server."""

    def lock(self) -> IO[bytes]:
        """Make the folder and hold it while the file stays open, through a daemon's fork too."""
        import fcntl  # Only a server needs it, and Windows has none.

        with storage_errors(self.path):
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            lock = (self.path / "lock").open("wb")
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                lock.close()
                raise StorageError(
                    f"another server is using {self.path}: stop it, or choose another --data"
                ) from None
        return lock

    def write_secret(self, path: Path, text: str) -> None:
        """Replace a small file in one step, readable by its owner alone."""
        with storage_errors(path):
            replace_file(path, f"{text}\n".encode(), sync=True, mode=0o600)

    def back_up(self, target: Path) -> None:
        """Copy the folder to a new one that a server can start from, even while one runs."""
        copy = DataFolder(target)
        with closing(SQLiteJournal(self.journal, create=False)) as journal:
            with storage_errors(target):
                copy.path.mkdir(0o700, parents=True)
            journal.copy_to(copy.journal)
        # After the journal, so that every team in the copied matches can log in.
        with closing(Credentials(self.credentials, create=False)) as credentials:
            credentials.copy_to(copy.credentials)
        if self.chat.exists():
            with storage_errors(self.chat), closing(sqlite3.connect(self.chat)) as chat:
                copy_database(chat, copy.chat)
        with storage_errors(self.organiser_token):
            copy.write_secret(copy.organiser_token, self.organiser_token.read_text().strip())
