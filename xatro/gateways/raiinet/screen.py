"""RAIInet for two people at one screen: a bare `World`, typed lines, and command files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

from xatro.engine import Bot, Refusal, World
from xatro.games.raiinet import RAIInet
from xatro.games.raiinet.notation import without_comment
from xatro.games.raiinet.settings import RAIInetSettings
from xatro.gateways.sequences import Sequences

HELP = """\
move LINK DIRECTION     move a link up, down, left or right, which ends your turn
ability N LINK          play your card number N on a link, before you move
ability N ROW COLUMN    play a Firewall on a square; the top left is 0 0
abilities               list your cards
board                   show the board again
sequence FILE           run the commands in a file
resign                  let the other player win
quit                    stop with no winner"""

_READ_CHARACTERS = 4_096
"""What is kept of one typed line: more than the game accepts, so a cut line is refused."""


class Setup(NamedTuple):
    """One side's choices. `None` is the default hand, or a shuffle."""

    hand: str | None = None
    placement: str | None = None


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

    def typed_lines(self, keyboard: TextIO) -> Iterator[str]:
        """Until the game or the input ends. Only a terminal gets a prompt."""
        at_terminal = keyboard.isatty()
        while not self.over:
            self._out.flush()
            if at_terminal:
                print(self.prompt(), end="", file=self._errors, flush=True)
            line = rest = keyboard.readline(_READ_CHARACTERS)
            while len(rest) == _READ_CHARACTERS and not rest.endswith("\n"):
                rest = keyboard.readline(_READ_CHARACTERS)
            if not line:
                if at_terminal:
                    print(file=self._errors)
                return
            yield line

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
        if not line or sequences.follow(line):
            return
        if line.lower() == "quit":
            self._quit = True
        elif line.lower() == "help":
            print(HELP, file=self._out)
        elif (answer := self.world.call(0.0, self.mover, "play", [line])) is not None:
            print(answer, file=self._out)
        else:
            self.draw()
