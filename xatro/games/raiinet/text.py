"""The text display."""

from xatro.engine import View
from xatro.games.raiinet.board import LETTERS, SIZE
from xatro.games.raiinet.cards import CARDS
from xatro.games.raiinet.state import Side

_RULE = "=" * SIZE


def display(view: View) -> str:
    lines = [*_summary(view, 1), _RULE, *view["board"], _RULE, *_summary(view, 2)]
    if view["outcome"]:
        lines.append(announcement(view))
    return "\n".join(lines)


def announcement(view: View) -> str:
    """How a finished match came out."""
    first = next(iter(view["outcome"]["ranking"]), ())
    if not first or not view["started"]:
        return "The game ended with no result."
    if len(first) > 1:
        return "The game is a draw."
    return f"Player {view['teams'].index(first[0]) + 1} wins!"


def list_hand(side: Side) -> str:
    return "\n".join(
        f"{place}: {CARDS[letter].name} ({'used' if place in side.used else 'unused'})"
        for place, letter in enumerate(side.hand, 1)
    )


def _summary(view: View, player: int) -> list[str]:
    side, links = view["sides"][player - 1], view["links"]
    values = [f"{letter}: {links[letter]['value'] or '?'}" for letter in LETTERS[player]]
    return [
        f"Player {player}:",
        f"Downloaded: {side['data']}D, {side['viruses']}V",
        f"Abilities: {side['cards_left']}",
        " ".join(values[:4]),
        " ".join(values[4:]),
    ]
