"""The Christmas race: the Grinch and Santa cross a board while walling each other in."""

from xatro.games.christmas.notation import is_command
from xatro.games.christmas.rules import ChristmasRace

__all__ = ["ChristmasRace", "is_command"]
