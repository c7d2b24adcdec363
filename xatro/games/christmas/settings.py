"""The Christmas race's settings."""

from typing import Annotated, Literal

from xatro.engine import TurnSettings, about


class ChristmasSettings(TurnSettings, frozen=True):
    size: Annotated[
        int, about("Rows, and columns: odd, and at least 7 with portals or items.", 5, 13)
    ] = 9
    barriers: Annotated[int, about("Walls placed at random first, at most `size`.", 0, 13)] = 4
    start: Annotated[
        Literal["choose", "centre"], about("Whether players choose the column they start in.")
    ] = "choose"
    walls: Annotated[
        Annotated[int, about("", 0, 1_000)] | Literal["unlimited"],
        about("How many walls each player may place."),
    ] = "unlimited"
    crossing: Annotated[
        Literal["on", "off"], about("Whether a wall may cross the middle of an unbroken one.")
    ] = "on"
    sidejump: Annotated[
        Literal["always", "blocked"],
        about("`blocked` allows a jump to the side only when the way straight on is shut."),
    ] = "always"
    ranked: Annotated[bool, about("Adds two presents. You need one to win.")] = False
    portals: Annotated[bool, about("Adds a pair of portals.")] = False
    hammers: Annotated[bool, about("Gives each player a hammer, good for one blow.")] = False
    candies: Annotated[bool, about("Adds one to three candy canes, each an extra turn.")] = False

    presets = {
        "quoridor": {
            "barriers": 0,
            "start": "centre",
            "walls": 10,
            "crossing": "off",
            "sidejump": "blocked",
            "max_turns": 324,
        },
        "everything": {"ranked": True, "portals": True, "hammers": True, "candies": True},
    }

    def __post_init__(self) -> None:
        if self.size % 2 == 0:
            raise ValueError(f"size must be odd, not {self.size}")
        if self.size < 7 and (self.ranked or self.portals or self.candies):
            raise ValueError("size must be at least 7 with ranked, portals or candies")
        if self.barriers > self.size:
            raise ValueError(f"barriers must be at most {self.size}, the size")
