"""`xatro rules`: a game's reference, made from its declarations."""

import sys

import click

from xatro.cli.options import game_argument
from xatro.engine import GameType
from xatro.practice.authoring.reference import reference


@click.command()
@game_argument
def rules(game: GameType) -> None:
    """Print GAME's commands, phase by phase, then its settings and events."""
    page = reference(game)
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(page))
    else:
        click.echo(page, nl=False)
