import io
import os
import pickle
from collections import namedtuple
from enum import StrEnum

import msgspec
from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessing
from tests.processes import scratch
from xatro.client import plain, recordings, transcript
from xatro.client.program import Program
from xatro.client.transcript import Recorder, Transcript, Transcripts
from xatro.engine import Refusal
from xatro.games.battleboard import BattleBoard
from xatro.practice.match import run_match


def vandal(turn):
    line = turn.random.choice(turn.legal)
    turn.legal.clear()
    turn.view.clear()
    return line


def recorded(play=vandal):
    transcripts = Transcripts("guessing")

    def start(seat, team, seed):
        return transcripts.record(Program(play, team, seed), team, seed)

    result = run_match(Guessing, ["a", "b"], start, seed=1, settings={"highest": 30})
    return transcripts.by_team()["a"], result


class PlainTests(SynchronousTestCase):
    def test_plain_data_comes_back_as_it_was(self):
        value = {"a": [(1, 2), b"\xff", 2**160, 0.5, None, True, "é"]}
        self.assertEqual(repr(plain.unpack(plain.pack(value))), repr(value))

    def test_a_subclass_goes_as_its_base_and_an_object_as_a_note(self):
        value = [namedtuple("Square", "x y")(1, 2), StrEnum("Way", "up").up, print]
        expected = [(1, 2), "up", {"not plain data": "builtin_function_or_method"}]
        self.assertEqual(repr(plain.unpack(plain.pack(value))), repr(expected))

    def test_reading_never_reaches_a_function(self):
        self.assertRaises(plain.NotPlain, plain.unpack, pickle.dumps(os.getpid))


class TranscriptTests(SynchronousTestCase):
    def test_it_runs_the_program_again_though_the_bot_spoilt_its_inputs(self):
        stored = msgspec.json.decode(msgspec.json.encode(recorded()[0]))
        kept = Transcript.from_stored(stored)
        program, calls = Program(vandal, kept.team, kept.seed), []
        for step in kept.steps():
            self.assertEqual(program.step(step.now, step.answers), step.requests)
            calls += [request.name for request in step.requests]
        self.assertIn("play", calls)
        self.assertEqual((program.done, program.failure), (True, None))

    def test_long_legal_lines_that_do_not_change_are_stored_once(self):
        def passer(turn):
            seen.append(len(turn.legal))
            turn.legal.clear()
            return "pass"

        def record(turns):
            transcripts = Transcripts("battleboard")
            run_match(
                BattleBoard,
                ["a", "b"],
                lambda seat, team, seed: transcripts.record(
                    Program(passer, team, seed), team, seed
                ),
                seed=1,
                settings={"width": 50, "height": 50, "max_turns": turns},
            )
            return transcripts.by_team()["a"]

        seen = []
        short, long = record(2), record(20)
        self.assertLess(len(long.stream), 2 * len(short.stream))
        seen.clear()
        program = Program(passer, long.team, long.seed)
        for step in long.steps():
            program.step(step.now, step.answers)
        self.assertEqual(seen, [5_001] * 10)

    def test_it_keeps_refusals_and_the_failure(self):
        *_, last = recorded(lambda turn: "guess 31")[0].steps()
        self.assertEqual(last.answers[0][1].code, "too-high")
        self.assertEqual(last.failure.reason, "illegal-move")

    def test_one_that_is_cut_short_reads_as_far_as_it_goes(self):
        whole = recorded()[0]
        times = [step.now for step in whole.steps()]
        for size in range(0, len(whole.stream), 7):
            part = msgspec.structs.replace(whole, stream=whole.stream[:size])
            found = [step.now for step in part.steps()]
            self.assertEqual(found, times[: len(found)])
        self.assertGreater(len(found), len(times) / 2)

    def test_damage_and_a_later_format_are_refused(self):
        broken = msgspec.structs.replace(recorded()[0], stream=b"nonsense")
        self.assertIn("damaged", str(self.assertRaises(Refusal, list, broken.steps())))
        later = self.assertRaises(Refusal, Transcript.from_stored, {"xatro_transcript_format": 2})
        self.assertIn("upgrade", str(later))

    def test_at_its_limit_it_stops_and_the_match_goes_on(self):
        digest = recorded()[1].world.log.digest()
        self.patch(transcript, "MOST_BYTES", 0)
        short, result = recorded()
        self.assertEqual([step.full for step in short.steps()], [True])
        self.assertEqual(result.world.log.digest(), digest)

    def test_a_full_disk_ends_only_the_recording(self):
        class Full(io.BytesIO):
            def write(self, data):
                raise OSError("No space left on device")

        recorder = Recorder(Program(vandal, "a", b""), Full(), live=True)
        self.assertEqual([request.name for request in recorder.step(0, [])], ["join"])
        self.assertIsInstance(recorder.error, OSError)


class RecordingTests(SynchronousTestCase):
    def setUp(self):
        folder = scratch(self)
        self.patch(recordings, "folder", lambda: folder)

    def record(self, match, server="localhost:8787"):
        blank = Transcript.blank("guessing", "a", b"seed")
        recording = recordings.Recording(Program(vandal, "a", b"seed"), blank, server)
        self.addCleanup(recording.close)
        recording.step(0, [])
        recording.seated(match)
        return recording.path

    def test_each_step_is_in_the_file_at_once(self):
        [step] = recordings.load(self.record("7")).steps()
        self.assertEqual(step.requests[0].name, "join")

    def test_the_newest_comes_first_and_a_server_can_be_chosen(self):
        older, newer, _ = self.record("7"), self.record("7", "127.0.0.1:9"), self.record("77")
        self.assertEqual(recordings.find("7"), [newer, older])
        self.assertEqual(recordings.find("7", "127.0.0.1:8787"), [older])

    def test_the_oldest_make_room(self):
        self.patch(recordings, "MOST_FILES", 3)
        for number in range(5):
            os.utime(self.record(str(number)), (number, number))
        self.assertEqual([n for n in "01234" if recordings.find(n)], ["2", "3", "4"])
        self.patch(recordings, "MOST_BYTES", 1)
        path = self.record("5")
        self.assertEqual(list(recordings.folder().iterdir()), [path])
