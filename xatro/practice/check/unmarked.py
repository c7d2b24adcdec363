"""Finds the secret that an author forgot to mark.

If a public event's field is copied into the state, and `redraw` then changes that very copy
for the public, the game says both that everyone knows the value and that they must not. A copy
is proved, never guessed from equal values: the event is applied again with the field altered,
and the state must follow. A fact that is announced in words, or noted by each player, was told
on purpose, for all that can be proved; `redraw` may treat it as one that fades.
"""

from collections import Counter
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from xatro.engine import EVERYONE, PUBLIC, Event, Game, World, marked_fields
from xatro.engine.events import project
from xatro.practice.check.faults import Fault, Promise, running
from xatro.practice.check.steps import Setup, fork
from xatro.practice.check.values import ABSENT, Place, brief, differences, leaves, part_at, spell

_EVENTS_OF_A_KIND = 3
_REDRAWS = 4


class Copy(Struct, frozen=True):
    """A part of the state that holds what a field of an event said."""

    field: str
    marked: bool
    announced: bool
    place: Place
    value: Any


class UnmarkedSecrets:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._seen: Counter[type[Event]] = Counter()
        self._redraws = setup.game.redraw is not Game.redraw
        self.announced: set[str] = set()
        """The fields that would have failed, but that their event's wording uses."""

    def copies(self, event: Event, before: World) -> list[Copy]:
        """Where the fields of `event`, which is about to be applied, will be kept."""
        kind = type(event)
        self._seen[kind] += 1
        if self._seen[kind] > _EVENTS_OF_A_KIND or kind not in self._setup.game.events:
            return []
        marks = marked_fields(kind)
        if not self._redraws:
            names = list(marks)
        elif event.audience() == EVERYONE:
            names = [name for name in event.__struct_fields__ if name not in marks]
        else:
            return []
        players = [*before.state.teams, *before.state.bots]
        after = self._applied(event, before) if names else ABSENT
        found = []
        for name in names:
            value = getattr(event, name)
            other = _altered(value)
            if other is ABSENT or value in players:
                continue
            announced = _is_announced(event, name, other)
            otherwise = self._applied(event, before, **{name: other})
            copies = [
                Copy(f"{kind.__name__}.{name}", name in marks, announced, place, ours)
                for place, ours, theirs in differences(after, otherwise)
                if _holds(ours, value) and _holds(theirs, other)
            ]
            if not any(_is_hearsay(copy.place, event, players) for copy in copies):
                found += [c for c in copies if c.marked or not _is_hidden_place(c.place, event)]
        return found

    def judge(self, copies: list[Copy], world: World) -> None:
        """Called once the step that made these copies is complete."""
        copies = [copy for copy in copies if part_at(world.state, copy.place) == copy.value]
        if not copies or world.state.outcome is not None:
            return
        if copies[0].marked:
            raise Fault(
                Promise.SECRECY,
                f"{copies[0].field} is marked as a secret and kept in "
                f"{spell('state', copies[0].place)}, but the game has no `redraw`, "
                "so nothing shows that it stays secret.",
            )
        for seed in range(_REDRAWS):
            redrawn = fork(self._setup, world)
            with running("redraw, for the public,"):
                redrawn.game.redraw(PUBLIC, Random(seed))
            for copy in copies:
                if part_at(redrawn.state, copy.place) == copy.value:
                    continue
                if copy.announced:
                    self.announced.add(copy.field)
                else:
                    raise Fault(
                        Promise.SECRECY,
                        f"Everyone is told {copy.field}, which puts {brief(copy.value)} in "
                        f"{spell('state', copy.place)}; but `redraw` changes that as a secret.\n"
                        "Mark the field Private or Hidden, or have `redraw` leave it alone.",
                    )

    def _applied(self, event: Event, before: World, **changes: Any) -> Any:
        state = fork(self._setup, before).state
        try:
            replace(event, **changes).apply(state)
        except Exception:  # An altered event need not make sense.
            return ABSENT
        return state


def _altered(value: Any) -> Any:
    """A value of the same shape that differs in its first part; `ABSENT` if there is none."""
    if type(value) is bool:
        return not value
    if type(value) in (int, float):
        return value - 1 if value > 0 else value + 1
    if type(value) in (str, bytes):
        return value + value[:1] if value else ABSENT
    if type(value) is tuple and value and (first := _altered(value[0])) is not ABSENT:
        return (first, *value[1:])
    return ABSENT


def _is_announced(event: Event, name: str, other: Any) -> bool:
    """Whether the event's wording uses a field, so that its author meant everyone to hear it."""
    if name in marked_fields(type(event)):
        return False
    told = project(event, PUBLIC)
    try:
        return event.describe(told) != event.describe({**told, name: other})
    except Exception:  # It looked the altered value up.
        return True


def _is_hearsay(place: Place, event: Event, players: list[str]) -> bool:
    """Whether `place` is a player's note about another, which `redraw` may well discard."""
    subject = next((leaf for leaf in leaves(event) if leaf in players), None)
    return subject is not None and any(key in players and key != subject for key in place)


def _is_hidden_place(place: Place, event: Event) -> bool:
    """Whether a marked field says where the copy goes, so that the public cannot know where."""
    marked = [getattr(event, name) for name in marked_fields(type(event))]
    return any(key in marked or key in leaves(marked) for key in place)


def _holds(part: Any, value: Any) -> bool:
    """Whether `part` is `value`, its first part, or a set of its items."""
    if isinstance(part, set | frozenset):
        return isinstance(value, tuple) and part == set(value)
    return any(part is not ABSENT and part == first for first in [value, next(leaves(value))])
