"""A bot's life: joining, landing, moving, being hit, dying and waiting to return."""

from collections.abc import Mapping
from typing import Any, Literal

from xatro.engine import OVER, BotEvent, Hidden, Sealed
from xatro.games.xatrobots.board import Square, label
from xatro.games.xatrobots.phases import CAPTAIN, IN_PLAY, ON_DECK, PRE_START
from xatro.games.xatrobots.state import Robot, XatrobotsState

Death = Literal["shot", "portal"]


class BotEnlisted(BotEvent, frozen=True, tag="bot-enlisted"):
    """A bot got its body. The first of each team is its captain."""

    captain: bool
    nonce: Sealed[str]

    def apply(self, state: XatrobotsState) -> None:
        team = state.bots[self.bot].team
        phase = PRE_START if self.captain else ON_DECK
        state.robots[self.bot] = Robot(self.bot, team, phase, self.nonce)
        if self.captain:
            state.captains[team] = self.bot


class BotLanded(BotEvent, frozen=True, tag="bot-landed"):
    """A bot landed through the block named `portal` or, with none, by capturing the square."""

    square: Square
    health: int
    portal: str | None

    def apply(self, state: XatrobotsState) -> None:
        robot = state.robots[self.bot]
        robot.phase, robot.health = IN_PLAY, self.health
        state.place(robot, self.square)
        if self.portal is None:
            state.landings[self.square] = robot.team
        else:
            block = state.blocks[self.square, self.portal]
            del state.portals[block.key]
            block.bot, block.key = self.bot, ""

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        how = " through a portal" if told["portal"] else ""
        return f"{told['bot']} landed at {label(told['square'])}{how}."


class BotMoved(BotEvent, frozen=True, tag="bot-moved"):
    """A bot went to the next square."""

    square: Square

    def apply(self, state: XatrobotsState) -> None:
        state.place(state.robots[self.bot], self.square)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['bot']} moved to {label(told['square'])}."


class BotShot(BotEvent, frozen=True, tag="bot-shot"):
    """A bot was hit, which left it `health`. It is not told by whom."""

    by: Hidden[str]
    damage: int
    health: int

    def apply(self, state: XatrobotsState) -> None:
        robot = state.robots[self.bot]
        robot.health = self.health
        state.note_shot(robot.here, self.by, "bot", self.bot, -self.damage)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        by = told.get("by", "Someone")
        return f"{by} shot {told['bot']} for {told['damage']}: {told['health']} health left."


class BotHealed(BotEvent, frozen=True, tag="bot-healed"):
    """A bot was mended to `health`. It is not told by whom."""

    by: Hidden[str]
    health: int

    def apply(self, state: XatrobotsState) -> None:
        robot = state.robots[self.bot]
        state.note_shot(robot.here, self.by, "bot", self.bot, self.health - robot.health)
        robot.health = self.health

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told.get('by', 'Someone')} healed {told['bot']} to {told['health']}."


class BotDied(BotEvent, frozen=True, tag="bot-died"):
    """A bot was shot dead, or lost its portal. It is On-Deck, and may land from `respawn_at`."""

    cause: Death
    respawn_at: float

    def apply(self, state: XatrobotsState) -> None:
        robot = state.robots[self.bot]
        state.lift(robot)
        robot.phase = ON_DECK
        robot.respawn_at = state.timers["end_respawn_wait", self.bot] = self.respawn_at

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['bot']} died{' with its portal' if told['cause'] == 'portal' else ''}."


class RespawnWaitEnded(BotEvent, frozen=True, tag="respawn-wait-ended"):
    """A dead bot may land again."""

    says = "{bot} may land again."

    def apply(self, state: XatrobotsState) -> None:
        state.robots[self.bot].respawn_at = None
        del state.timers["end_respawn_wait", self.bot]


class CaptainRecalled(BotEvent, frozen=True, tag="captain-recalled"):
    """The captain of a team that was wiped out is back in the Captain phase."""

    says = "{bot} has no team left on the board, and may capture a square to land."

    def apply(self, state: XatrobotsState) -> None:
        state.robots[self.bot].phase = CAPTAIN


class BotWithdrawn(BotEvent, frozen=True, tag="bot-withdrawn"):
    """A bot left the match, because its team is out."""

    def apply(self, state: XatrobotsState) -> None:
        robot = state.robots[self.bot]
        state.lift(robot)
        robot.phase, robot.respawn_at = OVER, None
        state.timers.pop(("end_respawn_wait", self.bot), None)
