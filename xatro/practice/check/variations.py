"""The settings that a check tries, worked out from their declarations."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import Any

import msgspec
import msgspec.inspect as mi
from hypothesis import strategies as st

from xatro.engine import GameType, Refusal, make_settings, marked_fields, rulebook

Entries = dict[str, Any]
"""Settings, as `make_settings` takes them."""
Family = st.SearchStrategy[Entries]

_SHORT_MATCHES = [1, 7, 60, 200]


class Variations:
    """The settings to try, in families. Whatever `fixed` sets is the same in all."""

    def __init__(self, game: GameType, fixed: Mapping[str, Any]) -> None:
        self._game = game
        self._fixed = fixed
        kind = self._kind = rulebook(game).settings_type
        taken = {*fixed, *kind.presets.get(fixed.get("preset", ""), ()), *marked_fields(kind)}
        self._shapes = {
            field.name: mi.type_info(field.type)
            for field in msgspec.structs.fields(kind)
            if field.name not in taken
        }

    def defaults(self) -> Family:
        return st.just(dict(self._fixed))

    def presets(self) -> list[Family]:
        names = () if "preset" in self._fixed else self._kind.presets
        presets = ({"preset": name, **self._fixed} for name in names)
        return list(map(st.just, filter(self._valid, presets)))

    def near(self) -> Family:
        """Other switches, words and seats, and a few numbers moved a little."""
        choices = self._choices(_values_near)
        if "max_turns" in choices:
            choices["max_turns"] = _SHORT_MATCHES

        def vary(random: Random) -> Entries:
            entries = dict(self._fixed)
            for name, values in choices.items():
                # Most numbers only move a limit, where the others open new rules.
                opens_rules = name == self._game.seats or _are_words(values)
                if random.random() < (0.5 if opens_rules else min(0.3, 3 / len(choices))):
                    entries = self._with(entries, name, random.choice(values))
            return entries

        return st.builds(vary, st.randoms(use_true_random=True))

    def far(self, words: Iterable[str]) -> Family:
        """Settings under which rare things happen soon: small counts, and long lists.

        A list of text is filled with those of `words` that the game accepts in it.
        """
        small = self._choices(_much_smaller)
        lists = {
            name: [word for word in sorted(words) if self._valid({**self._fixed, name: [word]})]
            for name, shape in self._shapes.items()
            if _lists_text(shape)
        }

        def vary(random: Random) -> Entries:
            entries = dict(self._fixed)
            for name, values in small.items():
                if random.random() < 0.6:
                    entries = self._with(entries, name, random.choice(values))
            for name, accepted in lists.items():
                for word in random.sample(accepted, random.randint(0, len(accepted))):
                    entries = self._with(entries, name, [*entries.get(name, ()), word])
            return entries

        return st.builds(vary, st.randoms(use_true_random=True))

    def _choices(self, source: Callable[[mi.Type, Any], Iterable[Any]]) -> dict[str, list[Any]]:
        """For each setting, the values but its default that `source(shape, default)` gives."""
        defaults, choices = self._kind(), {}
        for name, shape in self._shapes.items():
            default = getattr(defaults, name)
            if values := [value for value in source(shape, default) if value != default]:
                choices[name] = values
        return choices

    def _with(self, entries: Entries, name: str, value: Any) -> Entries:
        changed = {**entries, name: value}
        return changed if self._valid(changed) else entries

    def _valid(self, entries: Entries) -> bool:
        try:
            make_settings(self._kind, entries)
        except Refusal:
            return False
        return True


def _are_words(values: list[Any]) -> bool:
    return any(isinstance(value, bool | str) for value in values)


def _lists_text(shape: mi.Type) -> bool:
    match shape:
        case mi.Metadata():
            return _lists_text(shape.type)
        case mi.CollectionType():
            return isinstance(shape.item_type, mi.StrType)
    return False


def _much_smaller(shape: mi.Type, default: Any) -> list[int]:
    """Fractions of a large count, such as health. Never one: a team of one bot does little."""
    large = type(default) is int and default >= 10
    return [max(2, default // 5), max(2, default // 20)] if large else []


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
