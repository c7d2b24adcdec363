"""A match as frames: what one viewer saw at one moment, drawn.

Invariants:

- A moment is the end of a run of events that share a time, so never the middle of a step.
  A viewer's moments are only those in which it was told something, and they are named by
  its own cursor. So no number or time in a frame gives hidden activity away.
- A reel folds a state of its own, from no more of the log than it is told is safe to show.
- Reaching any moment folds at most two gaps between checkpoints, once the reel has been there.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Literal, NotRequired, TypedDict, TypeVar

from xatro.engine import EVERYONE, ORGANISER, PUBLIC, Refusal, TurnGame, Viewer, World, quoted
from xatro.engine.events import project
from xatro.engine.lifecycle import NoteMade
from xatro.host.names import ORGANISER_NAME

PUBLIC_NAME = "public"
FEED_LINES = 30
FEED_EVENTS = 5_000
"""How far back one frame's feed may reach."""

_FIRST_GAP = 256
_CHECKPOINTS = 128
_KEPT_DRAWINGS = 16

T = TypeVar("T")
Form = Literal["picture", "text", "none"]


class Line(TypedDict):
    """An event in plain words; or a note, whose cursor is that of the event before it."""

    cursor: int
    at: float
    text: str
    note_by: NotRequired[str]


class Frame(TypedDict):
    """One viewer's moment. It has `text` in place of `picture` if the game draws none."""

    cursor: int
    previous: int | None
    next: int | None
    last: int
    at: float
    feed: list[Line]
    picture: NotRequired[str]
    text: NotRequired[str]


