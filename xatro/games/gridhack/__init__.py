"""Gridhack: rooks in the dark, on a floor that falls away behind them.

Besides the game, this exports what a chat gateway needs to configure it and word it.
"""

from xatro.games.gridhack.game import Gridhack
from xatro.games.gridhack.programs import PROGRAMS
from xatro.games.gridhack.settings import GridhackSettings, read_programs, read_size
from xatro.games.gridhack.wording import renamed, sight_text

__all__ = [
    "PROGRAMS",
    "Gridhack",
    "GridhackSettings",
    "read_programs",
    "read_size",
    "renamed",
    "sight_text",
]
