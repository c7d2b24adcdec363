from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.client import WebRig
from tests.guessing import Guessed, Guessing, GuessingSettings
from tests.rig import disk_full
from xatro.catalog import find_game
from xatro.engine import ORGANISER, PUBLIC, Viewer, World
from xatro.engine.avatar import NOTE_LENGTH, NOTES_PER_TEAM
from xatro.gateways.web.page_calls import SPECTATED_MATCHES
from xatro.host.frames.reel import FEED_LINES, Reel
from xatro.practice.match import play_match


def long_match(turns):
    world = World(Guessing, GuessingSettings(rigged=9, max_turns="none"), b"seed")
    bots = [world.join(0, team, "captain", person=True) for team in ("red", "blue")]
    for turn in range(turns):
        world.call(turn + 1, bots[turn % 2], "guess", [turn % 7 + 1])
    return world


class ReelTests(SynchronousTestCase):
    def test_any_order_of_seeking_gives_what_a_fresh_fold_does(self):
        world = long_match(600)
        reel, random = Reel(world, len(world.log)), Random(1)
        for turn in [600, 0, *random.sample(range(600), 12)]:
            frame = reel.frame(ORGANISER, reel.cursor_at(ORGANISER, turn + 0.5))
            self.assertEqual(frame["text"], Guessing.display(long_match(turn).snapshot(ORGANISER)))
            self.assertLessEqual(len(frame["feed"]), FEED_LINES)

    def test_scrubbing_folds_only_from_a_checkpoint(self):
        world, applied = long_match(3000), []
        reel = Reel(world, len(world.log))
        reel.frame(PUBLIC)
        apply = Guessed.apply
        self.patch(Guessed, "apply", lambda event, state: applied.append(apply(event, state)))
        for cursor in (5900, 10, 3000, 2990, 5000):
            applied.clear()
            reel.frame(PUBLIC, cursor)
            self.assertLessEqual(len(applied), 128)

    def test_one_who_sees_everything_is_shown_whom_a_private_line_was_for(self):
        world = play_match(find_game("gridhack"), ["random", "strong"], seed=1).world
        reel = Reel(world, len(world.log))
        for viewer, start in [(ORGANISER, "To strong: You start"), (Viewer("strong"), "You start")]:
            lines = [line["text"] for line in reel.frame(viewer, after=0)["feed"]]
            self.assertEqual(sum(line.startswith(start) for line in lines), 1)

    def test_stepping_visits_each_moment_once_either_way(self):
        world = long_match(5)
        reel, forward, backward = Reel(world, len(world.log)), [], []
        for visited, cursor, way in [(forward, 0, "next"), (backward, 999, "previous")]:
            while cursor is not None:
                frame = reel.frame(PUBLIC, cursor)
                visited.append(frame["at"])
                cursor = frame[way]
        self.assertEqual((forward, backward), ([0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0]))


class HostedCase(SynchronousTestCase):
    def setUp(self):
        self.rig = WebRig(self)
        self.red, self.blue = self.rig.match(rigged=9)
        self.turns = 0

    def guess(self, number=1):
        self.rig.clock.advance(1)
        self.rig.call((self.red, self.blue)[self.turns % 2], "guess", number)
        self.turns += 1

    def spectator(self, team=None, viewer="public"):
        client = self.rig.client(team)
        client.call("spectate", "1", viewer)
        return client


class AudienceTests(HostedCase):
    def viewers(self, team):
        facts = self.rig.client(team).call("viewpoints", "1")
        return facts["viewer"], facts["viewers"]

    def test_each_gets_its_own_during_play_and_all_afterwards(self):
        every = ["organiser", "public", "red", "blue"]
        self.assertEqual(self.viewers(None), ("public", ["public"]))
        self.assertEqual(self.viewers("green"), ("public", ["public"]))
        self.assertEqual(self.viewers("red"), ("red", ["public", "red"]))
        self.assertEqual(self.viewers("organiser"), ("organiser", every))
        self.guess(9)
        self.assertEqual(self.viewers(None), ("organiser", every))

    def test_a_demo_is_open_to_all(self):
        self.rig.host.create(Guessing, in_full_view=True)
        self.assertEqual(self.rig.client().call("viewpoints", "2")["viewer"], "organiser")

    def test_an_end_that_is_not_on_disk_opens_nothing(self):
        visitor = self.spectator()
        self.rig.clock.advance(1)
        self.rig.journal.before_commit = disk_full
        self.rig.send(self.red, "guess", 9)
        self.assertEqual(visitor.refusal("spectate", "1", "organiser").code, "storage-failed")
        self.rig.clock.advance(1)
        self.assertEqual(visitor.refusal("frame", "1", "organiser").code, "no-such-viewer")
        self.assertEqual(len(visitor.frames), 1)

    def test_a_game_that_cannot_be_drawn_is_logged_once_and_plays_on(self):
        self.patch(Guessing, "picture", classmethod(lambda cls, view: 1 / 0))
        visitor = self.spectator()
        self.guess()
        self.assertEqual(visitor.refusal("frame", "1").code, "game-bug")
        self.assertIn("failed to draw", visitor.frames[-1]["error"])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)