class Reel:
    """`length` is how many of the source's events may be shown; only ever raise it."""

    def __init__(self, source: World, length: int) -> None:
        self.length = length
        self.turn_based = issubclass(source.rulebook.game, TurnGame)
        self._source = source
        self._world = World(
            source.rulebook.game, source.settings, id=source.id, reserved=source.reserved
        )
        self._folded = 0
        self._gap = _FIRST_GAP
        self._checkpoints = [self._copy(self._world.state)]
        self._drawn: dict[tuple[Viewer, int, Form], dict[str, str]] = {}
        self._notes: dict[str, list[int]] = {}
        self._notes_scanned = 0

    def viewpoints(self) -> dict[str, Viewer]:
        """Every point of view, by the name that users give it."""
        state = self._source.state
        found = {ORGANISER_NAME: ORGANISER, PUBLIC_NAME: PUBLIC}
        for team in state.teams:
            found[team] = Viewer(team)
            if not self.turn_based:
                found |= {b.id: Viewer(team, b.id) for b in state.bots.values() if b.team == team}
        return found

    def name_of(self, viewer: Viewer) -> str:
        return viewer.bot or viewer.team or (ORGANISER_NAME if viewer.sees_all else PUBLIC_NAME)

    def last(self, viewer: Viewer) -> int:
        """The cursor of the viewer's latest moment."""
        return bisect_left(self._source.log.places(viewer), self.length)

    def cursor_at(self, viewer: Viewer, seconds: float) -> int:
        log = self._source.log
        return bisect_left(log.places(viewer), bisect_right(log.times, seconds, hi=self.length))

    def frame(
        self,
        viewer: Viewer,
        cursor: int | None = None,
        *,
        after: int | None = None,
        form: Form = "picture",
        notes_of: str | None = None,
    ) -> Frame:
        """The moment that holds `cursor`, or the latest. Its feed follows `after`, if given."""
        log, last = self._source.log, self.last(viewer)
        places = log.places(viewer)
        cursor = last if cursor is None else min(cursor, last)
        at = log.times[places[cursor - 1]] if cursor else 0.0
        end = bisect_right(log.times, at, hi=self.length)
        cursor = bisect_left(places, end)
        previous = bisect_left(places, bisect_left(log.times, at, hi=end))
        frame: Any = {
            "cursor": cursor,
            "previous": previous if at else None,
            "next": cursor + 1 if cursor < last else None,
            "last": last,
            "at": at,
            "feed": self._feed(viewer, cursor, after, notes_of),
        }
        drawn: Frame = frame | self._drawing(viewer, end, form)
        return drawn

    def legal(self, viewer: Viewer) -> list[str]:
        """What a team may play at the latest moment."""
        if not self.turn_based or viewer.team is None:
            return []
        world = self._seek(self.length)
        bot = world.state.bots.get(self._seat(viewer).bot)
        return [] if bot is None else list(world.call(world.now, bot, "legal"))

    def _feed(
        self, viewer: Viewer, cursor: int, after: int | None, notes_of: str | None
    ) -> list[Line]:
        log, describe = self._source.log, self._source.rulebook.describe
        places = log.places(viewer)
        notes = self._notes_of(notes_of) if notes_of else ()
        unshown = bisect_left(notes, places[cursor]) if cursor < len(places) else len(notes)
        lines: list[Line] = []
        for number in range(cursor, max(after or 0, cursor - FEED_EVENTS), -1):
            place = places[number - 1]
            while unshown and notes[unshown - 1] > place:
                unshown -= 1
                note: Any = log.events[notes[unshown]]
                at = log.times[notes[unshown]]
                lines.append({"cursor": number, "at": at, "text": note.text, "note_by": note.name})
            at = log.times[place]
            if text := describe(project(log.events[place], viewer) | {"cursor": number, "at": at}):
                told = log.audiences[place] or EVERYONE
                if viewer.sees_all and told != EVERYONE and told not in text:
                    text = f"To {told}: {text}"  # A private line may say only "you".
                lines.append({"cursor": number, "at": at, "text": text})
            if after is None and len(lines) >= FEED_LINES:
                del lines[FEED_LINES:]
                break
        return lines[::-1]

    def _notes_of(self, team: str) -> Sequence[int]:
        events = self._source.log.events
        for place in range(self._notes_scanned, self.length):
            if type(event := events[place]) is NoteMade:
                self._notes.setdefault(event.team, []).append(place)
        self._notes_scanned = self.length
        return self._notes.get(team, ())

    def _drawing(self, viewer: Viewer, end: int, form: Form) -> dict[str, str]:
        if form == "none":
            return {}
        key = viewer, end, form
        if key not in self._drawn:
            if len(self._drawn) == _KEPT_DRAWINGS:
                del self._drawn[next(iter(self._drawn))]
            world = self._seek(end)
            view, game = world.snapshot(self._seat(viewer)), world.rulebook.game
            picture = game.picture(view) if form == "picture" else None
            self._drawn[key] = (
                {"picture": str(picture)} if picture else {"text": game.display(view)}
            )
        return self._drawn[key]

    def _seat(self, viewer: Viewer) -> Viewer:
        """Who the viewer was at the folded moment: nobody yet, perhaps, or a team's one bot."""
        state = self._world.state
        if viewer.team is None:
            return viewer
        if viewer.team not in state.teams:
            return PUBLIC
        if self.turn_based:
            return next(Viewer(b.team, b.id) for b in state.bots.values() if b.team == viewer.team)
        return viewer if viewer.bot in (None, *state.bots) else PUBLIC

    def _seek(self, end: int) -> World:
        world, log = self._world, self._source.log
        nearest = min(end // self._gap, len(self._checkpoints) - 1)
        folded, self._folded = self._folded, -1  # So that a failure leaves nothing half done.
        # Folding on for less than a gap is quicker than copying a checkpoint.
        if not max(0, (nearest - 1) * self._gap) <= folded <= end:
            world.state = self._copy(self._checkpoints[nearest])
            world.game = world.rulebook.game(world)
            folded = nearest * self._gap
        state = world.state
        while folded < end:
            due = len(self._checkpoints) * self._gap
            start, folded = folded, min(end, due)
            for place in range(start, folded):
                state.now = log.times[place]
                log.events[place].apply(state)
            if folded == due:
                self._checkpoints.append(self._copy(state))
                if len(self._checkpoints) > _CHECKPOINTS:
                    self._checkpoints, self._gap = self._checkpoints[::2], self._gap * 2
        self._folded, world.now = end, state.now
        return world

    def _copy(self, state: Any) -> Any:
        return deepcopy(state, {id(state.settings): state.settings})


def choose_viewpoint(viewpoints: dict[str, T], name: str) -> T:
    """The one of that name, whatever its case, or a refusal that lists them."""
    folded = (viewer for known, viewer in viewpoints.items() if known.lower() == name.lower())
    found = viewpoints.get(name) or next(folded, None)
    if found is None:
        known = ", ".join(viewpoints)
        raise Refusal("no-such-viewer", f"you cannot view as {quoted(name)}; you can as {known}")
    return found
