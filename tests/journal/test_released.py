"""Files as released formats wrote them. They must keep opening, so never write them again."""

import sqlite3
from contextlib import closing
from hashlib import md5
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import scratch
from xatro.catalog import find_game
from xatro.client.transcript import Transcript
from xatro.engine import ORGANISER
from xatro.journal import Credentials, SQLiteJournal, load_world
from xatro.journal.saved import load_match

FOLDER = Path(__file__).with_name("format_1")


class Format1(SynchronousTestCase):
    def restore(self, name):
        path = scratch(self) / name
        with closing(sqlite3.connect(path)) as database:
            database.executescript((FOLDER / f"{name}.sql").read_text())
        return path

    def test_a_journal_with_a_match_of_each_game(self):
        with closing(SQLiteJournal(self.restore("journal"))) as journal:
            finished = journal.finished(10)
            self.assertEqual(len(finished), 5)
            for header, result in finished:
                game = find_game(header.game)
                world = load_world(game, header, journal.entries(header.id))
                self.assertEqual(world.state.outcome, result.outcome)
                self.assertIn("<svg", game.picture(world.snapshot(ORGANISER)))

    def test_credentials(self):
        with closing(Credentials(self.restore("credentials"))) as credentials:
            expected = [("Red", "The Reds", md5(b"example").digest()), ("gone", "", None)]
            self.assertEqual(credentials.load(), expected)

    def test_a_saved_match_and_its_transcripts(self):
        saved = load_match(FOLDER / "match.json", find_game)
        self.assertEqual(str(saved.world.state.outcome), "strong wins (cities-destroyed)")
        steps = list(Transcript.from_stored(saved.transcripts["strong"]).steps())
        self.assertIn("play", [request.name for step in steps for request in step.requests])
