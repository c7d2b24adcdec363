"""`xatro backup`: a consistent copy of a data folder."""

from pathlib import Path

import click

from xatro.cli.options import data_option
from xatro.journal import DataFolder, StorageError


@click.command()
@click.argument("target", metavar="FOLDER", type=click.Path(path_type=Path))
@data_option
def backup(target: Path, data: Path) -> None:
    """Copy a server's data to a new FOLDER, from which a server can start.

    It is safe while the server runs; copying the files by hand is not.
    """
    folder = DataFolder(data)
    if not folder.journal.exists():
        raise click.ClickException(f"there is no journal in {folder.path}: check --data")
    if target.exists():
        raise click.ClickException(f"{target} exists already: name a new folder")
    try:
        folder.back_up(target)
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Copied {folder.path} to {target}.")
