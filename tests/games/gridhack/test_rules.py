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
        self.assertEqual(GridhackSettings().drop_table()[1][-1], 199)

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

    def test_a_refusal_does_not_restart_the_clock(self):
        scene = played("4")
        scene.wait(179)
        self.assertRefused("staying-put", scene, "bob", "play", "F")
        scene.wait(1)
        self.assertIn("bob is Ejected at F6 (out of time).", scene.said())
        self.assertNotIn("seconds left", scene.said() + scene.said("cy"))

    def test_with_no_safe_move_a_hole_is_still_legal(self):
        scene = Scene("A1", "B2", None, "A2 B1", size="2x2")
        self.assertEqual(scene.call("ann", "legal"), ["goto A2", "goto B1"])
        self.assertRefused("unknown-command", scene, "ann", "play", "pass")

    def test_the_fallen_leave_a_hole_lose_their_programs_and_are_told_no_more(self):
        scene = Scene(bob="F6 ESC", lying="C4:Shroomz")
        scene.call("bob", "play", "quit")
        self.assertEqual((scene.holes, scene.held("bob"), scene.state.mover), ("F6", [], "ann"))
        scene.play("4", "G", "5")
        self.assertEqual((scene.said("bob"), scene.state.mover), ("", "cy"))

    def test_a_view_is_alphabetical_whatever_the_positions(self):
        self.assertEqual(
            Scene("C3", "C8", "C1", lying="C2:TimeWarp C7:ESC A3:Gotcha").look("ann"),
            "Your location is C3. [ESC], [TimeWarp], (bob), and (cy) are in row C. "
            "[Gotcha] is in column 3.",
        )
        self.assertIn(
            "2 holes are in row C. Nothing in column 3.", Scene(holes="C1 C8").look("ann")
        )

    def test_acquiring_is_announced_without_a_location(self):
        scene = found("GridCloak")
        self.assertEqual(scene.said(), "ann acquires [GridCloak]. It is bob's turn.")
        self.assertNotIn("C4", repr([scene.told("bob"), scene.call("bob", "view")]))

    def test_an_ondem_program_is_announced_and_takes_the_turn_with_no_hole(self):
        scene = played("birdseye", ann="C3 BirdsEye BirdsEye")
        self.assertEqual(scene.said(), "ann uses [BirdsEye]. It is bob's turn.")
        self.assertEqual((scene.held("ann"), scene.holes), (["BirdsEye"], ""))


class SettingsTests(RulesTestCase):
    def test_the_order_is_random_and_announced(self):
        tables = [Table(Gridhack, seed=seed) for seed in range(8)]
        orders = {tuple(table.told(type="order-set")[0]["order"]) for table in tables}
        self.assertEqual(orders, {("red", "blue"), ("blue", "red")})

    def test_a_size_is_rows_by_columns(self):
        self.assertEqual(str(GridhackSettings().grid), "rows A to H and columns 1 to 8")
        self.assertEqual(str(GridhackSettings(size="25x2").grid), "rows A to Y and columns 1 to 2")

    def test_preloaded_programs_act_as_if_acquired_even_if_disabled(self):
        table = Table(Gridhack, preload_hackers=["BlindFold"], disable=["BlindFold"])
        self.assertIn("You are blind.", table.play("look"))
        table = Table(Gridhack, size="25x25", preload_hackers=["ShroomzII"])
        self.assertRegex(table.play("look"), r"\((red|blue)\) is in")

    def test_each_programs_flags(self):
        kinds = {}
        for program in PROGRAMS.values():
            kinds.setdefault(f"{program.flag} {program.rarity}", []).append(program.name)
        self.assertEqual(
            {kind: " ".join(sorted(names)) for kind, names in kinds.items()},
            {
                "PERS NORM": "BlindFold GridCloak LineLeak Shroomz",
                "PERS RARE": "Bifurcator Gotcha GridCloakII IronBoots LineLeakII Rootkit ShroomzII",
                "PERS VRARE": "GotchaII",
                "1SHOT NORM": "CrashLanding Dynamite P2PSnitch Peekaboo SilverBullet TimeWarp",
                "1SHOT RARE": "CrashLandingII PeekabooII SilverBulletII",
                "1SHOT VRARE": "ChaoticCorruption DoubleDynamite PeekabooIII SilverBulletIII "
                "Tangelo TimeWarpII",
                "ONDEM NORM": "BirdsEye ESC SectorReboot",
                "ONDEM RARE": "BirdsEyeII ESCII",
                "ONDEM VRARE": "EagleEye GridReboot",
            },
        )

    def test_sizes_and_preloads(self):
        self.assertEqual(len(GridhackSettings(players=9).grid.locations), 81)
        preloads = {"preload_grid": ["esc"] * 4, "preload_hackers": ["GOTCHA", "shroomzii"]}
        state = Table(Gridhack, size="2 X 3", disable=["None"], **preloads).state
        self.assertEqual(len({*state.floor.programs, *state.standing().values()}), 6)
        self.assertEqual(state.hackers["red"].held, ["Gotcha"])

    def test_bad_settings_name_their_cause(self):
        for cause, settings in {
            "such as 8x8": {"size": "big"},
            "from 2 to 25": {"size": "26x8"},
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

    def test_the_display_marks_only_what_its_hacker_knows(self):
        scene = played("2", ann="A1", bob="C3 Gotcha", cy=None, size="3x3", holes="B1")
        self.assertEqual(
            Gridhack.display(scene.call("ann", "view")).splitlines(),
            [
                "Turn 2: bob",
                "   1  2  3",
                "A  #  @  .",
                "B  .  .  .",
                "C  .  .  .",
                "Only the holes (#) and Programs (*) that you know of are marked.",
                "@ ann at A2",
                "- bob [Gotcha]",
                "Before you moved: Your location is A1. Nothing in row A. 1 hole is in column 1.",
            ],
        )

    def test_the_last_display_has_no_stale_view(self):
        view = played("6", bob="C6", cy=None).call("ann", "view")
        self.assertEqual(
            Gridhack.display(view).splitlines()[-2:], ["@ ann at C6", "- bob out at C6"]
        )
