"""`xatro replay`: a match in the terminal, or as one HTML file."""

import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress

from xatro.catalog import find_game
from xatro.engine import Refusal, World, quoted
from xatro.host.names import ORGANISER_NAME
from xatro.host.reel import PUBLIC_NAME, Form, Frame, Line, Reel, choose_viewpoint
from xatro.journal import Damaged, DataFolder, SQLiteJournal, StorageError, load_world
from xatro.journal.saved import load_match

MOST_PICTURES = 20_000
"""Further viewpoints go into a file while all together have fewer events than this.

If the first alone has more, the file keeps every line of its feed but skips some pictures.
"""

_PAGE_EVENTS = 1_000

Ask = Callable[..., Awaitable[Frame]]
"""Takes a viewer's name, and the keywords `cursor`, `after` and `form`."""


@click.command()
@click.argument("match")
@click.option("--html", type=click.Path(path_type=Path, dir_okay=False), help="Write this file.")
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

    async def show(facts: dict[str, Any], ask: Ask) -> None:
        name = choose_viewpoint(
            {name: name for name in facts["viewers"]}, viewer or facts["viewer"]
        )
        if html is None:
            await _print(facts, ask, name, at, boards)
        else:
            await _export(facts, ask, name, at, html)

    if server is not None:
        _from_server(server, match, team, viewer, show)
        return
    world = _read(match, data)
    try:
        # Nothing here waits, so one step runs it all, with no reactor.
        show(*_local(world)).send(None)
    except StopIteration:
        return


def _read(match: str, data: Path | None) -> World:
    if not (match.isascii() and match.isdigit()) or (data is None and Path(match).is_file()):
        return load_match(Path(match), find_game).world
    folder = DataFolder(data or Path("xatro-data"))
    if not folder.journal.exists():
        advice = "give its server's folder with --data, or the server with --server"
        raise Refusal("no-such-match", f"there is no journal in {folder.path}: {advice}")
    try:
        with closing(SQLiteJournal(folder.journal, create=False)) as journal:
            header = journal.header(int(match)) if len(match) < 18 else None
            if header is None:
                known = f"the latest is {journal.last_id()}" if journal.last_id() else "it has none"
                raise Refusal("no-such-match", f"{folder.path} has no match {match}; {known}")
            return load_world(find_game(header.game), header, journal.entries(header.id))
    except (StorageError, Damaged) as error:
        raise Refusal("match-damaged", f"match {match} cannot be read: {error}") from None


def _local(world: World) -> tuple[dict[str, Any], Ask]:
    reel, outcome = Reel(world, len(world.log)), world.state.outcome
    viewpoints = reel.viewpoints()

    async def ask(name: str, *, notes: bool = True, **which: Any) -> Frame:
        viewer = viewpoints[name]
        return reel.frame(viewer, notes_of=viewer.team if outcome and notes else None, **which)

    facts = {
        "title": world.rulebook.title,
        "turn_based": reel.turn_based,
        "teams": world.state.teams,
        "outcome": outcome and outcome.plain(),
        "viewers": list(viewpoints),
        "viewer": ORGANISER_NAME if outcome else PUBLIC_NAME,
    }
    return facts, ask


def _from_server(
    server: str,
    match: str,
    team: str | None,
    viewer: str | None,
    show: Callable[[dict[str, Any], Ask], Awaitable[None]],
) -> None:
    from xatro.cli.remote import reach, run
    from xatro.client.connection import Unreachable
    from xatro.client.tokens import TOKEN_VARIABLE, kept_token

    viewers_team = (viewer or PUBLIC_NAME).partition("/")[0].lower()

    async def main(reactor: Any) -> None:
        connection = await reach(reactor, server)
        door, caller = await connection.as_guest(), team or viewers_team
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
        facts = await connection.ask(door, "viewpoints", match)
        if ORGANISER_NAME in facts["viewers"]:
            facts["viewer"] = ORGANISER_NAME

        async def ask(name: str, *, notes: bool = True, **which: Any) -> Frame:
            frame: Frame = await connection.ask(door, "frame", match, name, **which)
            if not notes or name.partition("/")[0].lower() != caller.lower():
                frame["feed"] = [line for line in frame["feed"] if "note_by" not in line]
            return frame

        await show(facts, ask)

    try:
        run(main)
    except Unreachable as error:
        raise click.ClickException(f"lost the server at {server}: {error}") from None


