from xml.etree import ElementTree

from tests.games.gridhack.scenes import Scene, found, played
from tests.table import RulesTestCase, Table
from xatro.engine import Refusal, make_settings
from xatro.games.gridhack import PROGRAMS, Gridhack, GridhackSettings, renamed, sight_text


class TurnTests(RulesTestCase):
    def test_moves_jump_and_leave_a_hole(self):
        for line in "5", "c5", " GOTO  5 ":
            scene = played(line, holes="C4")
            self.assertEqual((scene.state.standing()["ann"], scene.holes), ("C5", "C3 C4"))

    def test_refusals(self):
        scene = Scene("C3 Gotcha")
        codes = {"C": "staying-put", "I": "off-grid", "A1": "out-of-view", "ESC": "not-held"}
        codes |= {"Gotcha": "not-on-demand", "stop": "not-running", "goto ?": "bad-move"}
        for line, code in codes.items():
            self.assertRefused(code, scene, "ann", "play", line)
        self.assertRefused("wrong-phase", scene, "bob", "play", "A")

    def test_eliminations(self):
        self.assertIn("ann is Ejected at C4", played("4", holes="C4").said())
        scene = played("6", bob="C6", cy=None)
        self.assertIn("ann has achieved eliteness!", scene.said())
        self.assertEqual((scene.holes, scene.state.outcome.reason), ("C3", "hacked"))

    def test_view_text(self):
        self.assertEqual(
            Scene("C5", "C7", "A5", "C1 C2 D5", "G5:ESC").look("ann"),
            "Your location is C5. 2 holes and (bob) are in row C. "
            "1 hole, [ESC], and (cy) are in column 5.",
        )
        self.assertEqual(Scene().look("ann"), "Your location is C3. Nothing in row C or column 3.")
        self.assertIn("Nothing in row C. 1 hole is in column 3.", Scene(holes="A3").look("ann"))

    def test_free_inputs_give_nothing_fresh(self):
        scene = Scene("C3 ESC")
        before = scene.look("ann")
        scene.play("6", "5")
        self.assertEqual(scene.look("ann"), before)
        self.assertEqual(scene.call("ann", "play", "programs"), "You hold ESC.")

    def test_a_prompt_holds_the_turn_until_answered_or_quit(self):
        scene = found("P2PSnitch")
        self.assertEqual(scene.call("ann", "legal"), ["bob", "cy"])
        self.assertRefused("bad-answer", scene, "ann", "play", "ann")
        self.assertRefused("answer-first", scene, "ann", "goto", "A")
        scene.play("quit")
        self.assertEqual((scene.state.mover, scene.holes), ("bob", "C3 C4"))

    def test_a_nick_outranks_a_command_word(self):
        table = Table(Gridhack, ["resign", "quit"])
        game = table.world.game
        game.acquire(game.mover, PROGRAMS["P2PSnitch"])
        table.play(*game.rivals(game.mover))
        game.acquire(game.mover, PROGRAMS["P2PSnitch"])
        table.play(*game.rivals(game.mover))
        self.assertEqual((table.state.out, table.state.turn), ({}, 3))

    def test_drops(self):
        scene = played("4", "5", interval=3)
        self.assertEqual(scene.state.floor.programs, {})
        scene.play("quit")
        self.assertEqual(len(scene.state.floor.programs), 1)
        self.assertEqual(set(scene.told(type="program-dropped")[0]), {"type", "cursor", "at"})
        self.assertNotIn("drops", played("4", interval=1, disable=list(PROGRAMS)).said())
        self.assertEqual(sum(GridhackSettings().drop_weights().values()), 199)

    def test_time_limit(self):
        scene = Scene(lying="C4:Peekaboo")
        scene.wait(100)
        scene.play("4")
        scene.wait(179)
        self.assertIn("30 seconds left", scene.said("ann"))
        self.assertEqual(scene.call("ann", "view")["seconds_left"], 1)
        scene.wait(1)
        self.assertIn("ann is Ejected at C4 (out of time).", scene.said())
        self.assertEqual(Scene(move_seconds=0).state.timers, {})


class SettingsTests(RulesTestCase):
    def test_sizes_and_preloads(self):
        self.assertEqual(len(GridhackSettings(players=9).grid.locations), 81)
        preloads = {"preload_grid": ["esc"] * 4, "preload_hackers": ["GOTCHA", "shroomzii"]}
        state = Table(Gridhack, size="2 X 3", disable=["None"], **preloads).state
        self.assertEqual(len({*state.floor.programs, *state.standing().values()}), 6)
        self.assertEqual(state.hackers["red"].held, ["Gotcha"])

    def test_bad_settings_name_their_cause(self):
        for cause, settings in {
            "such as 8x8": {"size": "big"},
            "from 5 to 25": {"size": "4x8", "players": 5},
            "did you mean Gotcha": {"disable": ["gotca"]},
            "only PERS": {"preload_hackers": ["ESC"]},
            "in both": {"preload_grid": ["ESC"], "disable": ["esc"]},
            "do not fit": {"size": "2x2", "preload_grid": ["ESC"] * 3},
        }.items():
            refusal = self.assertRaises(Refusal, make_settings, GridhackSettings, settings)
            self.assertIn(cause, refusal.sentence)


class PictureTests(RulesTestCase):
    def test_every_legal_line_can_be_clicked(self):
        scenes = [found(name) for name in ("Peekaboo", "SilverBullet", "SilverBulletIII")]
        scenes += [found("TimeWarpII"), played("4", "5", "7", ann="C3 ESC Gotcha")]
        for scene in scenes:
            picture = ElementTree.fromstring(Gridhack.picture(scene.call("ann", "view")))
            lines = {shape.get("data-line") for shape in picture.iter()} - {None}
            self.assertEqual(lines, set(scene.call("ann", "legal")))


class WordingTests(RulesTestCase):
    def test_nicks_can_replace_team_names(self):
        sight = Scene("C3", "C1", "C8").call("ann", "view")["sight"]
        text = sight_text(renamed(sight, {"bob": "zed", "cy": "Abe"}))
        self.assertIn("(Abe) and (zed) are in row C.", text)
