"""The state of a match.

The board is sparse: a pylon is stored once a bot has touched it, and a block while it is
provisioned. So nothing but laying the board takes longer on a larger one.
"""

from typing import Literal

from msgspec import Struct

from xatro.engine import State
from xatro.games.xatrobots.board import MATERIALS, Site, Square, Use
from xatro.games.xatrobots.phases import Equipment, Target
from xatro.games.xatrobots.work import Work, derive_nonce, work

RECENT_SHOTS = 32


class Robot(Struct):
    """A bot's body, on the board or off it."""

    id: str
    team: str
    phase: str
    nonce: str
    """Its charger's."""
    square: Square | None = None
    health: int = 0
    units: list[str] = []
    """The maker of each unit of energy that it holds, in the order of spending."""
    charger: Literal["ready", "busy", "resting"] = "ready"
    """`busy` while the unit that it made is in the world."""
    equipment: Equipment = ""
    respawn_at: float | None = None

    @property
    def here(self) -> Square:
        """The square of a bot that is known to be on the board."""
        assert self.square is not None
        return self.square


class Block(Struct):
    """A provisioned block."""

    use: Use
    bot: str
    """Who holds the tool, landed through the portal, or made the portal that is still unused."""
    health: int
    key: str = ""
    """An unused portal's."""


class Pylon(Struct):
    locks: int
    nonce: str
    team: str | None = None


class Holding(Struct):
    """How many pylons a team has, and the pylon-seconds that it had earned at `since`."""

    pylons: int = 0
    seconds: float = 0.0
    since: float = 0.0

    def seconds_at(self, now: float) -> float:
        # Rounded, so that the order of float additions cannot break a tie.
        return round(self.seconds + self.pylons * (now - self.since), 6)

    def add(self, pylons: int, now: float) -> None:
        self.seconds, self.since = self.seconds_at(now), now
        self.pylons += pylons


class Shot(Struct, frozen=True):
    """A recent use of a cannon or, with a positive `change`, of a repair kit."""

    at: float
    square: Square
    by: str
    what: Target
    name: str
    change: int


class XatrobotsState(State):
    block_counts: tuple[tuple[int, ...], ...] = ()
    """By row, then column."""
    salt: str = ""
    """The secret behind landings' nonces and each pylon's first."""
    captains_at: float | None = None
    deadline: float | None = None
    robots: dict[str, Robot] = {}
    captains: dict[str, str] = {}
    crowds: dict[Square, list[str]] = {}
    """Who is in each square that has anyone."""
    blocks: dict[Site, Block] = {}
    portals: dict[str, Site] = {}
    """The unused ones, by key."""
    pylons: dict[Square, Pylon] = {}
    holdings: dict[str, Holding] = {}
    landings: dict[Square, str] = {}
    """The team whose captain has landed on each square, which used up its nonce there."""
    shots: list[Shot] = []

    def materials(self, square: Square) -> tuple[str, ...]:
        return MATERIALS[: self.block_counts[square[1]][square[0]]]

    def pylon_at(self, square: Square) -> Pylon:
        return self.pylons.get(square) or Pylon(
            self.settings.pylon_locks, derive_nonce(self.salt, "pylon", *square)
        )

    def landing_work(self, team: str, square: Square) -> Work:
        used = self.landings.get(square) == team
        hashes = self.settings.capture_work * (len(self.materials(square)) + 1)
        return work(derive_nonce(self.salt, "landing", team, *square, used), hashes)

    def uncaptured(self) -> int:
        squares: int = self.settings.columns * self.settings.rows
        return squares - sum(holding.pylons for holding in self.holdings.values())

    def crew(self, team: str) -> list[Robot]:
        return [robot for robot in self.robots.values() if robot.team == team]

    def on_board(self, team: str) -> bool:
        return any(robot.square is not None for robot in self.crew(team))

    def place(self, robot: Robot, square: Square | None) -> None:
        if robot.square is not None:
            self.crowds[robot.square].remove(robot.id)
            if not self.crowds[robot.square]:
                del self.crowds[robot.square]
        robot.square = square
        if square is not None:
            self.crowds.setdefault(square, []).append(robot.id)

    def lift(self, robot: Robot) -> None:
        """Take a bot off the board, with all that it carries."""
        self.place(robot, None)
        robot.health, robot.units, robot.equipment, robot.charger = 0, [], "", "ready"
        self.timers.pop(("end_rest", robot.id), None)

    def note_shot(self, square: Square, by: str, what: Target, name: str, change: int) -> None:
        self.shots.append(Shot(self.now, square, by, what, name, change))
        del self.shots[:-RECENT_SHOTS]
