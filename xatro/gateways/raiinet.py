"""RAIInet for two people at one screen: a bare `World`, typed lines, and command files."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

from xatro.engine import Bot, Refusal, World
from xatro.games.raiinet import RAIInet
from xatro.games.raiinet.notation import without_comment
from xatro.games.raiinet.settings import RAIInetSettings

MAX_BYTES = 1_000_000
"""The most in one file, and in all the files that one typed `sequence` runs."""
MAX_FILES = 1_000
"""The most files that one typed `sequence` runs, nested and repeated ones included."""

HELP = """\
move LINK DIRECTION     move a link up, down, left or right, which ends your turn
ability N LINK          play your card number N on a link, before you move
ability N ROW COLUMN    play a Firewall on a square; the top left is 0 0
abilities               list your cards
board                   show the board again
sequence FILE           run the commands in a file
resign                  let the other player win
quit                    stop with no winner"""

FileId = tuple[int, int]
"""A device and an inode, which tell a file by whatever path it is reached."""


class Setup(NamedTuple):
    """One side's choices. `None` is the default hand, or a shuffle."""

    hand: str | None = None
    placement: str | None = None


class TextFile(NamedTuple):
    text: str
    size: int
    id: FileId


def read_file(path: str) -> TextFile:
    """A placement or command file, or a refusal that names it and says what is wrong."""
    try:
        with open(path, "rb") as file:
            content, status = file.read(MAX_BYTES + 1), os.fstat(file.fileno())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise Refusal("bad-file", f"cannot read {path!r}: {cause}") from None
    if len(content) > MAX_BYTES:
        raise Refusal("bad-file", f"{path!r} is over the limit of {MAX_BYTES:,} bytes")
    if b"\0" in content:
        raise Refusal("bad-file", f"{path!r} is not UTF-8 text; save it as UTF-8")
    text = content.decode("utf-8-sig", "replace")
    return TextFile(text, len(content), (status.st_dev, status.st_ino))


class Sequences:
    """The command files that one typed line has set running, innermost last."""

    def __init__(self) -> None:
        self._running: dict[FileId, Iterator[tuple[str, str]]] = {}
        self._files = self._bytes = 0

    def start(self, path: str) -> None:
        """Run this file next. Going over a limit stops every file that is running."""
        if not path:
            raise Refusal("bad-arguments", "sequence takes a file, as in: sequence moves.txt")
        file = read_file(path)
        if file.id in self._running:
            raise Refusal("already-running", f"{path!r} is running already")
        self._files += 1
        self._bytes += file.size
        if self._files > MAX_FILES or self._bytes > MAX_BYTES:
            self._running.clear()
            raise Refusal(
                "sequence-limit",
                f"stopped at {path!r}: one sequence may run {MAX_FILES:,} files "
                f"and {MAX_BYTES:,} bytes in all",
            )
        lines = enumerate(file.text.splitlines(), 1)
        self._running[file.id] = ((f"{path!r}, line {n}: ", line) for n, line in lines)

    def lines(self, typed: str) -> Iterator[tuple[str, str]]:
        """The typed line, then those of each file started, each after where it stands."""
        yield "", typed
        while self._running:
            line = next(next(reversed(self._running.values())), None)
            if line is None:
                self._running.popitem()
            else:
                yield line


class SharedScreen:
    """One game, always shown as the player to move may see it.

    Displays and answers go to `out`, and refusals to `errors`.
    """

    def __init__(self, setups: Sequence[Setup], seed: bytes, out: TextIO, errors: TextIO) -> None:
        self.world = World(RAIInet, RAIInetSettings(), seed)
        self._out, self._errors = out, errors
        self._quit = False
        self.world.create()
        self._seats = {
            team: self.world.join(0.0, team, "captain", person=True)
            for team in ("player1", "player2")
        }
        for setup in setups:
            self.world.call(0.0, self.mover, "setup", setup)

    @property
    def mover(self) -> Bot:
        """The seat to move or, once the game is over, the last that moved."""
        return self._seats[self.world.state.mover]

    @property
    def over(self) -> bool:
        return self._quit or self.world.state.outcome is not None

    def prompt(self) -> str:
        return f"Player {self.world.state.player_of(self.mover.team)}> "

    def draw(self) -> None:
        viewer = self.world.viewer(self.mover)
        print(RAIInet.display(self.world.view(viewer)), file=self._out)

    def enter(self, typed: str) -> None:
        """Carry out one typed line, with all the files that it runs."""
        sequences = Sequences()
        for where, line in sequences.lines(typed):
            if self.over:
                break
            try:
                self._obey(without_comment(line), sequences)
            except Refusal as refusal:
                hint = "; help lists them all" if refusal.code == "unknown-command" else ""
                self._out.flush()
                print(f"{where}{refusal.sentence}{hint}", file=self._errors)
        self._out.flush()

    def _obey(self, line: str, sequences: Sequences) -> None:
        if not line:
            return
        first = line.split(maxsplit=1)[0]
        if first.lower() == "sequence":
            sequences.start(line.removeprefix(first).strip())
        elif line.lower() == "quit":
            self._quit = True
        elif line.lower() == "help":
            print(HELP, file=self._out)
        elif (answer := self.world.call(0.0, self.mover, "play", [line])) is not None:
            print(answer, file=self._out)
        else:
            self.draw()
