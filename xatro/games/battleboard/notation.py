"""BattleBoard's lines: reading them, and listing the legal ones."""

import re
from functools import lru_cache

from xatro.engine import Call, Refusal, View, quoted

_USAGE = {
    "move": "move PLAYER X Y",
    "pass": "pass",
    "withdraw": "withdraw",
    "say": "say TEXT",
    "tell": "tell PLAYER TEXT",
    "history": "history",
}
_INTEGER = re.compile(r"[-+]?[0-9]+")
# Besides the control characters: what breaks a line, reorders one, or is not valid in UTF-8.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def read_line(line: str) -> Call:
    """The command that a line names, or an `unknown-command` or `bad-arguments` refusal."""
    first, *words = _words(line.strip()) or [""]
    name = first.lower()
    match name, words:
        case "move", [player, x, y] if _INTEGER.fullmatch(x) and _INTEGER.fullmatch(y):
            return name, (player, int(x), int(y))
        case (("pass" | "withdraw" | "history"), []):
            return name, ()
        case "say", [_, *_]:
            return name, (" ".join(words),)
        case "tell", [player, _, *_]:
            return name, (player, " ".join(words[1:]))
    if name in _USAGE:
        numbers = ", where X and Y are whole numbers" if name == "move" else ""
        raise Refusal("bad-arguments", f"write {_USAGE[name]}{numbers}")
    known = ", ".join(_USAGE.values())
    raise Refusal("unknown-command", f"{quoted(first)} is not a command; try {known}")


def clean_message(text: str) -> str:
    """`text` with no control characters, and one space between its words."""
    cleaned = " ".join(_words(_UNSAFE.sub("", text)))
    if not cleaned:
        raise Refusal("bad-arguments", "a message needs some text")
    return cleaned


def why_waiting(view: View) -> str:
    """The line protocol's code for a player whose `move` or `pass` got `wrong-phase`."""
    if not view["started"]:
        return "not-started"
    return "not-in-game" if view["team"] in view["out"] else "not-your-turn"


@lru_cache(maxsize=64)
def bomb_lines(player: str, width: int, height: int) -> tuple[str, ...]:
    prefix = f"move {player} "
    return tuple([prefix + position for position in _positions(width, height)])


@lru_cache(maxsize=16)
def _positions(width: int, height: int) -> list[str]:
    return [f"{x} {y}" for x in range(width) for y in range(height)]


def _words(text: str) -> list[str]:
    return list(filter(None, text.replace("\t", " ").split(" ")))
