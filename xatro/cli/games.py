"""`xatro games`: what is installed."""

import click

from xatro.catalog import bot_names, find_game, game_names
from xatro.cli.tables import print_table
from xatro.engine import BadGame, rulebook


@click.command()
def games() -> None:
    """List the installed games and their built-in bots."""
    rows = []
    for name in game_names():
        try:
            game = find_game(name)
            rows.append([name, ", ".join(bot_names(game)), rulebook(game).summary])
        except BadGame as error:
            click.echo(f"Left out {name}. {error}", err=True)
    print_table(["Game", "Built-in bots", "About"], rows)
