"""What passes between the race and Discord, as plain values."""

import re
from collections.abc import Callable

from msgspec import Struct

_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|:(?=\S)")


class Person(Struct, frozen=True):
    id: int
    name: str
    """Unique on Discord, unlike a display name."""
    bot: bool = False


class Place(Struct, frozen=True):
    """A channel; or, if `direct`, the direct messages of the user with this id."""

    id: int
    direct: bool = False


class Message(Struct, frozen=True):
    author: Person
    place: Place
    text: str
    mentions: tuple[Person, ...] = ()


class Board(Struct, frozen=True):
    svg: str
    text: str
    """For where a picture may not be posted."""


class Post(Struct, frozen=True):
    text: str
    board: Board | None = None
    spare: bool = False
    """It may be dropped in a flood."""


Send = Callable[[Place, Post, Callable[[], None] | None], None]
"""Queue a post. The callback is called, later, if the bot is not allowed to write there."""


def escaped(text: str) -> str:
    """Text that Discord shows as it is: no formatting, link, emoji or mention."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\N{ZERO WIDTH SPACE}")
