"""Declarations that Python accepts, but that are probably not what their author meant."""

from collections.abc import Iterator
from difflib import get_close_matches
from inspect import get_annotations
from typing import Any

from xatro.engine import GameType, rulebook

_LIKENESS = 0.82
"""Any lower, and a timer named `on_late` is taken for `on_leave`."""
_EVENT_HOOKS = ["apply", "audience", "describe", "says"]
_GAME_HOOKS = [
    *("on_create", "on_join", "on_leave", "on_start", "on_turn_missed", "turn_seconds"),
    *("phase_of", "bots_per_team", "forfeit", "standings", "legal_lines", "parse"),
    *("project", "display", "picture", "redraw", "sample_call"),
]


def slips(game: GameType) -> Iterator[str]:
    rules = rulebook(game)
    yield from _near_misses(game, _GAME_HOOKS, [command.method for command in rules.own.values()])
    for event in game.events:
        yield from _near_misses(event, _EVENT_HOOKS, list(event.__struct_fields__))
    for kind in _authors_classes(rules.state_type):
        for name, value in vars(kind).items():
            data = name.islower() and name[0] != "_" and not hasattr(value, "__get__")
            if data and name not in get_annotations(kind):
                yield (
                    f"{kind.__name__}.{name} has no type, so it is no part of a match's state, "
                    f"and all matches share it. Write `{name}: {type(value).__name__} = ...`."
                )


def _near_misses(kind: type, hooks: list[str], meant: list[str]) -> Iterator[str]:
    names = [name for ancestor in _authors_classes(kind) for name in vars(ancestor)]
    others = [name for name in names if name not in (*hooks, *meant) and name[0] != "_"]
    for hook in hooks:
        if hasattr(kind, hook) and hook not in names:
            jumbled = [name for name in others if sorted(name) == sorted(hook)]
            for name in jumbled or get_close_matches(hook, others, n=1, cutoff=_LIKENESS):
                yield f"The engine does not use {kind.__name__}.{name}. Did you mean `{hook}`?"


def _authors_classes(kind: Any) -> list[type]:
    return [each for each in kind.__mro__ if not each.__module__.startswith("xatro.engine")]
