"""All that leaves a match, for a viewer or for the disk, and whether it is well formed."""

from copy import copy
from typing import Any
from xml.etree import ElementTree

import msgspec

from xatro.engine import Event, Rulebook, Told, View, Viewer, World
from xatro.practice.check.faults import Fault, Promise, running
from xatro.practice.check.values import brief, contrast, leaves, sets_in, spell, unplain


def name_of(viewer: Viewer) -> str:
    return viewer.bot or viewer.team or ("the organiser" if viewer.sees_all else "the public")


def require_plain(root: str, value: Any, context: str = "") -> None:
    if found := unplain(value):
        raise Fault(Promise.PLAIN, f"{context}{spell(root, found[0])} {found[1]}.")


def require_full_ranking(world: World) -> None:
    state = world.state
    if state.outcome is not None and state.started:
        ranked = [team for group in state.outcome.ranking for team in group]
        if sorted(ranked) != sorted(state.teams):
            raise Fault(Promise.ENDS, f"The teams are {state.teams}, but it ranks {ranked}.")


def stored(rules: Rulebook, events: list[Event]) -> list[Event]:
    """The events as they come back from storage, which must be as they went in."""
    if not events:
        return events
    try:
        back = rules.decode_events(msgspec.json.encode(events))
    except (TypeError, ValueError, msgspec.MsgspecError) as error:
        raise Fault(Promise.STORAGE, f"{brief(events)} did not come back: {error}") from None
    for event, twin in zip(events, back, strict=True):
        name = type(event).__name__
        if found := contrast(name, event, twin, ("emitted", "read back"), strict=True):
            raise Fault(Promise.STORAGE, f"{found}\nGive each field exactly its declared type.")
    return back


def shown(world: World, viewer: Viewer) -> dict[str, Any]:
    """The `view`, `text` and `picture` that a viewer gets now."""
    game, who = world.rulebook.game, name_of(viewer)
    with running(f"The view for {who}"):
        view = world.snapshot(viewer)
        unordered = next(sets_in(world.view(viewer)), None)
    if unordered is not None:
        where = spell("view", unordered)
        raise Fault(Promise.PLAIN, f"For {who}, {where} is a set, which has no order. Sort it.")
    _require_engines_fields(world, viewer, view)
    with running(f"display, for {who},"):
        text = game.display(view)
    with running(f"picture, for {who},"):
        return {"view": view, "text": text, "picture": game.picture(view)}


def _require_engines_fields(world: World, viewer: Viewer, view: View) -> None:
    bare: Any = copy(world)
    bare.game = copy(world.game)
    bare.game.project = lambda viewer: {}
    for name, value in bare.snapshot(viewer).items():
        if view[name] != value and list(leaves(view[name])) != list(leaves(value)):
            raise Fault(
                Promise.VIEW,
                f"`project` gives {name} as {brief(view[name])}, in place of {brief(value)}: "
                f"the engine uses the name {name}; rename it.",
            )


def require_well_formed(outputs: dict[str, Any], viewer: Viewer) -> None:
    context = f"For {name_of(viewer)}, "
    require_plain("view", outputs["view"], context)
    text, picture = outputs["text"], outputs["picture"]
    if not isinstance(text, str):
        raise Fault(Promise.PLAIN, f"{context}display gave {brief(text)}, which is not text.")
    if picture is None:
        return
    try:
        root = ElementTree.fromstring(picture)
    except (ElementTree.ParseError, TypeError) as error:
        raise Fault(Promise.PLAIN, f"{context}the picture is not XML: {error}.") from None
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise Fault(Promise.PLAIN, f"{context}the picture is not SVG. Use `svg.document`.")


def news(world: World, viewer: Viewer, since: int) -> list[tuple[Told, str]]:
    """What a viewer was told after a cursor, each event with its wording."""
    who = name_of(viewer)
    heard: list[tuple[Told, str]] = []
    with running(f"Telling {who} of an event"):
        while page := world.log.page(viewer, since + len(heard)):
            for told in page:
                require_plain(told["type"], told, f"For {who}, the event ")
                heard.append((told, _wording(world.rulebook, told, who)))
    return heard


def _wording(rules: Rulebook, told: Told, who: str) -> str:
    try:
        words = rules.describe(told)
    except Exception:
        with running(f"Describing {brief(told)} to {who}"):
            raise
    if not isinstance(words, str):
        raise Fault(Promise.PLAIN, f"{brief(told)} is described as {brief(words)}, not as text.")
    return words
