"""`xatro link`: the organiser's way into the page."""

from pathlib import Path

import click

from xatro.cli.options import data_option
from xatro.cli.remote import ask_as_organiser
from xatro.journal import DataFolder


@click.command()
@data_option
def link(data: Path) -> None:
    """Print a link to the page that shows everything, even during play.

    It is good once, for five minutes; keep it from the teams until then. It works on this
    machine, and from elsewhere only over TLS.
    """
    ticket = ask_as_organiser(data, "newTicket")
    page = DataFolder(data).page.read_text().strip()
    if not page:
        raise click.ClickException("this server's --web is a file, which no browser can open")
    # A browser never sends what follows the #, so no log or proxy sees the ticket.
    click.echo(f"{page}#/organiser/{ticket}")
