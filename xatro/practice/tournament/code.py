"""Which files a game's code consists of, so that a tournament can tell when it has changed."""

import ast
import inspect
import sys
from collections.abc import Iterator
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from xatro.engine import GameType


def code_of(game: GameType) -> dict[str, str]:
    """The digest of the game's module, and of those that it imports from its package or folder."""
    package, folder = game.__module__.partition(".")[0], Path(inspect.getfile(game)).parent
    digests, names = {}, [game.__module__]
    for name in names:
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        if name in digests or not file.endswith(".py") or name.startswith("xatro.engine"):
            continue
        if name.partition(".")[0] == package or Path(file).parent == folder:
            source = Path(file).read_bytes()
            digests[name] = sha256(source).hexdigest()
            names += _imported(sys.modules[name], source)
    return digests


def _imported(module: ModuleType, source: bytes) -> Iterator[str]:
    """Every name that it imports, in full, whether or not that is a module's."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (module.__package__ or not node.level):
            origin = resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))
