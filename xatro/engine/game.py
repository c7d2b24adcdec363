"""`Game`: the class that a game's author fills in."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from xatro.engine.avatar import AvatarCalls, View
from xatro.engine.chance import Chance
from xatro.engine.commands import Call
from xatro.engine.events import Event
from xatro.engine.lifecycle import MatchEnded, TeamsEliminated
from xatro.engine.settings import Settings
from xatro.engine.state import State
from xatro.engine.viewers import Bot, Viewer

if TYPE_CHECKING:
    from xatro.engine.world import World

StateT = TypeVar("StateT", bound=State)
SettingsT = TypeVar("SettingsT", bound=Settings)


def listed(teams: Iterable[str], form: str) -> tuple[str, ...]:
    """One name is iterable too, and would be taken for a team of each letter."""
    if isinstance(teams, str):
        raise TypeError(f"a list of teams belongs where {teams!r} is: write {form}")
    return tuple(teams)


class Game(AvatarCalls, Generic[StateT, SettingsT]):
    """The rules of one game. Subclass `Game[YourState, YourSettings]`.

    Each command of each phase has a handler of the same name here. A handler checks,
    raising `Refusal`, and only then emits events. It keeps nothing on `self`: whatever
    must be remembered goes into an event, and through that into the state.
    """

    name: ClassVar[str]
    """What users type, and the name of the `xatro.games` entry point."""
    title: ClassVar[str] = ""
    credit: ClassVar[str] = ""
    """Who made the game."""
    phases: ClassVar[Mapping[str, Any]]
    """Each phase's name and its interface. `Over` is added."""
    always: ClassVar[Sequence[Any]] = ()
    """Interfaces that every phase offers, `Over` included."""
    events: ClassVar[Sequence[type[Event]]] = ()
    engine_events: ClassVar[Sequence[type[Event]]] = ()
    seats: ClassVar[int | str] = 2
    """How many teams play, or the name of the setting that says so."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self.state: StateT = world.state
        self.settings: SettingsT = world.state.settings
        self.emit = world.emit

    # What handlers use, besides `state`, `settings`, `actor` and `emit`.

    @property
    def now(self) -> float:
        """Seconds on the match's clock."""
        return self._world.now

    @property
    def chance(self) -> Chance:
        """The only source of chance. Put what is drawn into an event."""
        return self._world.chance()

    def eliminate(self, teams: Iterable[str], reason: str) -> None:
        """Put teams out together. That alone does not end the match."""
        self.emit(TeamsEliminated(listed(teams, "eliminate([team], reason)"), reason))

    def finish(self, reason: str, ranking: Iterable[Iterable[str]] | None = None) -> None:
        """End the match, unless it has ended. The ranking is `standings()` by default."""
        if self.state.outcome is None:
            ranking = self.standings() if ranking is None else ranking
            groups = (listed(group, "a ranking as [[first], [second, tied]]") for group in ranking)
            self.emit(MatchEnded(tuple(filter(None, groups)), reason))

    def win(self, team: str, reason: str) -> None:
        """End the match with `team` first, and the others as they stand."""
        others = ([other for other in group if other != team] for group in self.standings())
        self.finish(reason, [[team], *others])

    # What a game overrides.

    def phase_of(self, bot: Bot) -> str:
        """The phase of a seated bot while the match lasts.

        It may change only with an event that the bot is told, since that is what wakes
        the bot's waiting calls.
        """
        raise NotImplementedError

    def bots_per_team(self) -> int:
        return 1

    def on_create(self) -> None:
        """The match has been made, and nobody has joined."""

    def on_join(self, bot: Bot) -> None:
        """A bot has joined, before the start or after it."""

    def on_leave(self, team: str) -> None:
        """A team is about to give its seat back, before the start."""

    def on_start(self) -> None:
        """Every seat is taken."""

    def forfeit(self, team: str, reason: str) -> None:
        """A team that is still in has resigned, crashed or run out of time, during play."""
        self.eliminate([team], reason)
        if len(self.state.remaining()) <= 1:
            self.finish(reason)

    def standings(self) -> list[list[str]]:
        """The ranking if the match ended now: those still in, then the latest to fall."""
        out = self.state.out
        fallen = groupby(sorted(out, key=lambda team: -out[team]), out.get)
        return [self.state.remaining(), *(list(group) for _, group in fallen)]

    def project(self, viewer: Viewer) -> Mapping[str, Any]:
        """What `viewer` sees of the state, at any moment from creation on."""
        return {}

    def common_view(self, viewer: Viewer) -> Mapping[str, Any]:
        """What a family of games, such as the turn-based ones, adds to every view."""
        return {}

    def redraw(self, viewer: Viewer, random: Random) -> None:
        """Change, in `self.state`, all that `viewer` must not know, and nothing that it may.

        `xatro check` calls this on a copy, and requires that the viewer cannot tell.
        """

    def sample_call(self, random: Random) -> Call | None:
        """A plausible call for `self.actor`, often accepted and sometimes not, or `None`.

        `xatro check` plays with these. A game that is not turn-based must give them; one
        that is may add what `legal()` does not list. This may read the whole state.
        """
        return None

    @classmethod
    def display(cls, view: View) -> str:
        """A view as text. It has only the view to go on, so it cannot leak."""
        return "\n".join(f"{name}: {value}" for name, value in view.items())

    @classmethod
    def picture(cls, view: View) -> str | None:
        """A view as an SVG document, or `None` to show `display` in its place."""
        return None
