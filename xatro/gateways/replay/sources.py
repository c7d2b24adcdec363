"""Where a replay's frames come from: a match that is at hand, or a server."""

from collections.abc import AsyncIterator, Coroutine
from contextlib import closing
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from xatro.catalog import find_game
from xatro.engine import Refusal, World
from xatro.host.frames.reel import PUBLIC_NAME, Form, Frame, Reel, choose_viewpoint
from xatro.host.names import ORGANISER_NAME
from xatro.journal import Damaged, DataFolder, SQLiteJournal, StorageError, load_world

if TYPE_CHECKING:
    from xatro.client.online.connection import Connection
    from xatro.wire.broker import Remote

T = TypeVar("T")


class Source(Protocol):
    facts: dict[str, Any]
    """As the call `viewpoints` gives them. `viewer` is the one to show if none is named."""

    async def frame(self, viewer: str, *, notes: bool = True, **which: Any) -> Frame:
        """`which` may have `cursor`, `after` and `form`."""


class LocalSource:
    def __init__(self, world: World) -> None:
        self._reel, outcome = Reel(world, len(world.log)), world.state.outcome
        self._viewpoints = self._reel.viewpoints()
        self.facts: dict[str, Any] = {
            "title": world.rulebook.title,
            "turn_based": self._reel.turn_based,
            "teams": world.state.teams,
            "outcome": outcome and outcome.plain(),
            "viewers": list(self._viewpoints),
            "viewer": ORGANISER_NAME if outcome else PUBLIC_NAME,
        }

    async def frame(self, viewer: str, *, notes: bool = True, **which: Any) -> Frame:
        found = self._viewpoints[viewer]
        notes_of = found.team if notes and self.facts["outcome"] else None
        return self._reel.frame(found, notes_of=notes_of, **which)


class ServerSource:
    """`caller` is the team, if any, whose login opened `door`. Call `open` first."""

    def __init__(self, connection: "Connection", door: "Remote", caller: str, match: str) -> None:
        self.facts: dict[str, Any] = {}
        self._connection = connection
        self._door = door
        self._caller = caller.lower()
        self._match = match

    async def open(self) -> None:
        self.facts = await self._connection.ask(self._door, "viewpoints", self._match)
        if ORGANISER_NAME in self.facts["viewers"]:
            self.facts["viewer"] = ORGANISER_NAME

    async def frame(self, viewer: str, *, notes: bool = True, **which: Any) -> Frame:
        frame: Frame = await self._connection.ask(self._door, "frame", self._match, viewer, **which)
        if not notes or team_of(viewer) != self._caller:
            frame["feed"] = [line for line in frame["feed"] if "note_by" not in line]
        return frame


def read_stored(folder: DataFolder, match: str) -> World:
    """A match from a server's folder, whether or not that server is running."""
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


def team_of(viewer: str) -> str:
    return viewer.partition("/")[0].lower()


def choose_viewer(source: Source, asked: str | None) -> str:
    names: dict[str, str] = {name: name for name in source.facts["viewers"]}
    return choose_viewpoint(names, asked or source.facts["viewer"])


async def last_cursor(source: Source, viewer: str, at: int | None = None) -> int:
    return (await source.frame(viewer, cursor=at, form="none"))["cursor"]


async def walk(
    source: Source, viewer: str, last: int, stride: int, form: Form, *, notes: bool = True
) -> AsyncIterator[Frame]:
    """Frames from the first to `last`, at least `stride` events apart, each with its news."""
    frame = await source.frame(viewer, notes=notes, cursor=0, after=0, form=form)
    yield frame
    while (after := frame["cursor"]) < last:
        cursor = min(after + stride, last)
        frame = await source.frame(viewer, notes=notes, cursor=cursor, after=after, form=form)
        yield frame


def at_once(work: Coroutine[Any, Any, T]) -> T:
    """Run what awaits only a `LocalSource`. That never waits, and so needs no reactor."""
    try:
        work.send(None)
    except StopIteration as stop:
        result: T = stop.value
        return result
    raise RuntimeError("it waited for something")
