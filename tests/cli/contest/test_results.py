import csv

from click.testing import CliRunner
from twisted.trial.unittest import SynchronousTestCase

from tests.host.contest.hall import GRACE, Hall
from xatro.cli.contest import contest


class Results(SynchronousTestCase):
    def setUp(self):
        self.hall = Hall(self, "abc", absent="c")
        self.folder = self.hall.rig.folder

    def finals(self, **options):
        self.hall.start_finals(**options)
        self.hall.run(GRACE + 1)

    def read(self, *arguments):
        arguments = [*map(str, arguments), "--data", str(self.folder)]
        return CliRunner().invoke(contest, arguments)

    def test_a_long_list_says_that_it_is_cut_and_its_csv_is_whole(self):
        self.finals(rounds=34)
        self.assertIn("the last 100 of 102", self.read("matches").stderr)
        whole = self.read("matches", "--csv", "-")
        self.assertEqual((len(whole.stdout.splitlines()), whole.stderr), (103, ""))

    def test_an_earlier_contests_matches_tell_forfeits_from_play(self):
        self.finals(rounds=1)
        self.hall.do("rerunMatches", ["1"])
        self.hall.run()
        self.hall.do("closeContest")
        self.hall.do("enterTeams", [("x", "")])
        listed = self.read("matches", "A", "--contest", 1).stdout
        self.assertIn("a wins (absent), by forfeit", listed)
        self.assertNotIn("(guessed), by forfeit", listed)
        rows = csv.DictReader(
            self.read("matches", "a", "--contest", 1, "--csv", "-").stdout.split()
        )
        self.assertEqual(
            [(row["result"], row["winner"], row["reason"]) for row in rows],
            [("void", "", "guessed"), ("forfeit", "a", "absent"), ("win", "a", "guessed")],
        )

    def test_a_sheet_replaces_only_an_earlier_one_of_its_kind(self):
        self.finals()
        path = self.folder / "out.csv"
        for earlier in [b"", b'\xef\xbb\xbf"place";"team";"rating"\r\n']:
            path.write_bytes(earlier)
            self.assertIn("Wrote the standings to", self.read("standings", "--csv", path).stderr)
            self.assertTrue(path.read_text().startswith("place,team,rating,"))
        self.assertIn("not an earlier", self.read("matches", "--csv", path).exception.sentence)
        path.write_text("team\nred\n")
        self.assertIn("not an earlier", self.read("standings", "--csv", path).exception.sentence)
        self.assertEqual(path.read_text(), "team\nred\n")

    def test_a_disqualification_is_explained_in_the_knockout_and_beside_the_csv(self):
        self.finals(knockout=2)
        self.hall.do("disqualify", "a")
        said = self.read("standings").stdout
        self.assertIn("Final: a 2, b 0; b wins, as a is disqualified.", said)
        self.assertIn("left out: a.", self.read("standings", "--csv", "-").stderr)
