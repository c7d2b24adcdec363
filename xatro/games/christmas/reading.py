"""Rebuilding the maze from a view, for the picture and for bots."""

from collections.abc import Mapping
from typing import Any

from xatro.games.christmas.grid import grid_of
from xatro.games.christmas.maze import Maze


def maze_of(view: Mapping[str, Any]) -> Maze:
    grid = grid_of(view["size"])
    maze = Maze.empty(grid.size, sum(grid.square[name] for name in view["portals"]))
    for name in view["walls"]:
        maze = maze.with_wall(grid.wall[name])
    for name in view["stubs"]:
        maze = maze.with_segment(grid.segment[name])
    return maze
