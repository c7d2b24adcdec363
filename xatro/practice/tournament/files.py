"""Writing a tournament's files, so that a stop at any moment leaves none in part."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xatro.engine import Refusal
from xatro.journal.files import replace_file


@contextmanager
def file_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot use {error.filename or folder}: {error.strerror}"
        raise Refusal("bad-file", f"{cause}; what has been played is kept") from None


def write_whole(path: Path, content: bytes, *, sync: bool = False, mode: int = 0o666) -> None:
    """Replace a file in one step."""
    with file_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content, sync=sync, mode=mode)
