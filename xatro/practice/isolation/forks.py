"""The fork server, and a referee's hold on it.

Each bot leads a process group. The server kills that group when asked to, and kills them all
when its socket closes, so nothing outlives a referee, even one that got `kill -9`.

`multiprocessing` has a fork server too, but hands each child its parent's command line, and
may not be used inside a Dask worker.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from xatro.engine import Refusal

HASH_SEED = "0"
"""Fixed, so that a bot that walks through a set plays the same match every time."""

_MESSAGE_BYTES = 4096
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class ForkServerLost(Exception):
    """The fork server has ended, which is no bot's doing and gives no result."""


def require_fork() -> None:
    if not hasattr(os, "fork"):
        raise Refusal("no-fork", "bots can have processes of their own on Linux, macOS and WSL")


class ForkServer:
    """For one thread's use."""

    def __init__(self) -> None:
        require_fork()
        self._socket, theirs = socket.socketpair()
        kept = {name: value for name, value in os.environ.items() if not name.startswith("XATRO_")}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", __name__, str(theirs.fileno())],
                env={**kept, **_ONE_THREAD, "PYTHONHASHSEED": HASH_SEED},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def fork(self, game: str, built_in: str | None, pipes: Sequence[int]) -> int:
        """Start a process that runs `child.serve(*pipes)`, and give its id."""
        return self._ask(["fork", game, built_in], pipes)

    def end(self, pid: int) -> int:
        """Kill a process and all that it started. Gives its exit status, or minus its signal."""
        return self._ask(["end", pid], [])

    def close(self) -> None:
        self._socket.close()
        self._process.wait()

    def _ask(self, request: list[object], pipes: Sequence[int]) -> int:
        try:
            socket.send_fds(self._socket, [msgspec.json.encode(request)], pipes)
            return int(self._socket.recv(_MESSAGE_BYTES))
        except (OSError, ValueError):
            raise ForkServerLost("the process that starts the bots has ended") from None


def _serve(link: socket.socket) -> None:
    from xatro.catalog import bot_names, find_bot, find_game
    from xatro.practice.isolation import child

    running: set[int] = set()
    try:
        while True:
            request, pipes, *_ = socket.recv_fds(link, _MESSAGE_BYTES, 3)
            match request and msgspec.json.decode(request):
                case ["fork", name, built_in]:
                    with suppress(Exception):  # The child meets the same error, and reports it.
                        bot_names(game := find_game(name))
                        if built_in is not None:
                            find_bot(game, built_in)
                    gc.freeze()  # Or each child's collector would copy every page.
                    answer = os.fork()
                    if answer == 0:
                        link.close()
                        os.setsid()
                        child.serve(*pipes)
                    running.add(answer)
                case ["end", pid]:
                    running.remove(pid)
                    answer = _end(pid)
                case _:
                    return
            for pipe in pipes:
                os.close(pipe)
            link.send(b"%d" % answer)
    except ConnectionError:
        return
    finally:
        for pid in running:
            _end(pid)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    with suppress(OSError):  # It had not yet made its group.
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
