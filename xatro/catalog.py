"""The installed games and built-in bots, found through entry points.

A bot's entry point is named `GAME.BOT`. One named `turns.BOT` plays every turn-based game.
"""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from traceback import walk_tb
from typing import Any

from xatro.engine import BadGame, GameType, Refusal, TurnGame, quoted


@cache
def _entries(group: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=group)}


def game_names() -> list[str]:
    return sorted(_entries("xatro.games"))


def find_game(name: str) -> GameType:
    entry = _entries("xatro.games").get(name.lower())
    if entry is None:
        known = ", ".join(game_names())
        raise Refusal("no-such-game", f"there is no game {quoted(name)}; the games are {known}")
    game: GameType = _load(entry)
    if getattr(game, "name", entry.name) != entry.name:
        names = f"its entry point is {entry.name}, and its class has name = {game.name!r}"
        raise BadGame(f"a game's two names must be the same: {names}")
    return game


@cache
def _load(entry: EntryPoint) -> Any:
    try:
        return entry.load()
    except Exception as error:  # A stranger's package can raise anything as it is imported.
        package = entry.module.partition(".")[0]
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__", "").partition(".")[0] == package
        ]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            cause = f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
        elif places:
            cause = f"{places[-1][0]}, line {places[-1][1]}: {cause}"
        else:
            cause += f"; install {entry.dist.name if entry.dist else 'it'} again, or uninstall it"
        raise BadGame(f"{entry.name} cannot be loaded: {cause}") from error


def _bots(game: GameType) -> dict[str, EntryPoint]:
    return _bots_of("turns", game.name) if issubclass(game, TurnGame) else _bots_of(game.name)


@cache
def _bots_of(*families: str) -> dict[str, EntryPoint]:
    return {
        name.partition(".")[2]: entry
        for family in families
        for name, entry in _entries("xatro.bots").items()
        if name.partition(".")[0] == family
    }


def bot_names(game: GameType) -> list[str]:
    return sorted(_bots(game))


def find_bot(game: GameType, name: str) -> Callable[..., Any]:
    """The `play` function of a built-in bot."""
    entry = _bots(game).get(name)
    if entry is None:
        known = ", ".join(bot_names(game)) or "none"
        raise Refusal(
            "no-such-bot", f"{game.name} has no built-in bot {quoted(name)}; it has {known}"
        )
    play: Callable[..., Any] = _load(entry)
    return play
