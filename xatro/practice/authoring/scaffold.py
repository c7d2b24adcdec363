"""Writing a working bot or game from the templates. Nothing is ever overwritten."""

import re
import shlex
import sys
import textwrap
from importlib.resources import files
from pathlib import Path
from string import Template

from xatro.catalog import bot_names, game_names
from xatro.engine import GameType, Refusal, TurnGame, World, quoted, rulebook

_TEMPLATES = files("xatro.practice.authoring.templates")
_OWN_BOT = "bot.py.template"

_GAME_NAME = re.compile(r"(?=.{1,32}$)[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_RESERVED = ("contest", "turns")
"""A TARGET of `xatro join`, and the family of bots that play every turn-based game."""
_GAME_FILES = (
    "README.md",
    "pyproject.toml",
    "src/{package}/__init__.py",
    "src/{package}/bot.py",
    "src/{package}/game.py",
    "src/{package}/picture.py",
    "tests/test_game.py",
)


def write_bot(game: GameType, file: Path) -> str:
    """Give a command that tries the bot."""
    book = rulebook(game)
    known = bot_names(game)
    if str(file) in known:
        raise Refusal("bad-file", f"{file} is the name of a built-in bot; try mine.py")
    rivals = ["random" if "random" in known else str(file)] * (book.seats(book.settings_type()) - 1)
    trial = shlex.join(["xatro", "match", game.name, str(file), *rivals])
    words = {"name": game.name, "title": book.title, "trial": trial, "hints": _hints(game)}
    # All of them land in docstrings.
    words = {key: text.replace("\\", "\\\\").replace('"', '\\"') for key, text in words.items()}
    _write(file, Template(_bot_template(game)).safe_substitute(words))
    return trial


def write_game(folder: Path) -> tuple[str, Path]:
    """Give the game's name, and the file that has its rules."""
    name = folder.resolve().name.lower()
    if not _GAME_NAME.fullmatch(name):
        form = "up to 32 letters and digits, from a letter on, with - or _ between words"
        raise Refusal("bad-name", f"a game's name is {form}, not {quoted(name)}")
    if name in (*game_names(), *_RESERVED):
        raise Refusal("bad-name", f"the name {name} is taken; choose another")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise Refusal("bad-file", f"{folder} exists already; choose another name")
    parts = re.split("[-_]", name)
    # The prefix and suffix keep a game called `json` or `state` from hiding something else.
    words = {
        "name": name,
        "title": " ".join(parts).title(),
        "Class": f"{''.join(map(str.title, parts))}Rules",
        "package": "_".join(["xatro", *parts]),
        "distribution": "-".join(["xatro", *parts]),
    }
    for path in (folder / pattern.format_map(words) for pattern in _GAME_FILES):
        template = _TEMPLATES.joinpath(f"{path.name}.template").read_text("utf-8")
        _write(path, Template(template).substitute(words))
    return name, folder / "src" / words["package"] / "game.py"


def _bot_template(game: GameType) -> str:
    """A game may keep a better start for its bots beside its class."""
    package = sys.modules[game.__module__].__package__
    if package and (own := files(package) / _OWN_BOT).is_file():
        return own.read_text("utf-8")
    kind = "turn" if issubclass(game, TurnGame) else "team"
    return _TEMPLATES.joinpath(f"{kind}-bot.py.template").read_text("utf-8")


def _hints(game: GameType) -> str:
    """What a bot has to work with, from the opening of a match."""
    book = rulebook(game)
    world = World(game, book.settings_type())
    world.create()
    bots = [world.join(0, f"team{seat + 1}", "captain") for seat in range(world.seats)]
    hints = [f"The view has {', '.join(world.view(world.viewer(bots[0])))}."]
    if issubclass(game, TurnGame):
        legal = [(bot.team, line) for bot in bots for line in world.call(0, bot, "legal")]
        lines = [line for team, line in legal if team not in line.split()]
        hints = [f"A line is like {line!r}." for line in lines[:1]] + hints
        hints.append("Read it as `turn.view`, and keep what you learn in `turn.memory`.")
    else:
        hints += [f"{phase}: {', '.join(c)}." for phase, c in book.listed.items() if c]
    indent = " " * 4
    return "\n".join(
        textwrap.fill(hint, 88, initial_indent=indent, subsequent_indent=indent) for hint in hints
    )


def _write(path: Path, text: str) -> None:
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Refusal("bad-file", f"{path} exists already; choose another name") from None
    except OSError as error:
        raise Refusal("bad-file", f"cannot write {path}: {error.strerror}") from None
