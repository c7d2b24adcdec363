"""Energy and chargers. `energy` is what the bot holds afterwards; `makers` names each unit."""

from collections.abc import Mapping
from typing import Any

from xatro.engine import BotEvent, Hidden, Sealed
from xatro.games.xatrobots.state import XatrobotsState


class Charged(BotEvent, frozen=True, tag="charged"):
    """A bot made a unit, and its charger is busy until that is gone."""

    energy: int
    nonce: Sealed[str]

    def apply(self, state: XatrobotsState) -> None:
        robot = state.robots[self.bot]
        robot.units.insert(0, self.bot)
        robot.charger, robot.nonce = "busy", self.nonce


class _UnitsTaken(BotEvent, frozen=True):
    energy: int
    makers: Hidden[tuple[str, ...]]

    def apply(self, state: XatrobotsState) -> None:
        units = state.robots[self.bot].units
        for maker in self.makers:
            units.remove(maker)


class EnergySpent(_UnitsTaken, frozen=True, tag="energy-spent"):
    """A bot paid for a command, or for a miss."""

    command: str
    missed: bool

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['bot']} missed with {told['command']}." if told["missed"] else ""


class EnergyLent(_UnitsTaken, frozen=True, tag="energy-lent"):
    """A bot handed units to the teammate `to`."""

    to: str


class EnergyVanished(_UnitsTaken, frozen=True, tag="energy-vanished"):
    """A borrowed unit went, because its maker died."""


class EnergyReceived(BotEvent, frozen=True, tag="energy-received"):
    """A teammate lent this bot units."""

    energy: int
    makers: Hidden[tuple[str, ...]]

    def apply(self, state: XatrobotsState) -> None:
        units = state.robots[self.bot].units
        for maker in self.makers:
            units.insert(0 if maker == self.bot else len(units), maker)


class ChargerFreed(BotEvent, frozen=True, tag="charger-freed"):
    """The unit that this bot made is gone, and its charger rests until `ready_at`."""

    ready_at: float

    def apply(self, state: XatrobotsState) -> None:
        state.robots[self.bot].charger = "resting"
        state.timers["end_rest", self.bot] = self.ready_at


class ChargerReadied(BotEvent, frozen=True, tag="charger-readied"):
    """This bot may charge again."""

    def apply(self, state: XatrobotsState) -> None:
        state.robots[self.bot].charger = "ready"
        state.timers.pop(("end_rest", self.bot), None)
