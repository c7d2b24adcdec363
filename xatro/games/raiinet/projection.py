"""What each viewer sees, and its counterpart: a fresh draw of all that they do not."""

from collections import Counter
from operator import itemgetter
from random import Random
from typing import Any

from xatro.engine import View, Viewer
from xatro.games.raiinet.board import LETTERS, PLAYERS, PORTS, SIZE, SQUARES, flipped
from xatro.games.raiinet.cards import CARDS
from xatro.games.raiinet.state import RAIInetState

_FIREWALL_MARKS = {1: "m", 2: "w"}
_BARE_BOARD = ["S" if square in PORTS else "." for square in SQUARES]
_ROWS = itemgetter(*(slice(start, start + SIZE) for start in range(0, SIZE * SIZE, SIZE)))


def project(state: RAIInetState, viewer: Viewer) -> View:
    known = _known_players(state, viewer)
    settings, last = state.settings, state.last_move
    return {
        "player": state.player_of(viewer.team) if viewer.team in state.teams else None,
        "setting_up": not state.sides[2].ready,
        "board": _rows(state),
        "links": {
            letter: {
                "player": link.player,
                "square": link.square,
                "value": ((seen := link.revealed or link.player in known) and link.value) or None,
                "dealt": (seen and link.dealt) or None,
                "revealed": link.revealed,
                "polarized": link.polarized,
                "boosted": link.boosted,
                "brutal": link.brutal,
                "protected": link.protected,
                "downloaded_by": link.downloaded_by,
            }
            for letter, link in state.links.items()
        },
        "firewalls": [{"square": at, "player": owner} for at, owner in state.firewalls.items()],
        "sides": [_side(state, player, player in known) for player in PLAYERS],
        "cards_this_turn": state.cards_this_turn,
        "last_move": last and {"link": last[0], "from": last[1], "direction": last[2]},
        "settings": {
            "data_to_win": settings.data_to_win,
            "viruses_to_lose": settings.viruses_to_lose,
            "hand_size": settings.hand_size,
            "copies_per_card": settings.copies_per_card,
            "cards_per_turn": settings.cards_per_turn,
            "boost_squares": settings.boost_squares,
        },
    }


def redraw(state: RAIInetState, viewer: Viewer, random: Random) -> None:
    """Deal the face-down links and the unused cards again, true to all that is public."""
    known = _known_players(state, viewer)
    for player, side in state.sides.items():
        if player in known or not side.ready:
            continue
        links = [state.links[letter] for letter in LETTERS[player]]
        hidden = [link for link in links if not link.revealed]
        values = random.sample([link.dealt for link in hidden], len(hidden))
        for link, value in zip(hidden, values, strict=True):
            link.dealt, link.value = value, flipped(value) if link.polarized else value
        played = [side.hand[place - 1] for place in side.used]
        hand = played + draw_cards(state, random, played)
        places = random.sample(range(1, len(hand) + 1), len(hand))
        side.hand = "".join(letter for _, letter in sorted(zip(places, hand, strict=True)))
        side.used = places[: len(played)]


def draw_cards(state: RAIInetState, random: Random, held: list[str]) -> list[str]:
    """Cards at random that make `held` up to a full and lawful hand."""
    settings = state.settings
    deck = Counter(dict.fromkeys(CARDS, settings.copies_per_card)) - Counter(held)
    return random.sample(list(deck.elements()), settings.hand_size - len(held))


def _known_players(state: RAIInetState, viewer: Viewer) -> list[int]:
    return [player for player, team in enumerate(state.teams, 1) if viewer.knows(team)]


def _rows(state: RAIInetState) -> list[str]:
    marks = _BARE_BOARD.copy()
    for (row, column), player in state.firewalls.items():
        marks[row * SIZE + column] = _FIREWALL_MARKS[player]
    for link in state.links.values():
        if link.square:
            marks[link.square[0] * SIZE + link.square[1]] = link.letter
    return list(_ROWS("".join(marks)))


def _side(state: RAIInetState, player: int, known: bool) -> dict[str, Any]:
    side = state.sides[player]
    return {
        "data": side.data,
        "viruses": side.viruses,
        "cards_left": state.settings.hand_size - len(side.used),
        "played": "".join([side.hand[place - 1] for place in side.used]),
        "hand": side.hand if known and side.ready else None,
        "used": side.used if known and side.ready else None,
    }
