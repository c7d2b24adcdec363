"""The calls that every avatar answers, in every game and phase."""

from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta
from zope.interface import implementer

from xatro.engine.commands import IPhase
from xatro.engine.events import Told
from xatro.engine.lifecycle import NoteMade
from xatro.engine.refusals import NotYet, Refusal, quoted
from xatro.engine.viewers import Bot

if TYPE_CHECKING:
    from xatro.engine.world import World

OVER = "Over"

NOTE_LENGTH = 1_000
NOTES_PER_TEAM = 20_000
_MOST_NAMES = 32

Cursor = Annotated[int, Meta(ge=0, le=2**53)]
View = dict[str, Any]
"""What one viewer may see of a match now, as plain data."""


class IOver(IPhase):
    """The match has ended, for this bot at least."""


class IAvatar(IPhase):
    """Offered in every phase, at no cost."""

    def phase() -> str:
        """The name of this bot's phase. Every game ends in `Over`."""

    def waitForPhase(*names: str) -> str:
        """The name of this bot's phase, as soon as it is one of these or `Over`."""

    def commands() -> dict[str, dict[str, str]]:
        """Each command of this phase, with its `signature` and `help`."""

    def view() -> View:
        """What this bot may see now. `match` is the match's id."""

    def history(since: Cursor = 0) -> list[Told]:
        """A page of the events that this bot was told after that cursor; empty at the end."""

    def waitForEvents(since: Cursor) -> list[Told]:
        """Like `history`, but waits for an event. Empty only once the match has ended."""

    def outcome() -> dict[str, Any] | None:
        """`None` during play; then `ranking`, best first with ties grouped, and `reason`."""

    def waitForOutcome() -> dict[str, Any]:
        """The outcome, as soon as the match has ended for everyone."""

    def note(text: Annotated[str, Meta(max_length=NOTE_LENGTH)]) -> None:
        """Attach a note to this moment. Only your team sees it, in the replay after the match."""

    def resign() -> None:
        """Give up, for the whole team. Before the start, this gives the seat back."""


@implementer(IAvatar)
class AvatarCalls:
    """The handlers of `IAvatar`, which every `Game` inherits.

    Their replies are not copied, so each must share nothing with the state.
    """

    _world: "World"
    actor: Bot
    """The bot whose command is being handled."""

    def phase(self) -> str:
        return self._world.phase(self.actor)

    def waitForPhase(self, *names: str) -> str:
        phases = self._world.rulebook.phases
        if len(names) > _MOST_NAMES:
            raise Refusal("bad-arguments", f"name each phase once; {len(names):,} names were given")
        for name in names:
            if name not in phases:
                known = ", ".join(phases)
                raise Refusal("bad-arguments", f"there is no phase {quoted(name)}; try {known}")
        phase = self.phase()
        if phase not in names and phase != OVER:
            raise NotYet
        return phase

    def commands(self) -> dict[str, dict[str, str]]:
        listed = self._world.rulebook.listed[self.phase()]
        return {name: {"signature": c.signature, "help": c.help} for name, c in listed.items()}

    def view(self) -> View:
        return self._world.snapshot(self._world.viewer(self.actor))

    def history(self, since: int = 0) -> list[Told]:
        return self._world.log.page(self._world.viewer(self.actor), since)

    def waitForEvents(self, since: int) -> list[Told]:
        page = self.history(since)
        if not page and self._world.state.outcome is None:
            raise NotYet
        return page

    def outcome(self) -> dict[str, Any] | None:
        outcome = self._world.state.outcome
        return None if outcome is None else outcome.plain()

    def waitForOutcome(self) -> dict[str, Any]:
        outcome = self.outcome()
        if outcome is None:
            raise NotYet
        return outcome

    def note(self, text: str) -> None:
        state, team = self._world.state, self.actor.team
        if state.outcome is not None:
            raise Refusal("match-over", "the match has ended, and takes no more notes")
        if state.notes_made.get(team, 0) >= NOTES_PER_TEAM:
            raise Refusal("too-many-notes", f"a team may make {NOTES_PER_TEAM:,} notes in a match")
        self._world.emit(NoteMade(team, self.actor.name, text))

    def resign(self) -> None:
        self._world.give_up(self.actor.team, "resigned")
