"""What one connection holds, whichever gateway it came through."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from xatro.host.avatar import Avatar
    from xatro.host.subscription import Subscription

Reply = Callable[[Any], None]
"""Called once for each call, with its result or a `Refusal`, when that is safe to send."""


class Door(Protocol):
    """Something that takes calls: a guest, a lobby or an avatar."""

    def call(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None, reply: Reply
    ) -> None: ...


class Later:
    """What a door's method gives in place of a result that has to wait."""

    def __init__(self, wait: Callable[[Reply], None]) -> None:
        self.wait = wait


class Session:
    """`team` is `None` for a guest. `hang_up` asks the gateway to drop the connection."""

    def __init__(self, team: str | None, hang_up: Callable[[], None] = lambda: None) -> None:
        self.team = team
        self.hang_up = hang_up
        self.avatars: set[Avatar] = set()
        self.watches: set[Subscription] = set()
        self.waiting_calls = self.waiting_reads = 0
        self.lost_call: int | None = None
        """The number of a call that could not be stored, which later ones must not overtake."""
        self.closed = False

    def close(self) -> None:
        """The connection has gone. Its bots keep their seats."""
        self.closed = True
        for avatar in list(self.avatars):
            avatar.detach()
        for watch in list(self.watches):
            watch.cancel()
