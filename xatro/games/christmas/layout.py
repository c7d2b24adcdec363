"""Drawing a new board: portals, then barriers, then presents, then candy canes."""

from itertools import combinations
from random import Random

from xatro.games.christmas.events import BoardLaid
from xatro.games.christmas.grid import Grid, bits, grid_of
from xatro.games.christmas.maze import Maze
from xatro.games.christmas.settings import ChristmasSettings

_PRESENTS = 2
_MOST_CANDIES = 3


def draw_board(settings: ChristmasSettings, chance: Random) -> BoardLaid:
    grid = grid_of(settings.size)
    portals = _draw_portals(grid, chance) if settings.portals else 0
    barriers = _draw_barriers(Maze.empty(grid.size, portals), settings, chance)
    spare = [grid.name[square] for square in bits(_rows(grid, 3, grid.size - 2) & ~portals)]
    presents = chance.sample(spare, _PRESENTS) if settings.ranked else []
    spare = [square for square in spare if square not in presents]
    candies = chance.sample(spare, chance.randint(1, _MOST_CANDIES)) if settings.candies else []
    portal_names = tuple(grid.name[portal] for portal in bits(portals))
    return BoardLaid(portal_names, barriers, tuple(presents), tuple(candies))


def _rows(grid: Grid, first: int, last: int) -> int:
    return sum(grid.rows[number] for number in range(first, last + 1))


def _draw_portals(grid: Grid, chance: Random) -> int:
    middle = grid.size // 2 + 1
    pairs = combinations(bits(_rows(grid, middle - 1, middle + 1)), 2)
    return chance.choice([a | b for a, b in pairs if b not in (a << 1, a << grid.stride)])


def _draw_barriers(maze: Maze, settings: ChristmasSettings, chance: Random) -> tuple[str, ...]:
    grid = grid_of(maze.size)
    everywhere = [(square, grid.square["a1"]) for square in bits(grid.squares ^ maze.portals)]
    barriers = []
    for _ in range(settings.barriers):
        places = list(bits(maze.placeable(everywhere, settings.crossing == "on")))
        if not places:
            break
        barrier = chance.choice(places)
        barriers.append(grid.segment_name[barrier])
        maze = maze.with_wall(barrier)
    return tuple(barriers)
