"""Taking out of a match a person who has gone, and so cannot be told to try again."""

from collections.abc import Callable
from typing import Any

from xatro.engine import Refusal
from xatro.host import Match

_RETRY_SECONDS = 1


def forfeit_durably(
    match: Match, team: str, reason: str, then: Callable[[], None] = lambda: None
) -> None:
    """Forfeit, and again after each failed commit. `then` is called once it is on disk."""

    def attempt() -> None:
        if match.id in match.host.live:
            match.forfeit(team, reason)
            match.answer(stored, None)

    def stored(result: Any) -> None:
        if isinstance(result, Refusal):
            match.host.clock.callLater(_RETRY_SECONDS, attempt)
        else:
            then()

    attempt()
