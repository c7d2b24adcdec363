"""`xatro new`: a working bot or game to start from."""

import shlex
from pathlib import Path

import click

from xatro.cli.options import game_argument
from xatro.engine import GameType
from xatro.practice.authoring.scaffold import write_bot, write_game


@click.group()
def new() -> None:
    """Write a working bot or game to start from. Nothing is ever overwritten."""


@new.command("bot")
@game_argument
@click.argument("file", type=click.Path(path_type=Path))
def new_bot(game: GameType, file: Path) -> None:
    """Write a short bot for GAME in a new FILE, such as mine.py."""
    trial = write_bot(game, file)
    click.echo(f"Wrote {file}. Try it:\n  {trial}")


@new.command("game")
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
def new_game(folder: Path) -> None:
    """Write an installable game in the new folder NAME.

    It is a small card game with a secret, a picture, a bot and tests, for you to change.
    """
    name, rules = write_game(folder)
    # Without a slash, pip may take the folder for the name of a package to fetch.
    place = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    click.echo(f"Wrote {folder}, whose rules are in {rules}. Try it:")
    click.echo(f"  pip install -e {place}\n  xatro play {name} human strong\n  xatro check {name}")
