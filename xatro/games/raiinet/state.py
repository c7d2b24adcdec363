"""The state of a RAIInet match.

A link that is not `revealed` has never been traded, so its value is the one that it was
dealt, flipped if it is `polarized`.
"""

from msgspec import Struct

from xatro.engine import TurnState
from xatro.games.raiinet.board import LETTERS, PLAYERS, Square, start_square


class Link(Struct):
    letter: str
    player: int
    square: Square | None
    """`None` once it has left the board."""
    value: str = ""
    """Such as `D3`. Empty until its side has set up."""
    dealt: str = ""
    """Its value at set-up."""
    revealed: bool = False
    polarized: bool = False
    """Whether Polarize has flipped it an odd number of times."""
    boosted: bool = False
    brutal: bool = False
    protected: bool = False
    downloaded_by: int | None = None


class Side(Struct):
    ready: bool = False
    hand: str = ""
    """The letters of its cards, used ones included."""
    used: list[int] = []
    """The places in `hand`, from 1, of the cards that it has played, in that order."""
    data: int = 0
    viruses: int = 0


class RAIInetState(TurnState):
    sides: dict[int, Side] = {}
    links: dict[str, Link] = {}
    firewalls: dict[Square, int] = {}
    """Each firewall, and whose it is."""
    cards_this_turn: int = 0
    last_move: tuple[str, Square, str] | None = None
    """The link, the square that it left, and the direction."""

    def __post_init__(self) -> None:
        if not self.links:
            self.sides = {player: Side() for player in PLAYERS}
            self.links = {
                letter: Link(letter, player, start_square(player, column))
                for player in PLAYERS
                for column, letter in enumerate(LETTERS[player])
            }

    def player_of(self, team: str) -> int:
        return self.teams.index(team) + 1

    def team_of(self, player: int) -> str:
        return self.teams[player - 1]

    def occupants(self) -> dict[Square, Link]:
        """The links on the board, by square, in the order of their letters."""
        return {link.square: link for link in self.links.values() if link.square}

    def links_of(self, player: int) -> dict[Square, Link]:
        """The same for one side."""
        links = self.links.values()
        return {link.square: link for link in links if link.player == player and link.square}

    def link_at(self, square: Square) -> Link | None:
        for link in self.links.values():
            if link.square == square:
                return link
        return None

    def has_links(self, player: int) -> bool:
        return any(self.links[letter].square for letter in LETTERS[player])
