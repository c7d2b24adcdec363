"""A replay for a terminal: one viewer's feed, and the game's own display."""

from collections.abc import AsyncIterator

from xatro.gateways.replay.sources import Source, last_cursor, walk
from xatro.host.frames.reel import Form, Line

_PAGE_EVENTS = 1_000


async def passages(source: Source, viewer: str, at: int | None, boards: bool) -> AsyncIterator[str]:
    """With `boards` each new display is shown, and otherwise just the last."""
    facts = source.facts
    teams = " against ".join(facts["teams"]) or "nobody has joined"
    yield f"{facts['title']}: {teams}, as {viewer} sees it."
    last, shown = await last_cursor(source, viewer, at), None
    form: Form = "text" if boards else "none"
    async for frame in walk(source, viewer, last, 1 if boards else _PAGE_EVENTS, form):
        if frame["feed"]:
            yield "\n".join(map(_worded, frame["feed"]))
        if boards and frame["text"] != shown:
            shown = frame["text"]
            yield f"\n{shown}\n"
    if not boards:
        yield f"\n{(await source.frame(viewer, cursor=last, form='text'))['text']}"


def _worded(line: Line) -> str:
    by = f"Note by {line['note_by']}: " if "note_by" in line else ""
    text = line["text"].replace("\n", "\n" + " " * 19)
    return f"{line['cursor']:>6} {line['at']:>9.3f}s  {by}{text}"
