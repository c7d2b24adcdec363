import sqlite3
import stat
from contextlib import closing

from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessed, Guessing, NumberDealt
from tests.processes import scratch
from xatro.engine import Outcome, Refusal
from xatro.journal import DataFolder, Header, Result, SQLiteJournal, StorageError
from xatro.journal.database import open_database
from xatro.journal.saved import load_match, save_match
from xatro.practice.match import play_match


def header(id):
    return Header(id, "guessing", {"highest": 9}, b"\x00seed", 1.5, reserved=("a", "b"))


class Journal(SynchronousTestCase):
    def setUp(self):
        self.path = scratch(self) / "journal.sqlite"
        self.journal = self.open()

    def open(self, **options):
        journal = SQLiteJournal(self.path, **options)
        self.addCleanup(journal.close)
        return journal

    def test_nothing_is_stored_before_the_commit(self):
        self.journal.open_match(header(1))
        self.journal.append(1, 0, 0.25, [Guessed("a", 3)], "a/captain", 7, "(None, False)")
        reader = self.open(create=False)
        self.assertEqual((reader.unfinished(), reader.entries(1)), ([], []))
        self.journal.commit()
        self.assertEqual(reader.header(1), header(1))
        events = b'[{"type":"guessed","team":"a","number":3}]'
        self.assertEqual(reader.entries(1), [(0, 0.25, events, "a/captain", 7, "(None, False)")])

    def test_interleaved_matches_come_back_whole_across_blocks(self):
        for step in range(3000):
            if step % 1000 == 0:
                self.journal.open_match(header(step // 1000 + 1))
            for match in range(1, step // 1000 + 2):
                if match != 1 or step < 1500:
                    self.journal.append(match, step, 0, [])
            if step == 1499:
                self.journal.close_match(1, Result((), Outcome((), "void"), 0))
            if step % 100 == 99:
                self.journal.commit()
        for match, steps in enumerate([range(1500), range(1000, 3000), range(2000, 3000)], 1):
            self.assertEqual([entry.seq for entry in self.journal.entries(match)], list(steps))

    def test_commits_are_synced_and_private(self):
        pragma = self.journal._database.execute
        self.assertEqual(pragma("PRAGMA synchronous").fetchone(), (2,))
        self.assertEqual(pragma("PRAGMA journal_mode").fetchone(), ("wal",))
        self.assertEqual(stat.S_IMODE(self.path.stat().st_mode), 0o600)

    def test_finished_matches_are_listed_newest_first(self):
        result = Result(("a", "b"), Outcome((("a",), ("b",)), "guessed"), 2.0)
        for id in (1, 2, 3, 4):
            self.journal.open_match(header(id))
            if id != 2:
                self.journal.close_match(id, result)
        self.journal.commit()
        self.assertEqual((self.journal.unfinished(), self.journal.last_id()), ([2], 4))
        self.assertEqual(self.journal.finished(2), [(header(4), result), (header(3), result)])
        self.assertEqual(self.journal.finished(2, before=3), [(header(1), result)])

    def test_a_commit_that_sqlite_refuses_leaves_nothing_and_the_next_works(self):
        self.journal._database.execute("PRAGMA max_page_count = 12")
        self.journal.open_match(header(1))
        self.journal.append(1, 0, 0, [Guessed("x" * 100_000, 1)])
        self.assertIn("full", str(self.assertRaises(StorageError, self.journal.commit)))
        self.journal.open_match(header(2))
        self.journal.commit()
        self.assertEqual((self.journal.unfinished(), self.journal.entries(1)), ([2], []))

    def test_a_newer_format_is_refused_untouched(self):
        self.journal.close()
        with closing(sqlite3.connect(self.path)) as database:
            database.execute("PRAGMA user_version = 99")
        before = self.path.read_bytes()
        self.assertIn("upgrade xatro", str(self.assertRaises(StorageError, self.open)))
        self.assertEqual(self.path.read_bytes(), before)

    def test_an_older_format_is_copied_aside_and_upgraded(self):
        path, schema = self.path.with_name("old"), ["CREATE TABLE t (a); INSERT INTO t VALUES (1)"]
        open_database(path, schema).close()
        with closing(open_database(path, [*schema, "ALTER TABLE t ADD b DEFAULT 2"])) as database:
            self.assertEqual(database.execute("SELECT * FROM t").fetchall(), [(1, 2)])
        with closing(open_database(path.with_name("old.format-1"), schema)) as database:
            self.assertEqual(database.execute("SELECT * FROM t").fetchall(), [(1,)])

    def test_a_folder_has_one_server(self):
        folder = DataFolder(self.path.parent / "data")
        with folder.lock():
            self.assertIn("another server", str(self.assertRaises(StorageError, folder.lock)))
        folder.lock().close()


class SavedMatches(SynchronousTestCase):
    def setUp(self):
        self.path = scratch(self) / "match.json"
        self.result = play_match(Guessing, ["random", "random"], seed=4)
        save_match(self.path, self.result.header, self.result.world)

    def load(self):
        return load_match(self.path, lambda name: Guessing)

    def test_comes_back_whole_even_from_a_windows_editor(self):
        self.path.write_bytes(b"\xef\xbb\xbf" + self.path.read_bytes() + b"\r\n")
        self.assertEqual(self.load().world.state, self.result.world.state)
        self.assertEqual(self.load().world.log.digest(), self.result.world.log.digest())

    def test_each_fault_is_named(self):
        text = self.path.read_text()
        for spoilt, words in [
            (text.replace('format":1', 'format":2'), "upgrade xatro"),
            (text[:-20], "damaged"),
            (text.replace('"type":"guessed",', ""), "damaged"),
            (text.replace('"guessed","team"', '"gone","team"'), "('gone') does not fit"),
            (text.replace('"highest":9', '"highest":1'), "its settings do not fit"),
        ]:
            self.path.write_text(spoilt)
            self.assertIn(words, self.assertRaises(Refusal, self.load).sentence)

    def test_an_event_that_the_game_no_longer_takes_is_named(self):
        class Grown(NumberDealt, frozen=True, tag="number-dealt"):
            suit: str

        class Stricter(NumberDealt, frozen=True, tag="number-dealt"):
            def apply(self, state):
                assert not state.numbers, "dealt already"
                NumberDealt.apply(self, state)

        for event, words in [
            (Grown, "event 6 .*`suit`. A new field needs a default"),
            (Stricter, "event 7 .*applying it raised AssertionError: dealt already"),
        ]:
            game = type("Changed", (Guessing,), {"events": (event, Guessed)})
            refusal = self.assertRaises(Refusal, load_match, self.path, {"guessing": game}.get)
            self.assertRegex(refusal.sentence, f"is otherwise intact, but {words}")
            self.assertIn("('number-dealt') does not fit guessing as it is now", refusal.sentence)
            self.assertNotIn("damaged", refusal.sentence)
