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
from xatro.engine import GameType, Refusal, TurnGame
from xatro.engine.viewers import NOBODY
from xatro.host import Avatar, Host, Match, Session
from xatro.host.names import check_name
from xatro.journal import Unrecorded

ROUND_TRIP_SECONDS = 0.002
SECRET_STEPS = 1_000
"""The most that a seat takes in no time. The longest run of Gridhack's TimeWarpII has 623."""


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
        self.failure: BotFailure | None = None
        """The program's, unless it failed on being told of a bug in the game."""
        self._match = match
        self._person = person
        self._session = Session(team)
        self._avatars: dict[str, Avatar] = {}

    def step(self, now: float) -> None:
        answers, self.answers = self.answers, []
        for id, bot, name, args, kwargs in self.program.step(now, answers):
            reply = partial(self._take, id)
            if bot is None:
                reply(solve(*args))
            elif bot in self._avatars:
                self._avatars[bot].call(name, args, kwargs, reply)
            else:
                self._match.answer(reply, self._join(bot))
        if self.program.failure is None:
            return
        if any(isinstance(result, Refusal) and result.code == "game-bug" for _, result in answers):
            self._match.abort("void")
        else:
            self.failure = self.program.failure
            self._match.forfeit(self.team, self.failure.reason)

    def close(self) -> None:
        self.program.close()
        self._session.close()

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
        self._turn_based = issubclass(game, TurnGame)
        self.match = self.host.create(game, settings, list(programs), seed=seed)
        self._seats = [_Seat(self.match, t, p, t in people) for t, p in programs.items()]

    @property
    def failures(self) -> dict[str, BotFailure]:
        return {seat.team: seat.failure for seat in self._seats if seat.failure}

    def run(self) -> None:
        """Play to the end, then let each program read the outcome."""
        try:
            while not self.match.finished:
                self._round()
                self._advance()
            for _ in range(LAST_STEPS):
                if not self._answered():
                    break
                self._round()
        finally:
            for seat in self._seats:
                seat.close()

    def _answered(self) -> bool:
        """Whether a program has answers to read."""
        for seat in self._seats:  # noqa: SIM110 - quicker than a generator, in every round
            if seat.answers and not seat.program.done:
                return True
        return False

    def _round(self) -> None:
        now, seats = self.host.clock.rightNow, self._seats
        for seat in seats:
            program = seat.program
            if (seat.answers or program.wake_at <= now) and not program.done:
                self._serve(seat, now)
        seats.append(seats.pop(0))
        self.host.commit()

    def _serve(self, seat: _Seat, now: float) -> None:
        """A turn's secret steps take no time, or the clock would count them for the rivals."""
        world = self.match.world
        for _ in range(SECRET_STEPS):
            start = len(world.log.audiences)
            seat.step(now)
            told = world.log.audiences[start:]
            if not (seat.team in told and self._turn_based and {seat.team, NOBODY} >= set(told)):
                return
            self.host.commit()
            if not seat.answers or seat.program.done:
                return

    def _advance(self) -> None:
        match, clock, limits = self.match, self.host.clock, self.host.limits
        if match.finished:
            return
        now = clock.rightNow
        # The clock keeps its calls in order.
        alarm = clock.calls[0].getTime() if clock.calls else inf
        if self._answered():
            soonest = now + ROUND_TRIP_SECONDS
        else:
            programs = (seat.program for seat in self._seats)
            soonest = min([alarm, *(program.wake_at for program in programs if not program.done)])
        if soonest > limits.fill_seconds and not match.world.state.started:
            absent = [team for team in match.world.reserved if team not in match.world.state.teams]
            match.abort("absent", [match.world.state.teams, absent])
        elif soonest > limits.match_seconds:
            match.abort("abandoned" if soonest == inf else "too-long")
        else:
            clock.rightNow = max(now, soonest)
            if alarm > clock.rightNow:
                return
            clock.advance(0)
        self.host.commit()
