"""Seeds that no bot can guess, and that the same command gets again."""

import os
import secrets
import tempfile
from contextlib import suppress

from platformdirs import user_data_path

from xatro.engine import derive_seed


def own_seed() -> int:
    """This user's secret seed, made on first use. A fresh one, if it cannot be kept."""
    path, fresh = user_data_path("xatro") / "seed", secrets.randbits(128)
    with suppress(OSError):
        if not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                print(fresh, file=draft, flush=True)
                os.link(draft.name, path)  # Whole or not at all, and the first to come stays.
    try:
        return int(path.read_text())
    except (OSError, ValueError):
        return fresh


def match_seed(seed: int, *purpose: object) -> int:
    """A seed for `xatro match --seed`, too long to search for and silent about `seed`."""
    return int.from_bytes(derive_seed(seed, repr(purpose))[:8])
