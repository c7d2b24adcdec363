"""Saying why and where a bot's process ended."""

import linecache
import re
import signal
import traceback
from pathlib import Path

from msgspec.structs import replace

from xatro.client.failure import BotFailure
from xatro.practice.isolation.messages import Limits, Start

LONGEST_TEXT = 16_000

_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:x|u|U)((?<=x)[0-9a-f]{2}|(?<=u)[0-9a-f]{4}|(?<=U)000[0-9a-f]{5})")
_OURS = re.compile(r"^<frozen|[/\\]xatro[/\\](client|practice)[/\\]")


def cause_of_death(status: int, limits: Limits) -> tuple[str, str]:
    """A reason and a message, from the exit status of a process that ended unasked."""
    if status == -signal.SIGPROF:
        limit = f"{limits.move_seconds:g} seconds at a stretch, or {limits.match_seconds:g} in all"
        return "out-of-time", f"it thought for more than {limit}"
    if status >= 0:
        return "exited", f"its process exited with status {status}"
    return "exited", f"its process ended with signal {-status} ({signal.strsignal(-status)})"


def with_stack(reason: str, message: str, dump: bytes, start: Start) -> BotFailure:
    """`dump` is what `faulthandler` wrote: innermost frame first, in ASCII."""
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), dump.decode(errors="replace"))
    frames = [found for found in reversed(_FRAME.findall(text)) if not _OURS.search(found[0])]
    own = [int(line) for file, line, _ in frames if file == start.bot]
    summaries = []
    for file, line, name in frames:
        source = linecache.getline(str(Path(start.folder, file)), int(line)).strip()
        summaries.append(traceback.FrameSummary(file, int(line), name, line=source))
    trace = "".join(["Traceback (most recent call last):\n", *traceback.format_list(summaries)])
    linecache.clearcache()  # A worker outlives any one version of a file.
    last = own[-1] if own else None
    return shortened(BotFailure(reason, message, start.bot, last, traceback=trace * bool(frames)))


def shortened(failure: BotFailure) -> BotFailure:
    """The failure, bounded in size and fit to be written as UTF-8."""
    message, trace = (
        text.encode(errors="backslashreplace").decode()
        for text in (failure.message[:LONGEST_TEXT], failure.traceback[-LONGEST_TEXT:])
    )
    return replace(failure, message=message, traceback=trace)
