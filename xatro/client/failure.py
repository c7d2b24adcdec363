"""Saying where and why a bot failed, in its author's terms."""

import inspect
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from xatro.client.avatar import Refused
from xatro.client.tasks import ForeignWait
from xatro.client.turn import BadLine, Turn

_LIBRARY = str(Path(__file__).parent)
_LEGAL_SHOWN = 12

_NO_ASYNCIO = (
    "a bot cannot use asyncio or another event loop, because it also runs on a simulated "
    "clock; use team.gather, team.sleep, team.now, team.random and team.solve"
)
_OTHER_GAME = "If the bot is for another game, start afresh with `xatro new bot GAME FILE`."


class BotFailure(Struct, frozen=True):
    reason: str
    """The match's word for it: `crashed`, `illegal-move`, and so on."""
    message: str
    file: str = ""
    line: int | None = None
    turn: int | None = None
    legal: tuple[str, ...] = ()
    traceback: str = ""

    def __str__(self) -> str:
        place = [
            self.file,
            self.line is not None and f"line {self.line}",
            self.turn is not None and f"turn {self.turn}",
        ]
        text = ": ".join(filter(None, [", ".join(part for part in place if part), self.message]))
        if self.legal:
            more = len(self.legal) - _LEGAL_SHOWN
            text += f"\nLegal: {', '.join(self.legal[:_LEGAL_SHOWN])}"
            text += f" and {more:,} more" if more > 0 else ""
        return f"{self.traceback}{text}"


def explain(error: BaseException, file: str, turn: Turn | None = None) -> BotFailure:
    """The failure of the bot in `file` that raised `error`."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_LIBRARY, "<frozen"))
    ]
    folder, line = Path(file).resolve().parent, getattr(error, "lineno", None)
    if own := [f for f in frames if f.filename == file or Path(f.filename).parent == folder]:
        line = own[-1].lineno
        if own[-1].filename != file:  # It is in a module beside the bot.
            file = str(Path(file).with_name(Path(own[-1].filename).name))
    if isinstance(error, Refused) and error.code in ("team-full", "unknown-command"):
        return BotFailure("crashed", f"Refused: {error}. {_OTHER_GAME}", file, line)
    if isinstance(error, ForeignWait) or any("asyncio" in Path(f.filename).parts for f in frames):
        message = _NO_ASYNCIO
    else:
        message = (
            f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
        )
    trace = "".join(["Traceback (most recent call last):\n", *traceback.format_list(frames)])
    return BotFailure("crashed", message, file, line, *_moment(turn), trace if frames else "")


def explain_bad_line(error: BadLine, play: Callable[..., Any], turn: Turn | None) -> BotFailure:
    return BotFailure("illegal-move", str(error), file_of(play), _return_line(play), *_moment(turn))


def file_of(play: Callable[..., Any]) -> str:
    return str(getattr(getattr(play, "__code__", None), "co_filename", ""))


def _moment(turn: Turn | None) -> tuple[int | None, tuple[str, ...]]:
    return (None, ()) if turn is None else (turn.view.get("turn"), tuple(map(str, turn.legal)))


def _return_line(play: Callable[..., Any]) -> int | None:
    """The line of `play`'s only `return`; with several, that of its `def`."""
    try:
        lines, first = inspect.getsourcelines(play)
    except (OSError, TypeError):
        return None
    returns = [n for n, text in enumerate(lines, first) if text.split()[:1] == ["return"]]
    return returns[0] if len(returns) == 1 else first
