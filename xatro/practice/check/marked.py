"""Follows the values of the fields that a game has marked as secret.

Only a value that cannot turn up by coincidence is followed: a key, a nonce, a huge number.
Small secrets, such as a card or a square, are the business of `Game.redraw`.
"""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from xatro.engine import Event, Viewer, marked_fields
from xatro.engine.secrecy import Mark
from xatro.practice.check.faults import Fault, Promise
from xatro.practice.check.outputs import name_of
from xatro.practice.check.values import leaves

_DISTINCTIVE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*[0-9])[A-Za-z0-9]{12,}")


class _Secret(Struct):
    field: str
    mark: Mark
    teams: set[str]
    """Those whose secret it is."""

    def kept_from(self, viewer: Viewer, *, in_stream: bool) -> bool:
        if self.mark is not Mark.SEALED:
            return not viewer.sees_all and viewer.team not in self.teams
        # A sealed value that is no one team's, such as a lock's nonce, may be given to any bot.
        return (
            in_stream or viewer.team is None or bool(self.teams and viewer.team not in self.teams)
        )


class Secrets:
    def __init__(self) -> None:
        self._secrets: dict[str, _Secret] = {}

    def learn(self, events: Iterable[Event]) -> None:
        for event in events:
            for name, mark in marked_fields(type(event)).items():
                field = f"{type(event).__name__}.{name}"
                for leaf in leaves(getattr(event, name)):
                    text = leaf.decode("latin-1") if isinstance(leaf, bytes) else str(leaf)
                    if _DISTINCTIVE.fullmatch(text):
                        secret = self._secrets.setdefault(text, _Secret(field, mark, set()))
                        secret.teams.update(_owners(event, mark))

    def within(self, value: Any) -> list[str]:
        """The secrets that `value` quotes."""
        if not self._secrets:
            return []
        return [word for word in _DISTINCTIVE.findall(repr(value)) if word in self._secrets]

    def require_kept(self, viewer: Viewer, what: str, value: Any, *, stream: bool = False) -> None:
        for word in self.within(value):
            secret = self._secrets[word]
            if secret.kept_from(viewer, in_stream=stream):
                raise Fault(
                    Promise.SECRECY,
                    f"{secret.field} is {secret.mark.name.title()}, but its value {word} "
                    f"reaches {name_of(viewer)} in {what}.",
                )


def _owners(event: Event, mark: Mark) -> list[str]:
    owner = getattr(event, "team", None) or getattr(event, "bot", None)
    return [owner.partition("/")[0]] if isinstance(owner, str) and mark is not Mark.HIDDEN else []
