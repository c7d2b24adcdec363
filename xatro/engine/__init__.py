"""The engine's public API: all that a game imports from xatro.

Nothing in this package touches Twisted, a file or a clock.
"""

from xatro.engine import svg
from xatro.engine.avatar import OVER, Cursor, IAvatar, View
from xatro.engine.chance import Chance, derive_seed
from xatro.engine.commands import Call, Command, IPhase, check_call, commands_of, unknown_command
from xatro.engine.events import BotEvent, Event, PublicEvent, TeamEvent, Told, events_in
from xatro.engine.game import Game
from xatro.engine.log import PAGE_EVENTS, Log
from xatro.engine.refusals import BadGame, GameBug, Miss, NotYet, Refusal, quoted
from xatro.engine.rulebook import GameType, Rulebook, rulebook
from xatro.engine.secrecy import Hidden, Private, Sealed, marked_fields
from xatro.engine.settings import (
    Seconds,
    Settings,
    about,
    describe_settings,
    make_settings,
    read_setting,
)
from xatro.engine.state import Outcome, State
from xatro.engine.turn_state import TurnSettings, TurnState
from xatro.engine.turns import TURN, WAITING, IPlayer, IWaiting, Line, TurnGame
from xatro.engine.viewers import EVERYONE, ORGANISER, PUBLIC, Bot, Viewer
from xatro.engine.world import World

__all__ = [
    "EVERYONE",
    "ORGANISER",
    "OVER",
    "PAGE_EVENTS",
    "PUBLIC",
    "TURN",
    "WAITING",
    "BadGame",
    "Bot",
    "BotEvent",
    "Call",
    "Chance",
    "Command",
    "Cursor",
    "Event",
    "Game",
    "GameBug",
    "GameType",
    "Hidden",
    "IAvatar",
    "IPhase",
    "IPlayer",
    "IWaiting",
    "Line",
    "Log",
    "Miss",
    "NotYet",
    "Outcome",
    "Private",
    "PublicEvent",
    "Refusal",
    "Rulebook",
    "Sealed",
    "Seconds",
    "Settings",
    "State",
    "TeamEvent",
    "Told",
    "TurnGame",
    "TurnSettings",
    "TurnState",
    "View",
    "Viewer",
    "World",
    "about",
    "check_call",
    "commands_of",
    "derive_seed",
    "describe_settings",
    "events_in",
    "make_settings",
    "marked_fields",
    "quoted",
    "read_setting",
    "rulebook",
    "svg",
    "unknown_command",
]
