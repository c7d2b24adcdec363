"""The `raiinet` command: RAIInet for two people at one screen.

Its flags are words after a single dash, which click reports letter by letter when one is
mistyped. So this command alone uses argparse.
"""

import io
import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from xatro.engine import Refusal
from xatro.games.raiinet.board import PLAYERS
from xatro.games.raiinet.cards import CARDS, DEFAULT_HAND
from xatro.games.raiinet.notation import read_hand, read_placement
from xatro.games.raiinet.settings import RAIInetSettings
from xatro.gateways.raiinet.screen import HELP, Setup, SharedScreen
from xatro.gateways.sequences import read_file


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    flags = parser.parse_args(argv)
    setups = [Setup(flags.ability1, flags.link1), Setup(flags.ability2, flags.link2)]
    screen = SharedScreen(setups, os.urandom(32), sys.stdout, sys.stderr)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    try:
        screen.draw()
        with _line_taker(screen, flags.graphics) as enter:
            for line in screen.typed_lines(sys.stdin):
                enter(line)
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Otherwise Python complains of the same pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0


@contextmanager
def _line_taker(screen: SharedScreen, graphics: bool) -> Iterator[Callable[[str], None]]:
    if not graphics:
        yield screen.enter
        return
    from xatro.gateways.raiinet.window import ScreenWindow

    with closing(ScreenWindow(screen)) as window:
        yield window.enter


def _parser() -> ArgumentParser:
    cards = "\n".join(f"{letter}  {card.name}" for letter, card in CARDS.items())
    parser = ArgumentParser(
        prog="raiinet",
        description="Play RAIInet, two people at one screen.",
        epilog=f"Cards:\n{cards}\n\nCommands during play:\n{HELP}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for player in PLAYERS:
        parser.add_argument(
            f"-ability{player}",
            metavar="CARDS",
            type=_hand,
            help=f"player {player}'s five cards, at most two alike (default: {DEFAULT_HAND})",
        )
        parser.add_argument(
            f"-link{player}",
            metavar="FILE",
            type=_placement,
            help=f"a file of player {player}'s links in order, such as V1 D4 V3 V2 D3 V4 D2 D1 "
            "(default: a shuffle)",
        )
    parser.add_argument(
        "-graphics", action="store_true", help="also show the board in a browser, to click on"
    )
    return parser


def _hand(letters: str) -> str:
    try:
        return read_hand(letters, RAIInetSettings())
    except Refusal as refusal:
        raise ArgumentTypeError(refusal.sentence) from None


def _placement(path: str) -> str:
    try:
        return " ".join(read_placement(read_file(path).text))
    except Refusal as refusal:
        where = f"{path!r}: " if refusal.code == "bad-placement" else ""
        raise ArgumentTypeError(where + refusal.sentence) from None
