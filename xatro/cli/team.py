"""`xatro team`: the organiser's list of teams."""

from collections.abc import Sequence
from pathlib import Path

import click

from xatro.cli.options import data_option
from xatro.cli.remote import ask_as_organiser
from xatro.cli.tables import print_table


@click.group()
def team() -> None:
    """Add, list and revoke the teams of the server that is running on a data folder."""


@team.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--display-name", default="", help="Free text, shown beside the name.")
@data_option
def add(names: Sequence[str], display_name: str, data: Path) -> None:
    """Make teams, or give revoked ones new tokens. Prints each name and its token, once."""
    tokens = ask_as_organiser(data, "addTeams", [(name, display_name) for name in names])
    for name, token in tokens.items():
        click.echo(f"{name} {token}")


@team.command("list")
@data_option
def list_teams(data: Path) -> None:
    """Show each team, and how many connections it has."""
    rows = [
        [t["name"], t["display_name"], "revoked" if t["revoked"] else t["connections"]]
        for t in ask_as_organiser(data, "listTeams")
    ]
    print_table(["Team", "Display name", "Connections"], rows)


@team.command()
@click.argument("name")
@data_option
def revoke(name: str, data: Path) -> None:
    """Make a team's token useless and cut its connections. `add` gives it a new one."""
    ask_as_organiser(data, "revokeTeam", name)
    click.echo(f"{name} is revoked.")
