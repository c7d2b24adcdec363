"""Marks that keep one field of an event, or one setting, from some viewers."""

from enum import Enum
from functools import cache
from typing import Annotated, Any, TypeVar, get_type_hints

T = TypeVar("T")


class Mark(Enum):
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
    hints = get_type_hints(struct, include_extras=True)
    return {
        name: mark
        for name, hint in hints.items()
        for mark in getattr(hint, "__metadata__", ())
        if isinstance(mark, Mark)
    }
