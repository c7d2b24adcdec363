"""One game in a chat: a lobby with a deadline, and then a match with a seat for each person."""

from bisect import bisect_left
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from twisted.internet.interfaces import IDelayedCall

from xatro.engine import EVERYONE, PAGE_EVENTS, PUBLIC, Refusal, Told, Viewer
from xatro.gateways.chat.store import Record, Seat
from xatro.host import Avatar, Match, Reply, Session
from xatro.host.host import storage_refusal
from xatro.journal import StorageError

if TYPE_CHECKING:
    from xatro.gateways.chat.gateway import ChatGateway

PLAYING = "playing"
"""The stage of a table that has a match. The stages before it are its gateway's own."""


class Table:
    def __init__(self, gateway: "ChatGateway", label: str, record: Record) -> None:
        self.label = label
        self.record = record
        self.match: Match | None = None
        self.delivered = 0
        """How many of the match's events have been handed to the gateway."""
        self._gateway = gateway
        self._session = Session(None)
        self._avatars: dict[str, Avatar] = {}
        self._deadline: IDelayedCall | None = None
        self._seconds_left = 0.0

    @property
    def open(self) -> bool:
        return self.label in self._gateway.tables

    @property
    def names(self) -> dict[str, str]:
        return {seat.team: seat.name for seat in self.record.seats}

    def update(self, **changes: Any) -> None:
        """Change the record durably; or refuse, and change nothing."""
        record = replace(self.record, **changes)
        try:
            self._gateway.store.save(self.label, record)
        except StorageError:
            raise storage_refusal() from None
        self.record = record

    def note(self, **changes: Any) -> None:
        """Like `update`, for what has happened whether or not the disk can take it."""
        self.record = replace(self.record, **changes)
        with suppress(Refusal):
            self.update()

    def seats_with(self, team: str, **changes: Any) -> tuple[Seat, ...]:
        return tuple(replace(s, **changes) if s.team == team else s for s in self.record.seats)

    def close(self) -> None:
        self.pause()
        self._session.close()
        self._gateway.tables.pop(self.label, None)
        with suppress(StorageError):  # The next start finds that it is over, or lets it lapse.
            self._gateway.store.delete(self.label)

    # Clocks.

    def wait(self) -> None:
        """Give the lobby the whole time of its stage, afresh."""
        self.pause()
        self._seconds_left = self._gateway.patience[self.record.stage]
        if not self._gateway.paused:
            self.resume()

    def pause(self) -> None:
        if self._deadline is not None and self._deadline.active():
            self._seconds_left = self._deadline.getTime() - self._gateway.host.clock.seconds()
            self._deadline.cancel()
        if self.match is not None:
            self.match.pause()

    def resume(self) -> None:
        gateway = self._gateway
        if self.match is not None:
            self.match.resume()
        elif gateway.patience[self.record.stage]:
            seconds = max(0, self._seconds_left)
            self._deadline = gateway.host.clock.callLater(seconds, gateway.lapse, self)

    # The match.

    def start(self) -> None:
        """Turn the lobby into a match. If that fails the table closes, and the gateway is told."""
        gateway = self._gateway

        def stored(result: Any) -> None:
            if isinstance(result, Refusal):
                self.close()
                gateway.cancelled(self, result.sentence)

        self.pause()
        try:
            self.update(stage=PLAYING)
            match = gateway.host.create(
                gateway.game, self.record.settings, list(self.names), label=self.label
            )
            self.attach(match)
        except Refusal as refusal:
            stored(refusal)
        else:
            match.answer(stored, None)

    def attach(self, match: Match) -> None:
        self.match = match
        self._avatars = {team: match.join(self._session, team, person=True) for team in self.names}
        if self._gateway.paused:
            match.pause()

    def play(self, team: str, line: str, reply: Reply) -> None:
        """Reply with the line's answer or refusal, after any events that it caused."""
        avatar = self._avatars[team]

        def reworded(result: Any) -> None:
            if isinstance(result, Refusal) and result.code == "wrong-phase":
                playing = team not in avatar.match.world.state.out and not avatar.match.finished
                why = "it is not your turn" if playing else "you are out of the game"
                result = Refusal(result.code, why)
            reply(result)

        avatar.call("play", [line], None, reworded)

    def told(self, team: str | None, start: int) -> list[Told]:
        """The delivered events from place `start` on: the public's, or one seat's own."""
        assert self.match is not None
        log = self.match.world.log
        viewer = PUBLIC if team is None else Viewer(team)
        places = log.places(viewer)
        first, last = bisect_left(places, start), bisect_left(places, self.delivered)
        return [
            told
            for since in range(first, last, PAGE_EVENTS)
            for told in log.page(viewer, since, self.delivered)
            if team is None or log.audiences[places[told["cursor"] - 1]] != EVERYONE
        ]
