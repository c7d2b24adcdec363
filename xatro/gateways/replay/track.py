"""One viewer's frames, packed in chunks that an exported page opens as it needs them.

One picture differs little from the next. So it is cut at its groups, a group at its tags and
a long path at its moves, and a chunk lists each distinct piece once: as text, or as the cut and
the numbers of its parts. A piece that the chunk has seen is not cut again.
"""

import gzip
import re
from base64 import b64encode
from typing import Any

import msgspec

from xatro.host.frames.reel import Frame, Line

CHUNK_FRAMES = 48

_CUTS = ("<g", "<", "M")
_UNCUT_CHARACTERS = 400
_MOVE = ' data-line="'
_MOVES = re.compile(r'(?:<(\w+)[^<>]* data-line="[^<>]*></\1>)+')


class Track:
    """Add the frames in order, each with the feed since the one before."""

    def __init__(self) -> None:
        self._cursors: list[int] = []
        self._times: list[float] = []
        self._feed: list[Line] = []
        self._chunks: list[str] = []
        self._drawings: list[int | str] = []
        self._pieces = _Pieces([], _CUTS)
        self._moves: dict[str, str] = {}
        """The latest run of shapes to click that began with each tag."""

    def add(self, frame: Frame) -> None:
        self._cursors.append(frame["cursor"])
        self._times.append(frame["at"])
        self._feed += frame["feed"]
        if "picture" in frame:
            self._drawings.append(self._pieces[self._without_moves(frame["picture"])])
        else:
            self._drawings.append(frame["text"])
        if len(self._drawings) == CHUNK_FRAMES:
            self._end_chunk()

    def blocks(self, name: str) -> dict[str, str]:
        """The index and the chunks, by the ids that file.js looks for."""
        if self._drawings:
            self._end_chunk()
        index = block({"cursors": self._cursors, "times": self._times, "feed": self._feed})
        return {name: index} | {f"{name}-{n}": chunk for n, chunk in enumerate(self._chunks)}

    def _end_chunk(self) -> None:
        self._chunks.append(block({"pieces": self._pieces.listed, "drawings": self._drawings}))
        self._pieces, self._drawings = _Pieces([], _CUTS), []

    def _without_moves(self, picture: str) -> str:
        """A replay hides the shapes that play a line, and a large board has thousands."""
        kept, start = [], 0
        while (mark := picture.find(_MOVE, start)) >= 0 and (
            tag := picture.rfind("<", start, mark)
        ) >= 0:
            opening = picture[tag : picture.find(">", mark)]
            run = self._moves.get(opening)
            if run is None or not picture.startswith(run, tag):
                if not (found := _MOVES.match(picture, tag)):
                    break  # One with content, which the page hides instead.
                run = self._moves[opening] = found[0]
            kept.append(picture[start:tag])
            start = tag + len(run)
        return "".join([*kept, picture[start:]])


class _Pieces(dict[str, int]):
    """Gives a piece's place in `listed`, having listed it if it is new."""

    def __init__(self, listed: list[Any], cuts: tuple[str, ...]) -> None:
        self.listed = listed
        self._cut = cuts[0] if cuts else ""
        self._parts = _Pieces(listed, cuts[1:]) if cuts else None

    def __missing__(self, piece: str) -> int:
        if self._parts is None or len(piece) <= _UNCUT_CHARACTERS:
            self.listed.append(piece)
        else:
            self.listed.append([self._cut, *map(self._parts.__getitem__, piece.split(self._cut))])
        place = self[piece] = len(self.listed) - 1
        return place


def block(content: dict[str, Any]) -> str:
    return b64encode(gzip.compress(msgspec.json.encode(content), 3, mtime=0)).decode()
