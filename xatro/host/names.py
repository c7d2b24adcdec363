"""Teams' and bots' names.

A name from elsewhere (`bot:strong`, `irc:Bob`) has a prefix and a colon, which no
registered team's can have, so it can never pass for one.
"""

import re
from collections.abc import Sequence

from xatro.engine import Refusal, quoted

ORGANISER_NAME = "organiser"
HOUSE_PREFIX = "bot:"
GUEST_PREFIX = "web:"
NAME_LENGTH = 32
DISPLAY_NAME_LENGTH = 100

_NAME = re.compile(rf"[A-Za-z0-9_-]{{1,{NAME_LENGTH}}}")
_JOINERS = str.maketrans("", "", "\u200c\u200d")  # Emoji and Persian need them.
_RESERVED = ("public", ORGANISER_NAME)


def check_name(name: str, kind: str) -> None:
    if not _NAME.fullmatch(name):
        rule = f"1 to {NAME_LENGTH} letters, digits, - or _"
        raise Refusal("bad-name", f"a {kind}'s name is {rule}, not {quoted(name)}")
    if name.lower() in _RESERVED:
        raise Refusal("bad-name", f"{name} is reserved; choose another name")


def house_teams(bots: Sequence[str]) -> list[str]:
    """The seats of these built-in bots. A second `bot:strong` is `bot:strong:2`."""
    copies = (bots[: place + 1].count(bot) for place, bot in enumerate(bots))
    return [
        HOUSE_PREFIX + bot + f":{copy}" * (copy > 1) for bot, copy in zip(bots, copies, strict=True)
    ]


def guest_team(namespace: str, name: str) -> str:
    """The team of someone who came through a gateway. A team's name cannot hold a slash."""
    return f"{namespace}:{name.replace('%', '%25').replace('/', '%2F')}"


def guest_name(namespace: str, team: str) -> str:
    """The reverse of `guest_team`; empty for a team from anywhere else."""
    prefix, _, name = team.partition(":")
    return name.replace("%2F", "/").replace("%25", "%") if prefix == namespace else ""


def check_team(name: str, display_name: str) -> None:
    check_name(name, "team")
    printable = display_name.translate(_JOINERS).isprintable()
    if len(display_name) > DISPLAY_NAME_LENGTH or not printable:
        rule = f"at most {DISPLAY_NAME_LENGTH} printable characters"
        raise Refusal("bad-name", f"the display name of {name} must be {rule}")


def suggest_name(text: str) -> str:
    """A legal name close to `text`, with room left for a number."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", text)[:28].strip("-") or "team"
    return f"{name}-1" if name.lower() in _RESERVED else name


def numbered(names: list[str]) -> list[str]:
    """The names, with `-2`, `-3` and so on added to repeats, whatever their case."""
    unique: dict[str, str] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate.lower() in unique:
            copy += 1
            candidate = f"{name}-{copy}"
        unique[candidate.lower()] = candidate
    return list(unique.values())
