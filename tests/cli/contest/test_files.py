from io import BytesIO

from twisted.trial.unittest import SynchronousTestCase

from xatro.cli.contest.files import read_roster_file
from xatro.engine import Refusal


class Rosters(SynchronousTestCase):
    def test_a_name_that_is_not_allowed_gets_a_suggestion(self):
        roster = BytesIO("Night Owls\n\xc9quipe Bleue\n\u961f\n".encode())
        roster.name = "roster.csv"
        refusal = self.assertRaises(Refusal, read_roster_file, roster, "utf-8")
        legal = ["Night-Owls", "Equipe-Bleue", "one in A to Z"]
        for line, name in zip(refusal.sentence.splitlines()[1:], legal, strict=True):
            self.assertIn(f"write {name} under `team`, and keep this one in a `display name`", line)
