"""What Hypothesis chooses about a match: its settings, its seats and its mishaps."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import msgspec
import msgspec.inspect as mi
from hypothesis import strategies as st
from msgspec import Struct

from xatro.engine import GameType, Refusal, make_settings, marked_fields, rulebook

Mishap = Literal["timer", "resign", "crash"]

_MISHAPS: list[Mishap] = ["timer", "resign", "crash"]
_SHORT_MATCHES = [1, 7, 60, 200]


class Plan(Struct, frozen=True):
    entries: Mapping[str, Any]
    """Settings, as `make_settings` takes them."""
    number: int
    """Tells apart plans that are otherwise alike."""
    odd_names: bool
    leaver: bool
    """Whether a team takes a seat and gives it back, before the start."""
    person: bool
    mishaps: Mapping[int, Mishap]
    """By the number of moves before each."""


def plans(
    entries: st.SearchStrategy[dict[str, Any]], *, plain_first: bool
) -> st.SearchStrategy[Plan]:
    """Hypothesis starts with the simplest plan, which is the odd one unless `plain_first`."""
    switch = st.sampled_from([not plain_first, plain_first])
    moves = st.integers(0, 12) | st.integers(0, 300)
    mishaps = st.dictionaries(moves, st.sampled_from(_MISHAPS), max_size=2)
    return st.builds(Plan, entries, st.integers(0, 2**16), switch, switch, st.booleans(), mishaps)


def families(game: GameType, fixed: Mapping[str, Any]) -> list[st.SearchStrategy[dict[str, Any]]]:
    """The settings to try: the defaults, variations on them, then each preset.

    Whatever `fixed` sets is the same in all.
    """
    kind = rulebook(game).settings_type

    def valid(entries: Mapping[str, Any]) -> bool:
        try:
            make_settings(kind, entries)
        except Refusal:
            return False
        return True

    taken = {*fixed, *kind.presets.get(fixed.get("preset", ""), ()), *marked_fields(kind)}
    choices = {
        field.name: values
        for field in msgspec.structs.fields(kind)
        if field.name not in taken and (values := _other_values(field, kind))
    }
    if "max_turns" in choices:
        choices["max_turns"] = _SHORT_MATCHES
    # Switches, words and the number of seats open new rules; most numbers only move a limit.
    rules = [n for n, values in choices.items() if n == game.seats or _are_words(values)]

    @st.composite
    def varied(draw: st.DrawFn) -> dict[str, Any]:
        random = draw(st.randoms(use_true_random=True))
        entries = dict(fixed)
        for name, values in choices.items():
            if random.random() < (0.5 if name in rules else min(0.3, 3 / len(choices))):
                changed = {**entries, name: random.choice(values)}
                entries = changed if valid(changed) else entries
        return entries

    presets = [] if "preset" in fixed else [{"preset": name, **fixed} for name in kind.presets]
    return [st.just(dict(fixed)), varied(), *map(st.just, filter(valid, presets))]


def _are_words(values: list[Any]) -> bool:
    return any(isinstance(value, bool | str) for value in values)


def _other_values(field: msgspec.structs.FieldInfo, kind: Any) -> list[Any]:
    default = getattr(kind(), field.name)
    near = _values_near(mi.type_info(field.type), default)
    return [value for value in near if value != default]


def _values_near(shape: mi.Type, default: Any) -> Iterator[Any]:
    match shape:
        case mi.Metadata():
            yield from _values_near(shape.type, default)
        case mi.UnionType():
            for member in shape.types:
                yield from _values_near(member, default)
        case mi.BoolType():
            yield from (False, True)
        case mi.LiteralType():
            yield from shape.values
        case mi.NoneType():
            yield None
        case mi.IntType() | mi.FloatType():
            middle = default if isinstance(default, int | float) else 3
            low = [] if shape.ge is None else [shape.ge]
            for value in [*low, middle - 2, middle - 1, middle + 1, middle + 1, middle + 2]:
                if value > 0 or value == shape.ge:
                    yield value
        case mi.CollectionType():
            items = list(_values_near(shape.item_type, None))
            yield from (items[start : start + 3] for start in range(len(items)))
