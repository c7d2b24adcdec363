"""The game's sentences, made from plain data."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from xatro.games.gridhack.grid import AXES, axis_of, coordinate


def alphabetical(names: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(sorted(names), key=str.casefold)) if names else ()


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b, and c`."""
    if len(items) < 3:
        return " and ".join(items)
    return f"{', '.join(items[:-1])}, and {items[-1]}"


def whereabouts(place: str) -> str:
    """`in row C`, `in column 5` or `at C5`."""
    axis = axis_of(place)
    return f"at {place}" if axis is None else f"in {axis} {place}"


def programs_text(programs: Iterable[Sequence[str]]) -> str:
    return listed([f"[{name}] at {location}" for location, name in programs]) or "none"


def holding_text(held: Collection[str]) -> str:
    return f"You hold {listed(alphabetical(held)) or 'no Programs'}."


def sight_text(sight: Mapping[str, Any] | None) -> str:
    """A `view-shown` event, or a view's `sight`, as its Hacker reads it."""
    if sight is None:
        return "You have had no view yet."
    location, lines = sight["location"], sight["lines"]
    sentences = [f"Your location is {location}."]
    if sight["blind"]:
        sentences.append("You are blind.")
    elif len(lines) != len(AXES):
        sentences += [f"{li['name'].title()}: {listed(_items(li)) or 'nothing'}." for li in lines]
    elif any(map(_items, lines)):
        sentences += [_line_text(line, location) for line in lines]
    else:
        sentences.append(f"Nothing in row {location[0]} or column {location[1:]}.")
    return " ".join(sentences)


def renamed(told: Mapping[str, Any], nicks: Mapping[str, str]) -> dict[str, Any]:
    """An event or a sight with nicks in place of team names, ready to be worded."""
    copy = dict(told)
    for field, value in told.items():
        if field in ("team", "by", "hacker"):
            copy[field] = nicks.get(value, value)
        elif field in ("hackers", "rivals", "order", "teams"):
            copy[field] = [nicks.get(team, team) for team in value]
        elif field == "ranking":
            copy[field] = [[nicks.get(team, team) for team in group] for group in value]
        elif field == "lines":
            copy[field] = [renamed(line, nicks) for line in value]
    return copy


def _items(line: Mapping[str, Any]) -> list[str]:
    holes = line["holes"]
    return [
        *([f"{holes} hole{'s' * (holes > 1)}"] if holes else []),
        *(f"[{name}]" for name in line["programs"]),
        # Sorted again, since nicks may sort differently from team names.
        *(f"({name})" for name in alphabetical(line["rivals"])),
    ]


def _line_text(line: Mapping[str, Any], location: str) -> str:
    items = _items(line)
    where = whereabouts(coordinate(location, line["name"]))
    if not items:
        return f"Nothing {where}."
    verb = "is" if len(items) == 1 and line["holes"] < 2 else "are"
    return f"{listed(items)} {verb} {where}."
