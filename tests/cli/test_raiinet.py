import io
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from twisted.trial.unittest import SynchronousTestCase

from xatro.cli.raiinet import main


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
