"""Reading what players write: command lines, hands and placements."""

import re
from collections import Counter

from xatro.engine import Call, Refusal, quoted
from xatro.games.raiinet.board import VALUES
from xatro.games.raiinet.cards import CARDS
from xatro.games.raiinet.phases import WORD_LENGTH
from xatro.games.raiinet.settings import RAIInetSettings

_COMMENT = re.compile(r"(?<!\S)#.*")
_NUMBER = re.compile(r"-?[0-9]+")
_PLACEMENT_TOKEN = re.compile(r"[VD][0-9]+|\w+|\S", re.IGNORECASE)

_FORMS = {
    "move": ((2,), "move takes a link and a direction, as in: move a down"),
    "ability": (
        (1, 2, 3),
        "ability takes a card's number, then a link or a row and a column, as in: ability 1 b",
    ),
    "abilities": ((0,), "abilities takes nothing after it"),
    "board": ((0,), "board takes nothing after it"),
    "quit": ((0,), "quit takes nothing after it"),
}
"""For each command, how many words may follow it, and what to say otherwise."""


def without_comment(line: str) -> str:
    """A line less its outer spaces, and less anything from a word that starts with `#`."""
    return (_COMMENT.sub("", line) if "#" in line else line).strip()


def parse_line(line: str) -> Call:
    first, *words = line.split() or [""]
    name = first.lower()
    if name == "setup":
        # A placement has digits and a hand has none, so either may be left out.
        hand = words.pop(0) if words and words[0].isalpha() else None
        return name, [hand, " ".join(words) or None]
    if name == "sequence":
        raise Refusal("terminal-only", "a match opens no files; send the commands one by one")
    if name not in _FORMS:
        raise Refusal("unknown-command", f"{quoted(first)} is not one of {', '.join(_FORMS)}")
    counts, usage = _FORMS[name]
    if len(words) not in counts:
        raise Refusal("bad-arguments", usage)
    if words and len(longest := max(words, key=len)) > WORD_LENGTH:
        raise Refusal("bad-arguments", f"{quoted(longest)} is too long; {usage}")
    if name != "ability":
        return "resign" if name == "quit" else name, words
    arguments = [int(word) if _NUMBER.fullmatch(word) else word for word in words]
    if any(isinstance(argument, str) for argument in arguments[::2]):
        raise Refusal("bad-arguments", usage)
    return name, arguments


def read_hand(text: str, settings: RAIInetSettings) -> str:
    """A hand's letters in capitals, or a refusal that names the fault."""
    hand = text.strip().upper()
    for letter in hand:
        if letter not in CARDS:
            known = ", ".join(f"{key} ({card.name})" for key, card in CARDS.items())
            raise Refusal("bad-hand", f"{quoted(letter)} is not a card; the cards are {known}")
    if len(hand) != settings.hand_size:
        raise Refusal(
            "bad-hand", f"a hand has {settings.hand_size} cards, and {quoted(hand)} has {len(hand)}"
        )
    for letter, copies in Counter(hand).items():
        if copies > settings.copies_per_card:
            raise Refusal(
                "bad-hand",
                f"{quoted(hand)} has {copies} of {CARDS[letter].name}, and a hand may have at most "
                f"{settings.copies_per_card} of a kind",
            )
    return hand


def read_placement(text: str) -> tuple[str, ...]:
    """The values of a side's links in letter order, or a refusal that names the fault."""
    values = []
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        for token in _PLACEMENT_TOKEN.findall(line.partition("#")[0]):
            if token.upper() not in VALUES:
                where = f" on line {number}" if len(lines) > 1 else ""
                raise _bad_placement(f"{quoted(token)}{where} is not a link's value")
            values.append(token.upper())
    if not values:
        raise _bad_placement("it lists no links")
    counts = Counter(values)
    faults = [
        f"{value} appears {counts[value]} times" if counts[value] else f"{value} is missing"
        for value in sorted(VALUES, key=lambda value: -counts[value])
        if counts[value] != 1
    ]
    if faults:
        raise _bad_placement(", ".join(faults))
    return tuple(values)


def _bad_placement(fault: str) -> Refusal:
    return Refusal(
        "bad-placement",
        f"{fault}; a placement lists V1 to V4 and D1 to D4 once each, "
        "with only spaces between, as in: V1 D4 V3 V2 D3 V4 D2 D1",
    )
