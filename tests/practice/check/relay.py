"""A small real-time game with a key, a timer and a call that waits."""

from typing import Annotated

from zope.interface import implementer

from xatro.engine import (
    BotEvent,
    Game,
    IPhase,
    NotYet,
    PublicEvent,
    Refusal,
    Sealed,
    Settings,
    State,
    TeamEvent,
    about,
)


class RelaySettings(Settings, frozen=True):
    laps: Annotated[int, about("Laps to win.", 1, 100)] = 12
    time_limit_seconds: Annotated[float, about("The match's length.", 1, 600)] = 5.0


class RelayState(State):
    batons: dict[str, str] = {}
    laps: dict[str, int] = {}


class ClockStarted(PublicEvent, frozen=True, tag="clock-started"):
    def apply(self, state):
        state.timers["on_time_up",] = state.now + state.settings.time_limit_seconds


class BatonMade(TeamEvent, frozen=True, tag="baton-made"):
    baton: Sealed[str]

    def apply(self, state):
        state.batons[self.team] = self.baton


class LapRun(BotEvent, frozen=True, tag="lap-run"):
    def apply(self, state):
        team = state.bots[self.bot].team
        state.laps[team] = state.laps.get(team, 0) + 1
        state.timers["on_rested", self.bot] = state.now + 0.2


class Rested(BotEvent, frozen=True, tag="rested"):
    def apply(self, state):
        del state.timers["on_rested", self.bot]


class IReady(IPhase):
    def baton() -> str:
        """The team's baton."""

    def run(baton: str) -> None:
        """Run a lap."""


class IResting(IPhase):
    def rest() -> None:
        """Wait until this bot can run."""


@implementer(IReady, IResting)
class Relay(Game[RelayState, RelaySettings]):
    """Run laps, each with a new baton. A team's count of laps is its own secret."""

    name = "relay"
    phases = {"Ready": IReady, "Resting": IResting}
    events = (ClockStarted, BatonMade, LapRun, Rested)

    def bots_per_team(self):
        return 3

    def phase_of(self, bot):
        resting = not self.state.started or ("on_rested", bot.id) in self.state.timers
        return "Resting" if resting else "Ready"

    def on_start(self):
        self.emit(ClockStarted())
        for team in self.state.teams:
            self.emit(BatonMade(team, self.chance.token()))

    def baton(self):
        return self.state.batons[self.actor.team]

    def run(self, baton):
        team = self.actor.team
        if baton != self.baton():
            raise Refusal("wrong-baton", "ask for the baton first")
        self.emit(LapRun(self.actor.id))
        self.emit(BatonMade(team, self.chance.token()))
        if self.state.laps[team] == self.settings.laps:
            self.win(team, "laps")

    def rest(self):
        raise NotYet

    def on_rested(self, bot):
        self.emit(Rested(bot))

    def on_time_up(self):
        self.finish("time-limit")

    def project(self, viewer):
        return {"laps": {t: n for t, n in self.state.laps.items() if viewer.knows(t)}}

    def redraw(self, viewer, random):
        for team in self.state.batons:
            if not viewer.knows(team):
                self.state.batons[team] = f"{random.getrandbits(96):024x}"
                self.state.laps[team] = random.randrange(self.settings.laps)

    def sample_call(self, random):
        baton = self.state.batons.get(self.actor.team, "")
        return random.choice([("run", [baton]), ("run", ["old"]), ("baton", []), ("rest", [])])
