"""Random play: turns a plan into steps, each chosen in view of the match so far."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import inf
from random import Random

from xatro.engine import OVER, Event, Game, TurnGame
from xatro.practice.check.calls import sampled
from xatro.practice.check.faults import Fault, Promise, running
from xatro.practice.check.plans import Mishap, Plan
from xatro.practice.check.steps import (
    Create,
    Forfeit,
    Inspect,
    Join,
    Play,
    Send,
    Step,
    Wait,
    fork,
    perform,
)
from xatro.practice.check.stopping import run_the_clock_out
from xatro.practice.check.trial import Trial

REAL_TIME_MOVES = 1_200
TURN_BASED_MOVES = 10_000
"""After so many moves the teams stop playing, and the clock must end the match."""
MOVES_IN_ONE_TURN = 1_000

_BOTS_PER_TEAM = 4
_CURIOUS_STEPS = 100
_CANDIDATES = 6
_NAMES = ["red", "blue", "green", "gold"]
_ODD_NAMES = ["irc:<B&b>", "W" * 32, "7", "line:Zoë\"{0}'"]


class Player:
    """`earlier` says in how many of the search's matches each kind of event has been emitted."""

    def __init__(
        self, trial: Trial, plan: Plan, hurry: Callable[[], bool], earlier: Counter[type[Event]]
    ) -> None:
        self._trial = trial
        self._world = trial.live
        self._plan = plan
        self._hurry = hurry
        self._earlier = earlier
        self._emitted: Counter[type[Event]] = Counter()
        self._random = Random(trial.setup.seed)
        self._curious = self._random.random() < 0.5
        self._turns = isinstance(trial.live.game, TurnGame)

    def steps(self) -> Iterator[Step]:
        """Each step must be taken before the next is asked for."""
        random = self._random
        for step in self._seating():
            yield step
            yield Inspect(random.getrandbits(32))
        yield Inspect(random.getrandbits(32), thorough=True)
        self._count_new_events()
        for number, step in enumerate(self._play()):
            yield step
            if any(not self._earlier[kind] for kind in self._count_new_events()):
                # A rare event may not come again, and what it gives away may not last.
                yield Inspect(random.getrandbits(32), thorough=True)
            elif random.random() < 4 / (8 + number):
                yield Inspect(random.getrandbits(32), thorough=random.random() < 0.05)
        yield from run_the_clock_out(self._world, self._trial.movers)
        yield Inspect(random.getrandbits(32), thorough=True)

    def _count_new_events(self) -> set[type[Event]]:
        """Gives the kinds that this match had not emitted when they were last counted."""
        kinds = list(map(type, self._world.log.events[self._emitted.total() :]))
        new = set(kinds).difference(self._emitted)
        self._emitted.update(kinds)
        return new

    def _seating(self) -> Iterator[Step]:
        plan, seats = self._plan, self._world.seats
        names = _ODD_NAMES if plan.odd_names else _NAMES
        teams = [*names, *(f"team{seat}" for seat in range(len(names), seats))][:seats]
        yield Create()
        if plan.leaver and seats > 1:
            leaver = self._random.choice([*teams, "leaver"])
            yield Join(leaver)
            yield Send(f"{leaver}/captain", "resign")
        for seat, team in enumerate(teams):
            yield Join(team, person=plan.person and self._turns and seat == 1)

    def _play(self) -> Iterator[Step]:
        world = self._world
        samples = type(world.game).sample_call is not Game.sample_call
        if not self._turns and not samples:
            raise Fault(Promise.ENDS, "A game that is not turn-based needs `sample_call`.")
        turn, turn_began = 0, 0
        for move in range(TURN_BASED_MOVES if self._turns else REAL_TIME_MOVES):
            if world.state.outcome is not None or self._hurry():
                return
            if self._turns and world.state.turns_counted != turn:
                turn, turn_began = world.state.turns_counted, move
            stalled = self._turns and move - turn_began > MOVES_IN_ONE_TURN
            idle = not samples and not self._trial.movers() and world.next_due() == inf
            if (stalled or idle) and world.state.mover is None:
                advice = "End `on_start` with `super().on_start()`, or begin a turn yourself"
                raise Fault(Promise.ENDS, f"No turn was ever begun. {advice}.")
            if stalled:
                raise Fault(Promise.ENDS, f"No turn was counted in {MOVES_IN_ONE_TURN:,} moves.")
            if world.next_due() <= world.now:
                yield Wait()
            elif move in self._plan.mishaps:
                yield self._mishap(self._plan.mishaps[move])
            elif len(world.state.remaining()) > 2 and self._random.random() < 1 / (60 + 4 * move):
                yield self._mishap("resign")
            else:
                yield self._turn_move() if self._turns else self._real_time_move()

    def _mishap(self, mishap: Mishap) -> Step:
        bot = self._random.choice(list(self._world.state.bots.values()))
        steps = {"timer": Wait(), "resign": Send(bot.id, "resign"), "crash": Forfeit(bot.team)}
        return steps[mishap]

    def _turn_move(self) -> Step:
        trial, random = self._trial, self._random
        roll = random.random()
        anyone = random.choice(list(self._world.state.bots))
        if not trial.movers():
            return self._sample(anyone) or Wait()
        bot = trial.movers()[0] if random.random() < 0.7 else anyone
        if roll < 0.02 and self._next_timer_is_harmless():
            return Wait()
        if roll < 0.04:
            return Wait(random.choice([0.001, 0.1, 0.5]))
        if roll < 0.08:
            return trial.inspector.odd_calls.line(bot, random)
        if roll < 0.25 and (call := self._sample(bot)):
            return call
        lines = trial.legal()
        if random.random() < 0.4:
            # Else a game's many walls or targets would crowd out its few moves and cards.
            initial = random.choice(sorted({line[:1] for line in lines}))
            lines = [line for line in lines if line[:1] == initial]
        if self._curious and len(trial.transcript) < _CURIOUS_STEPS:
            candidates = random.sample(lines, min(len(lines), _CANDIDATES))
            return Play(min(candidates, key=self._dullness))
        return Play(random.choice(lines))

    def _dullness(self, line: str) -> tuple[bool, int, int]:
        """Prefer a line that puts nobody out, and then one that leads to a rare event.

        Where most moves are fatal, play that is merely random never sees the middle game.
        """
        copy = fork(self._trial.setup, self._world)
        try:
            events = perform(copy, Send(self._trial.movers()[0], "play", (line,))).events
        except Fault:
            return False, -1, 0  # Played for real, it will be in the report.
        fatal = copy.state.outcome is not None or copy.state.out != self._world.state.out
        rarities = ((self._emitted[kind], self._earlier[kind]) for kind in map(type, events))
        return fatal, *min(rarities, default=(0, 0))

    def _next_timer_is_harmless(self) -> bool:
        """Whether a timer, such as a turn's own limit, comes before the mover's bank is empty."""
        state = self._world.state
        return bool(self._world.next_due() < state.turn_began + state.banks.get(state.mover, inf))

    def _real_time_move(self) -> Step:
        world, random = self._world, self._random
        roll = random.random()
        if roll < 0.1:
            return Wait(random.choice([0.002, 0.05, 0.3, 1]))
        if roll < 0.15:
            with running("bots_per_team"):
                room = min(world.game.bots_per_team(), _BOTS_PER_TEAM)
            team = random.choice(world.state.teams)
            size = sum(bot.team == team for bot in world.state.bots.values())
            if size < room:
                return Join(team, f"bot{size}")
        bots = world.state.bots
        playing = [id for id, bot in bots.items() if world.phase(bot) != OVER]
        return self._sample(random.choice(playing or list(bots))) or Wait(0.05)

    def _sample(self, bot: str) -> Send | None:
        call = sampled(self._world, bot, self._random)
        self._trial.require_unchanged("sample_call")
        return call
