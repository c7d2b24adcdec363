"""The rules of the Christmas race."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import asdict
from zope.interface import implementer

from xatro.engine import (
    TURN,
    WAITING,
    Call,
    IWaiting,
    Refusal,
    TurnGame,
    View,
    Viewer,
    events_in,
    quoted,
)
from xatro.games.christmas import events, notation, picture, text
from xatro.games.christmas.events import (
    CandyTaken,
    PawnMoved,
    PawnPlaced,
    PresentTaken,
    SegmentBroken,
    TurnSkipped,
    WallPlaced,
)
from xatro.games.christmas.grid import Grid, grid_of
from xatro.games.christmas.layout import draw_board
from xatro.games.christmas.maze import Route
from xatro.games.christmas.phases import ITurn
from xatro.games.christmas.settings import ChristmasSettings
from xatro.games.christmas.state import ChristmasState, Player

REACHED_GOAL = "reached-goal"


@implementer(ITurn)
class ChristmasRace(TurnGame[ChristmasState, ChristmasSettings]):
    """The Grinch and Santa race to opposite sides, and place walls in each other's way."""

    name = "christmas"
    title = "The Christmas race"
    credit = "The WOK Christmas Competition, by canta#5556, jis#2505 and EmanSza#5474."
    phases = {TURN: ITurn, WAITING: IWaiting}
    events = events_in(events)

    def on_start(self) -> None:
        teams, grid = self.state.teams, self._grid
        self.emit(draw_board(self.settings, self.chance))
        self.set_order(teams)
        choosing = self.settings.start == "choose"
        if not choosing:
            for seat, team in enumerate(teams):
                self.emit(PawnPlaced(team, grid.start(seat, grid.columns[grid.size // 2])))
        self.begin_turn(teams[0], counted=not choosing)

    # Actions.

    def choose(self, column: str) -> None:
        grid, team = self._grid, self.mover
        if self._player.square is not None:
            raise Refusal("already-chosen", "you have a column; now move (mw) or wall (whc7)")
        if len(column) != 1 or column.lower() not in grid.columns:
            raise Refusal("off-board", f"the columns are a to {grid.columns[-1]}")
        seat = self.state.teams.index(team)
        self.emit(PawnPlaced(team, grid.start(seat, column.lower())))
        self.begin_turn(self.after(team), counted=seat == 1)

    def move(self, steps: str) -> str:
        state, team, player = self.state, self.mover, self._player
        self._require_column()
        steps, moves = steps.lower(), self._moves()
        if steps not in moves:
            raise _illegal_move(steps, moves)
        square = self._grid.name[moves[steps]]
        self.emit(PawnMoved(team, steps, square))
        if square in state.presents and not player.present:
            self.emit(PresentTaken(team, square))
        if int(square[1:]) == player.goal_row and (player.present or not self.settings.ranked):
            self.win(team, REACHED_GOAL)
        elif square in state.candies:
            self.emit(CandyTaken(team, square))
            self._give_turn(team)
        else:
            self._give_turn(self.after(team))
        return square

    def wall(self, direction: str, square: str) -> None:
        grid, maze = self._grid, self.state.maze
        self._require_column()
        name = direction + notation.read_square(square)
        wall = grid.wall.get(name)
        if wall is None:
            last = f"{grid.columns[-2]}{grid.size - 1}"
            raise Refusal(
                "off-board", f"a wall's square is from a1 to {last}, not {quoted(square)}"
            )
        if self._player.walls_left == 0:
            raise Refusal("no-walls-left", "you have no wall left to place")
        if wall & maze.overlapping():
            raise Refusal("wall-overlaps", f"w{name} would lie on another wall")
        if self.settings.crossing == "off" and wall & maze.crossing():
            raise Refusal("wall-crosses", f"w{name} would cross a wall, and crossing is off")
        if maze.severing(wall, self._goal_routes()):
            raise Refusal("blocks-goal", f"w{name} would leave a player no route to their goal")
        if self.state.presents and maze.severing(wall, self._present_routes()):
            raise Refusal("blocks-present", f"w{name} would cut a player off from a present")
        self.emit(WallPlaced(self.mover, name))
        self._give_turn(self.after(self.mover))

    def hammer(self, side: str) -> None:
        self._require_column()
        if not self._player.hammer:
            cause = "you have used your hammer" if self.settings.hammers else "hammers are off"
            raise Refusal("no-hammer", cause)
        blows = self._blows()
        if side not in blows:
            instead = (
                f"try {' or '.join(f'h{s}' for s in blows)}" if blows else "stand by one first"
            )
            raise Refusal("nothing-to-break", f"there is no wall on that side of you; {instead}")
        self.emit(SegmentBroken(self.mover, side, self._grid.segment_name[blows[side]]))
        self._give_turn(self.after(self.mover))

    def _give_turn(self, team: str) -> None:
        # The other player is never stuck too: the two pawns would have no other square in reach.
        self.begin_turn(team)
        if self.state.outcome is None and not (self._moves() or self._blows() or self._walls()):
            self.emit(TurnSkipped(team))
            self.end_turn()

    def _require_column(self) -> None:
        if self._player.square is None:
            last = self._grid.columns[-1]
            raise Refusal("choose-first", f"first choose a column to start in, from a to {last}")

    # What the mover can do.

    @cached_property
    def _grid(self) -> Grid:
        return grid_of(self.settings.size)

    @property
    def _player(self) -> Player:
        return self.state.players[self.mover]

    def _pawn(self, player: Player) -> int:
        return self._grid.square[player.square or ""]

    def _moves(self) -> dict[str, int]:
        mover, rival = self.state.players.values()
        if mover is not self._player:
            mover, rival = rival, mover
        side_jumps = self.settings.sidejump == "always"
        return self.state.maze.moves(self._pawn(mover), self._pawn(rival), side_jumps)

    def _blows(self) -> dict[str, int]:
        player = self._player
        return self.state.maze.walled_sides(self._pawn(player)) if player.hammer else {}

    def _walls(self) -> int:
        if self._player.walls_left == 0:
            return 0
        routes = self._goal_routes()
        if self.state.presents:
            routes += self._present_routes()
        return self.state.maze.placeable(routes, self.settings.crossing == "on")

    def _goal_routes(self) -> list[Route]:
        rows = self._grid.rows
        return [(self._pawn(p), rows[p.goal_row]) for p in self.state.players.values()]

    def _present_routes(self) -> list[Route]:
        return [
            (self._pawn(player), self._grid.square[present])
            for present in self.state.presents
            for player in self.state.players.values()
            if not player.present
        ]

    # Lines and views.

    def parse(self, line: str) -> Call:
        return notation.read_line(line)

    def legal_lines(self) -> list[str]:
        player = self._player
        if player.square is None:
            return list(self._grid.columns)
        lines = ["m" + steps for steps in self._moves()]
        if player.hammer:
            lines += ["h" + side for side in self._blows()]
        if walls := self._walls():
            lines += self._grid.wall_lines(walls)
        return lines

    def project(self, viewer: Viewer) -> Mapping[str, Any]:
        state, settings = self.state, self.settings
        return {
            "size": settings.size,
            "ranked": settings.ranked,
            "crossing": settings.crossing,
            "sidejump": settings.sidejump,
            "players": {team: asdict(player) for team, player in state.players.items()},
            "walls": state.walls,
            "stubs": state.stubs,
            "portals": state.portals,
            "presents": state.presents,
            "candies": state.candies,
            "last_action": state.last_action,
        }

    @classmethod
    def display(cls, view: View) -> str:
        return text.display(view)

    @classmethod
    def picture(cls, view: View) -> str:
        return picture.picture(view)


def _illegal_move(steps: str, moves: Mapping[str, int]) -> Refusal:
    if any(move.startswith(steps) for move in moves):
        cause = "needs another letter, since nobody stops on the other player or on a portal"
    elif steps.startswith(tuple(moves)):
        cause = "has too many letters, since only a jump or a portal allows another step"
    else:
        cause = "is not open to you"
    instead = f"you can play {', '.join(f'm{m}' for m in moves)}" if moves else "you cannot move"
    return Refusal("illegal-move", f"{quoted('m' + steps)} {cause}; {instead}")
