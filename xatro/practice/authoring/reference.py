"""A game's reference, as Markdown made from its declarations."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from xatro.engine import Command, GameType, IAvatar, commands_of, describe_settings, rulebook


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


def _table(headings: Sequence[str], rows: Sequence[Iterable[Any]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows] if rows else []
    cells = ((_line(cell).replace("|", "\\|") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _line(text: str) -> str:
    return " ".join(text.split())
