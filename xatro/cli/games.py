"""`xatro games`: what is installed."""

import click

from xatro.catalog import bot_names, find_game, game_names
from xatro.cli.tables import print_table
from xatro.engine import rulebook


@click.command()
def games() -> None:
    """List the installed games and their built-in bots."""
    found = map(find_game, game_names())
    rows = [[game.name, ", ".join(bot_names(game)), rulebook(game).summary] for game in found]
    print_table(["Game", "Built-in bots", "About"], rows)
