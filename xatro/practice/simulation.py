"""The real host on a simulated clock, with programs in place of connections.

Each round, every program that has answers or has slept long enough takes a step, and its
calls are run in order. Then the host commits and the clock moves by one round trip, so a
polling bot still lets time pass. Teams take turns to go first. Work is solved in line.
"""

import traceback
from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import Any

from twisted.internet.task import Clock

from xatro.client.failure import BotFailure
from xatro.client.program import LAST_STEPS, Answer, Stepped
from xatro.client.work import solve
from xatro.engine import GameType, Refusal
from xatro.host import Avatar, Host, Match, Session
from xatro.host.names import check_name
from xatro.journal import Unrecorded

ROUND_TRIP_SECONDS = 0.002


class OfflineHost(Host):
    """A host that commits when it is told to, and keeps a game's bugs for the caller."""

    clock: Clock

    def __init__(self) -> None:
        super().__init__(Clock(), Unrecorded())
        self.bugs: list[str] = []

    def schedule_commit(self) -> None:
        return None

    def report_bug(self, match: Match) -> None:
        self.bugs.append(traceback.format_exc())


class _Seat:
    """One team's program, and its end of the host."""

    def __init__(self, match: Match, team: str, program: Stepped, person: bool) -> None:
        self.team = team
        self.program = program
        self.answers: list[Answer] = []
        self._match = match
        self._person = person
        self._session = Session(team)
        self._avatars: dict[str, Avatar] = {}

    def step(self, now: float) -> None:
        answers, self.answers = self.answers, []
        for request in self.program.step(now, answers):
            reply = partial(self._take, request.id)
            avatar = self._avatars.get(request.bot or "")
            if avatar is not None:
                avatar.call(request.name, request.args, request.kwargs, reply)
            elif request.bot is None:
                reply(solve(*request.args))
            else:
                self._match.answer(reply, self._join(request.bot))
        if self.program.failure is not None:
            self._match.forfeit(self.team, self.program.failure.reason)

    def _take(self, id: int, result: Any) -> None:
        self.answers.append((id, result))

    def _join(self, name: str) -> Refusal | None:
        try:
            check_name(name, "bot")
            avatar = self._match.join(self._session, self.team, name, person=self._person)
        except Refusal as refusal:
            return refusal
        self._avatars[name] = avatar
        return None


class Simulation:
    """One offline match. `programs` maps each team, in seat order, to its program."""

    def __init__(
        self,
        game: GameType,
        programs: Mapping[str, Stepped],
        seed: bytes,
        settings: Mapping[str, Any] | None = None,
        people: Sequence[str] = (),
    ) -> None:
        self.host = OfflineHost()
        self.match = self.host.create(game, settings, list(programs), seed=seed)
        self._seats = [_Seat(self.match, t, p, t in people) for t, p in programs.items()]

    @property
    def failures(self) -> dict[str, BotFailure]:
        return {seat.team: seat.program.failure for seat in self._seats if seat.program.failure}

    def run(self) -> None:
        """Play to the end, then let each program read the outcome."""
        try:
            clock, match = self.host.clock, self.match
            while not match.finished:
                self._round()
                self._advance(clock)
            for _ in range(LAST_STEPS):
                if not any(seat.answers for seat in self._active()):
                    break
                self._round()
        finally:
            for seat in self._seats:
                seat.program.close()

    def _active(self) -> list[_Seat]:
        return [seat for seat in self._seats if not seat.program.done]

    def _round(self) -> None:
        now, seats = self.host.clock.seconds(), self._seats
        for seat in seats:
            program = seat.program
            if (seat.answers or program.wake_at <= now) and not program.done:
                seat.step(now)
        seats.append(seats.pop(0))
        self.host.commit()

    def _advance(self, clock: Clock) -> None:
        match, active, now = self.match, self._active(), clock.seconds()
        if match.finished:
            return
        soonest = now + ROUND_TRIP_SECONDS
        if not any(seat.answers for seat in active):
            alarms = [call.getTime() for call in clock.getDelayedCalls()]
            soonest = min([*alarms, *(seat.program.wake_at for seat in active)], default=inf)
        limits = self.host.limits
        if not match.world.state.started and soonest > limits.fill_seconds:
            absent = [team for team in match.world.reserved if team not in match.world.state.teams]
            match.abort("absent", [match.world.state.teams, absent])
        elif soonest > limits.match_seconds:
            match.abort("abandoned" if soonest == inf else "too-long")
        else:
            clock.rightNow = max(now, soonest)
            clock.advance(0)
        self.host.commit()