class NoteTests(HostedCase):
    def notes(self, team, viewer):
        feed = self.rig.client(team).call("frame", "1", viewer)["feed"]
        return [(line["note_by"], line["text"]) for line in feed if "note_by" in line]

    def test_only_the_team_sees_a_note_and_only_afterwards(self):
        organiser = self.spectator("organiser", "organiser")
        self.rig.clock.advance(1)
        self.rig.call(self.red, "note", "going for nine")
        self.rig.clock.advance(1)
        self.assertEqual((self.notes("red", "red"), organiser.read()), ([], []))
        self.guess(9)
        self.rig.restart()
        self.assertEqual(self.notes("red", "red"), [("captain", "going for nine")])
        for team in (None, "blue", "organiser"):
            self.assertEqual(self.notes(team, "red"), [])
        self.assertNotIn("note", str(self.rig.client("organiser").call("record", "1")))

    def test_limits(self):
        red = self.rig.client("red")
        avatar = red.join("1")
        self.assertEqual(
            red.refusal("note", "x" * (NOTE_LENGTH + 1), on=avatar).code, "bad-arguments"
        )
        self.rig.host.live["1"].world.state.notes_made["red"] = NOTES_PER_TEAM
        self.assertEqual(red.refusal("note", "x", on=avatar).code, "too-many-notes")
        red.call("resign", on=avatar)
        self.assertEqual(red.refusal("note", "x", on=avatar).code, "match-over")

    def test_adding_notes_leaves_a_seeds_match_as_it_was(self):
        def events(noting):
            async def play(team):
                bot = await team.bot()
                if noting:
                    bot.note("hello")
                await team.bot("second")
                await bot.resign()

            world = play_match(find_game("xatrobots"), [play, play], seed=4).world
            return [event for event in world.log.events if not hasattr(event, "text")], len(
                world.log
            )

        (plain, length), (noted, longer) = events(False), events(True)
        self.assertEqual((noted, longer), (plain, length + 2))


class BroadcastTests(HostedCase):
    def test_two_hundred_spectators_cost_one_drawing_a_frame(self):
        drawn = []
        self.patch(Guessing, "picture", classmethod(lambda cls, view: drawn.append(view)))
        crowd = [self.spectator() for _ in range(200)]
        for _ in range(3):
            self.guess()
        self.rig.clock.advance(1)
        for spectator in crowd:
            spectator.read()
            self.assertEqual(spectator.frames[-1]["frame"]["feed"][-1]["text"], "red guessed 1.")
        self.assertEqual(len(drawn), 4)

    def test_a_stalled_spectator_delays_nobody_and_skips_to_the_latest(self):
        stalled, keen = self.spectator(), self.spectator()
        self.rig.clock.advance(1)
        stalled.read()
        stalled.server.transport.producer.pauseProducing()
        for number in range(1, 6):
            self.guess(number)
            self.rig.clock.advance(0.06)
            keen.read()
            self.assertIn(f"guessed {number}", keen.frames[-1]["frame"]["feed"][-1]["text"])
        self.assertEqual(stalled.read(), [])
        stalled.server.transport.producer.resumeProducing()
        self.rig.clock.advance(1)
        self.assertEqual(stalled.read(), keen.frames[-1:])

    def test_a_burst_of_moves_makes_one_frame(self):
        visitor = self.spectator()
        for avatar in [self.red, self.blue] * 10:
            self.rig.clock.advance(0.001)
            self.rig.call(avatar, "guess", 1)
        self.rig.clock.advance(1)
        self.assertEqual(len(visitor.read()), 1)

    def test_only_the_mover_gets_legal_lines(self):
        seen = {team: self.spectator(team, team).frames[-1]["legal"] for team in ("red", "blue")}
        self.assertEqual((len(seen["red"]), seen["blue"]), (9, []))

    def test_frames_stop_when_a_spectator_goes(self):
        leaving, closing = self.spectator(), self.spectator()
        leaving.call("lookAway", "1")
        closing.close()
        self.patch(Guessing, "picture", classmethod(lambda cls, view: self.fail("drawn")))
        self.guess()
        self.rig.clock.advance(1)
        self.assertEqual(leaving.read(), [])

    def test_a_connection_spectates_few_matches(self):
        visitor = self.rig.client()
        for _ in range(SPECTATED_MATCHES):
            visitor.call("spectate", self.rig.host.create(Guessing).id)
        self.assertEqual(visitor.refusal("spectate", "1").code, "too-many-watches")
