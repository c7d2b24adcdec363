import csv
import re
import subprocess
import sys
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import Server, scratch, start, wait_until

ROSTER = 'Spring cup;\r\n\r\nTeam;Display name\r\nred;=1+1\r\nblue;"<b>Bl\xe5</b> [bold]"\r\n'


def sheet(content):
    return {row["team"]: row for row in csv.DictReader(content.decode("utf-8-sig").splitlines())}


class Organising(SynchronousTestCase):
    def test_from_a_spreadsheet_to_standings(self):
        server = Server(self)
        folder = server.folder

        def contest(*arguments, status=0):
            done = server.xatro("contest", *arguments)
            self.assertEqual(done.returncode, status, done.stderr)
            return done.stdout + done.stderr

        (folder / "roster.csv").write_bytes(f"{ROSTER}RED;Again\r\n".encode("utf-8-sig"))
        self.assertIn("row 6: RED is a duplicate", contest("import", "roster.csv", status=1))
        (folder / "roster.csv").write_bytes(ROSTER.encode("cp1252"))
        self.assertIn("--encoding", contest("import", "roster.csv", status=1))
        said = contest("import", "roster.csv", "--encoding", "cp1252")
        self.assertIn("Entered 2 teams.\nThey are: red, blue.", said)
        self.assertIn("only this machine can reach", said)

        page, table = server.data / "join-cards.html", server.data / "join-cards.csv"
        self.assertEqual({path.stat().st_mode & 0o777 for path in (page, table)}, {0o600})
        self.assertIn("&lt;b&gt;Bl\xe5&lt;/b&gt;", page.read_text("utf-8"))
        cards = sheet(table.read_bytes())
        self.assertEqual(cards["red"]["display_name"], "'=1+1")

        contest("finals", "christmas", "--set", "max_turns=4")
        self.assertIn("given alone", contest("finals", "--rounds", 4, "--knockout", 2, status=1))
        self.assertIn("The round robin stands", contest("finals", "--knockout", 2))
        programs = []
        for team, target in [("red", "contest"), ("blue", "christmas")]:
            self.assertIn(cards[team]["command"], re.sub("<.*?>", "", page.read_text("utf-8")))
            line = cards[team]["command"].replace("contest bot.py", f"{target} random")
            token, *command = line.split()
            variables = dict([token.split("=")], XDG_DATA_HOME=str(folder))
            programs.append(start(self, folder, *command, **variables))
        wait_until(lambda: "Match 8 of christmas is over" in server.log(), server.log)
        self.assertIn("--reseed", contest("void", 1, status=1))
        self.assertIn("will be played again", contest("void", 8))
        wait_until(lambda: "Match 9 of christmas is over" in server.log(), server.log)
        self.assertIn("void; was: a draw", contest("matches", "red"))
        self.assertIn("will be played again", contest("void", 1, "--reseed"))
        wait_until(lambda: "Match 10 of christmas is over" in server.log(), server.log)
        self.assertIn("wins, as the better seed.", contest("standings"))
        contest("close")
        self.assertEqual([program.wait(30) for program in programs], [0, 0])

        server.kill()
        contest("standings", "--csv", "standings.csv")
        rows = sheet((folder / "standings.csv").read_bytes())
        self.assertEqual((rows["red"]["display_name"], rows["red"]["draws"]), ("'=1+1", "2"))
        self.assertEqual(sorted(row["knockout"] for row in rows.values()), ["champion", "final"])

    def test_a_second_contest_keeps_the_cards_and_their_address(self):
        server = Server(self)
        (server.folder / "roster.csv").write_text("red\nblue\n")
        server.xatro("contest", "import", "roster.csv", "--address", "hall:8787")
        server.xatro("contest", "close")
        said = server.xatro("contest", "import", "roster.csv").stdout
        self.assertIn("keep the cards that they have: red, blue.", said)
        self.assertIn("The cards say hall:8787.", server.xatro("contest", "cards", "red").stdout)

    def test_a_small_rehearsal(self):
        script = Path(__file__).resolve().parents[3] / "benchmarks" / "rehearsal.py"
        command = [sys.executable, script, "--teams", "5", "--broken", "1", "--grace", "5"]
        done = subprocess.run(command, cwd=scratch(self), capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        # The broken bot has six rivals to crash against, but one may hack it before its turn.
        for words in ["20 of 20 matches", "8 absent", "[1-6] crashed"]:
            self.assertRegex(done.stdout, words)
