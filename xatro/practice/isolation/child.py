"""Inside a bot's process: set the limits, load the bot, and step it on request.

However the process ends, it first writes its Python stack to the `stack` pipe if it can.
"""

import faulthandler
import os
import resource
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import IO, Any, NoReturn

import msgspec

from xatro.catalog import find_game
from xatro.client import plain
from xatro.client.failure import BotFailure, explain
from xatro.client.loading import BadBot
from xatro.client.program import Program
from xatro.client.seeding import load_seeded, seed_random_module
from xatro.client.work import solve
from xatro.practice.isolation.messages import LENGTH, Limits, Start, framed

_SPARE_BYTES = 64 * 2**20

_exit = os._exit


class _Program(Program):
    def fail(self, error: BaseException) -> None:
        _make_room()
        super().fail(error)


def serve(link: int, output: int, stack: int) -> NoReturn:
    try:
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.set_inheritable(link, False)
        os.set_inheritable(stack, False)
        _report_last_moments(stack)
        with open(link, "rb") as reader, open(link, "wb", closefd=False) as writer:
            for reply in _replies(_messages(reader)):
                writer.write(framed(reply))
                writer.flush()
    finally:
        _exit(0)


def _messages(reader: IO[bytes]) -> Iterator[Any]:
    while head := reader.read(LENGTH.size):
        yield plain.unpack(reader.read(*LENGTH.unpack(head)))


def _replies(messages: Iterator[Any]) -> Iterator[tuple[Any, ...]]:
    """For each step: its requests, the solutions to its work, `wake_at`, `done` and `failure`."""
    start = msgspec.convert(next(messages), Start)
    limits = start.limits
    try:
        os.chdir(start.folder)
        _limit_memory(limits.memory_mb * 2**20)
        _start_timer(limits)
        play = load_seeded(find_game(start.game), start.bot, start.seed)
        program = _Program(play, start.team, start.seed)
        seed_random_module(start.seed)
        for now, answers in messages:
            _start_timer(limits)
            requests = program.step(now, plain.restore_answers(answers))
            # Here, so that work that is too hard costs the bot its time and not the referee.
            solutions = {r.id: solve(*r.args) for r in requests if r.bot is None}
            failure = program.failure and _stored(program.failure, limits)
            yield (
                plain.flatten_requests(requests),
                solutions,
                program.wake_at,
                program.done,
                failure,
            )
    except BaseException as error:
        _make_room()
        cause = error.failure if isinstance(error, BadBot) else explain(error, start.bot)
        yield [], {}, inf, True, _stored(cause, limits)


def _stored(failure: BotFailure, limits: Limits) -> Any:
    if failure.message.partition(":")[0].endswith("MemoryError"):
        message = f"MemoryError: it needed more than its {limits.memory_mb:,} MB"
        failure = msgspec.structs.replace(failure, reason="out-of-memory", message=message)
    return msgspec.to_builtins(failure)


def _start_timer(limits: Limits) -> None:
    left = limits.match_seconds - time.process_time()
    signal.setitimer(signal.ITIMER_PROF, max(1e-6, min(limits.move_seconds, left)))


def _limit_memory(size: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Refused where the system's own limit is lower, and by macOS.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (size, size + _SPARE_BYTES))


def _make_room() -> None:
    """Lift the limit a little, since saying why a bot ran out of memory takes memory."""
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))


def _report_last_moments(stack: int) -> None:
    faulthandler.enable(stack, all_threads=False)
    for number in (signal.SIGPROF, signal.SIGTERM):
        faulthandler.register(number, stack, all_threads=False, chain=True)
    own = os.getpid()

    def exit_with_stack(status: int) -> NoReturn:
        if os.getpid() == own:
            faulthandler.dump_traceback(stack, all_threads=False)
        _exit(status)

    os._exit = exit_with_stack
