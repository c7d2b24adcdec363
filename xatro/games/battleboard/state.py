"""BattleBoard's state."""

from typing import Any

from xatro.engine import TurnState
from xatro.games.battleboard.board import Board


class BattleBoardState(TurnState):
    boards: dict[str, Board] = {}
    """A team that left before the start keeps its entry, which nothing reads."""
    leaving: tuple[str, ...] = ()
    """Who withdrew during this turn. They are out, but can be bombed until it ends."""
    last_withdrawal: str = ""
    """The reason for the latest withdrawal."""
    last_bomb: dict[str, Any] | None = None
    talked: dict[str, int] = {}
    """Each team's messages since it last finished a turn."""

    def targets(self) -> list[str]:
        """Whose boards can be bombed, in seat order."""
        if not self.out:
            return self.teams
        return [team for team in self.teams if team not in self.out or team in self.leaving]

    def close_turn(self, team: str) -> None:
        self.leaving = ()
        self.talked.pop(team, None)

    def count_message(self, team: str) -> None:
        self.talked[team] = self.talked.get(team, 0) + 1
