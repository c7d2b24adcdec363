"""The modules that lie beside a bot's file, in a process that runs more than one bot."""

import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import islice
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
        self._place = str(self._folder)
        self._own: dict[str, ModuleType] = {}
        self._outside = 0

    def __enter__(self) -> None:
        self._outside = len(sys.modules)
        sys.modules.update(self._own)
        # Last, so that a `random.py` there hides nothing.
        sys.path.append(self._place)

    def __exit__(self, *error: object) -> None:
        if len(sys.modules) != self._outside + len(self._own):
            imported = list(islice(sys.modules, self._outside, None))
            self._own = {name: sys.modules[name] for name in _beside(self._folder, imported)}
        for name in self._own:
            sys.modules.pop(name, None)
        if sys.path[-1] == self._place:
            sys.path.pop()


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
    files = {name: getattr(sys.modules[name], "__file__", None) or "" for name in names}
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
    return list(getattr(sys.modules[name], "__dict__", {}).get("__path__", ()))
