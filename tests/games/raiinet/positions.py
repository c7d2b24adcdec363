"""Matches in a chosen position. Red is player 1, and both sides have `LINKS`:

a V1, b D4, c V3, d V2, e D3, f V4, g D2, h D1, and the same in capitals.
"""

from tests.table import RulesTestCase, Table
from xatro.engine import PUBLIC
from xatro.games.raiinet import RAIInet

LINKS = "V1 D4 V3 V2 D3 V4 D2 D1"


class Position(Table):
    """A one-letter keyword puts that link on a square, or with `None` off the board."""

    def __init__(self, red="LFDSP", blue="LFDSP", **options):
        squares = {name: options.pop(name) for name in list(options) if len(name) == 1}
        super().__init__(RAIInet, **options)
        self.play(f"setup {red} {LINKS}", f"setup {blue} {LINKS}")
        for letter, square in squares.items():
            self.state.links[letter].square = square

    def at(self, letters):
        return [self.state.links[letter].square for letter in letters]

    @property
    def revealed(self):
        """The values that an onlooker sees."""
        links = self.world.snapshot(PUBLIC)["links"]
        return {letter: link["value"] for letter, link in links.items() if link["value"]}

    @property
    def downloaded(self):
        """Red's downloads and then blue's, as the display counts them."""
        lines = RAIInet.display(self.world.snapshot(PUBLIC)).splitlines()
        return " / ".join(line[12:] for line in lines if line.startswith("Downloaded: "))


def played(*lines, **position):
    table = Position(**position)
    table.play(*lines)
    return table


class PositionTestCase(RulesTestCase):
    def assertLineRefused(self, code, table, line):
        return self.assertRefused(code, table, table.state.mover, "play", line)
