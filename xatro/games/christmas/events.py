"""The Christmas race's events. Nothing in this game is secret."""

from collections.abc import Mapping
from typing import Any

from xatro.engine import PublicEvent
from xatro.games.christmas.grid import grid_of
from xatro.games.christmas.maze import Maze
from xatro.games.christmas.state import ChristmasState, Player

ROLES = ("Grinch", "Santa")
"""By seat."""


def wall_words(name: str) -> str:
    """Where a segment, or a wall's first, is: `under c7` or `right of c7`."""
    return f"{'under' if name[0] == 'h' else 'right of'} {name[1:]}"


class BoardLaid(PublicEvent, frozen=True, tag="board-laid"):
    """The board was set up, and the players equipped."""

    portals: tuple[str, ...] = ()
    barriers: tuple[str, ...] = ()
    presents: tuple[str, ...] = ()
    candies: tuple[str, ...] = ()

    def apply(self, state: ChristmasState) -> None:
        settings = state.settings
        grid = grid_of(settings.size)
        state.maze = Maze.empty(grid.size, sum(grid.square[name] for name in self.portals))
        for barrier in self.barriers:
            state.maze = state.maze.with_wall(grid.wall[barrier])
        state.walls = dict.fromkeys(self.barriers)
        state.portals = self.portals
        state.presents = list(self.presents)
        state.candies = list(self.candies)
        walls = None if settings.walls == "unlimited" else settings.walls
        state.players = {
            team: Player(ROLES[seat], grid.goal_row(seat), walls, settings.hammers)
            for seat, team in enumerate(state.teams)
        }

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        parts = [
            f"{kind} at {', '.join(told[kind])}" for kind in cls.__struct_fields__ if told[kind]
        ]
        return f"The board has {'; '.join(parts)}." if parts else "The board is empty."


class PawnPlaced(PublicEvent, frozen=True, tag="pawn-placed"):
    """A pawn took its place on its home row."""

    team: str
    square: str
    says = "{team} starts on {square}."

    def apply(self, state: ChristmasState) -> None:
        state.players[self.team].square = self.square


class PawnMoved(PublicEvent, frozen=True, tag="pawn-moved"):
    """A pawn took `steps`, each one of `wasd`, and ended on `square`."""

    team: str
    steps: str
    square: str
    says = "{team} moved to {square} (m{steps})."

    def apply(self, state: ChristmasState) -> None:
        state.players[self.team].square = self.square
        state.last_action = (self.team, f"m{self.steps}")


class WallPlaced(PublicEvent, frozen=True, tag="wall-placed"):
    """A player placed a wall, such as `hc7`."""

    team: str
    wall: str

    def apply(self, state: ChristmasState) -> None:
        state.maze = state.maze.with_wall(grid_of(state.maze.size).wall[self.wall])
        state.walls[self.wall] = self.team
        player = state.players[self.team]
        if player.walls_left is not None:
            player.walls_left -= 1
        state.last_action = (self.team, f"w{self.wall}")

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['team']} placed a wall {wall_words(told['wall'])} (w{told['wall']})."


class SegmentBroken(PublicEvent, frozen=True, tag="segment-broken"):
    """A player spent their hammer on the segment at one `side` of their square."""

    team: str
    side: str
    segment: str

    def apply(self, state: ChristmasState) -> None:
        grid = grid_of(state.maze.size)
        segment = grid.segment[self.segment]
        if wall := state.maze.unbroken & grid.covering(segment):
            owner = state.walls.pop(grid.segment_name[wall])
            state.stubs[grid.segment_name[grid.halves[wall] ^ segment]] = owner
        else:
            del state.stubs[self.segment]
        state.maze = state.maze.without_segment(segment)
        state.players[self.team].hammer = False
        state.last_action = (self.team, f"h{self.side}")

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        where = wall_words(told["segment"])
        return f"{told['team']} hammered through the wall {where} (h{told['side']})."


class PresentTaken(PublicEvent, frozen=True, tag="present-taken"):
    """A player picked up a present."""

    team: str
    square: str
    says = "{team} picked up the present on {square}."

    def apply(self, state: ChristmasState) -> None:
        state.presents.remove(self.square)
        state.players[self.team].present = True


class CandyTaken(PublicEvent, frozen=True, tag="candy-taken"):
    """A player picked up a candy cane, and so takes the next turn too."""

    team: str
    square: str
    says = "{team} picked up the candy cane on {square}, and goes again."

    def apply(self, state: ChristmasState) -> None:
        state.candies.remove(self.square)


class TurnSkipped(PublicEvent, frozen=True, tag="turn-skipped"):
    """The turn that had just begun ended at once, because its player could do nothing."""

    team: str
    says = "{team} has no legal action, and is skipped."
