"""The modules that lie beside a bot's file: finding them, and keeping two bots' apart."""

import os
import sys
from collections.abc import Container, Iterable
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import ModuleType

_NEVER_OWN = {"__main__", "twisted", "xatro"}


def module_name(bot: Path) -> str:
    return f"xatro_bot_{bot.resolve().stem}"


def put_on_path(folder: Path) -> None:
    """After the installed modules, so that a `random.py` there hides nothing.

    It does go before a script's own folder, if another version of the bot may lie in that.
    """
    later = [str(folder), *_namesakes(folder)]
    first = [entry for entry in sys.path if entry not in later[1:]]
    sys.path[:] = [*first, *(entry for entry in later if entry not in first)]


def forget_modules_beside(bot: Path) -> None:
    """Have `load_bot` run the bot's own modules afresh too."""
    for name in _from({bot.resolve().parent}, list(sys.modules)) if bot.is_file() else ():
        del sys.modules[name]


class Neighbours:
    """Inside `with`, a bot has its own `sys.path`, and its own copies of its modules.

    Two bots' `brain.py` then stay apart, and two seats of one bot share no globals.
    """

    def __init__(self, bot: Path) -> None:
        self._folder = folder = bot.resolve().parent
        self._other_path = list(sys.path)
        """Inside `with`, the process's `sys.path`; outside, the bot's."""
        self._own: dict[str, ModuleType] = {}
        hidden = sys.modules.keys() & {module_name(bot)}
        if places := {Path(entry).resolve() for entry in _namesakes(folder)}:
            names = _names_in(folder)
            hidden.update(_from(places, [n for n in sys.modules if n.partition(".")[0] in names]))
        self._hidden = {name: sys.modules[name] for name in hidden}
        """What the process has imported from elsewhere, under the names of the bot's modules."""
        self._common = sys.modules.keys() - self._hidden.keys()
        self._count = 0

    def __enter__(self) -> None:
        sys.path, self._other_path = self._other_path, sys.path
        _exchange(self._hidden, self._own)
        self._count = len(sys.modules)

    def __exit__(self, *error: object) -> None:
        if len(sys.modules) != self._count:
            added = (Path(entry).resolve() for entry in sys.path if entry not in self._other_path)
            imported = _from({self._folder, *added}, sys.modules.keys() - self._common)
            self._own = {name: sys.modules[name] for name in imported}
        _exchange(self._own, self._hidden)
        sys.path, self._other_path = self._other_path, sys.path


def _exchange(out: Iterable[str], modules: dict[str, ModuleType]) -> None:
    for name in out:
        sys.modules.pop(name, None)
    sys.modules.update(modules)


def _namesakes(folder: Path) -> list[str]:
    """Those of a script's folder and PYTHONPATH that have a module named like one in `folder`."""
    library = os.path.dirname(os.__file__)
    front = sys.path[: sys.path.index(library)] if library in sys.path else []
    others = [entry for entry in front if Path(entry).resolve() != folder]
    names = _names_in(folder)
    return [entry for entry in others if not names.isdisjoint(_names_in(Path(entry)))]


def _names_in(folder: Path) -> set[str]:
    """What might be imported from it."""
    found = os.listdir(folder) if folder.is_dir() else []
    names = {name.removesuffix(".py") for name in found}
    return set(filter(str.isidentifier, names)) - {"__pycache__"}


def _from(places: Container[Path], names: Iterable[str]) -> list[str]:
    """Those of these modules whose top package is among them, and lies in one of the places.

    A package with compiled parts is left out, since it cannot be loaded twice.
    """
    modules = {name: getattr(sys.modules.get(name), "__dict__", {}) for name in names}
    tops = {
        name
        for name, module in modules.items()
        if "." not in name
        for location in module.get("__path__") or filter(None, [module.get("__file__")])
        if Path(location).parent.resolve() in places
    }
    for name, module in modules.items():
        if str(module.get("__file__")).endswith(tuple(EXTENSION_SUFFIXES)):
            tops.discard(name.partition(".")[0])
    tops -= _NEVER_OWN
    return [name for name in modules if name.partition(".")[0] in tops]
