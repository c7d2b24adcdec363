import io
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import run, scratch
from xatro.cli.raiinet import main

LINKS = "V1 D4 V3 V2 D3 V4 D2 D1"


class CommandTests(SynchronousTestCase):
    def file(self, text):
        path = Path(self.mktemp())
        path.write_bytes(text.replace("SELF", str(path)).encode())
        return str(path)

    def typed(self, lines, *flags):
        self.out, self.errors = io.StringIO(), io.StringIO()
        with (
            patch("sys.stdin", io.StringIO(lines)),
            redirect_stdout(self.out),
            redirect_stderr(self.errors),
        ):
            main(flags)
        return self.out.getvalue()

    def test_files_as_students_save_them(self):
        links = self.file("\ufeff# mine\r\nv1d4V3V2 \r\nD3V4D2D1")
        moves = self.file("\ufeff# go\r\nMOVE a Down \r\nsequence SELF\r\nmove A up")
        out = self.typed(f"sequence {moves}\nquit\nboard", "-link1", links)
        self.assertIn("a: V1 b: D4 c: V3 d: V2\ne: D3 f: V4 g: D2 h: D1\n========\nabcSS", out)
        self.assertEqual(out.count("Player 1:"), 3)
        self.assertIn("is running already", self.errors.getvalue())

    def test_a_bad_placement_names_its_fault(self):
        links = self.file("V1 V1 V3 V2 D3 V4 D2 D1")
        self.assertRaises(SystemExit, self.typed, "", "-link2", links)
        self.assertIn("V1 appears 2 times, D4 is missing", self.errors.getvalue())

    def test_a_sequence_is_bounded(self):
        self.typed("sequence " + self.file(f"sequence {self.file('')}\n" * 1100))
        self.assertEqual(self.errors.getvalue().count("may run 1,000 files"), 1)

    def test_a_bad_flag_stops_the_start_and_names_its_cause(self):
        for flags, cause in [
            (["-link1", "absent.txt"], "cannot read 'absent.txt': No such file"),
            (["-link2", "."], "cannot read '.'"),
            (["-link1", self.file("")], "it lists no links"),
            (["-link1", self.file("V1 D4\nV3 X2")], "'X2' on line 2 is not"),
            (["-link1", self.file(LINKS + " " * 1_000_000)], "over the limit of 1,000,000 bytes"),
            (["-link1", self.file(LINKS.replace("", "\0"))], "save it as UTF-8"),
            (["-ability1", "LFDS"], "a hand has 5 cards"),
            (["-ability2", "DDDSP"], "at most 2 of a kind"),
        ]:
            stop = self.assertRaises(SystemExit, self.typed, "", *flags)
            self.assertEqual((stop.code, self.out.getvalue()), (2, ""))
            self.assertIn(cause, self.errors.getvalue())

    def test_each_player_has_their_own_flags(self):
        flags = "-ability1", "bbcct", "-ability2", "FFDDP", "-link2", self.file(LINKS)
        first, second = self.typed("abilities\nmove a down\nabilities", *flags).split("5: Trade")
        self.assertIn("1: Brutal (unused)", first)
        self.assertIn("A: V1 B: D4 C: V3 D: V2\nE: D3 F: V4 G: D2 H: D1\n1: Firewall", second)

    def test_the_mover_is_shown_the_board_at_the_start_after_each_action_and_on_request(self):
        out = self.typed("ability 1 a\nmove a up\n\nabilities\nmove a down\nboard\n")
        hidden = ["a" if "a: ?" in drawn else "A" for drawn in out.split("Player 1:")[1:]]
        self.assertEqual(hidden, ["A", "A", "a", "a"])
        self.assertEqual((out.count("?"), out.count("wins")), (32, 0))

    def test_a_sequence_goes_on_past_refusals_and_returns_to_the_prompt(self):
        inner, huge = self.file("move A up"), self.file("move b down\n" * 100_000)
        lines = ["move a up", "sequence absent.txt", f"sequence {huge}", "move a down"]
        outer = self.file("\n".join([*lines, f"sequence '{inner}'", "move h down"]))
        out = self.typed(f"sequence {outer}\nmove H up")
        self.assertIn(".bcSSfg.\na..de..h\n", out)
        self.assertIn("A..DE..H\n.BCSSFG.\n", out)
        self.assertRegex(
            self.errors.getvalue(),
            "^.*line 1: a cannot move up.*\n.*line 2: cannot read.*\n.*line 3: .*over the limit.*$",
        )

    def test_quit_in_a_sequence_ends_the_game_with_no_winner(self):
        out = self.typed("sequence " + self.file("quit\nmove a down") + "\nmove b down")
        self.assertEqual((out.count("Player 1:"), out.count("wins")), (1, 0))

    def test_the_installed_command_stops_at_a_win_and_names_the_winner(self):
        folder = scratch(self)
        (folder / "links").write_text("D1 D2 D3 D4 V1 V2 V3 V4")
        moves = ["ability 1 A", "move h down", "move H up", "ability 2 B", "move h up"]
        moves += ["move H down", *["move c down", "move H up", "move c down", "move H down"] * 4]
        (folder / "moves").write_text("\n".join([*moves, "nonsense"]))
        flags = "-ability1", "DDLFS", "-link1", "links", "-link2", "links"
        done = run(folder, "raiinet", *flags, input="sequence moves\nnonsense\n")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("Player 1:\nDownloaded: 4D, 0V", done.stdout)
        self.assertTrue(done.stdout.endswith("H: ?\nPlayer 1 wins!\n"), done.stdout[-200:])
