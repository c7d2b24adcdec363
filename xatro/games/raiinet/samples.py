"""Lines for random play that `legal()` does not list: chosen hands, and likely mistakes."""

from random import Random

from xatro.engine import Call
from xatro.games.raiinet.board import DIRECTIONS, SIZE, VALUES
from xatro.games.raiinet.cards import BY_NUMBER
from xatro.games.raiinet.projection import draw_cards
from xatro.games.raiinet.state import RAIInetState


def sample_call(state: RAIInetState, team: str, random: Random) -> Call:
    if not state.started or not state.sides[state.player_of(team)].ready:
        hand = "".join(draw_cards(state, random, []))
        placement = " ".join(random.sample(VALUES, len(VALUES)))
        return "play", [f"setup {hand} {random.choice([placement, ''])}"]
    link, number = random.choice(list(state.links)), random.randint(1, max(BY_NUMBER))
    lines = [
        f"move {link} {random.choice(list(DIRECTIONS))}",
        f"ability {number} {link}",
        f"ability {number} {random.randint(0, SIZE)} {random.randint(0, SIZE)}",
        random.choice(["abilities", "board"]),
    ]
    return "play", [random.choice(lines)]
