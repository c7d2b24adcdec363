"""A replay as one HTML file. It holds drawn frames and no events, so it cannot be unfogged."""

from collections.abc import Callable, Mapping
from typing import Any

from xatro.engine import World
from xatro.gateways.replay.sources import LocalSource, Source, at_once, last_cursor, walk
from xatro.gateways.replay.track import CHUNK_FRAMES, Track, block
from xatro.gateways.web.assembly import FILE_SCRIPTS, assemble
from xatro.host.frames.reel import PUBLIC_NAME
from xatro.host.names import ORGANISER_NAME

MOST_PICTURES = 20_000
"""Further viewpoints go into a file while all together have fewer events than this.

If the first alone has more, the file keeps every line of its feed but skips some pictures.
"""


def page_of(world: World) -> bytes:
    """The whole of a match, as `xatro replay --html` writes it."""
    source = LocalSource(world)
    return export(source.facts, at_once(draw_tracks(source, source.facts["viewer"])))


async def draw_tracks(
    source: Source,
    viewer: str,
    at: int | None = None,
    progress: Callable[[int, int], None] = lambda drawn, total: None,
) -> dict[str, Track]:
    """The viewer's frames as far as `at`; without `at`, also those of viewers who see less."""
    lasts = {viewer: await last_cursor(source, viewer, at)}
    for group in _within(viewer, source.facts["viewers"]) if at is None else ():
        more = {other: await last_cursor(source, other) for other in group}
        if sum([*lasts.values(), *more.values()]) < MOST_PICTURES:
            lasts |= more
    notes = viewer != ORGANISER_NAME  # Whoever may see everything is not thereby one of the team.
    tracks, drawn, total = {name: Track() for name in lasts}, 0, sum(lasts.values())
    for name, last in lasts.items():
        stride = -(-last // MOST_PICTURES)
        async for frame in walk(source, name, last, stride, "picture", notes=notes):
            tracks[name].add(frame)
            progress(drawn + frame["cursor"], total)
        drawn += last
    return tracks


def export(match: Mapping[str, Any], tracks: Mapping[str, Track]) -> bytes:
    """`match` is a source's facts. The file opens on the first track."""
    facts = {key: match[key] for key in ("title", "turn_based", "teams", "outcome")}
    data = {"match": block({**facts, "viewers": list(tracks), "chunk_frames": CHUNK_FRAMES})}
    for number, track in enumerate(tracks.values()):
        data |= track.blocks(f"track-{number}")
    return assemble(FILE_SCRIPTS, f"{match['title']}: {' v '.join(match['teams'])}", data)


def _within(name: str, viewers: list[str]) -> list[list[str]]:
    """The viewpoints that show less than this one: the public's, the teams' and the bots'."""
    within = [
        other
        for other in viewers
        if other not in (name, PUBLIC_NAME) and name in (ORGANISER_NAME, other.partition("/")[0])
    ]
    teams, bots = ([other for other in within if ("/" in other) is bot] for bot in (False, True))
    return [[] if name == PUBLIC_NAME else [PUBLIC_NAME], teams, bots]
