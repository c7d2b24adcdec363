"""`World`: one match, synchronous, with no clock and no I/O.

Invariants:

- `state` is the fold of `log`. Nothing else about the match needs saving.
- Each public method that takes `now` is one step. A step's events share one time, and a
  step either happens whole or, with `Refusal`, `NotYet` or `GameBug`, not at all. The
  exception is `Miss`, whose events stand.
- The caller fires due timers before any other step, so that results do not depend on how
  late it noticed them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import inf
from typing import Any
from weakref import proxy

from msgspec import to_builtins

from xatro.engine.avatar import OVER, IAvatar, View
from xatro.engine.chance import Chance
from xatro.engine.commands import commands_of
from xatro.engine.events import Event
from xatro.engine.lifecycle import BotJoined, MatchStarted, TeamJoined, TeamLeft
from xatro.engine.log import Log
from xatro.engine.refusals import GameBug, Miss, NotYet, Refusal
from xatro.engine.rulebook import GameType, rulebook
from xatro.engine.settings import Settings
from xatro.engine.turns import IPlayer
from xatro.engine.viewers import Bot, Viewer

_BYTES = (bytes,)
_STOPS = NotYet, Refusal
_ATOMS = frozenset({type(None), bool, int, str})
_COPY_THEIR_OWN = frozenset({*commands_of(IAvatar).values(), *commands_of(IPlayer).values()})


class World:
    """A new world is blank: follow with `create`, or with `replay` of stored events."""

    def __init__(
        self,
        game: GameType,
        settings: Settings,
        seed: bytes = b"",
        *,
        id: str = "",
        reserved: Sequence[str] = (),
    ) -> None:
        self.rulebook = rulebook(game)
        self.settings = settings
        self.seats = self.rulebook.seats(settings)
        self.id = id
        self.reserved = tuple(reserved)
        self._seed = seed
        self._reset()

    def _reset(self) -> None:
        self.log = Log()
        self.state: Any = self.rulebook.state_type(self.settings)
        self.game = self.rulebook.game(self)
        self.now = 0.0
        self._step_start = 0
        self._chance: Chance | None = None

    # Steps.

    def create(self) -> None:
        self._step(0.0, self.game.on_create)

    def join(self, now: float, team: str, name: str, *, person: bool = False) -> Bot:
        """Seat a bot, or find the one that has this name, whatever its case."""
        if "/" in team:
            raise ValueError("a team's name cannot hold a slash")
        bot: Bot = self.find_bot(team, name) or self._step(now, self._seat, team, name, person)
        return bot

    def call(
        self,
        now: float,
        bot: Bot,
        name: str,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        """Run a bot's command. The reply is plain data that shares nothing with the state."""
        self.game.actor = bot
        start = self._begin(now)
        try:
            return self.dispatch(name, args, kwargs)
        except Exception as error:
            self._check_stop(start, error)
            raise

    def next_due(self) -> float:
        """When `fire_timer` should next be called; infinite if never."""
        timers = self.state.timers
        due: float = min(timers.values()) if timers else inf
        return due

    def fire_timer(self) -> None:
        """Run the earliest timer, at the time it was due."""
        self._step(self.next_due(), self._fire)

    def forfeit(self, now: float, team: str, reason: str) -> None:
        """Make a team give up, for a reason outside the rules."""
        self._step(now, self.give_up, team, reason)

    def abort(self, now: float, reason: str, ranking: Iterable[Iterable[str]] = ()) -> None:
        """End the match without consulting the rules; by default with no result."""
        self._step(now, self.game.finish, reason, ranking)

    # Folding.

    def replay(self, at: float, events: Iterable[Event]) -> None:
        """Apply stored events, which needs neither the seed nor the handlers."""
        self.now = at
        for event in events:
            self.emit(event)

    def rewind(self, length: int) -> None:
        """Rebuild the match from its first `length` events."""
        log = self.log
        self._reset()
        for self.now, event in zip(log.times[:length], log.events, strict=False):
            self.emit(event)

    def emit(self, event: Event) -> None:
        """Record a fact and apply it at once."""
        state, log = self.state, self.log
        if type(event) not in self.rulebook.event_types:
            raise TypeError(f"{type(event).__name__} is not listed in the game's `events`")
        if state.outcome is not None:
            raise RuntimeError(f"{type(event).__name__} was emitted after the match ended")
        state.now = now = self.now
        event.apply(state)
        log.audiences.append(event.audience())
        log.events.append(event)
        log.times.append(now)

    def retire(self) -> None:
        """Undo a finished match's cycle with its game, so that its log goes when it does.

        The collector counts containers and not bytes, so it would let big logs pile up.
        """
        self.game._world = weak = proxy(self)
        self.game.emit = partial(World.emit, weak)

    # Reading.

    def find_bot(self, team: str, name: str) -> Bot | None:
        bots: dict[str, Bot] = self.state.bots
        folded = name.lower()
        return bots.get(f"{team}/{name}") or next(
            (bot for bot in bots.values() if bot.team == team and bot.name.lower() == folded), None
        )

    def phase(self, bot: Bot) -> str:
        if self.state.outcome is not None or bot.id not in self.state.bots:
            return OVER
        return self.game.phase_of(bot)

    def viewer(self, bot: Bot) -> Viewer:
        return Viewer(bot.team, bot.id)

    def view(self, viewer: Viewer) -> View:
        """What `viewer` may see now. It may share parts with the state: see `snapshot`."""
        state = self.state
        bot = state.bots.get(viewer.bot)
        return {
            "match": self.id,
            "game": self.rulebook.name,
            "teams": state.teams,
            "seats": self.seats,
            "started": state.started,
            "out": list(state.out),
            "clock": self.now,
            "outcome": state.outcome and state.outcome.plain(),
            "team": viewer.team,
            "phase": viewer.bot and (self.phase(bot) if bot else OVER),
            **self.game.common_view(viewer),
            **self.game.project(viewer),
        }

    def snapshot(self, viewer: Viewer) -> View:
        """`view`, as plain data that later events leave alone."""
        view: View = to_builtins(self.view(viewer), builtin_types=_BYTES)
        return view

    # For the engine's own handlers, inside a step.

    def chance(self) -> Chance:
        if self._chance is None:
            # Notes are left out, so that adding one to a bot does not change a seed's match.
            step = self._step_start - sum(self.state.notes_made.values())
            self._chance = Chance(self._seed, step)
        return self._chance

    def dispatch(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        """Check the actor's phase, then the arguments; run the handler; copy its reply."""
        game = self.game
        phase = self.phase(game.actor)
        command = self.rulebook.offered[phase].get(name)
        if command is None:
            raise self.rulebook.not_offered(name, phase)
        reply = getattr(game, command.method)(*command.check(args, kwargs))
        if type(reply) in _ATOMS or command in _COPY_THEIR_OWN:
            return reply
        return to_builtins(reply, builtin_types=_BYTES)

    def give_up(self, team: str, reason: str) -> None:
        state = self.state
        if state.outcome is not None or team in state.out:
            return
        if not state.started and team in self.reserved:
            self.game.finish(reason, [[other for other in self.reserved if other != team], [team]])
        elif team in state.teams and state.started:
            self.game.forfeit(team, reason)
        elif team in state.teams:
            self.game.on_leave(team)
            self.emit(TeamLeft(team))

    def _step(self, now: float, action: Callable[..., Any], *args: Any) -> Any:
        start = self._begin(now)
        try:
            return action(*args)
        except Exception as error:
            self._check_stop(start, error)
            raise

    def _begin(self, now: float) -> int:
        if now > self.now and self.state.outcome is None:
            self.now = now
        self._chance = None
        start = self._step_start = len(self.log.events)
        return start

    def _check_stop(self, start: int, error: Exception) -> None:
        """Return if a step may end with `error`. Otherwise undo it, and raise `GameBug`."""
        if not isinstance(error, _STOPS):
            cause = f"{type(error).__name__} in the rules, after event {start}"
        elif len(self.log.events) > start and not isinstance(error, Miss):
            cause = f"a handler emitted events and then raised {error!r}"
        else:
            return
        now = self.now
        self.rewind(start)
        self.now = now
        raise GameBug(cause) from error

    def _fire(self) -> None:
        timers = self.state.timers
        timer = min(timers, key=timers.__getitem__)
        if isinstance(timer, str):
            raise TypeError(f'a timer\'s key is a tuple: write timers["{timer}",] with the comma')
        due = timers[timer]
        try:
            getattr(self.game, timer[0])(*timer[1:])
        except _STOPS as stop:
            raise RuntimeError(f"the timer {timer[0]} has nobody to refuse") from stop
        if self.state.timers.get(timer, inf) <= due:
            raise RuntimeError(f"the timer {timer[0]} emitted nothing that clears it")

    def _seat(self, team: str, name: str, person: bool) -> Bot:
        state = self.state
        if state.outcome is not None:
            raise Refusal("match-over", f"match {self.id} has ended; join another")
        if team not in state.teams:
            self._check_room(team)
            self.emit(TeamJoined(team))
        elif sum(bot.team == team for bot in state.bots.values()) >= self.game.bots_per_team():
            names = ", ".join(bot.name for bot in state.bots.values() if bot.team == team)
            raise Refusal("team-full", f"{team} has all the bots it may; join as one of {names}")
        self.emit(BotJoined(f"{team}/{name}", person))
        bot: Bot = state.bots[f"{team}/{name}"]
        self.game.on_join(bot)
        if not state.started and len(state.teams) == self.seats:
            self.emit(MatchStarted(self.reserved or tuple(state.teams)))
            self.game.on_start()
        return bot

    def _check_room(self, team: str) -> None:
        if self.reserved and team not in self.reserved:
            holders = ", ".join(self.reserved)
            raise Refusal("seats-reserved", f"the seats of match {self.id} are for {holders}")
        if self.state.started:
            raise Refusal("match-full", f"match {self.id} has started; watch it, or join another")
