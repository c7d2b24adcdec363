"""The eight ability cards. Adding one takes an effect and a row of `CARDS`.

Whether a card may be played depends on public facts alone, so that neither a refusal nor
the list of legal lines gives a secret away.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from msgspec import Struct

from xatro.games.raiinet.board import PORTS, SQUARES, Square
from xatro.games.raiinet.effects import Effects, download, reveal
from xatro.games.raiinet.events import (
    FirewallBuilt,
    LinkPolarized,
    LinksTraded,
    LinkUpgraded,
    Upgrade,
)
from xatro.games.raiinet.state import Link, RAIInetState

Aim = Literal["own", "enemy", "any", "square"]
"""What a card is played on: whose link, or a square with no link on it."""

Objection = tuple[str, str] | None
"""A refusal's code and its sentence, if there is cause for one."""

_SQUARE_WORDS = {(row, column): f"{row} {column}" for row, column in SQUARES}


class Card(Struct, frozen=True):
    """`effect` and `objection` take a `Link` on the board, or a `Square`, as `aim` says."""

    name: str
    aim: Aim
    effect: Callable[[RAIInetState, int, Any], Effects]
    objection: Callable[[RAIInetState, Any], Objection] = lambda state, target: None

    def aims_at(self, player: int, owner: int) -> bool:
        """Whether `player` may play this card on a link of `owner`."""
        return self.aim == "any" or self.aim == ("own" if owner == player else "enemy")

    def targets(
        self, state: RAIInetState, player: int, occupants: Mapping[Square, Link]
    ) -> list[str]:
        """All that `player` may play this card on, as each is written in a line."""
        if self.aim == "square":
            return [
                words
                for square, words in _SQUARE_WORDS.items()
                if square not in occupants and not self.objection(state, square)
            ]
        return [
            link.letter
            for link in occupants.values()
            if self.aims_at(player, link.player) and not self.objection(state, link)
        ]


def _upgrade_card(name: str, upgrade: Upgrade) -> Card:
    def effect(state: RAIInetState, player: int, link: Link) -> Effects:
        yield LinkUpgraded(link.letter, upgrade)

    def objection(state: RAIInetState, link: Link) -> Objection:
        if getattr(link, upgrade):
            return "already-upgraded", f"{link.letter} is {upgrade} already; choose another link"
        return None

    return Card(name, "own", effect, objection)


def _firewall(state: RAIInetState, player: int, square: Square) -> Effects:
    yield FirewallBuilt(state.team_of(player), square)


def _square_taken(state: RAIInetState, square: Square) -> Objection:
    if square in PORTS or square in state.firewalls:
        holds = "a server port" if square in PORTS else "a firewall"
        return "square-taken", f"{square} holds {holds}; choose an empty square"
    return None


def _download(state: RAIInetState, player: int, link: Link) -> Effects:
    yield download(state, player, link, "card")


def _protected(state: RAIInetState, link: Link) -> Objection:
    if link.protected:
        return "link-protected", f"{link.letter} is protected from Download; choose another link"
    return None


def _scan(state: RAIInetState, player: int, link: Link) -> Effects:
    return reveal(link, "scan")


def _polarize(state: RAIInetState, player: int, link: Link) -> Effects:
    yield LinkPolarized(link.letter)


def _trade(state: RAIInetState, player: int, link: Link) -> Effects:
    other = state.links[link.letter.swapcase()]
    yield from reveal(link, "trade")
    yield from reveal(other, "trade")
    yield LinksTraded(link.letter, other.letter)


def _nothing_to_trade_with(state: RAIInetState, link: Link) -> Objection:
    other = link.letter.swapcase()
    if state.links[other].square is None:
        return "link-gone", f"{other} has been downloaded; trade a pair that is on the board"
    return None


CARDS = {
    "L": _upgrade_card("Link boost", "boosted"),
    "F": Card("Firewall", "square", _firewall, _square_taken),
    "D": Card("Download", "enemy", _download, _protected),
    "S": Card("Scan", "enemy", _scan),
    "P": Card("Polarize", "any", _polarize),
    "B": _upgrade_card("Brutal", "brutal"),
    "C": _upgrade_card("Protected", "protected"),
    "T": Card("Trade", "own", _trade, _nothing_to_trade_with),
}
"""Each card by the letter that stands for it in a hand."""

DEFAULT_HAND = "LFDSP"

BY_NUMBER = {6: "B", 7: "C", 8: "T"}
"""Numbers beyond the hand, each of which means the first unused card of a kind."""
