"""Calls that a careless bot might send: stale, garbled, far out of range or ill-typed."""

from functools import cache
from random import Random
from typing import Any

import msgspec.inspect as mi

from xatro.engine import Command, TurnGame, World
from xatro.practice.check.faults import running
from xatro.practice.check.steps import Send

_ODD_WORDS = [
    "",
    "0",
    "-1",
    "99",
    "1.5",
    "9" * 30,
    "²",
    "٣",
    "ß",
    "<&\"'>",
    "{0}",
    "a\x00\x1b",
    "/",
]
_ODD_VALUES: list[Any] = [None, True, -1, 10**30, 1.5, "", "x", b"\xff", [], [1, "a"], {"a": 1}]
_NUMBERS: list[int] = [*range(4), *range(-1, 13), -1, 10**6, 10**30]
_KEPT_LINES = 200


def sampled(world: World, bot: str, random: Random) -> Send | None:
    """The game's own suggestion for a bot, if it has one."""
    world.game.actor = world.state.bots[bot]
    with running(f"sample_call, for {bot},"):
        call = world.game.sample_call(random)
        return None if call is None else Send(bot, call[0], tuple(call[1]))


class OddCalls:
    """Makes calls out of lines that were once legal, and out of the commands' signatures."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._lines: list[str] = []

    def remember(self, lines: list[str], random: Random) -> None:
        self._lines = self._lines[-_KEPT_LINES:] + random.sample(lines, min(len(lines), 20))

    def line(self, bot: str, random: Random) -> Send:
        """A line that was legal for someone at some time, most often with a slip in it."""
        line = random.choice(self._lines or list(self._world.rulebook.own) or [""])
        words = line.split(" ")
        place = random.randrange(len(words))
        match random.randrange(8):
            case 0:
                words[place] = self._word(random)
            case 1:
                words[-1] = str(random.randint(-1, 12))
            case 2:
                words[place] = words[place].swapcase()
            case 3:
                words[place:] = random.choice([[], [*words[place:], self._word(random)]])
            case 4 | 5:
                cut = random.randrange(len(line) or 1)
                other = random.choice("".join(self._lines[-20:]) + "0189azAZ²é ")
                words = [line[:cut] + other + line[cut + 1 :]]
        return Send(bot, "play", (" ".join(words),))

    def any(self, bot: str, random: Random) -> Send:
        world = self._world
        if isinstance(world.game, TurnGame) and random.random() < 0.6:
            return self.line(bot, random)
        if random.random() < 0.7 and (call := sampled(world, bot, random)):
            args = list(call.args)
            if args and random.random() < 0.3:
                spoilt = random.randrange(len(args))
                args[spoilt] = self._like(args[spoilt], random)
            return Send(bot, call.name, tuple(args))
        rules = world.rulebook
        offered = rules.listed[world.phase(world.state.bots[bot])]
        commands = offered if offered and random.random() < 0.8 else rules.own
        if not commands:
            return Send(bot, "phase")
        command = random.choice(list(commands.values()))
        args = [self._value(shape, random) for shape in _shapes(command)]
        if random.random() < 0.15:
            args[random.randint(0, len(args)) :] = [random.choice(_ODD_VALUES)]
        return Send(bot, command.name, tuple(args))

    def _word(self, random: Random) -> str:
        state = self._world.state
        known = random.choice(self._lines).split() if self._lines else list(state.bots)
        return str(random.choice(random.choice([_ODD_WORDS, state.teams, known]) or _ODD_WORDS))

    def _like(self, value: Any, random: Random) -> Any:
        if isinstance(value, list | tuple):
            return [self._like(item, random) for item in value]
        return _number(random) if isinstance(value, int) else self._word(random)

    def _value(self, shape: mi.Type, random: Random) -> Any:
        """A value that is most often of the right type, whatever the rules make of it."""
        match shape:
            case mi.Metadata():
                return self._value(shape.type, random)
            case mi.UnionType():
                return self._value(random.choice(shape.types), random)
            case mi.LiteralType():
                return random.choice(shape.values)
            case mi.IntType() | mi.FloatType():
                return _number(random)
            case mi.StrType() | mi.BytesType():
                return self._word(random)
            case mi.TupleType():
                return [self._value(item, random) for item in shape.item_types]
            case mi.CollectionType():
                return [self._value(shape.item_type, random) for _ in range(random.randrange(4))]
        return random.choice(_ODD_VALUES[:2])


def _number(random: Random) -> int:
    return random.choice(_NUMBERS)


@cache
def _shapes(command: Command) -> list[mi.Type]:
    return [mi.type_info(command.hints[parameter.name]) for parameter in command.parameters]
