"""Files of typed lines, which a terminal runs with `sequence FILE`. No server opens one."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from xatro.engine import Refusal

MAX_BYTES = 1_000_000
"""The most in one file, and in all the files that one typed `sequence` runs."""
MAX_FILES = 1_000
"""The most files that one typed `sequence` runs, nested and repeated ones included."""

_COMMAND = re.compile(r"\s*sequence(?!\S)(.*?)(\s#.*)?", re.IGNORECASE | re.DOTALL)

FileId = tuple[int, int]
"""A device and an inode, which tell a file by whatever path it is reached."""


class TextFile(NamedTuple):
    text: str
    size: int
    id: FileId


def read_file(path: str) -> TextFile:
    """A placement or command file, or a refusal that names it and says what is wrong."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            content, status = file.read(MAX_BYTES + 1), os.fstat(file.fileno())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise Refusal("bad-file", f"cannot read {path!r}: {cause}") from None
    if len(content) > MAX_BYTES:
        raise Refusal("bad-file", f"{path!r} is over the limit of {MAX_BYTES:,} bytes")
    if b"\0" in content:
        raise Refusal("bad-file", f"{path!r} is not UTF-8 text; save it as UTF-8")
    text = content.decode("utf-8-sig", "replace")
    return TextFile(text, len(content), (status.st_dev, status.st_ino))


class Sequences:
    """The command files that one typed line has set running, innermost last."""

    def __init__(self) -> None:
        self._running: dict[FileId, Iterator[tuple[str, str]]] = {}
        self._files = self._bytes = 0

    def follow(self, line: str) -> bool:
        """Say whether a line is `sequence FILE`, and if so run that file next."""
        command = _COMMAND.fullmatch(line)
        if command:
            # A file that is dragged onto a terminal comes in quotes.
            self._start(command[1].strip().strip("'\""))
        return bool(command)

    def _start(self, path: str) -> None:
        """Going over a limit stops every file that is running."""
        if not path:
            raise Refusal("bad-arguments", "sequence takes a file, as in: sequence moves.txt")
        file = read_file(path)
        if file.id in self._running:
            raise Refusal("already-running", f"{path!r} is running already")
        self._files += 1
        self._bytes += file.size
        if self._files > MAX_FILES or self._bytes > MAX_BYTES:
            self._running.clear()
            raise Refusal(
                "sequence-limit",
                f"stopped at {path!r}: one sequence may run {MAX_FILES:,} files "
                f"and {MAX_BYTES:,} bytes in all",
            )
        lines = enumerate(file.text.splitlines(), 1)
        self._running[file.id] = ((f"{path!r}, line {n}: ", line) for n, line in lines)

    def lines(self, typed: str) -> Iterator[tuple[str, str]]:
        """The typed line, then those of each file started, each after where it stands."""
        yield "", typed
        while self._running:
            line = next(next(reversed(self._running.values())), None)
            if line is None:
                self._running.popitem()
            else:
                yield line
