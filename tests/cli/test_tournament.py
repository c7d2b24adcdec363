import csv
import json
import subprocess
from importlib.util import find_spec
from unittest import skipUnless

from tests.cli.batch import CommandCase
from tests.practice.bots import BROKEN, SOUND
from tests.processes import scratch, wait_until

FIELD = "tournament battleboard bots random strong --rounds 3 --no-replays"
DUEL = "tournament battleboard a.py strong --out out --no-replays"


class TournamentCase(CommandCase):
    def table(self, path):
        with (self.folder / path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def results(self, out):
        path = self.folder / out / "results.jsonl"
        return path.read_text().split("\n")[:-1] if path.exists() else []

    def write_field(self):
        """Bots that lean on a helper, a data file, the `random` module and a set's order."""
        self.write("bots/helper.py", "def first(lines):\n    return next(iter(set(lines)))")
        self.write("bots/share.txt", "0.2")
        code = """
            import pathlib, random, helper
            SHARE = float(pathlib.Path(__file__).with_name("share.txt").read_text())
            def play(turn):
                lines = turn.legal
                return helper.first(lines) if random.random() < SHARE else random.choice(lines)
        """
        self.write("bots/ann.py", code)
        self.write("bots/bob.py", SOUND)

    def assertSameTournament(self, one, other):
        for name in "standings.csv", "cross-table.csv", "matches.csv":
            self.assertEqual(self.table(f"{one}/{name}"), self.table(f"{other}/{name}"))
        self.assertEqual({row["failures"] for row in self.table(f"{one}/standings.csv")}, {"0"})
        digests = [
            {json.loads(line)["digest"] for line in self.results(out) if line.endswith("}")}
            for out in (one, other)
        ]
        self.assertEqual(*digests)


class TournamentTests(TournamentCase):
    def test_broken_bots_lose_only_their_own_matches(self):
        for name, (code, _, _) in BROKEN.items():
            self.write(f"bots/{name}.py", code)
        limits = "--move-seconds 0.15 --memory-mb 200 --output-mb 1"
        said = self.xatro(f"tournament battleboard bots strong --out out --no-replays {limits}")
        best, *others = self.table("out/standings.csv")
        self.assertEqual((best["bot"], best["wins"], best["failures"]), ("strong", "14", "0"))
        self.assertEqual({row["played"] for row in others}, {"14"})
        results = {result["match"]: result for result in map(json.loads, self.results("out"))}
        for name, (_, reason, words) in BROKEN.items():
            for match in f"{name}.strong.1", f"strong.{name}.1":
                self.assertEqual(results[match]["outcome"]["reason"], reason)
                self.assertIn(words, results[match]["failures"][name]["traceback"])
                self.assertIn(words, (self.folder / f"out/matches/{match}.txt").read_text())
        self.assertIn("raises: ZeroDivisionError", said)
        self.assertLess(len(said), 5_000)

    def test_a_terminal_that_has_only_ascii_gets_the_whole_report(self):
        line = "tournament battleboard random strong --out out --no-replays"
        self.assertRegex(self.xatro(line, PYTHONIOENCODING="ascii"), r"strong +\d+ \\xb1 \d+")

    def test_killed_halfway_it_ends_as_an_unbroken_one(self):
        self.write_field()
        self.xatro(f"{FIELD} --out whole")
        process = self.start(f"xatro {FIELD} --out broken")
        wait_until(lambda: len(self.results("broken")) >= 12, "some results")
        process.kill()
        process.communicate(timeout=20)  # Ends once all that share its output have ended too.
        kept = self.results("broken")
        self.assertLess(len(kept), 36)
        with (self.folder / "broken/results.jsonl").open("a") as file:
            file.write('{"match": "cut sh')
        # Another user's secret, which the tournament that has begun must not take up.
        said = self.xatro(f"{FIELD} --out broken", XDG_DATA_HOME=str(scratch(self)))
        self.assertIn(f"36 matches, of which {len(kept)} are played already", said)
        self.assertEqual(len(self.results("broken")), 36 + 1)
        self.assertSameTournament("whole", "broken")

    def test_changes_are_refused_and_an_update_replays_only_what_they_affect(self):
        self.write("a.py", SOUND)
        self.xatro(f"{DUEL} random")
        self.write("a.py", "def play(turn):\n    return 'resign'")
        said = self.xatro(f"{DUEL} random --set max_turns=9 --seed 1", status=1)
        for words in "a has changed (a.py)", "max_turns was auto and is now 9", "seed", "--update":
            self.assertIn(words, said)
        self.assertIn("6 matches, of which 2 are", self.xatro(f"{DUEL} random --update"))
        last = self.table("out/standings.csv")[-1]
        self.assertEqual((last["bot"], last["losses"]), ("a", "4"))

    def test_the_site_has_replays_and_a_bots_words_stay_text(self):
        self.write("-a.py", "def play(turn):\n    raise type('=1+1', (Exception,), {})('<b>\\x1b')")
        said = self.xatro("tournament battleboard ./-a.py strong random --set players=3 --out out")
        self.assertNotIn("\x1b", said)
        self.assertEqual({row["cause"] for row in self.table("out/matches.csv")}, {"'=1+1: <b>"})
        site = self.folder / "out/site"
        self.assertIn('href="bots/a.html"', (site / "index.html").read_text())
        page = (site / "bots/a.html").read_text()
        self.assertIn("=1+1: &lt;b&gt;", page)
        replays = list((site / "replays").iterdir())
        self.assertEqual(len(replays), 3)
        for replay in replays:
            self.assertIn(f'href="../replays/{replay.name}"', page)
            self.assertIn("<script", replay.read_text())

    def test_it_overwrites_nobody_elses_files(self):
        self.write("a.py", SOUND)
        self.write("out/standings.csv", "mine")
        self.assertIn("standings.csv would be overwritten", self.xatro(DUEL, status=1))
        self.assertEqual((self.folder / "out/standings.csv").read_text(), "mine")

    def test_a_folder_takes_one_run_at_a_time(self):
        self.write("a.py", "import time\ntime.sleep(30)")
        self.start(f"xatro {DUEL}")
        wait_until((self.folder / "out/tournament.json").exists, "the first run")
        self.assertIn("another tournament is running", self.xatro(DUEL, status=1))


@skipUnless(find_spec("distributed"), "needs the cluster extra")
class ClusterTests(TournamentCase):
    def test_a_killed_worker_changes_nothing_and_a_killed_scheduler_is_reported(self):
        self.write_field()
        # The workers cannot see the bots' folder.
        here, self.folder = self.folder, scratch(self)
        quiet = {"output": subprocess.DEVNULL, "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        local += " --scheduler-file at.json"
        scheduler = self.start(f"dask scheduler {local} --port 0", **quiet)
        workers = [
            self.start(f"dask worker {local} --nthreads 1 --no-nanny", **quiet) for _ in "ab"
        ]
        contact, self.folder = self.folder / "at.json", here
        self.xatro(f"{FIELD} --out whole")
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"), "the scheduler")
        address = json.loads(contact.read_text())["address"]
        process = self.start(f"xatro {FIELD} --out cluster --scheduler {address}")
        wait_until(lambda: len(self.results("cluster")) >= 12 or process.poll(), "some results")
        workers[0].kill()
        self.assertLess(len(self.results("cluster")), 36)
        said, _ = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 0, said)
        self.assertSameTournament("whole", "cluster")

        process = self.start(f"xatro {FIELD} --rounds 99 --out cluster --scheduler {address}")
        wait_until(lambda: len(self.results("cluster")) > 36 or process.poll(), "more results")
        scheduler.kill()
        self.assertIn("the same command resumes", process.communicate(timeout=60)[0])
