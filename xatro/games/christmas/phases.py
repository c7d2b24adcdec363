"""What a player of the Christmas race can do in a turn."""

from typing import Annotated, Literal

from msgspec import Meta

from xatro.engine import IPhase

Word = Annotated[str, Meta(max_length=16)]


class ITurn(IPhase):
    """It is your turn."""

    def choose(column: Word) -> None:
        """Name the column to start in, such as `e`. Both players do this before anything else."""

    def move(steps: Word) -> str:
        """Move by a letter of `wasd` for each step, such as `w` or `ss`. Gives your new square."""

    def wall(direction: Literal["h", "v"], square: Word) -> None:
        """Place a wall that starts under (`h`) or to the right of (`v`) a square, such as `c7`."""

    def hammer(side: Literal["w", "a", "s", "d"]) -> None:
        """Spend your hammer on the segment at that side of your square."""
