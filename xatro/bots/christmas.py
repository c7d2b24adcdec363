"""The Christmas race's `strong`: an alpha-beta search on who needs fewer moves to win.

It tries every legal line first. Deeper down, the only walls that it tries are those across the
other player's shortest way. Its effort is counted in turns ahead, never in seconds, so a seed
repeats its play on any machine.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import inf
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from xatro.client import Turn
from xatro.games.christmas.grid import bits, grid_of
from xatro.games.christmas.maze import Maze
from xatro.games.christmas.reading import maze_of

_TURNS_AHEAD = 2
_HURRY_SECONDS = 0.25
"""With less than this in hand, it looks only one turn ahead."""

# Values, in moves.
_WIN = 1_000
_WALL_IN_HAND = 1.1
_HAMMER_IN_HAND = 2.5
_BEEN_HERE = 0.4


class _Runner(Struct, frozen=True):
    square: int
    goal: int
    needs_present: bool
    walls: int | None
    hammer: bool


class _Position(Struct, frozen=True):
    """`mover` is about to play."""

    maze: Maze
    mover: _Runner
    rival: _Runner
    presents: int
    candies: int
    again: bool = False
    """Whether `mover` played the last turn too, and took a candy cane."""


def play(turn: Turn) -> str:
    view = turn.view
    if view["players"][view["team"]]["square"] is None:
        return _choose_column(view)
    position = _read(view)
    search = _Search(view)
    visits: Counter[tuple[int, int]] = turn.memory.setdefault("visits", Counter())
    visits[position.mover.square, position.maze.open] += 1

    options = [(line, search.after_line(position, line)) for line in turn.legal]
    turn.random.shuffle(options)
    options.sort(key=lambda option: -search.worth(option[1], 0, -inf, inf))
    hurried = turn.seconds_left is not None and turn.seconds_left < _HURRY_SECONDS
    best, best_line = -inf, options[0][0]
    for line, after in options:
        me = after.mover if after.again else after.rival
        # Without this, it could step to and fro for ever to put off a wall that it foresees.
        staleness = _BEEN_HERE * visits[me.square, after.maze.open]
        worth = search.worth(after, 0 if hurried else _TURNS_AHEAD - 1, best + staleness, inf)
        if worth - staleness > best + 1e-9:
            best, best_line = worth - staleness, line
    return best_line


class _Search:
    def __init__(self, view: Mapping[str, Any]) -> None:
        self.grid = grid_of(view["size"])
        self.side_jumps = view["sidejump"] == "always"
        self.may_cross = view["crossing"] == "on"

    def worth(self, after: _Position, depth: int, low: float, high: float) -> float:
        """What `after` is worth to whoever just played. Exact only between `low` and `high`."""
        if after.again:
            return self._best(after, max(depth, 1), low, high)
        if after.rival.square & after.rival.goal and not after.rival.needs_present:
            return _WIN + depth
        return -(self._best(after, depth, -high, -low) if depth else _lead(after))

    def _best(self, position: _Position, depth: int, low: float, high: float) -> float:
        best = -inf
        for after in self._replies(position):
            best = max(best, self.worth(after, depth - 1, max(low, best), high))
            if best >= high:
                break
        return _lead(position) if best == -inf else best

    def _replies(self, position: _Position) -> Iterator[_Position]:
        maze, mover, rival = position.maze, position.mover, position.rival
        for square in maze.moves(mover.square, rival.square, self.side_jumps).values():
            yield _moved(position, square)
        if mover.hammer:
            for segment in maze.walled_sides(mover.square).values():
                yield _hammered(position, segment)
        if mover.walls != 0:
            routes = [(runner.square, runner.goal) for runner in (mover, rival)]
            for runner in (mover, rival):
                if runner.needs_present:
                    routes += [(runner.square, present) for present in bits(position.presents)]
            walls = self.grid.covering(_way(maze, rival, position.presents))
            for wall in bits(maze.placeable(routes, self.may_cross, walls)):
                yield _walled(position, wall)

    def after_line(self, position: _Position, line: str) -> _Position:
        maze, square = position.maze, position.mover.square
        if line[0] == "w":
            return _walled(position, self.grid.wall[line[1:]])
        if line[0] == "h":
            return _hammered(position, maze.walled_sides(square)[line[1]])
        return _moved(
            position, maze.moves(square, position.rival.square, self.side_jumps)[line[1:]]
        )


def _moved(position: _Position, square: int) -> _Position:
    mover, presents, candies = position.mover, position.presents, position.candies
    if mover.needs_present and square & presents:
        mover, presents = replace(mover, needs_present=False), presents ^ square
    mover = replace(mover, square=square)
    if square & candies:
        return _Position(position.maze, mover, position.rival, presents, candies ^ square, True)
    return _Position(position.maze, position.rival, mover, presents, candies)


def _walled(position: _Position, wall: int) -> _Position:
    mover = position.mover
    if mover.walls is not None:
        mover = replace(mover, walls=mover.walls - 1)
    maze = position.maze.with_wall(wall)
    return _Position(maze, position.rival, mover, position.presents, position.candies)


def _hammered(position: _Position, segment: int) -> _Position:
    maze, mover = position.maze.without_segment(segment), replace(position.mover, hammer=False)
    return _Position(maze, position.rival, mover, position.presents, position.candies)


def _lead(position: _Position) -> float:
    """How many moves ahead the mover is, counting what each player has in hand."""
    lead = 0.5
    for runner, sign in ((position.mover, 1), (position.rival, -1)):
        moves = sum(len(leg) - 1 for leg in _legs(position.maze, runner, position.presents))
        in_hand = _WALL_IN_HAND * (runner.walls or 0) + _HAMMER_IN_HAND * runner.hammer
        lead += sign * (in_hand - moves)
    return lead


def _legs(maze: Maze, runner: _Runner, presents: int) -> list[list[int]]:
    """The waves of the shortest way to win: to the goal row, by way of a present if need be."""
    if not runner.needs_present:
        return [_waves(maze, runner.square, runner.goal)]
    ways = [[_waves(maze, runner.square, p), _waves(maze, p, runner.goal)] for p in bits(presents)]
    return min(ways, key=lambda legs: len(legs[0]) + len(legs[1]))


def _waves(maze: Maze, start: int, targets: int) -> list[int]:
    """The squares first reached after 0, 1, 2... moves. The last wave holds only targets."""
    waves = [wave := start]
    seen = start
    while wave and not wave & targets:
        wave = maze.spread(wave) & ~seen
        seen |= wave
        waves.append(wave)
    waves[-1] &= targets
    return waves


def _way(maze: Maze, runner: _Runner, presents: int) -> int:
    """The segments on one shortest way. Only a wall on one of them can slow the runner."""
    grid = grid_of(maze.size)
    squares = maze.portals
    for waves in _legs(maze, runner, presents):
        choices = waves[-1]
        for wave in reversed(waves):
            choices &= wave
            squares |= (square := choices & -choices)
            choices = maze.spread(square)
    return squares & squares >> grid.stride | (squares & squares >> 1) << grid.area


def _choose_column(view: Mapping[str, Any]) -> str:
    grid, position = grid_of(view["size"]), _read(view)
    seat = view["teams"].index(view["team"])

    def cost(column: str) -> tuple[int, int]:
        runner = replace(position.mover, square=grid.square[grid.start(seat, column)])
        moves = sum(map(len, _legs(position.maze, runner, position.presents)))
        return moves, abs(grid.columns.index(column) - grid.size // 2)

    return min(grid.columns, key=cost)


def _read(view: Mapping[str, Any]) -> _Position:
    grid = grid_of(view["size"])

    def squares(kind: str) -> int:
        return sum(grid.square[name] for name in view[kind])

    def runner(player: Mapping[str, Any]) -> _Runner:
        return _Runner(
            grid.square.get(player["square"], 0),
            grid.rows[player["goal_row"]],
            view["ranked"] and not player["present"],
            player["walls_left"],
            player["hammer"],
        )

    players = dict(view["players"])
    mover = runner(players.pop(view["team"]))
    return _Position(
        maze_of(view), mover, runner(*players.values()), squares("presents"), squares("candies")
    )
