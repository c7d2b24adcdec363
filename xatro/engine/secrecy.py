"""Marks that keep one field of an event, or one setting, from some viewers."""

from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

T = TypeVar("T")


class Mark(Enum):
    """From the least strict to the most."""

    PRIVATE = "private"
    HIDDEN = "hidden"
    SEALED = "sealed"


Private = Annotated[T, Mark.PRIVATE]
"""Seen by the team in the event's `team` field, and by those who see everything."""

Hidden = Annotated[T, Mark.HIDDEN]
"""Seen only by those who see everything. Such a setting is the organiser's alone."""

Sealed = Annotated[T, Mark.SEALED]
"""In no event stream, not even the organiser's: for keys and nonces."""


@cache
def marked_fields(struct: Any) -> dict[str, Mark]:
    """A mark anywhere in a field's type, as in `Private[int] | None`, covers the whole field."""
    hints = get_type_hints(struct, include_extras=True)
    marks = {name: set(_marks_in(hint, {struct})) for name, hint in hints.items()}
    return {name: max(found, key=list(Mark).index) for name, found in marks.items() if found}


def _marks_in(hint: Any, seen: set[type]) -> Iterator[Mark]:
    if isinstance(hint, Mark):
        yield hint
    elif isinstance(hint, type) and hint not in seen:
        seen.add(hint)
        for field in get_type_hints(hint, include_extras=True).values():
            yield from _marks_in(field, seen)
    for argument in get_args(hint):
        yield from _marks_in(argument, seen)
