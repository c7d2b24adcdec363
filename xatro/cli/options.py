"""Arguments and options that several commands share."""

import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from xatro.catalog import find_game
from xatro.engine import GameType, Refusal, read_setting, rulebook

game_argument = click.argument("game", callback=lambda context, _, name: find_game(name))

set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="A setting, or preset=NAME; repeatable. `xatro rules GAME` lists them.",
)

seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: secrets.randbelow(10**9),
    help="Repeats a match exactly.  [default: a new one]",
)

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path, file_okay=False),
    default="xatro-data",
    show_default=True,
    help="The server's data folder.",
)


def read_settings(game: GameType, assignments: Iterable[str]) -> dict[str, Any]:
    kind = rulebook(game).settings_type
    return dict(read_setting(kind, assignment) for assignment in assignments)


def spare_source(ctx: click.Context, option: click.Parameter, file: Path | None) -> Path | None:
    """For an option that writes a file: one wrong completion must not cost a bot."""
    if file is not None and file.suffix.lower() == ".py" and file.exists():
        raise Refusal("bad-file", f"{option.opts[0]} would overwrite {file}; name another file")
    return file