async def _last(ask: Ask, name: str, at: int | None) -> int:
    return (await ask(name, cursor=at, form="none"))["cursor"]


async def _walk(ask: Ask, name: str, last: int, stride: int, form: Form) -> AsyncIterator[Frame]:
    """Frames from the first to `last`, at least `stride` events apart, each with its news."""
    frame = await ask(name, cursor=0, after=0, form=form)
    yield frame
    while (cursor := frame["cursor"]) < last:
        frame = await ask(name, cursor=min(cursor + stride, last), after=cursor, form=form)
        yield frame


async def _print(facts: dict[str, Any], ask: Ask, name: str, at: int | None, boards: bool) -> None:
    _echo(f"{facts['title']}: {' against '.join(facts['teams'])}, as {name} sees it.")
    last, shown = await _last(ask, name, at), None
    walk = _walk(ask, name, last, *((1, "text") if boards else (_PAGE_EVENTS, "none")))
    async for frame in walk:
        if frame["feed"]:
            _echo("\n".join(map(_worded, frame["feed"])))
        if boards and frame["text"] != shown:
            _echo(f"\n{(shown := frame['text'])}\n")
    if not boards:
        _echo(f"\n{(await ask(name, cursor=last, form='text'))['text']}")


def _worded(line: Line) -> str:
    by = f"Note by {line['note_by']}: " if "note_by" in line else ""
    text = line["text"].replace("\n", "\n" + " " * 19)
    return f"{line['cursor']:>6} {line['at']:>9.3f}s  {by}{text}"


def _echo(text: str) -> None:
    """Bots wrote some of this, and a terminal obeys control characters."""
    lines = text.split("\n")
    for place, line in enumerate(lines):
        if not line.isprintable():
            lines[place] = "".join(c if c.isprintable() else "\ufffd" for c in line)
    click.echo("\n".join(lines))


async def _export(facts: dict[str, Any], ask: Ask, name: str, at: int | None, path: Path) -> None:
    from xatro.gateways.web.export import Track, export

    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Refusal("bad-file", f"cannot write {path}: check that its folder exists and is yours")
    lasts = {name: await _last(ask, name, at)}
    if at is None:
        for group in _within(name, facts["viewers"]):
            more = {other: await _last(ask, other, None) for other in group}
            if sum([*lasts.values(), *more.values()]) < MOST_PICTURES:
                lasts |= more
    else:
        facts = facts | {"outcome": None}
    tracks = {viewer: Track() for viewer in lasts}
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as progress:
        for viewer, last in lasts.items():
            task, stride = progress.add_task("Drawing", total=last), -(-last // MOST_PICTURES)
            # Whoever may see everything is not thereby one of the team.
            asking = partial(ask, notes=name != ORGANISER_NAME)
            async for frame in _walk(asking, viewer, last, stride, "picture"):
                tracks[viewer].add(frame)
                progress.update(task, completed=frame["cursor"])
    try:
        path.write_bytes(export(facts, tracks))
    except OSError as error:
        raise Refusal("bad-file", f"cannot write {path}: {error.strerror}") from None
    _echo(f"Wrote {path}, which can be viewed as {', '.join(tracks)}.")


def _within(name: str, viewers: list[str]) -> list[list[str]]:
    """The viewpoints that show less than this one: the public's, the teams' and the bots'."""
    within = [
        other
        for other in viewers
        if other not in (name, PUBLIC_NAME) and name in (ORGANISER_NAME, other.partition("/")[0])
    ]
    teams, bots = ([other for other in within if ("/" in other) is bot] for bot in (False, True))
    return [[] if name == PUBLIC_NAME else [PUBLIC_NAME], teams, bots]
