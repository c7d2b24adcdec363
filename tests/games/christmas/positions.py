"""A Christmas race set up as a test wants it."""

from tests.table import Table
from xatro.games.christmas import ChristmasRace
from xatro.games.christmas.events import BoardLaid, PawnPlaced


def race(red="e9", blue="e1", *, barriers="", portals="", presents="", candies="", **settings):
    """Red, the Grinch, is to play. Each list is of names with spaces between."""
    table = Table(ChristmasRace, start="centre", barriers=0, ranked=bool(presents), **settings)
    board = BoardLaid(*(tuple(names.split()) for names in (portals, barriers, presents, candies)))
    table.given(board, PawnPlaced("red", red), PawnPlaced("blue", blue))
    return table


def legal(table, start=""):
    return {line for line in table.call(table.state.mover, "legal") if line.startswith(start)}
