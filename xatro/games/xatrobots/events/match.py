"""The board, the clock and the pylons."""

from collections.abc import Mapping
from typing import Any

from xatro.engine import BotEvent, Hidden, PublicEvent, Sealed, TeamEvent
from xatro.games.xatrobots.board import Square, label
from xatro.games.xatrobots.phases import CAPTAIN, PRE_START
from xatro.games.xatrobots.state import Holding, XatrobotsState


class BoardLaid(PublicEvent, frozen=True, tag="board-laid"):
    """`blocks` counts each square's blocks, by row and then column."""

    blocks: tuple[tuple[int, ...], ...]
    salt: Sealed[str]

    def apply(self, state: XatrobotsState) -> None:
        state.block_counts, state.salt = self.blocks, self.salt

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"The board is {len(told['blocks'][0])} by {len(told['blocks'])}."


class TeamDisbanded(TeamEvent, frozen=True, tag="team-disbanded"):
    """A team that gives its seat back takes its bots with it."""

    def apply(self, state: XatrobotsState) -> None:
        del state.captains[self.team]
        for robot in state.crew(self.team):
            del state.robots[robot.id]


class CountdownBegan(PublicEvent, frozen=True, tag="countdown-began"):
    """The Captain phase will begin at `captains_at`."""

    captains_at: float

    def apply(self, state: XatrobotsState) -> None:
        state.captains_at = state.timers["call_captains",] = self.captains_at
        state.holdings = {team: Holding() for team in state.teams}


class CaptainsCalled(PublicEvent, frozen=True, tag="captains-called"):
    """The Captain phase began, and the match will end by `deadline`."""

    deadline: float
    says = "The captains may land."

    def apply(self, state: XatrobotsState) -> None:
        del state.timers["call_captains",]
        state.deadline = state.timers["call_time",] = self.deadline
        for robot in state.robots.values():
            if robot.phase == PRE_START:
                robot.phase = CAPTAIN


class LockBroken(BotEvent, frozen=True, tag="lock-broken"):
    """A bot broke a lock, which left `locks`."""

    square: Square
    locks: int
    nonce: Sealed[str]

    def apply(self, state: XatrobotsState) -> None:
        pylon = state.pylons[self.square] = state.pylon_at(self.square)
        pylon.locks, pylon.nonce = self.locks, self.nonce

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        left = f"{told['locks']} left" if told["locks"] else "the last"
        return f"{told['bot']} broke a lock at {label(told['square'])}: {left}."


class PylonCaptured(PublicEvent, frozen=True, tag="pylon-captured"):
    """`team` took a pylon from `previous`, or from nobody. Which pylon is not public."""

    team: str
    previous: str | None
    square: Hidden[Square]
    locks: Hidden[int]

    def apply(self, state: XatrobotsState) -> None:
        pylon = state.pylons[self.square] = state.pylon_at(self.square)
        pylon.team, pylon.locks = self.team, self.locks
        state.holdings[self.team].add(1, state.now)
        if self.previous is not None:
            state.holdings[self.previous].add(-1, state.now)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        which = f"the pylon at {label(told['square'])}" if "square" in told else "a pylon"
        loser = f" from {told['previous']}" if told["previous"] else ""
        return f"{told['team']} took {which}{loser}."
