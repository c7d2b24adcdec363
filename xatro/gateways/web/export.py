"""A replay as one HTML file. It holds drawn frames and no events, so it cannot be unfogged.

Frames are packed in chunks that the page opens as it needs them. One picture differs little
from the next, so a chunk lists each distinct tag once, and a picture as the tags' numbers.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from xatro.gateways.web.assembly import FILE_SCRIPTS, assemble
from xatro.gateways.web.broadcast import pack
from xatro.host.reel import Frame, Line

CHUNK_FRAMES = 48


class Track:
    """One viewer's frames. Add them in order, each with the feed since the one before."""

    def __init__(self) -> None:
        self.chunks: list[str] = []
        self.cursors: list[int] = []
        self.times: list[float] = []
        self.feed: list[Line] = []
        self._tags = _numbering()
        self._drawings: list[list[int] | str] = []

    def add(self, frame: Frame) -> None:
        self.cursors.append(frame["cursor"])
        self.times.append(frame["at"])
        self.feed += frame["feed"]
        if "picture" in frame:
            self._drawings.append(list(map(self._tags.__getitem__, frame["picture"].split("<"))))
        else:
            self._drawings.append(frame["text"])
        if len(self._drawings) == CHUNK_FRAMES:
            self.flush()

    def flush(self) -> None:
        if self._drawings:
            self.chunks.append(_block({"tags": list(self._tags), "drawings": self._drawings}))
            self._tags, self._drawings = _numbering(), []


def export(match: Mapping[str, Any], tracks: Mapping[str, Track]) -> bytes:
    """`match` is as `viewpoints` describes it. The file opens on the first track."""
    viewers: Sequence[str] = list(tracks)
    facts = {key: match[key] for key in ("title", "turn_based", "teams", "outcome")}
    data = {"match": _block({**facts, "viewers": viewers, "chunk_frames": CHUNK_FRAMES})}
    for number, track in enumerate(tracks.values()):
        track.flush()
        index = {"cursors": track.cursors, "times": track.times, "feed": track.feed}
        data[f"track-{number}"] = _block(index)
        data |= {f"track-{number}-{n}": chunk for n, chunk in enumerate(track.chunks)}
    return assemble(FILE_SCRIPTS, f"{match['title']}: {' v '.join(match['teams'])}", data)


def _numbering() -> dict[str, int]:
    return defaultdict(count().__next__)


def _block(content: dict[str, Any]) -> str:
    return b64encode(pack(content)).decode()
