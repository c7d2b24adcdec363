"""A match as a list of steps, which can be run again, shortened and printed."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any, Literal

from msgspec import Struct

from xatro.engine import (
    Event,
    GameType,
    Miss,
    NotYet,
    Refusal,
    Settings,
    World,
    derive_seed,
)
from xatro.practice.check.faults import crash, running
from xatro.practice.check.values import brief, clone


class Setup(Struct, frozen=True):
    """What fixes a match before its first step."""

    game: GameType
    entries: Mapping[str, Any]
    """The settings that differ from the defaults, as a user would give them."""
    settings: Settings
    seed: int

    def blank_world(self) -> World:
        with running("Making the state"):
            return World(self.game, self.settings, derive_seed(self.seed, "match"), id="1")


class Step(Struct, frozen=True):
    def act(self, world: World) -> Any:
        """Do it. A step that no longer makes sense, in a shortened match, does nothing."""


class Create(Step, frozen=True):
    def act(self, world: World) -> None:
        world.create()

    def __str__(self) -> str:
        return "the match is created"


class Join(Step, frozen=True):
    team: str
    name: str = "captain"
    person: bool = False

    def act(self, world: World) -> None:
        world.join(world.now, self.team, self.name, person=self.person)

    def __str__(self) -> str:
        return f"{self.team}/{self.name} joins{' as a person' * self.person}"


class Send(Step, frozen=True):
    bot: str
    name: str
    args: Sequence[Any] = ()

    def act(self, world: World) -> Any:
        bot = world.state.bots.get(self.bot)
        return bot and world.call(world.now, bot, self.name, self.args)

    def __str__(self) -> str:
        return f"{self.bot} calls {self.name}({', '.join(map(brief, self.args))})"


class Forfeit(Step, frozen=True):
    team: str

    def act(self, world: World) -> None:
        world.forfeit(world.now, self.team, "crashed")

    def __str__(self) -> str:
        return f"{self.team}'s program crashes"


class Wait(Step, frozen=True):
    """Time passes, but stops at the next timer, which fires."""

    seconds: float = inf

    def act(self, world: World) -> None:
        due = world.next_due()
        if due <= world.now + self.seconds and due != inf:
            world.fire_timer()
        elif self.seconds != inf and world.state.outcome is None:
            world.now += self.seconds

    def __str__(self) -> str:
        return "the next timer fires" if self.seconds == inf else f"up to {self.seconds:g} s pass"


class Play(Step, frozen=True):
    """Whoever is to move plays a line of `legal()`; so it outlasts the loss of earlier turns."""

    line: str


class Inspect(Step, frozen=True):
    """The slow checks run, on the match as it stands."""

    seed: int
    thorough: bool = False
    suspect: Send | None = None
    """A call that showed a fault before, to be tried again as the match is shortened."""


class Answer(Struct, frozen=True):
    """What came of a step."""

    kind: Literal["reply", "refusal", "miss", "wait"]
    value: Any
    events: list[Event]

    @property
    def free(self) -> bool:
        return not self.events and self.kind != "miss"

    def __str__(self) -> str:
        return {
            "reply": brief(self.value),
            "refusal": f"refused, {self.value}",
            "miss": f"missed, {self.value}",
            "wait": "no answer yet",
        }[self.kind]


def perform(world: World, step: Step) -> Answer:
    start = len(world.log)
    try:
        value = step.act(world)
    except Refusal as refusal:
        kind: Any = "miss" if isinstance(refusal, Miss) else "refusal"
        return Answer(kind, str(refusal), world.log.events[start:])
    except NotYet:
        return Answer("wait", None, [])
    except Exception as error:
        raise crash(f"When {step}, the game", error) from None
    return Answer("reply", value, world.log.events[start:])


def fork(setup: Setup, world: World) -> World:
    """A copy of a match to experiment on."""
    copy = setup.blank_world()
    copy.state = clone(world.state, {id(world.settings): world.settings})
    copy.game = setup.game(copy)
    copy.now = world.now
    copy.log.events += world.log.events
    copy.log.times += world.log.times
    copy.log.audiences += world.log.audiences
    return copy
