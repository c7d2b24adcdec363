"""A connection's hold on one bot, and that bot's waiting calls."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from xatro.engine import Bot, Refusal
from xatro.host.session import Reply, Session
from xatro.host.subscription import Subscription

if TYPE_CHECKING:
    from xatro.host.match import Match

CALL_NUMBER = "call_number"
"""The keyword that numbers a call, so that sending it again gets the first answer."""

_Waiting = tuple[str, Sequence[Any], Mapping[str, Any] | None, int | None, Reply]


class Avatar:
    """One reference for the whole match. The world checks the phase on each call."""

    def __init__(self, match: "Match", session: Session, bot: Bot) -> None:
        self.match = match
        self.bot = bot
        self.subscription: Subscription | None = None
        self.waiting: list[_Waiting] = []
        self.released = False
        self._session = session
        self._attached = True
        session.avatars.add(self)

    def call(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None, reply: Reply
    ) -> None:
        number = None
        if kwargs and CALL_NUMBER in kwargs:
            kwargs = dict(kwargs)
            number = kwargs.pop(CALL_NUMBER)
            if type(number) is not int or not 0 <= number < 2**63:
                reply(Refusal("bad-arguments", f"{CALL_NUMBER} must be an int from 0 below 2**63"))
                return
            if (lost := self._session.lost_call) is not None:
                if number > lost:
                    reply(Refusal("storage-failed", f"call {lost} was not stored; send it again"))
                    return
                self._session.lost_call = None if number == lost else lost
        if not self._attached:
            self.match.answer(reply, self._replaced())
        elif not self.match.perform(self.bot, name, args, kwargs, number, reply):
            self._park((name, args, kwargs, number, reply))

    def retry(self) -> None:
        """Run the waiting calls afresh, now that the bot has been told of something."""
        waiting, self.waiting = self.waiting, []
        self._session.waiting_calls -= len(waiting)
        for call in waiting:
            if not self.match.perform(self.bot, *call):
                self._park(call)

    def lose(self, number: int) -> None:
        """The commit of this numbered call failed."""
        lost = self._session.lost_call
        self._session.lost_call = number if lost is None else min(lost, number)

    def release(self) -> None:
        """The client let go of its reference; it may still be listening or waiting."""
        self.released = True
        listening = self.subscription in self.match.subscriptions
        if not listening and not self.waiting:
            self.detach()

    def detach(self) -> None:
        """Stop acting for the bot, which stays in the match."""
        if not self._attached:
            return
        self._attached = False
        self._session.avatars.discard(self)
        self.match.vacate(self)
        if self.subscription is not None:
            self.subscription.cancel()
        waiting, self.waiting = self.waiting, []
        self._session.waiting_calls -= len(waiting)
        for *_, reply in waiting:
            self.match.answer(reply, self._replaced())

    def _park(self, call: _Waiting) -> None:
        limits = self.match.host.limits
        if (
            len(self.waiting) < limits.waiting_calls_per_avatar
            and self._session.waiting_calls < limits.waiting_calls_per_connection
        ):
            self.waiting.append(call)
            self._session.waiting_calls += 1
            return
        sentence = (
            f"at most {limits.waiting_calls_per_avatar} calls may wait on one avatar, and "
            f"{limits.waiting_calls_per_connection} on one connection; await the earlier ones"
        )
        self.match.answer(call[-1], Refusal("too-many-calls", sentence))

    def _replaced(self) -> Refusal:
        return Refusal("replaced", f"{self.bot.id} has joined again; use the newer avatar")
