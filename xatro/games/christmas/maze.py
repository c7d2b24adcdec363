"""The walls and portals of a board, and every question about getting round them.

Invariants:

- Getting from one square to another can always be undone, through portals too. So a pawn
  keeps every route that it has until a wall is placed, and only walls need checking.
- A wall can part two squares only if it closes a loop, by touching one group of joined corners
  twice. The rim is a group, and so is a portal's outline. `risky` holds all such walls. A hammer
  leaves the groups joined, which can only add a needless check.
- While both portals have an open side, they connect just what two linked squares would. Once
  one is walled in, the other leads nowhere and cannot be walked across, so it counts as walled too.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from xatro.games.christmas.grid import bits, grid_of

Route = tuple[int, int]
"""A square, and squares of which at least one must stay within its reach."""

_BACK = {"w": "s", "s": "w", "a": "d", "d": "a"}


class Maze(Struct, frozen=True):
    """Immutable, so that a bot can search with it. Each int is a bitboard of `grid`."""

    size: int
    portals: int
    open: int
    """The segments that have no wall."""
    unbroken: int
    """The walls that still have both halves."""
    groups: tuple[int, ...]
    risky: int

    @classmethod
    def empty(cls, size: int, portals: int = 0) -> "Maze":
        grid = grid_of(size)
        maze = cls(size, portals, grid.segments, 0, (), 0)._joining(grid.rim)
        for portal in bits(portals):
            maze = maze._joining(grid.outline(portal))
        return maze

    def with_wall(self, wall: int) -> "Maze":
        grid = grid_of(self.size)
        halves = grid.halves[wall]
        return self._joining(grid.ends(halves), halves, wall)

    def with_segment(self, segment: int) -> "Maze":
        return self._joining(grid_of(self.size).ends(segment), segment)

    def without_segment(self, segment: int) -> "Maze":
        unbroken = self.unbroken & ~grid_of(self.size).covering(segment)
        return replace(self, open=self.open | segment, unbroken=unbroken)

    def _joining(self, corners: int, segments: int = 0, wall: int = 0) -> "Maze":
        apart = []
        for group in self.groups:
            if group & corners:
                corners |= group
            else:
                apart.append(group)
        risky = self.risky | grid_of(self.size).bridges(corners)
        groups = (*apart, corners)
        return Maze(
            self.size, self.portals, self.open & ~segments, self.unbroken | wall, groups, risky
        )

    # Pawns.

    def moves(self, start: int, rival: int, side_jumps: bool) -> dict[str, int]:
        """Each move's letters and where it ends. Without `side_jumps`, only forced ones count."""
        sides = grid_of(self.size).sides
        moves = {}
        # Each unfinished move: its letters, its square, the ways on, and what it has used up.
        unfinished = [("", start, "wasd", start)]
        for letters, square, ways, used in unfinished:
            for letter, (segment, beyond) in sides[square].items():
                if not segment & self.open or beyond & used or letter not in ways:
                    continue
                if beyond == rival:
                    behind = sides[rival].get(letter)
                    forced = behind is None or not behind[0] & self.open
                    onward = "wasd".replace(_BACK[letter], "") if side_jumps or forced else letter
                    unfinished.append((letters + letter, rival, onward, used | rival))
                elif beyond & self.portals:
                    twin = self.portals ^ beyond
                    unfinished.append((letters + letter, twin, "wasd", used | self.portals))
                else:
                    moves[letters + letter] = beyond
        return moves

    def spread(self, squares: int) -> int:
        """Where one move from any of `squares` can end, were there no other pawn."""
        stride, portals = self.size + 1, self.portals
        down, right = self.open, self.open >> stride * stride
        beyond = (squares & down) << stride | squares >> stride & down
        beyond |= (squares & right) << 1 | squares >> 1 & right
        if entered := beyond & portals:
            # The portals share no side, so this goes no deeper.
            beyond = beyond ^ entered | self.spread(portals ^ entered or portals)
        return beyond

    def walled_sides(self, square: int) -> dict[str, int]:
        """The segment on each side of `square` that a hammer could break."""
        sides = grid_of(self.size).sides[square]
        return {letter: side[0] for letter, side in sides.items() if not side[0] & self.open}

    # Walls.

    def overlapping(self) -> int:
        """The walls that would lie on a segment that is walled already."""
        grid = grid_of(self.size)
        return grid.covering(grid.segments ^ self.open)

    def crossing(self) -> int:
        """The walls that would cross an unbroken one."""
        grid = grid_of(self.size)
        return self.unbroken >> grid.area | (self.unbroken & grid.horizontal) << grid.area

    def placeable(self, routes: Sequence[Route], may_cross: bool, among: int = -1) -> int:
        """Every wall, or each of `among`, that fits and leaves all of `routes` open."""
        grid = grid_of(self.size)
        shut_out = self.overlapping() if may_cross else self.overlapping() | self.crossing()
        walls = (grid.horizontal | grid.vertical) & among & ~shut_out
        return walls ^ self.severing(walls, routes)

    def severing(self, walls: int, routes: Sequence[Route]) -> int:
        """Which of `walls`, each placed alone, would close one of `routes`."""
        suspects = walls & self.risky
        if not suspects:
            return 0
        trial = _trial(self, suspects)
        harmless = trial.each
        for start, targets in routes:
            harmless &= trial[targets] >> start.bit_length() - 1
        for copy in bits(harmless):
            suspects ^= trial.walls[copy.bit_length() // trial.area]
        return suspects


class _Trial(dict[int, int]):
    """Several walls, each tried in its own copy of the board, so that one flood serves them all.

    The copies lie end to end in one long int. As a dict, this gives the squares of each copy from
    which some targets can be reached. That is the same wherever the pawns stand, so it is kept.
    """

    def __init__(self, maze: Maze, walls: int) -> None:
        grid = grid_of(maze.size)
        self.area, self._stride, self._portals = grid.area, grid.stride, maze.portals
        self.walls = list(bits(walls))
        doors = [grid.doors[portal] for portal in bits(maze.portals)]
        down = right = each = 0
        for wall in reversed(self.walls):
            segments = maze.open & ~grid.halves[wall]
            if doors and not (segments & doors[0] and segments & doors[1]):
                segments &= ~sum(doors)
            down = down << grid.area | segments & grid.squares
            right = right << grid.area | segments >> grid.area
            each = each << grid.area | 1
        self._down, self._right = down, right
        self.each = each
        """The lowest bit of each copy."""

    def __missing__(self, targets: int) -> int:
        down, right, stride = self._down, self._right, self._stride
        first = self._portals & -self._portals
        linked, gap = self.each * first, self._portals.bit_length() - first.bit_length()
        before, reach = 0, self.each * targets
        while reach != before:
            before = reach
            reach |= (reach & down) << stride
            reach |= (reach & right) + right ^ right  # The carry runs along a whole corridor.
            reach |= reach >> stride & down
            reach |= reach >> 1 & right
            if linked:
                reach |= (reach & linked) << gap | reach >> gap & linked
        self[targets] = reach
        return reach


_trial = lru_cache(maxsize=64)(_Trial)
