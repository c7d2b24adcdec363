"""The modules that lie beside a bot's file, in a process that runs more than one bot."""

import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import ModuleType

from xatro.client.program import Answer, Request, Stepped
from xatro.client.wrapping import Wrapper


class Neighbours:
    """Inside `with`, a bot's own copies of its modules are the ones that are imported.

    Two bots' `brain.py` then stay apart, and two seats of one bot share no globals.
    """

    def __init__(self, bot: Path) -> None:
        self._folder = bot.resolve().parent
        # Last, so that a `random.py` there hides nothing.
        self._other_path = [*sys.path, str(self._folder)]
        """Inside `with`, the process's `sys.path`; outside, the bot's."""
        self._own: dict[str, ModuleType] = {}
        self._common = set(sys.modules)
        self._count = 0

    def __enter__(self) -> None:
        sys.path, self._other_path = self._other_path, sys.path
        sys.modules.update(self._own)
        self._count = len(sys.modules)

    def __exit__(self, *error: object) -> None:
        if len(sys.modules) != self._count:
            imported = _beside(self._folder, sys.modules.keys() - self._common)
            self._own = {name: sys.modules[name] for name in imported}
        for name in self._own:
            sys.modules.pop(name, None)
        sys.path, self._other_path = self._other_path, sys.path


class OwnModules(Wrapper):
    """Runs each step of a program among its own neighbours."""

    def __init__(self, program: Stepped, neighbours: Neighbours) -> None:
        super().__init__(program)
        self._neighbours = neighbours

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        with self._neighbours:
            return super().step(now, answers)


def forget_modules_beside(bot: Path) -> None:
    """Have `load_bot` run the bot's own modules afresh too."""
    for name in _beside(bot.resolve().parent, list(sys.modules)) if bot.is_file() else ():
        del sys.modules[name]


def _beside(folder: Path, names: Iterable[str]) -> list[str]:
    """Those of these modules whose whole package is among them, and lies in the folder.

    A package with compiled parts is left out, since it cannot be loaded twice.
    """
    files = {name: getattr(sys.modules.get(name), "__file__", None) or "" for name in names}
    tops = {
        name
        for name, file in files.items()
        if "." not in name
        and (file == str(folder / f"{name}.py") or str(folder / name) in _places(name))
    }
    tops -= {"xatro", "twisted"}
    tops -= {n.partition(".")[0] for n, f in files.items() if f.endswith(tuple(EXTENSION_SUFFIXES))}
    return [name for name in files if name.partition(".")[0] in tops]


def _places(name: str) -> list[str]:
    """A package's folders."""
    return list(getattr(sys.modules.get(name), "__dict__", {}).get("__path__", ()))
