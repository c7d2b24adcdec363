"""The Christmas race's state."""

from msgspec import Struct

from xatro.engine import TurnState
from xatro.games.christmas.maze import Maze


class Player(Struct):
    """Shown in views just as it is."""

    role: str
    goal_row: int
    walls_left: int | None
    """`None` when walls are unlimited."""
    hammer: bool
    present: bool = False
    square: str | None = None
    """`None` until the player has chosen a column."""


class ChristmasState(TurnState):
    maze: Maze = Maze(0, 0, 0, 0, (), 0)
    """What `portals`, `walls` and `stubs` come to, as bitboards."""
    players: dict[str, Player] = {}
    portals: tuple[str, ...] = ()
    presents: list[str] = []
    candies: list[str] = []
    walls: dict[str, str | None] = {}
    """Each unbroken wall and who placed it. A barrier has no owner."""
    stubs: dict[str, str | None] = {}
    """Each segment that a hammer left standing alone, and whose wall it was half of."""
    last_action: tuple[str, str] | None = None
    """A team, and its line."""
