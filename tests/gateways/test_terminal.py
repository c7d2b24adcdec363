from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from xatro.client.loading import load_bot
from xatro.client.program import Program
from xatro.games.gridhack import Gridhack
from xatro.games.raiinet import RAIInet
from xatro.gateways.terminal import Left, Terminal
from xatro.practice.match import run_match


def screen(game, seats, *lines, **settings):
    """All that appears, line by line, as these lines are typed. `random` is a bot."""
    shown, typed = [], list(lines)

    def ask(prompt):
        if not typed:
            raise EOFError
        shown.append(prompt + typed[0])
        return typed.pop(0)

    terminal = Terminal(game, ask, shown.append, lambda team: shown.append(f"-- {team} sits"))
    people = [seat for seat in seats if seat != "random"]
    plays = [terminal.play if seat in people else load_bot(game, seat) for seat in seats]
    try:
        run_match(
            game,
            seats,
            lambda seat, team, seed: Program(plays[seat], team, seed),
            seed=2,
            settings=settings,
            people=people,
        )
    except Left:
        shown.append("-- left")
    return "\n".join(shown).splitlines()


class TerminalTests(SynchronousTestCase):
    def file(self, text):
        path = Path(self.mktemp())
        path.write_bytes(text.encode())
        return str(path)

    def test_a_persons_secrets_are_all_shown_before_the_next_sits_down(self):
        shown = screen(RAIInet, ["ann", "bob"], "setup BBCCT V1 D4 V3 V2 D3 V4 D2 D1")
        secret = "ann set up with the links V1 D4 V3 V2 D3 V4 D2 D1 and the cards BBCCT."
        self.assertLess(shown.index(secret), shown.index("-- bob sits"))

    def test_nothing_is_shown_until_the_first_of_several_people_sits_down(self):
        self.assertEqual(screen(Gridhack, ["ann", "bob"])[0], "-- bob sits")
        self.assertNotIn("-- ann sits", screen(Gridhack, ["ann", "random"], "1"))

    def test_a_view_and_its_question_are_shown_once(self):
        shown = screen(Gridhack, ["ann", "random"], "1", size="4x4")
        self.assertEqual(shown.count("Choose a row or column."), 2)
        self.assertEqual(sum(line.startswith("Your location is") for line in shown), 2)

    def test_a_newcomer_is_shown_what_to_type(self):
        shown = screen(RAIInet, ["ann", "random"], "setup", "move a down", "help")
        self.assertEqual(
            [line for line in shown if line.startswith("For example")],
            [
                "For example: setup",
                "For example: move a down, or ability 1 a",
                "For example: move a up, or ability 1 a",
            ],
        )

    def test_a_sequence_runs_as_if_typed_and_goes_on_past_refusals(self):
        inner = self.file("move a down")
        outer = self.file(f"\ufeff# go\r\nsetup \r\n\r\nmove b up\r\nsequence {inner} # then\r\n")
        shown = screen(RAIInet, ["ann", "random"], "sequence none", f"SEQUENCE {outer}", "quit")
        self.assertIn("bad-file: cannot read 'none': No such file or directory", shown)
        self.assertIn(f"{outer!r}, line 4: off-board: b cannot move up", "\n".join(shown))
        self.assertLess(shown.index("ann moved a down to (1, 0)."), shown.index("ann> quit"))
        self.assertEqual(shown[-1], "Player 2 wins!")

    def test_a_sequence_plays_both_people(self):
        moves = self.file("setup\nsetup\nmove a down\nmove A up")
        shown = screen(RAIInet, ["ann", "bob"], f"sequence {moves}")
        self.assertIn("bob moved A up to (6, 0).", shown)
        self.assertEqual(shown[-1], "-- left")
