"""BattleBoard's settings."""

from typing import Annotated, Literal

from msgspec import Meta

from xatro.engine import TurnSettings, about

MAX_POSITIONS = 20_000
"""On all boards together. `legal()` lists a line for each."""


class BattleBoardSettings(TurnSettings, frozen=True):
    players: Annotated[int, about("How many play.", 2, 64)] = 2
    width: Annotated[int, about("Columns on each board.", 1, 100)] = 10
    height: Annotated[int, about("Rows on each board.", 1, 100)] = 8
    cities: Annotated[int, about("Cities on each board, at most one a position.", 1, 10_000)] = 2
    turn_seconds: Annotated[
        Annotated[float, Meta(gt=0, le=86_400)] | Literal["off"],
        about("A turn that lasts this long ends as a pass."),
    ] = "off"
    messages_per_turn: Annotated[
        int, about("How often a player may talk before finishing their next turn.", 0, 1_000)
    ] = 32

    def __post_init__(self) -> None:
        area = self.width * self.height
        size = f"{self.width} x {self.height}"
        if self.cities > area:
            raise ValueError(f"cities must be at most {area:,} on a board of {size}")
        if area * self.players > MAX_POSITIONS:
            raise ValueError(
                f"{self.players} boards of {size} have {area * self.players:,} positions; "
                f"the most is {MAX_POSITIONS:,}"
            )
