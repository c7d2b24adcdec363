"""Writing a file so that a stop at any moment leaves the old one or the new, whole."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes, *, sync: bool, mode: int) -> None:
    draft = path.with_name(f".{path.name}.new")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        if sync:
            file.flush()
            os.fsync(file.fileno())
    draft.replace(path)
