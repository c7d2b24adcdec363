"""What a journal holds, and the contract between it and the host."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import msgspec
from msgspec import Struct

from xatro.engine import Event, GameType, Outcome, Rulebook, World, quoted, rulebook


class Damaged(Exception):
    """One stored match cannot be read back. The others are unharmed."""


class Unfit(Damaged):
    """A stored match is well formed, but the game's code, as it is now, cannot take it."""


class Header(Struct, frozen=True):
    """What is fixed when a match is made."""

    id: int
    game: str
    settings: dict[str, Any]
    """Every setting, so that a later change of default cannot change a stored match."""
    seed: bytes
    created: float
    """Seconds since the epoch."""
    creator: str = ""
    reserved: tuple[str, ...] = ()
    drop_in: bool = False
    """Opened by a `join` by game name, and so open to the next such join."""
    in_full_view: bool = False
    """The public sees everything, even during play."""
    label: str = ""
    """For whatever made the match, such as a contest, to know it again."""


class Entry(NamedTuple):
    """One step of a match."""

    seq: int
    """The place in the log of its first event."""
    at: float
    events: bytes | str
    """A JSON array."""
    bot: str | None = None
    """Whose command this was, if anyone's."""
    number: int | None = None
    reply: str | None = None
    """A numbered call's answer, as `repr` writes plain data."""


class Result(Struct, frozen=True):
    """What can be said of a finished match without reading its events."""

    teams: tuple[str, ...]
    outcome: Outcome
    ended: float
    """Seconds since the epoch."""


class Journal(Protocol):
    """Writes wait in memory until `commit`. Reads see only what has been committed."""

    def open_match(self, header: Header) -> None: ...

    def append(
        self,
        match: int,
        seq: int,
        at: float,
        events: Sequence[Event],
        bot: str | None = None,
        number: int | None = None,
        reply: str | None = None,
    ) -> None:
        """Raises, and keeps nothing, if the events cannot be encoded."""

    def close_match(self, match: int, result: Result) -> None: ...

    def append_to_contest(self, contest: int, event: Struct) -> None: ...

    def commit(self) -> None:
        """Sync every waiting write, or drop them all and raise `StorageError`."""

    def last_id(self) -> int: ...

    def unfinished(self) -> list[int]:
        """Oldest first."""

    def finished(self, limit: int, before: int | None = None) -> list[tuple[Header, Result]]:
        """Newest first."""

    def header(self, match: int) -> Header | None: ...

    def entries(self, match: int) -> list[Entry]: ...

    def length(self, match: int) -> int:
        """About how many events a finished match has; 0 for any other."""

    def pages(self, match: int) -> Iterator[list[Entry]]:
        """A finished match's entries, a few hundred at a time. Commits may come in between."""

    def result(self, match: int) -> Result | None: ...

    def last_contest(self) -> int:
        """Contests are numbered from 1, so 0 means none."""

    def contest_events(self, contest: int) -> list[bytes]:
        """Oldest first, each a JSON object."""


class Unrecorded:
    """The journal of offline play, where a match's own log is record enough."""

    def open_match(self, header: Header) -> None:
        pass

    def append(self, *entry: Any, **named: Any) -> None:
        pass

    def close_match(self, match: int, result: Result) -> None:
        pass

    def append_to_contest(self, contest: int, event: Struct) -> None:
        pass

    def commit(self) -> None:
        pass

    def last_id(self) -> int:
        return 0

    def unfinished(self) -> list[int]:
        return []

    def finished(self, limit: int, before: int | None = None) -> list[tuple[Header, Result]]:
        return []

    def header(self, match: int) -> Header | None:
        return None

    def entries(self, match: int) -> list[Entry]:
        return []

    def length(self, match: int) -> int:
        return 0

    def pages(self, match: int) -> Iterator[list[Entry]]:
        return iter(())

    def result(self, match: int) -> Result | None:
        return None

    def last_contest(self) -> int:
        return 0

    def contest_events(self, contest: int) -> list[bytes]:
        return []


def load_world(
    game: GameType, header: Header, entries: Iterable[Entry], world: World | None = None
) -> World:
    """Fold a stored match, or more of it onto `world`; or raise `Damaged`."""
    book = rulebook(game)
    if world is None:
        try:
            settings = msgspec.convert(header.settings, book.settings_type)
            world = World(game, settings, header.seed, id=str(header.id), reserved=header.reserved)
        except Exception as error:  # A game's `__post_init__` can raise anything.
            raise Unfit(f"its settings do not fit {book.name} as it is now: {error}") from error
    for entry in entries:
        if entry.seq != len(world.log):
            raise Damaged(f"events {len(world.log)} to {entry.seq - 1} are missing")
        try:
            world.replay(entry.at, book.decode_events(entry.events))
        except Exception as error:  # So can its `apply`.
            raise _diagnosis(book, entry, len(world.log), error) from error
    return world


class _Tagged(Struct):
    type: str


def _diagnosis(book: Rulebook, entry: Entry, applied: int, error: Exception) -> Damaged:
    """Why an entry could not be folded, when `applied` events of the match had been."""
    try:
        stored = msgspec.json.decode(entry.events, type=list[msgspec.Raw])
        names = [msgspec.json.decode(event, type=_Tagged).type for event in stored]
    except (ValueError, TypeError) as malformed:
        return Damaged(f"the step at event {entry.seq + 1} cannot be read: {malformed}")

    def unfit(place: int, cause: str) -> Unfit:
        event = f"event {place + 1} ({quoted(names[place - entry.seq])})"
        return Unfit(f"{event} does not fit {book.name} as it is now: {cause}")

    for place, (name, event) in enumerate(zip(names, stored, strict=True), entry.seq):
        if name not in book.events:
            return unfit(place, "no event has that tag. A tag must never change")
        try:
            msgspec.json.decode(event, type=book.events[name])
        except Exception as invalid:
            return unfit(place, f"{invalid}. A new field needs a default, an old one its type")
    cause = f"applying it raised {type(error).__name__}: {error}"
    return unfit(applied, f"{cause}. An `apply` must go on taking the events that are stored")
