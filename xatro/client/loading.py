"""From BOT on a command line, a file or a built-in's name, to its `play` function."""

import inspect
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

from xatro.catalog import bot_names, find_bot
from xatro.client.failure import BotFailure, explain
from xatro.client.neighbours import module_name, put_on_path
from xatro.client.program import Play
from xatro.engine import GameType, Refusal, TurnGame


class BadBot(Refusal):
    """A bot that cannot even start."""

    def __init__(self, failure: BotFailure) -> None:
        super().__init__("bad-bot", str(failure).removeprefix(failure.traceback))
        self.failure = failure


def is_built_in(game: GameType, bot: str) -> bool:
    return bot in bot_names(game)


def load_bot(game: GameType, bot: str) -> Play:
    """A file is run afresh each time, so that two copies of it share no globals."""
    if is_built_in(game, bot):
        return find_bot(game, bot)
    if Path(bot).is_dir():
        raise _bad("it is a folder; give the file in it that has `play`", bot)
    if not Path(bot).is_file():
        names = ", ".join(bot_names(game)) or "none"
        raise _bad(f"there is no such file; the built-in bots of {game.name} are {names}", bot)
    play = _run_file(bot).get("play")
    turn_based = issubclass(game, TurnGame)
    form = "def play(turn):" if turn_based else "async def play(team):"
    if not callable(play):
        raise _bad(f"it has no function named play; add `{form}`", bot)
    parameters = inspect.signature(play).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty]
    if inspect.iscoroutinefunction(play):
        right_kind = not (turn_based and needed == ["turn"])
    else:
        right_kind = turn_based
    if not right_kind or not parameters or len(needed) > 1:
        raise _bad(f"a bot for {game.name} is written `{form}`", bot)
    found: Play = play
    return found


def _run_file(file: str) -> dict[str, object]:
    path = Path(file).resolve()
    loader = SourceFileLoader(module_name(path), file)
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = module_from_spec(spec)
    put_on_path(path.parent)
    try:
        # Not through the bytecode cache, which misses an edit made within the same second.
        exec(loader.source_to_code(path.read_bytes(), file), vars(module))
    except (Exception, SystemExit) as error:
        raise BadBot(explain(error, file)) from None
    return vars(module)


def _bad(message: str, file: str) -> BadBot:
    return BadBot(BotFailure("crashed", message, file))
