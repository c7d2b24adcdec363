"""How long a move's answer takes under ngircd's default flood control.

`python -m benchmarks.irc_pace HACKERS THINKING_SECONDS MOVES`. A move is answered once the
mover has heard of it, the channel has the next turn, and the next Hacker has view and prompt.
"""

import sys
import time
from contextlib import ExitStack
from statistics import median
from types import SimpleNamespace
from typing import Any

from tests.gateways.irc.ircd import CHANNEL, Ngircd, Plain, begin_game
from tests.processes import Server, wait_until

SIDE = 25


def heard(people: list[Any], words: str) -> int:
    return sum(person.shell.count(words) for person in people)


def time_move(people: list[Any], mover: Any, made: int) -> float:
    """One step to the right, which meets no hole of the mover's own making."""
    column = int(mover.shell.rpartition("Your location is ")[2].partition(".")[0][1:])
    began = time.monotonic()
    mover.input(str(column % SIDE + 1))
    wait_until(
        lambda: (
            "eliteness" in mover.channel
            or (
                heard(people, "You move to") > made
                and heard(people, "Choose a row") > made + 1
                and mover.channel.count("'s turn") > made + 1
            )
        ),
        "the answer",
    )
    return time.monotonic() - began


def main(hackers: int, thinking_seconds: float, moves: int) -> None:
    with ExitStack() as stack:
        run = SimpleNamespace(addCleanup=stack.callback)
        ircd = Ngircd(run, flood_control=True)
        server = Server(run, "--irc", ircd.port, "--irc-channel", CHANNEL)
        server.wait_for_log("Gridhack is in")
        people = [Plain(run, ircd, f"hacker{number}") for number in range(hackers)]
        begin_game(people, f"size {SIDE}x{SIDE}", "preload hackers GridCloak", "interval 999")
        wait_until(lambda: heard(people, "Choose a row"), "the first turn")
        seconds: list[float] = []
        while len(seconds) < moves and "eliteness" not in people[0].channel:
            time.sleep(thinking_seconds)
            mover = next(p for p in people if p.shell.endswith("Choose a row or column."))
            seconds.append(time_move(people, mover, len(seconds)))
        print(f"{len(seconds)} moves: median {median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
