"""The bots of a tournament or comparison: their names, and the files that they consist of.

A bot's files are found by reading its code, never by running it: the file itself, the
modules beside it that it imports, and the files beside it that a string in that code names.
"""

import ast
import inspect
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import file_digest, sha256
from pathlib import Path

from msgspec import Struct

import xatro
from xatro.catalog import bot_names, find_bot
from xatro.client.loading import is_built_in
from xatro.engine import GameType, Refusal
from xatro.host.names import numbered, suggest_name

_DEFINES_PLAY = re.compile(rb"\bdef play\b|^play\s*[:=]|\bimport\b.*\bplay\b", re.MULTILINE)
_WRITE_MODE = re.compile(r"[wax][bt+]*")


class Entrant(Struct, frozen=True):
    bot: str
    """As the user gave it: a built-in's name or a path."""
    built_in: bool
    files: dict[str, str]
    """The digest of each of its files, by path from the bot's folder."""

    @property
    def folder(self) -> Path:
        return Path(self.bot).resolve().parent

    @property
    def digest(self) -> str:
        """The same wherever the files lie."""
        return sha256(repr(sorted(self.files.items())).encode()).hexdigest()

    def check_unedited(self) -> None:
        """Refuse if its code is no longer what it was, since results would then be mixed."""
        for name, digest in () if self.built_in else self.files.items():
            if name.endswith(".py") and _digest(self.folder / name) != digest:
                cause = f"{self.folder / name} changed while its matches were being played"
                raise Refusal("bot-changed", f"{cause}: run the command again")


def find_entrant(game: GameType, bot: str) -> Entrant:
    if is_built_in(game, bot):
        source = Path(inspect.getfile(find_bot(game, bot)))
        return Entrant(bot, True, {f"{bot} of xatro {xatro.__version__}": _digest(source)})
    if not os.path.isfile(bot):
        known = f"the built-in bots of {game.name} are {', '.join(bot_names(game)) or 'none'}"
        raise Refusal("bad-bot", f"{bot}: there is no such file; {known}")
    path = Path(bot).resolve()
    files = {file.relative_to(path.parent).as_posix(): _digest(file) for file in _files_of(path)}
    return Entrant(bot, False, files)


def find_entrants(game: GameType, arguments: Sequence[str]) -> dict[str, Entrant]:
    """By team name. A folder stands for its `*.py` and `*/bot.py`, less the helper modules."""
    entrants: list[Entrant] = []
    for argument in arguments:
        if os.path.isdir(argument) and not is_built_in(game, argument):
            entrants += _in_folder(game, Path(argument))
        else:
            entrants.append(find_entrant(game, argument))
    places = {(Path(e.bot).stem, e.folder) for e in entrants if not e.built_in}
    stems = Counter(stem for stem, _ in places)
    names = []
    for entrant in entrants:
        stem = Path(entrant.bot).stem
        by_folder = not entrant.built_in and (
            stems[stem] > 1 or (stem == "bot" and entrant.folder != Path.cwd())
        )
        names.append(suggest_name(entrant.folder.name if by_folder else stem))
    return dict(zip(numbered(names), entrants, strict=True))


def left_out(arguments: Sequence[str], entrants: Iterable[Entrant]) -> list[Path]:
    """What lies in the folders among `arguments`, is not hidden, and is no part of any bot."""
    files = [e.folder / name for e in entrants if not e.built_in for name in e.files]
    used = {place for file in files for place in (file, *file.parents)}
    found = (
        path for name in filter(os.path.isdir, arguments) for path in Path(name).glob("[!._]*")
    )
    return sorted(path for path in found if path.resolve() not in used)


def _in_folder(game: GameType, folder: Path) -> list[Entrant]:
    paths = sorted([*folder.glob("*.[pP][yY]"), *folder.glob("[!._]*/bot.py")])
    paths = [path for path in paths if path.is_file() and not path.name.startswith((".", "_"))]
    entrants = [find_entrant(game, os.path.join(folder, p.relative_to(folder))) for p in paths]
    if not entrants:
        raise Refusal("bad-bot", f"{folder} holds no bot: no NAME.py and no NAME/bot.py")
    uses = Counter(entrant.folder / name for entrant in entrants for name in entrant.files)
    return [
        entrant
        for entrant, path in zip(entrants, paths, strict=True)
        if uses[path.resolve()] == 1 or _DEFINES_PLAY.search(path.read_bytes())
    ]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal("bad-bot", f"cannot read {path}: {error.strerror}") from None


def _files_of(bot: Path) -> list[Path]:
    root, code, data = bot.parent, [bot], set()
    for path in code:
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = list(ast.walk(ast.parse(path.read_bytes())))
        except (SyntaxError, ValueError, RecursionError, MemoryError, OSError):
            continue  # Its matches will say so.
        for module in sorted(set(_imported(nodes))):
            found = (
                []
                if module == "xatro"
                else [root / f"{module}.py", *sorted((root / module).rglob("*.py"))]
            )
            code += [file for file in found if file.is_file() and file not in code]
        names = _read_names(nodes)
        folders = [path.parent, *(path.parent / n for n in names if os.path.isdir(path.parent / n))]
        data |= {f / name for f in folders for name in names if os.path.isfile(f / name)}
    return sorted({*code, *data})


def _imported(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _read_names(nodes: Sequence[ast.AST]) -> set[str]:
    """The strings that might name a file to read. A bot's own log is no part of it."""
    names = _strings(nodes)
    for call in nodes:
        if isinstance(call, ast.Call) and "open" in vars(call.func).values():
            modes = _strings([*call.args, *(keyword.value for keyword in call.keywords)])
            if any(map(_WRITE_MODE.fullmatch, modes)):
                names -= _strings(list(ast.walk(call)))
    inside = (name for name in names if ".." not in name and not os.path.isabs(name))
    return {name for name in inside if name.strip("./") and not name.endswith(".log")}


def _strings(nodes: Sequence[ast.AST]) -> set[str]:
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
