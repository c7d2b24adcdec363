"""Turn order, clocks and lines of notation, written once for every turn-based game."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, TypeVar

from msgspec import Meta
from zope.interface import implementer

from xatro.engine import turn_state
from xatro.engine.avatar import OVER, Cursor, View
from xatro.engine.commands import Call, IPhase
from xatro.engine.events import events_in
from xatro.engine.game import Game, listed
from xatro.engine.refusals import NotYet, Refusal, quoted
from xatro.engine.turn_state import (
    BOT_MAX_TURNS,
    OrderSet,
    TurnBegan,
    TurnMissed,
    TurnSettings,
    TurnState,
)
from xatro.engine.viewers import Bot, Viewer

TURN = "Turn"
WAITING = "Waiting"

Line = Annotated[str, Meta(max_length=1024)]

StateT = TypeVar("StateT", bound=TurnState)
SettingsT = TypeVar("SettingsT", bound=TurnSettings)


class IWaiting(IPhase):
    """The match has not started, or it is another team's turn."""


class IPlayer(IPhase):
    """Offered in every phase of a turn-based game."""

    def play(line: Line, turn: int | None = None) -> Any:
        """Act by a line in the game's notation. Given `turn`, it is refused in any other."""

    def legal() -> list[str]:
        """One canonical line for each action open to you now; empty outside `Turn`."""

    def waitForTurn(since: Cursor | None = None) -> dict[str, Any] | None:
        """At your turn: `view`, `legal`, and a page of `events` after `since`. `None` if over."""


@implementer(IPlayer)
class TurnGame(Game[StateT, SettingsT]):
    """A game in which each team has one bot and they move one at a time.

    Its phases are `Turn`, `Waiting` and any that it adds. A team that is out stays in
    `Waiting` until the match ends. A handler that completes a turn calls `end_turn`.
    """

    always: ClassVar[Sequence[Any]] = (IPlayer,)
    engine_events = events_in(turn_state)

    # What handlers use.

    def set_order(self, order: Sequence[str]) -> None:
        """Fix the order of turns, once, before the first."""
        self.emit(OrderSet(listed(order, "set_order([first, second])")))

    def begin_turn(self, team: str, *, counted: bool = True) -> None:
        """Give `team` the turn, unless the match has ended or now reaches `max_turns`."""
        state = self.state
        if state.outcome is not None:
            return
        if counted and state.turns_counted == self._max_turns():
            self.finish("max-turns")
        else:
            self.emit(TurnBegan(team, counted, self.turn_seconds()))

    def end_turn(self) -> None:
        """Pass the turn to the next team that is still in."""
        if self.state.outcome is None:
            self.begin_turn(self.after(self.mover))

    def after(self, team: str) -> str:
        """The first team after `team` in the order that is still in."""
        order, out = self.state.order, self.state.out
        place = order.index(team) + 1
        if not out:
            return order[place % len(order)]
        for other in order[place:] + order[:place]:
            if other not in out:
                return other
        raise LookupError("every team is out")

    @property
    def mover(self) -> str:
        """The team whose turn it is."""
        mover = self.state.mover
        assert mover is not None, "no turn has begun"
        return mover

    # What a game overrides.

    def legal_lines(self) -> list[str]:
        """One canonical line for each action open to the mover, who is `self.actor`."""
        raise NotImplementedError

    def parse(self, line: str) -> Call:
        """Turn `self.actor`'s line into a command, or raise `Refusal`.

        By default the first word names the command, and the others are its arguments.
        """
        name, *words = line.split() or [""]
        own = self._world.rulebook.own
        command = own.get(name) or next((own[n] for n in own if n.lower() == name.lower()), None)
        if command is None:
            raise Refusal("unknown-command", f"{quoted(name)} is not one of {', '.join(own)}")
        return command.name, command.read(words)

    def turn_seconds(self) -> float | None:
        """The time limit of the turn that is about to begin, which adds to the bank's."""
        return None

    def on_turn_missed(self) -> None:
        """The mover let `turn_seconds` pass."""
        self.end_turn()

    def on_start(self) -> None:
        self.set_order(self.state.teams)
        self.begin_turn(self.state.teams[0])

    def phase_of(self, bot: Bot) -> str:
        return TURN if bot.team == self.state.mover else WAITING

    def forfeit(self, team: str, reason: str) -> None:
        super().forfeit(team, reason)
        if team == self.state.mover:
            self.end_turn()

    # The engine's own handlers, whose replies are not copied, and its timers.

    def play(self, line: str, turn: int | None = None) -> Any:
        if turn is not None and turn != self.state.turn:
            raise Refusal("turn-missed", f"turn {turn} is over; this is turn {self.state.turn}")
        if line.strip().lower() == "resign":
            return self.resign()
        return self._world.dispatch(*self.parse(line))

    def legal(self) -> list[str]:
        return list(self.legal_lines()) if self._world.phase(self.actor) == TURN else []

    def waitForTurn(self, since: int | None = None) -> dict[str, Any] | None:
        world = self._world
        phase = world.phase(self.actor)
        if phase == OVER:
            return None
        if phase != TURN:
            raise NotYet
        viewer = world.viewer(self.actor)
        events = [] if since is None else world.log.page(viewer, since)
        return {"view": world.snapshot(viewer), "legal": list(self.legal_lines()), "events": events}

    def on_bank_empty(self) -> None:
        self.forfeit(self.mover, "out-of-time")

    def on_turn_expired(self) -> None:
        self.emit(TurnMissed(self.mover, self.state.turn))
        self.on_turn_missed()

    def common_view(self, viewer: Viewer) -> Mapping[str, Any]:
        state = self.state
        mover = state.mover if state.outcome is None else None
        view: View = {"order": state.order, "turn": state.turn, "mover": mover}
        if viewer.team is not None:
            view["seconds_left"] = self._seconds_left(viewer.team, viewer.team == mover)
        return view

    def _seconds_left(self, team: str, moving: bool) -> float | None:
        if not moving:
            return self.state.banks.get(team)
        deadline = self.state.deadline()
        return None if deadline is None else deadline - self.now

    def _max_turns(self) -> int | None:
        limit = self.settings.max_turns
        if isinstance(limit, int):
            return limit
        return BOT_MAX_TURNS if limit == "auto" and self.state.banks else None
