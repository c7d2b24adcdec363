"""BattleBoard: bomb your rivals' hidden cities before they find yours."""

from xatro.games.battleboard.notation import read_line, why_waiting
from xatro.games.battleboard.rules import BattleBoard

__all__ = ["BattleBoard", "read_line", "why_waiting"]
