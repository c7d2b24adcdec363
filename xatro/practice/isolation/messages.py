"""What a referee and a bot's process say to each other: plain data, after its length."""

import struct
from typing import Any

from msgspec import Struct

from xatro.client import plain

LENGTH = struct.Struct("!Q")


class Limits(Struct, frozen=True):
    """What one bot may use in one match. Times are of the processor, not of the clock."""

    move_seconds: float = 10.0
    """To load, and then between any two waits."""
    match_seconds: float = 300.0
    memory_mb: int = 1024
    output_mb: int = 32


class Start(Struct, frozen=True):
    """The first message to a bot's process, and all that it learns but for its answers."""

    game: str
    bot: str
    folder: str
    """The working directory."""
    team: str
    seed: bytes
    limits: Limits


def framed(value: Any) -> bytes:
    data = plain.pack(value)
    return LENGTH.pack(len(data)) + data
