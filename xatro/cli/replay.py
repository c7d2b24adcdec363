"""`xatro replay`: a match in the terminal, or as one HTML file."""

import os
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from xatro.catalog import find_game
from xatro.cli.options import spare_source
from xatro.cli.printing import printable
from xatro.engine import Refusal, World, quoted
from xatro.gateways.replay.html import draw_tracks, export
from xatro.gateways.replay.sources import (
    LocalSource,
    ServerSource,
    Source,
    at_once,
    choose_viewer,
    read_stored,
    team_of,
)
from xatro.gateways.replay.text import passages
from xatro.host.frames.reel import PUBLIC_NAME
from xatro.journal import DataFolder
from xatro.journal.saved import load_match


@click.command()
@click.argument("match")
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    callback=spare_source,
    help="Write this file.",
)
@click.option(
    "--as",
    "viewer",
    metavar="VIEWER",
    help="public, organiser, a team or TEAM/BOT. A team's replay has its bots' notes.  "
    "[default: organiser once the match is over, else public]",
)
@click.option("--at", type=click.IntRange(0), metavar="N", help="Stop after the viewer's event N.")
@click.option(
    "--boards", is_flag=True, help="Print the display at every moment, not just the last."
)
@click.option(
    "--data",
    type=click.Path(path_type=Path, file_okay=False),
    help="A server's data folder, running or not.  [default: xatro-data]",
)
@click.option("--server", metavar="HOST:PORT", help="Ask a server, as for `xatro join`.")
@click.option("--team", envvar="XATRO_TEAM", help="Who asks the server.  [default: from --as]")
def replay(
    match: str,
    html: Path | None,
    viewer: str | None,
    at: int | None,
    boards: bool,
    data: Path | None,
    server: str | None,
    team: str | None,
) -> None:
    """Show MATCH: a saved file, or an id with --data or --server.

    The HTML file needs no server, and holds only what its viewer may see.
    """
    if server is not None and data is not None:
        raise click.UsageError("give --data or --server, not both")
    if html is not None and html.exists() and Path(match).exists() and html.samefile(match):
        raise click.UsageError(f"--html would overwrite {match}; name another file")

    async def show(source: Source) -> None:
        name = choose_viewer(source, viewer)
        if html is None:
            async for passage in passages(source, name, at, boards):
                click.echo(printable(passage))
        else:
            await _export(source, name, at, html)

    if server is None:
        at_once(show(LocalSource(_read(match, data))))
    else:
        _from_server(server, match, team, viewer, show)


def _read(match: str, data: Path | None) -> World:
    if not (match.isascii() and match.isdigit()) or (data is None and Path(match).is_file()):
        return load_match(Path(match), find_game).world
    return read_stored(DataFolder(data or Path("xatro-data")), match)


def _from_server(
    server: str,
    match: str,
    team: str | None,
    viewer: str | None,
    show: Callable[[Source], Awaitable[None]],
) -> None:
    from xatro.cli.remote import reach, run
    from xatro.client.online.connection import Unreachable
    from xatro.client.online.tokens import TOKEN_VARIABLE, kept_token

    async def main(reactor: Any) -> None:
        connection = await reach(reactor, server)
        door, caller = await connection.as_guest(), team or team_of(viewer or PUBLIC_NAME)
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        token = token or await kept_token(connection, server, caller)
        if token and caller != PUBLIC_NAME:
            try:
                door = await connection.as_team(caller, token)
            except Refusal as refusal:
                if team or refusal.code != "bad-token":
                    raise
        elif team:
            raise Refusal("no-token", f"set {TOKEN_VARIABLE} to the token of {quoted(team)}")
        source = ServerSource(connection, door, caller, match)
        await source.open()
        await show(source)

    try:
        run(main)
    except Unreachable as error:
        raise click.ClickException(f"lost the server at {server}: {error}") from None


async def _export(source: Source, viewer: str, at: int | None, path: Path) -> None:
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Refusal("bad-file", f"cannot write {path}: check that its folder exists and is yours")
    with _progress_bar() as progress:
        tracks = await draw_tracks(source, viewer, at, progress)
    facts = source.facts if at is None else source.facts | {"outcome": None}
    try:
        path.write_bytes(export(facts, tracks))
    except OSError as error:
        raise Refusal("bad-file", f"cannot write {path}: {error.strerror}") from None
    click.echo(printable(f"Wrote {path}, which can be viewed as {', '.join(tracks)}."))


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda drawn, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Drawing")
        yield lambda drawn, total: bar.update(task, completed=drawn, total=total)
