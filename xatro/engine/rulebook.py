"""A game's declarations, checked once and laid out for dispatch."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Union, cast, get_args, get_origin

import msgspec

from xatro.engine import lifecycle
from xatro.engine.avatar import OVER, IAvatar, IOver
from xatro.engine.commands import Command, commands_of, unknown_command
from xatro.engine.events import Event, events_in
from xatro.engine.game import Game
from xatro.engine.refusals import BadGame, Refusal
from xatro.engine.secrecy import Mark, marked_fields
from xatro.engine.settings import Settings
from xatro.engine.state import State
from xatro.engine.turns import TurnGame

GameType = type[Game[Any, Any]]

_STORED_NAME = re.compile(r"[a-z][a-z0-9-]*")
_ENVELOPE = ("cursor", "at")


class Rulebook:
    """Everything that derives from one game's class. Get it with `rulebook(game)`."""

    def __init__(self, game: GameType) -> None:
        for attribute in ("name", "phases"):
            if not hasattr(game, attribute):
                raise BadGame(f"{game.__name__} needs a class attribute `{attribute}`")
        self.game = game
        self.name = game.name
        self.title = game.title or game.name
        self.summary = (inspect.getdoc(game) or "").partition("\n\n")[0].replace("\n", " ")
        self.state_type: type[State] = _type_argument(game, State)
        self.settings_type: type[Settings] = _type_argument(game, Settings)
        self.phases = {**game.phases, OVER: game.phases.get(OVER, IOver)}
        always = {n: c for interface in game.always for n, c in commands_of(interface).items()}
        self.listed = {
            phase: commands_of(interface) | ({} if phase == OVER else always)
            for phase, interface in self.phases.items()
        }
        """For each phase, what `commands()` lists."""
        self.offered = {
            phase: listed | always | commands_of(IAvatar) for phase, listed in self.listed.items()
        }
        """For each phase, all that may be called."""
        self.events = _by_stored_name([*events_in(lifecycle), *game.engine_events, *game.events])
        self.event_types = frozenset(self.events.values())
        self.own = {n: c for phase in self.phases.values() for n, c in commands_of(phase).items()}
        """The game's own commands, of whatever phase."""
        for command in self.own.values():
            _check_name(game, command)
        for command in (self.own | always).values():
            if not callable(getattr(game, command.method, None)):
                raise BadGame(f"{game.__name__} has no handler for {command.signature}")

    def seats(self, settings: Settings) -> int:
        seats = self.game.seats
        return seats if isinstance(seats, int) else int(getattr(settings, seats))

    def not_offered(self, name: str, phase: str) -> Refusal:
        """Why a bot in `phase` cannot call `name`."""
        needed = [other for other, offered in self.offered.items() if name in offered]
        if not needed:
            return unknown_command(name, self.offered[phase])
        can_call = ", ".join(self.listed[phase] or ["outcome", "view", "history"])
        return Refusal(
            "wrong-phase",
            f"{name} needs {' or '.join(needed)}; you are {phase} and can call {can_call}",
        )

    def describe(self, told: Mapping[str, Any]) -> str:
        """One viewer's copy of an event, in plain words; empty if it is not worth a line."""
        return self.events[told["type"]].describe(told)

    def decode_events(self, stored: bytes | str) -> list[Event]:
        """Read a JSON array of this game's events."""
        return self._decoder.decode(stored)

    @cached_property
    def _decoder(self) -> msgspec.json.Decoder[list[Event]]:
        any_event: Any = Union[tuple(self.events.values())]  # noqa: UP007
        return msgspec.json.Decoder(list[any_event])


rulebook = cast(Callable[[GameType], Rulebook], cache(Rulebook))


def _type_argument(game: GameType, kind: type) -> Any:
    for ancestor in game.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            if issubclass(get_origin(base) or base, Game):
                for argument in get_args(base):
                    if isinstance(argument, type) and issubclass(argument, kind):
                        return argument
    raise BadGame(f"{game.__name__} must name its {kind.__name__}: Game[MyState, MySettings]")


def _check_name(game: GameType, command: Command) -> None:
    base = TurnGame if issubclass(game, TurnGame) else Game
    if hasattr(base, command.method) or command.method in ("state", "settings", "emit", "actor"):
        raise BadGame(f"the engine uses the name {command.method}; rename that command")


def _by_stored_name(events: Sequence[type[Event]]) -> dict[str, type[Event]]:
    by_name: dict[str, type[Event]] = {}
    for event in events:
        name = str(event.__struct_config__.tag)
        fields = event.__struct_fields__
        if not _STORED_NAME.fullmatch(name):
            raise BadGame(f'{event.__name__} needs a stored name, such as tag="pylon-captured"')
        if by_name.setdefault(name, event) is not event:
            raise BadGame(f"{event.__name__} and {by_name[name].__name__} are both {name!r}")
        if any(field in fields for field in _ENVELOPE):
            raise BadGame(f"{event.__name__} may have no field named {' or '.join(_ENVELOPE)}")
        if marked_fields(event).keys() - set(event.__struct_encode_fields__):
            raise BadGame(f"{event.__name__} may not rename a field that is marked as a secret")
        if Mark.PRIVATE in marked_fields(event).values() and "team" not in fields:
            raise BadGame(f"{event.__name__} has a Private field, so it needs a `team` field")
    return by_name
