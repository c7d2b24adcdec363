"""Events: the facts that a match is made of, and what each viewer is told of them."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, ClassVar

from msgspec import Struct, to_builtins

from xatro.engine.secrecy import Mark, marked_fields
from xatro.engine.viewers import EVERYONE, Viewer

Told = dict[str, Any]
"""An event as one viewer gets it: `type`, `cursor`, `at` and the fields it may see."""


class Event(Struct, frozen=True, tag_field="type"):
    """A fact that only those who see everything are told.

    Subclass this, `PublicEvent`, `TeamEvent` or `BotEvent`, and give the stored name:
    `class PylonCaptured(PublicEvent, tag="pylon-captured")`. Journals outlive releases,
    so a stored name never changes and a new field has a default. Hold tuples, not lists:
    the state must not share anything mutable with the log.
    """

    says: ClassVar[str] = ""
    """The event in plain words, as a format string over the fields that all may see."""

    def apply(self, state: Any) -> None:
        """Change the state. Never judge, never draw chance."""

    def audience(self) -> str | None:
        """Who is told: `EVERYONE`, a team, a bot's id, or nobody."""
        return None

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        """Word one viewer's copy of the event; empty if it is not worth a line."""
        try:
            return cls.says.format_map(told)
        except KeyError as error:
            if (name := error.args[0]) in marked_fields(cls):
                error.add_note(
                    f"{cls.__name__}.says may not use {name}, which is marked as a secret. Keep "
                    f"the mark, and override `describe(told)` to use it only `if {name!r} in told`."
                )
            raise


class PublicEvent(Event, frozen=True):
    """A fact that everyone is told, but for its marked fields."""

    def audience(self) -> str:
        return EVERYONE


class TeamEvent(Event, frozen=True):
    """A fact that one team is told."""

    team: str

    def audience(self) -> str:
        return self.team


class BotEvent(Event, frozen=True):
    """A fact that one bot, named by its id, is told."""

    bot: str

    def audience(self) -> str:
        return self.bot


def project(event: Event, viewer: Viewer) -> Told:
    """The fields of `event` that `viewer`, who is in its audience, may see."""
    told: Told = to_builtins(event, builtin_types=(bytes,))
    withhold(told, event, viewer)
    return told


def withhold(told: Told, event: Event, viewer: Viewer) -> None:
    """Take out of `told`, which has all of `event`, the fields that `viewer` may not see."""
    for name, mark in marked_fields(type(event)).items():
        ours = viewer.team is not None and viewer.team == getattr(event, "team", None)
        if mark is Mark.SEALED or not (viewer.sees_all or (mark is Mark.PRIVATE and ours)):
            told.pop(name, None)  # With `omit_defaults` it may be absent already.


def events_in(*modules: ModuleType) -> tuple[type[Event], ...]:
    """The events that these modules define, for `Game.events`."""
    return tuple(
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Event)
        and value.__module__ == module.__name__
        and not value.__name__.startswith("_")
    )
