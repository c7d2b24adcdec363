"""A match in a file of its own."""

from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from xatro.engine import GameType, Refusal, World
from xatro.journal.records import Damaged, Entry, Header, Unfit, load_world

FORMAT = 1


class _Versioned(Struct):
    xatro_match_format: int


class _File(_Versioned):
    header: Header
    steps: list[tuple[float, Raw]]
    """Each time on the match's clock, with the events at it."""
    transcripts: dict[str, Any] = {}


class SavedMatch(Struct):
    header: Header
    world: World
    transcripts: dict[str, Any]
    """For each team, what its program was given and what it did."""


def encode_match(header: Header, world: World, transcripts: Mapping[str, Any] | None) -> bytes:
    """The file holds every secret of the match, its seed included."""
    timed = groupby(zip(world.log.times, world.log.events, strict=True), lambda pair: pair[0])
    steps = [(at, Raw(msgspec.json.encode([event for _, event in group]))) for at, group in timed]
    return msgspec.json.encode(_File(FORMAT, header, steps, dict(transcripts or {})))


def save_match(
    path: Path, header: Header, world: World, transcripts: Mapping[str, Any] | None = None
) -> None:
    try:
        path.write_bytes(encode_match(header, world, transcripts))
    except OSError as error:
        raise Refusal("bad-file", f"cannot write {path}: {error.strerror}") from None


def load_match(path: Path, find_game: Callable[[str], GameType]) -> SavedMatch:
    try:
        text = path.read_text("utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).xatro_match_format
        if version > FORMAT:
            raise Refusal("bad-file", f"{path} has format {version}: upgrade xatro to read it")
        file = msgspec.json.decode(text, type=_File)
        entries, seq = [], 0
        for at, events in file.steps:
            entries.append(Entry(seq, at, bytes(events)))
            seq += len(msgspec.json.decode(events, type=list[Raw]))
        world = load_world(find_game(file.header.game), file.header, entries)
    except OSError as error:
        raise Refusal("bad-file", f"cannot read {path}: {error.strerror}") from None
    except Unfit as error:
        raise Refusal("bad-file", f"{path} is otherwise intact, but {error}") from None
    except (ValueError, Damaged) as error:
        raise Refusal("bad-file", f"{path} is not a saved match, or is damaged: {error}") from None
    return SavedMatch(file.header, world, file.transcripts)
