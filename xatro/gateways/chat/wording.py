"""The game's words, made fit for a chat."""

import re
from collections.abc import Mapping


def with_names(text: str, names: Mapping[str, str]) -> str:
    """`text` with each team's name replaced by what the chat calls that person."""
    teams = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(teams, lambda found: names[found[0]], text) if names else text


def sentence(words: str) -> str:
    """A refusal's words, to stand alone in a message."""
    return words[:1].upper() + words[1:] + "." * (not words.endswith((".", "?", "!")))
