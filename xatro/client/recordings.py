"""Transcripts of hosted matches, kept in the user's data folder.

A file is one line of JSON, then the transcript's stream. The oldest files make room.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec
from platformdirs import user_data_path

from xatro.client.program import Stepped
from xatro.client.transcript import Recorder, Transcript
from xatro.engine import Refusal

SUFFIX = ".transcript"
MOST_FILES = 500
MOST_BYTES = 256 * 2**20


def folder() -> Path:
    return user_data_path("xatro") / "transcripts"


class Recording(Recorder):
    """Records one program into a new file. Raises `OSError` if that cannot be made."""

    def __init__(self, program: Stepped, blank: Transcript, server: str) -> None:
        folder().mkdir(0o700, parents=True, exist_ok=True)
        _make_room()
        self._name = f"{_part(blank.team)}+{_part(server)}+{time.time_ns()}{SUFFIX}"
        self.path = folder() / f"unseated+{self._name}"
        self.path.touch(0o600)
        file = self.path.open("wb")
        super().__init__(program, file, live=True)
        file.write(msgspec.json.encode(blank) + b"\n")

    def seated(self, match: str) -> None:
        """Name the file after its match, now that the id is known."""
        with suppress(OSError):
            self.path = self.path.rename(folder() / f"{_part(match)}+{self._name}")

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def close(self) -> None:
        super().close()
        with suppress(OSError):
            self._file.close()


def find(match: str, server: str | None = None) -> list[Path]:
    """The recordings of the hosted match with this id, newest first."""
    found = folder().glob(f"{_part(match)}+*+{_part(server) if server else '*'}+*{SUFFIX}")
    return sorted(found, key=lambda path: path.stem.rpartition("+")[2], reverse=True)


def load(path: Path) -> Transcript:
    try:
        head, _, stream = path.read_bytes().partition(b"\n")
        stored = msgspec.json.decode(head)
    except OSError as error:
        raise Refusal("bad-file", f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise Refusal("bad-file", f"{path} is not a transcript, or is damaged: {error}") from None
    return msgspec.structs.replace(Transcript.from_stored(stored), stream=stream)


def _part(text: str) -> str:
    """`text` as a piece of a file's name, in which it is neither a path nor a pattern."""
    return quote(text.lower().replace("localhost", "127.0.0.1").replace(":", "_"), safe="")[:64]


def _make_room() -> None:
    files: list[tuple[float, int, str]] = []
    for entry in os.scandir(folder()):
        with suppress(FileNotFoundError):  # Another `xatro join` is making room too.
            if entry.name.endswith(SUFFIX):
                files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    total = 0
    for count, (_, size, path) in enumerate(sorted(files, reverse=True), 1):
        total += size
        if count >= MOST_FILES or total > MOST_BYTES:
            Path(path).unlink(missing_ok=True)
