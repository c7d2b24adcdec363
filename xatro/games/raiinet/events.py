"""RAIInet's events. All are public, and a value is in one only once it is revealed."""

from collections.abc import Mapping
from typing import Any, Literal

from xatro.engine import Private, PublicEvent
from xatro.games.raiinet.board import LETTERS, Square, flipped, is_data
from xatro.games.raiinet.state import RAIInetState, Side

Upgrade = Literal["boosted", "brutal", "protected"]
RevealCause = Literal["battle", "firewall", "scan", "trade"]
DownloadCause = Literal["edge", "port", "firewall", "battle", "card"]

_HOW_DOWNLOADED = {
    "edge": "off the far edge",
    "port": "at a server port",
    "firewall": "at a firewall",
    "battle": "after the battle",
    "card": "by card",
}


class SideSetUp(PublicEvent, frozen=True, tag="side-set-up"):
    """A team chose its cards, and the values of its links in the order of their letters."""

    team: str
    hand: Private[str]
    placement: Private[tuple[str, ...]]

    def apply(self, state: RAIInetState) -> None:
        player = state.player_of(self.team)
        state.sides[player] = Side(ready=True, hand=self.hand)
        for letter, value in zip(LETTERS[player], self.placement, strict=True):
            link = state.links[letter]
            link.value = link.dealt = value

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        if "hand" not in told:
            return f"{told['team']} set up in secret."
        cards = f" and the cards {told['hand']}" if told["hand"] else ""
        return f"{told['team']} set up with the links {' '.join(told['placement'])}{cards}."


class LinkMoved(PublicEvent, frozen=True, tag="link-moved"):
    """A link landed on `square`, or left by the far edge. What it met there comes next."""

    team: str
    link: str
    direction: str
    square: Square | None

    def apply(self, state: RAIInetState) -> None:
        link = state.links[self.link]
        state.last_move = link.square and (self.link, link.square, self.direction)
        state.cards_this_turn = 0
        link.square = self.square

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        where = f"to {tuple(told['square'])}" if told["square"] else "off the board"
        return f"{told['team']} moved {told['link']} {told['direction']} {where}."


class LinkRevealed(PublicEvent, frozen=True, tag="link-revealed"):
    """A link turned face up, for everyone and for good."""

    link: str
    value: str
    cause: RevealCause
    says = "The {cause} revealed {link} as {value}."

    def apply(self, state: RAIInetState) -> None:
        state.links[self.link].revealed = True


class BattleFought(PublicEvent, frozen=True, tag="battle-fought"):
    """Two links met. The loser's download comes next."""

    attacker: str
    defender: str
    winner: str
    says = "{attacker} attacked {defender}, and {winner} won."


class LinkDownloaded(PublicEvent, frozen=True, tag="link-downloaded"):
    """`team` downloaded a link, which reveals it."""

    team: str
    link: str
    value: str
    cause: DownloadCause

    def apply(self, state: RAIInetState) -> None:
        link, player = state.links[self.link], state.player_of(self.team)
        link.square, link.revealed, link.downloaded_by = None, True, player
        if is_data(self.value):
            state.sides[player].data += 1
        else:
            state.sides[player].viruses += 1

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        how = _HOW_DOWNLOADED[told["cause"]]
        return f"{told['team']} downloaded {told['link']} ({told['value']}) {how}."


class CardPlayed(PublicEvent, frozen=True, tag="card-played"):
    """A team spent the card at `place` in its hand, on a link or a square."""

    team: str
    card: str
    target: str | Square
    place: Private[int]

    def apply(self, state: RAIInetState) -> None:
        state.sides[state.player_of(self.team)].used.append(self.place)
        state.cards_this_turn += 1

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        target = told["target"] if isinstance(told["target"], str) else tuple(told["target"])
        return f"{told['team']} played {told['card']} on {target}."


class LinkUpgraded(PublicEvent, frozen=True, tag="link-upgraded"):
    """A link gained a power that lasts while it is on the board."""

    link: str
    upgrade: Upgrade

    def apply(self, state: RAIInetState) -> None:
        setattr(state.links[self.link], self.upgrade, True)


class FirewallBuilt(PublicEvent, frozen=True, tag="firewall-built"):
    """A team put a firewall on a square, for the rest of the match."""

    team: str
    square: Square

    def apply(self, state: RAIInetState) -> None:
        state.firewalls[self.square] = state.player_of(self.team)


class LinkPolarized(PublicEvent, frozen=True, tag="link-polarized"):
    """A link changed from data to virus or back; which of the two is not told."""

    link: str

    def apply(self, state: RAIInetState) -> None:
        link = state.links[self.link]
        link.value, link.polarized = flipped(link.value), not link.polarized


class LinksTraded(PublicEvent, frozen=True, tag="links-traded"):
    """Two revealed links swapped their values, and nothing else."""

    link: str
    other: str
    says = "{link} and {other} swapped values."

    def apply(self, state: RAIInetState) -> None:
        link, other = state.links[self.link], state.links[self.other]
        link.value, other.value = other.value, link.value


class TurnSkipped(PublicEvent, frozen=True, tag="turn-skipped"):
    """A team with no link on the board lost its turn."""

    team: str
    says = "{team} has no link to move."
