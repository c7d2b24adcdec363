"""The installed games and built-in bots, found through entry points.

A bot's entry point is named `GAME.BOT`. One named `turns.BOT` plays every turn-based game.
"""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from xatro.engine import GameType, Refusal, TurnGame, quoted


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
    game: GameType = entry.load()
    return game


@cache
def _bots(game: Any) -> dict[str, EntryPoint]:
    families = ["turns", game.name] if issubclass(game, TurnGame) else [game.name]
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
    play: Callable[..., Any] = entry.load()
    return play
