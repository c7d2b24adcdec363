"""Blocks, and the tools and portals that they become."""

from collections.abc import Mapping
from typing import Any, Literal

from xatro.engine import BotEvent, Event, Sealed
from xatro.games.xatrobots.board import Square, Tool, Use, label
from xatro.games.xatrobots.state import Block, XatrobotsState

Freeing = Literal["destroyed", "replaced", "bot-gone", "square-captured"]


def _site(told: Mapping[str, Any]) -> str:
    return f"{told['material']} at {label(told['square'])}"


class ToolMade(BotEvent, frozen=True, tag="tool-made"):
    """A bot made a block into its cannon or repair kit."""

    square: Square
    material: str
    tool: Tool
    health: int

    def apply(self, state: XatrobotsState) -> None:
        state.blocks[self.square, self.material] = Block(self.tool, self.bot, self.health)
        state.robots[self.bot].equipment = self.tool

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['bot']} made a {told['tool']} from {_site(told)}."


class ToolLost(BotEvent, frozen=True, tag="tool-lost"):
    """The block behind this bot's tool was destroyed."""

    tool: Use
    says = "{bot} lost its {tool}."

    def apply(self, state: XatrobotsState) -> None:
        state.robots[self.bot].equipment = ""


class PortalOpened(BotEvent, frozen=True, tag="portal-opened"):
    """A bot made a block into a portal. Only the reply to its call has the key."""

    square: Square
    material: str
    health: int
    key: Sealed[str]

    def apply(self, state: XatrobotsState) -> None:
        site = state.portals[self.key] = self.square, self.material
        state.blocks[site] = Block("portal", self.bot, self.health, self.key)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['bot']} made a portal from {_site(told)}."


class BlockShot(Event, frozen=True, tag="block-shot"):
    """A provisioned block was hit, which left it `health`."""

    square: Square
    material: str
    by: str
    damage: int
    health: int

    def apply(self, state: XatrobotsState) -> None:
        state.blocks[self.square, self.material].health = self.health
        state.note_shot(self.square, self.by, "material", self.material, -self.damage)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['by']} shot {_site(told)} for {told['damage']}: {told['health']} left."


class BlockRepaired(Event, frozen=True, tag="block-repaired"):
    """A provisioned block was mended to `health`."""

    square: Square
    material: str
    by: str
    health: int

    def apply(self, state: XatrobotsState) -> None:
        block = state.blocks[self.square, self.material]
        state.note_shot(self.square, self.by, "material", self.material, self.health - block.health)
        block.health = self.health

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['by']} repaired {_site(told)} to {told['health']}."


class BlockFreed(Event, frozen=True, tag="block-freed"):
    """A block is unprovisioned again, at full health."""

    square: Square
    material: str
    cause: Freeing

    def apply(self, state: XatrobotsState) -> None:
        block = state.blocks.pop((self.square, self.material))
        state.portals.pop(block.key, None)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"The block {_site(told)} was destroyed." if told["cause"] == "destroyed" else ""
