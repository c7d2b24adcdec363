"""Any turn-based game's `random`: a legal line, chosen blindly."""

from xatro.client import Turn


def play(turn: Turn) -> str:
    return turn.random.choice(turn.legal)
