"""Live frames: each is drawn and packed once, however many spectators there are.

A spectator has no queue. One that is not reading misses frames, and gets the latest when
it reads again. A broadcast rests after each frame, the longer the more all of them cost.
"""

import gzip
from time import process_time
from typing import Any

from twisted.internet.interfaces import IDelayedCall

from xatro.engine import Refusal, Viewer
from xatro.gateways.web.messages import JsonSocket
from xatro.gateways.web.shapes import encode
from xatro.host import Host, Match
from xatro.host.frames.cinema import Cinema

FRAME_SECONDS = 1 / 20
CPU_SHARE = 0.25
"""The most of the server's time that live frames take, so that bots keep the rest."""

_CONGESTED_SECONDS = 0.25


def pack(message: dict[str, Any]) -> bytes:
    return gzip.compress(encode(message).encode(), 3, mtime=0)


class Broadcast:
    """One viewer's frames of one match."""

    def __init__(self, owner: "Broadcasts", match: Match, viewer: Viewer) -> None:
        self._owner = owner
        self._match = match
        self._viewer = viewer
        self._cursor = -1
        self._packed = b""
        self._sent: dict[JsonSocket, int | None] = {}
        """The cursor of the frame that each spectator last got."""
        self._rested_at = 0.0
        self._next: IDelayedCall | None = None

    def add(self, spectator: JsonSocket) -> None:
        self._sent[spectator] = None
        self._plan()

    def remove(self, spectator: JsonSocket) -> None:
        del self._sent[spectator]
        if not self._sent:
            if self._next is not None:
                self._next.cancel()
            self._owner.end(self._match, self._viewer)

    def committed(self) -> None:
        # What this viewer was not told must not show even in when its frames come.
        if self._owner.cinema.reel(self._match).last(self._viewer) != self._cursor:
            self._plan()

    def _plan(self, soonest: float = 0) -> None:
        clock = self._match.host.clock
        due = max(clock.seconds() + soonest, self._rested_at)
        if self._next is None:
            self._next = clock.callLater(due - min(due, clock.seconds()), self._send)
        elif due < self._next.getTime() - FRAME_SECONDS:
            self._next.reset(due - min(due, clock.seconds()))

    def _send(self) -> None:
        self._next, began = None, process_time()
        cursor = self._owner.cinema.reel(self._match).last(self._viewer)
        if cursor != self._cursor:
            self._cursor, self._packed = cursor, pack(self._draw())
        for spectator, sent in list(self._sent.items()):
            if sent != cursor and spectator.ready:
                self._sent[spectator] = cursor
                spectator.send_packed(self._packed)
        self._rested_at = self._match.host.clock.seconds() + self._owner.rest(
            process_time() - began
        )
        if any(sent != cursor for sent in self._sent.values()):
            self._plan(_CONGESTED_SECONDS)

    def _draw(self) -> dict[str, Any]:
        cinema, match, viewer = self._owner.cinema, self._match, self._viewer
        reel = cinema.reel(match)
        message: dict[str, Any] = {"match": match.id, "finished": match.finished}
        try:
            with cinema.drawing(match):
                message["frame"] = reel.frame(viewer)
                message["legal"] = reel.legal(viewer)
        except Refusal as refusal:
            message["error"] = refusal.sentence
        return message | {"viewer": reel.name_of(viewer)}


class Broadcasts:
    def __init__(self, host: Host, cinema: Cinema) -> None:
        self.cinema = cinema
        self._clock = host.clock
        self._running: dict[Match, dict[Viewer, Broadcast]] = {}
        self._paid_at = 0.0
        host.on_commit.append(self._committed)

    def add(self, match: Match, viewer: Viewer, spectator: JsonSocket) -> Broadcast:
        running = self._running.setdefault(match, {})
        if viewer not in running:
            running[viewer] = Broadcast(self, match, viewer)
        running[viewer].add(spectator)
        return running[viewer]

    def end(self, match: Match, viewer: Viewer) -> None:
        del self._running[match][viewer]
        if not self._running[match]:
            del self._running[match]

    def rest(self, spent: float) -> float:
        """How long a broadcast rests after a frame that took this many seconds."""
        now = self._clock.seconds()
        self._paid_at = max(self._paid_at, now) + spent / CPU_SHARE
        return max(FRAME_SECONDS, self._paid_at - now)

    def _committed(self, match: Match) -> None:
        for broadcast in self._running.get(match, {}).values():
            broadcast.committed()
