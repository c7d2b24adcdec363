"""Copying, comparing and searching states, events and views, whatever they are made of."""

import copy
import reprlib
from collections import deque
from collections.abc import Iterator
from math import isfinite
from typing import Any, cast

from msgspec import UNSET, Struct
from msgspec.structs import force_setattr

Place = tuple[Any, ...]
"""The fields, keys and indexes that lead to a part of a value."""

ABSENT = UNSET

_ATOMS = frozenset({type(None), bool, int, float, str, bytes})
_WIRE_INTS = range(1 - 2**448, 2**448)

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 200
_brief.maxlist = _brief.maxtuple = _brief.maxdict = _brief.maxset = 12


def brief(value: Any) -> str:
    return "absent" if value is ABSENT else _brief.repr(value)


def spell(root: str, place: Place) -> str:
    """Such as `state.numbers.red` or `view.rows[3]`."""
    return root + "".join(
        f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{key!r}]" for key in place
    )


def clone(value: Any, memo: dict[int, Any]) -> Any:
    """A deep copy. `copy.deepcopy` would run `__post_init__`, which may reset a state."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if kind is tuple:
        flat = _ATOMS.issuperset(map(type, value))
        return value if flat else tuple([clone(item, memo) for item in value])
    if id(value) in memo:
        return memo[id(value)]
    twin: Any
    if kind is list:
        twin = memo[id(value)] = []
        twin.extend([item if type(item) in _ATOMS else clone(item, memo) for item in value])
    elif kind is dict:
        twin = memo[id(value)] = {}
        twin.update({key: clone(item, memo) for key, item in value.items()})
    elif kind in (set, frozenset):
        twin = memo[id(value)] = value.copy()
    elif isinstance(value, Struct):
        twin = memo[id(value)] = copy.copy(value)
        for name in value.__struct_fields__:
            part = getattr(value, name)
            if type(part) not in _ATOMS:
                force_setattr(twin, name, clone(part, memo))
    else:
        twin = copy.deepcopy(value, memo)
    return twin


def parts(value: Any) -> dict[Any, Any] | None:
    """What a value holds, by field, key or index; `None` for a set or a single value."""
    if isinstance(value, dict):
        return value
    if isinstance(value, list | tuple | deque):
        return dict(enumerate(value))
    if isinstance(value, Struct):
        return {name: getattr(value, name) for name in value.__struct_fields__}
    kind: Any = type(value)
    if kind.__eq__ is object.__eq__ and kind.__hash__ is object.__hash__:
        # A plain object has no equality of its own, so its attributes stand for it.
        state = value.__getstate__()
        return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else cast(Any, state)
    return None


def part_at(value: Any, place: Place) -> Any:
    for key in place:
        value = (parts(value) or {}).get(key, ABSENT)
    return value


def leaves(value: Any) -> Iterator[Any]:
    """Every single value inside `value`, keys aside."""
    inner = None if type(value) in _ATOMS else parts(value)
    if inner is None and not isinstance(value, set | frozenset):
        yield value
    else:
        for item in value if inner is None else inner.values():
            yield from leaves(item)


def differences(
    one: Any, other: Any, *, strict: bool = False, place: Place = ()
) -> Iterator[tuple[Place, Any, Any]]:
    """Where two values differ. `strict` adds the order of keys, and types: `1` is not `1.0`."""
    if one is other or (not strict and one == other):
        return
    if type(one) is not type(other):
        yield place, one, other
        return
    ours = None if type(one) in _ATOMS else parts(one)
    if ours is None:
        if one != other:
            yield place, one, other
        return
    theirs = parts(other) or {}
    for key in ours | theirs:
        yield from differences(
            ours.get(key, ABSENT), theirs.get(key, ABSENT), strict=strict, place=(*place, key)
        )
    if strict and ours.keys() == theirs.keys() and list(ours) != list(theirs):
        yield (*place, "keys"), list(ours), list(theirs)


def contrast(
    root: str, one: Any, other: Any, labels: tuple[str, str], *, strict: bool = False
) -> str | None:
    """The first difference between two values in words, or `None` if there is none."""
    if strict and one == other and repr(one) == repr(other):
        return None
    for place, ours, theirs in differences(one, other, strict=strict):
        if isinstance(ours, str) and isinstance(theirs, str):
            ours, theirs = _from_first_difference(ours, theirs)
        width = max(map(len, labels)) + 1
        return (
            f"{spell(root, place)} differs.\n"
            f"  {labels[0] + ':':{width}} {brief(ours)}\n"
            f"  {labels[1] + ':':{width}} {brief(theirs)}"
        )
    return None


def _from_first_difference(one: str, other: str) -> tuple[str, str]:
    same = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    start = max(0, (min(len(one), len(other)) if same is None else same) - 60)
    lead = "..." if start else ""
    return lead + one[start : start + 120], lead + other[start : start + 120]


def sets_in(value: Any, place: Place = ()) -> Iterator[Place]:
    if isinstance(value, set | frozenset):
        yield place
    for key, item in (parts(value) or {}).items():
        if type(item) not in _ATOMS:
            yield from sets_in(item, (*place, key))


def unplain(value: Any, place: Place = ()) -> tuple[Place, str] | None:
    """The first part that Perspective Broker or JSON would not carry unchanged, and why."""
    kind = type(value)
    if kind is dict or kind is list or kind is tuple:
        for key, item in value.items() if kind is dict else enumerate(value):
            if kind is dict and type(key) is not str:
                return place, f"has the key {brief(key)}, and JSON's keys are strings"
            if type(item) is not str and (found := unplain(item, (*place, key))):
                return found
    elif kind not in _ATOMS:
        return place, f"is a {kind.__name__}"
    elif (kind is float and not isfinite(value)) or (kind is int and value not in _WIRE_INTS):
        return place, f"is {brief(value)}, which the wire or JSON cannot carry"
    return None
