"""Who may see which frames of a hosted match."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from twisted.logger import Logger

from xatro.engine import PUBLIC, Refusal, Viewer
from xatro.host.frames.reel import Form, Frame, Reel, choose_viewpoint
from xatro.host.match import Match
from xatro.host.names import ORGANISER_NAME

_log = Logger()


class Cinema:
    """`caller` is a team's name, the organiser's, or `None` for a guest."""

    def __init__(self) -> None:
        self._reels: WeakKeyDictionary[Match, Reel] = WeakKeyDictionary()
        self._failed: WeakKeyDictionary[Match, bool] = WeakKeyDictionary()

    def reel(self, match: Match) -> Reel:
        """The match as far as it is on disk."""
        reel = self._reels.get(match)
        if reel is None:
            reel = self._reels[match] = Reel(match.world, match.committed)
        reel.length = match.committed
        return reel

    def viewpoints(self, match: Match, caller: str | None) -> dict[str, Viewer]:
        """During play, the public's and the caller's own; else all of them."""
        every = self.reel(match).viewpoints()
        if match.finished or match.header.in_full_view or caller == ORGANISER_NAME:
            return every
        return {
            name: viewer
            for name, viewer in every.items()
            if viewer == PUBLIC or (caller is not None and viewer.team == caller)
        }

    def viewer(self, match: Match, caller: str | None, name: str) -> Viewer:
        return choose_viewpoint(self.viewpoints(match, caller), name)

    def describe(self, match: Match, caller: str | None) -> dict[str, Any]:
        names, book = list(self.viewpoints(match, caller)), match.world.rulebook
        return {
            "title": book.title,
            "turn_based": self.reel(match).turn_based,
            "viewers": names,
            "viewer": caller if caller in names else names[0],
        }

    def frame(
        self,
        match: Match,
        caller: str | None,
        name: str,
        cursor: int | None,
        seconds: float | None,
        after: int | None,
        form: Form,
    ) -> Frame:
        reel, viewer = self.reel(match), self.viewer(match, caller, name)
        if seconds is not None:
            cursor = reel.cursor_at(viewer, seconds)
        notes_of = caller if match.finished else None
        with self.drawing(match):
            return reel.frame(viewer, cursor, after=after, form=form, notes_of=notes_of)

    @contextmanager
    def drawing(self, match: Match) -> Iterator[None]:
        """Turn a failure of the game's own code into a refusal, logged once for the match."""
        try:
            yield
        except Exception:
            if match not in self._failed:
                self._failed[match] = True
                _log.failure("Match {match} cannot be drawn", match=match.id)
            raise Refusal("game-bug", "the game failed to draw this moment; it is logged") from None
