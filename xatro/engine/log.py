"""A match's events in order, and each viewer's stream of them."""

from array import array
from bisect import bisect_left
from hashlib import sha256

import msgspec
from msgspec import to_builtins

from xatro.engine.events import Event, Told, withhold
from xatro.engine.secrecy import marked_fields
from xatro.engine.viewers import EVERYONE, NOBODY, Viewer

PAGE_EVENTS = 500
"""The most events in one reply or one batch."""

Pages = dict[tuple[int, bytes], list[Told]]

_BYTES = (bytes,)


class _Stream(dict[str | None, bool]):
    """The places in the log that one viewer was told of; as a dict, whom it hears."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.places = array("I")
        self.scanned = 0

    def __missing__(self, audience: str | None) -> bool:
        heard = self[audience] = (
            self.viewer.sees_all
            if audience is None
            else audience == EVERYONE or (audience != NOBODY and self.viewer.knows(audience))
        )
        return heard


class Log:
    """Three parallel lists, which only `World` extends.

    A cursor counts only the events that its viewer was told, so gaps give nothing away.
    """

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.times: list[float] = []
        self.audiences: list[str | None] = []
        self._streams: dict[Viewer, _Stream] = {}

    def __len__(self) -> int:
        return len(self.events)

    def places(self, viewer: Viewer) -> "array[int]":
        """The index in the log of each event that `viewer` was told."""
        stream = self._streams.get(viewer)
        if stream is None:
            stream = self._streams[viewer] = _Stream(viewer)
        audiences = self.audiences
        places = stream.places
        for place in range(stream.scanned, len(audiences)):
            if stream[audiences[place]]:
                places.append(place)
        stream.scanned = len(audiences)
        return places

    def page(
        self, viewer: Viewer, since: int, before: int | None = None, shared: Pages | None = None
    ) -> list[Told]:
        """The next events after cursor `since`, from the first `before` of the log.

        Calls that pass the same `shared` get the same list where their pages are alike.
        """
        places = self.places(viewer)[since : since + PAGE_EVENTS]
        if before is not None and before < len(self.events):
            del places[bisect_left(places, before) :]
        if shared is not None:
            key = since, places.tobytes()
            if key in shared:
                return shared[key]
        events, times, alike_for_all = self.events, self.times, True
        page: list[Told] = to_builtins(list(map(events.__getitem__, places)), builtin_types=_BYTES)
        for index, place in enumerate(places):
            told = page[index]
            if marked_fields(type(events[place])):
                withhold(told, events[place], viewer)
                alike_for_all = False
            told["cursor"] = since + index + 1
            told["at"] = times[place]
        if shared is not None and alike_for_all:
            shared[key] = page
        return page

    def stream(self, viewer: Viewer) -> list[Told]:
        """All that `viewer` was told."""
        starts = range(0, len(self.places(viewer)), PAGE_EVENTS)
        return [told for since in starts for told in self.page(viewer, since)]

    def digest(self) -> str:
        """Equal for two matches just when their events and times are."""
        return sha256(msgspec.json.encode([self.times, self.events])).hexdigest()
