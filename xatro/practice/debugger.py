"""A pdb prompt that stops only in a bot's own code."""

import pdb
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from types import FrameType, TracebackType
from typing import Any, NoReturn

from xatro.client.program import Program
from xatro.client.transcript import Step, Transcript
from xatro.engine import Refusal
from xatro.practice.debug import Moment, Rerun, fits

_LIBRARY = ("xatro.client", "xatro.engine", "xatro.practice", "xatro.cli", "click.")


class _Quit(BaseException):
    """Unlike pdb's own, this gets past a bot's `except Exception`."""


def _is_bots(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    standard = module.partition(".")[0] in sys.stdlib_module_names
    return not (standard or module.startswith(_LIBRARY) or frame.f_code.co_filename[0] == "<")


class _Debugger(pdb.Pdb):
    """Silent until the bot's first line, or until the bot makes call number `call`, from 0."""

    def __init__(self, call: int | None = None) -> None:
        super().__init__()
        self.arrived = False
        self._calls_left = call

    def stop_here(self, frame: FrameType) -> bool:
        return _is_bots(frame) and super().stop_here(frame)

    def dispatch_call(self, frame: FrameType, arg: None) -> Any:
        if self._calls_left is not None and frame.f_code is Program.ask.__code__:
            caller: FrameType | None = frame
            while caller is not None and not _is_bots(caller):
                caller = caller.f_back
            self._calls_left = self._calls_left - 1 if self._calls_left else None
            if self._calls_left is None and caller is not None:
                self.arrived = True
                self.interaction(caller, None)
        return super().dispatch_call(frame, arg)

    def user_line(self, frame: FrameType) -> None:
        if self._calls_left is None:
            self.arrived = True
            super().user_line(frame)

    def interaction(self, frame: FrameType | None, traceback: Any) -> None:
        if self.arrived:
            super().interaction(frame, traceback)

    def message(self, msg: str, *args: Any, **kwargs: Any) -> None:
        if self.arrived:
            super().message(msg, *args, **kwargs)

    def get_stack(self, f: FrameType | None, t: TracebackType | None) -> tuple[list[Any], int]:
        stack = [entry for entry in super().get_stack(f, t)[0] if _is_bots(entry[0])]
        return stack, len(stack) - 1

    def do_quit(self, arg: str) -> NoReturn:
        raise _Quit

    do_q = do_exit = do_EOF = do_quit


def examine(error: BaseException) -> None:
    """Open the prompt where the bot raised `error`, if that was in its own code."""
    debugger = _Debugger()
    debugger.reset()
    debugger.arrived = True
    if debugger.get_stack(None, error.__traceback__)[0]:
        with suppress(_Quit):
            debugger.interaction(None, error.__traceback__)


def stop_at(bot: Rerun, transcript: Transcript, moment: Moment, say: Callable[[str], None]) -> None:
    """Run a fresh bot up to `moment`, and open the prompt. `continue` runs the rest."""
    steps, strayed = transcript.steps(), False
    for step in islice(steps, moment.step):
        requests = bot.take(step)
        if bot.failure is not None or not fits(step, requests):
            cause = "fails" if bot.failure else "leaves the transcript"
            advice = "run this with no --turn or --at to stop there"
            raise Refusal("differs", f"the bot {cause} before that, at {step.now:.3f} s: {advice}")
        strayed = strayed or requests != step.requests
    if strayed:
        say("The bot acted differently on the way here, and was shown the match as recorded.")
    debugger = _Debugger(moment.call)
    with suppress(_Quit):
        debugger.runcall(_run_on, bot, steps)
        if bot.failure is not None:
            say(str(bot.failure))
        elif not debugger.arrived:
            say("None of the bot's own code runs from there on.")
        else:
            say("The transcript has no more for this bot.")


def _run_on(bot: Rerun, steps: Iterator[Step]) -> None:
    for step in steps:
        if not fits(step, bot.take(step)) or bot.done:
            return
