"""`xatro stub`: a game's avatar as a typed protocol, made from its phases."""

import click

from xatro.cli.options import game_argument
from xatro.engine import GameType
from xatro.practice.authoring.stub import avatar_module


@click.command()
@game_argument
def stub(game: GameType) -> None:
    """Print a module that lets editors complete GAME's commands, as `Team[Avatar]`."""
    click.echo(avatar_module(game), nl=False)
