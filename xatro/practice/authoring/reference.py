"""A game's reference, as Markdown made from its declarations."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args, get_type_hints, is_typeddict

from msgspec import Struct

from xatro.engine import Command, GameType, IAvatar, commands_of, describe_settings, rulebook
from xatro.engine.shapes import describe_type


def reference(game: GameType) -> str:
    """The page, as Markdown."""
    return "\n\n".join(filter(None, _sections(game))) + "\n"


def command_table(commands: Mapping[str, Command]) -> str:
    rows = [[f"`{command.signature}`", command.help] for command in commands.values()]
    return _table(["Command", "What it does"], rows)


def _sections(game: GameType) -> Iterator[str]:
    book = rulebook(game)
    yield from (f"# {book.title}", book.summary, game.credit)
    for phase, interface in book.phases.items():
        yield from (f"## Phase: {phase}", _line(interface.__doc__))
        yield command_table(commands_of(interface))
    yield "## In every phase"
    always = [*game.always, IAvatar]
    yield command_table({n: c for interface in always for n, c in commands_of(interface).items()})
    shapes = dict.fromkeys(s for c in book.own.values() for s in _shapes(c.hints.get("return")))
    yield "## Replies" if shapes else ""
    yield _table(
        ["Dict", "Keys", "Meaning"],
        [[f"`{shape.__name__}`", _keys(shape), shape.__doc__ or ""] for shape in shapes],
    )
    yield "## Settings"
    yield _table(
        ["Setting", "Default", "Allowed", "Meaning"],
        [
            [f"`{s.name}`", f"`{json.dumps(s.default)}`", s.allowed, s.description]
            for s in describe_settings(book.settings_type)
        ],
    )
    yield _table(
        ["Preset", "Sets"],
        [
            [f"`{name}`", ", ".join(f"`{key}={json.dumps(value)}`" for key, value in sets.items())]
            for name, sets in book.settings_type.presets.items()
        ],
    )
    yield "## Events"
    yield _table(
        ["Type", "Fields", "Meaning"],
        [
            [
                f"`{name}`",
                ", ".join(event.__struct_fields__),
                (event.__doc__ or "").split("\n\n")[0],
            ]
            for name, event in book.events.items()
        ],
    )


def _shapes(hint: Any, within: tuple[Any, ...] = ()) -> Iterator[Any]:
    """The typed dicts and structs that a reply may hold, outermost first."""
    parts: Iterable[Any] = get_args(hint)
    if (is_typeddict(hint) or isinstance(hint, type(Struct))) and hint not in within:
        yield hint
        parts, within = get_type_hints(hint).values(), (*within, hint)
    for part in parts:
        yield from _shapes(part, within)


def _keys(shape: Any) -> str:
    hints = get_type_hints(shape).items()
    return ", ".join(f"`{name}: {describe_type(hint)}`" for name, hint in hints)


def _table(headings: Sequence[str], rows: Sequence[Iterable[Any]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows] if rows else []
    cells = ((_line(cell).replace("|", "\\|") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _line(text: str) -> str:
    return " ".join(text.split())
