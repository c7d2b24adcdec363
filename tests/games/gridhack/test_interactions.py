"""Programs in company: with each other, with eliminations, and with the count of turns."""

from tests.games.gridhack.scenes import Scene, found, played
from tests.table import RulesTestCase
from xatro.games.gridhack import PROGRAMS

SEEDS = range(24)


def out(scene):
    return tuple(scene.state.out)


def after_acquiring(programs, *lines, **position):
    """Ann acquires several Programs in her first turn, and then the lines are played."""
    scene = Scene(**position)
    for name in programs.split():
        scene.world.game.acquire("ann", PROGRAMS[name])
    scene.play(*lines)
    return scene


class DeceptionTests(RulesTestCase):
    def test_a_blind_turn_uses_up_phantoms_unseen(self):
        scene = after_acquiring("Shroomz BlindFold", "4")
        self.assertEqual(scene.look("bob"), "Your location is F6. You are blind.")
        scene.play("E", "G", "D")
        self.assertEqual(
            scene.look("bob"), "Your location is E6. Nothing in row E. 1 hole is in column 6."
        )

    def test_blindness_phantoms_and_marks_do_not_stack(self):
        scene = after_acquiring("BlindFold BlindFold LineLeak LineLeak", "4", "E", "G", "D")
        self.assertNotIn("blind", scene.look("bob"))
        scene.play("7")
        self.assertEqual(scene.said().count("leak"), 1)
        scene = after_acquiring("Shroomz Shroomz", "4")
        self.assertEqual(scene.look("bob").count("(ann)"), 1)
        scene.play("E", "G", "D")
        self.assertNotIn("(ann)", scene.look("bob"))

    def test_blindness_and_marks_outlive_their_maker_but_no_phantom_is_of_the_fallen(self):
        scene = after_acquiring("BlindFold LineLeak", "quit", "E")
        self.assertEqual(scene.look("bob"), "Your location is F6. You are blind.")
        self.assertIn("A leak shows bob moving to row E.", scene.said())
        self.assertEqual(
            after_acquiring("Shroomz", "quit").look("bob"),
            "Your location is F6. Nothing in row F or column 6.",
        )

    def test_a_phantom_replaces_the_true_sighting_in_either_line(self):
        self.assertEqual(
            {found("Shroomz", bob="F4", seed=seed).look("bob") for seed in SEEDS},
            {
                "Your location is F4. (ann) is in row F. Nothing in column 4.",
                "Your location is F4. Nothing in row F. (ann) is in column 4.",
            },
        )

    def test_only_the_real_hacker_can_be_hacked(self):
        self.assertEqual(out(found("Shroomz", "C", bob="F4")), ("ann",))
        for line in "ABCDEGH1234578":
            self.assertNotIn("ann", out(found("Shroomz", line)))

    def test_under_bifurcator_a_phantom_takes_any_direction_that_has_a_location(self):
        def directions(location):
            scenes = [found("Shroomz", bob=f"{location} Bifurcator", seed=seed) for seed in SEEDS]
            views = [scene.call("bob", "view")["sight"]["lines"] for scene in scenes]
            return {" ".join(line["name"] for line in view if line["rivals"]) for view in views}

        self.assertEqual(directions("F6"), {"left", "right", "up", "down"})
        self.assertEqual(directions("A1"), {"right", "down"})

    def test_blindness_hides_a_bifurcators_view_but_not_a_birds_eye(self):
        scene = found("BlindFold", "BirdsEye", bob="F6 Bifurcator BirdsEye", holes="F1")
        self.assertEqual(scene.look("bob"), "Your location is F6. You are blind.")
        self.assertIn("Holes in view: F1. Programs in view: none.", scene.said("bob"))

    def test_shroomz_iis_choice_is_not_announced(self):
        self.assertEqual(found("ShroomzII", "bob").told(), found("ShroomzII", "cy").told())


class EscapeTests(RulesTestCase):
    def jumps(self, program, **position):
        """Ann uses a Program at A1, where her only free space is B1 and bob is at B2."""
        position = {"ann": f"A1 {program}", "bob": "B2", "cy": None, "holes": "A2", **position}
        return [played(program, size="2x2", seed=seed, **position) for seed in SEEDS]

    def landing_on(self, program):
        return next(s for s in self.jumps("ESCII", lying=f"B1:{program}") if not s.state.out)

    def test_esc_lands_only_on_an_empty_space_and_gives_either_coordinate(self):
        scenes = self.jumps("ESC")
        self.assertEqual({(s.state.standing()["ann"], s.holes) for s in scenes}, {("B1", "A1 A2")})
        places = {scene.told(type="hacker-exposed")[0]["place"] for scene in scenes}
        self.assertEqual(places, {"B", "1"})

    def test_esc_with_nowhere_to_go_is_spent_and_the_hacker_stays(self):
        scene = self.jumps("ESC", holes="A2 B1")[0]
        self.assertEqual((scene.state.standing()["ann"], scene.holes), ("A1", "A2 B1"))
        self.assertEqual((scene.held("ann"), scene.state.mover), ([], "bob"))

    def test_esc_ii_acquires_the_program_that_it_lands_on(self):
        scene = self.landing_on("Gotcha")
        self.assertEqual(scene.said(), "ann uses [ESCII]. ann acquires [Gotcha]. It is bob's turn.")
        self.assertEqual((scene.held("ann"), scene.holes), (["Gotcha"], "A1 A2"))

    def test_esc_ii_waits_for_that_programs_input(self):
        scene = self.landing_on("Dynamite")
        self.assertEqual(scene.call("ann", "legal"), ["row", "column"])
        scene.play("row")
        self.assertIn("bob is Ejected at B2 (caught in a blast).", scene.said())

    def test_esc_ii_onto_a_gotcha_is_hacked_with_no_location(self):
        self.assertEqual(
            self.jumps("ESCII", bob="B2 Gotcha", holes="A2 B1")[0].said(),
            "ann uses [ESCII]. bob's [Gotcha] stops a Hack. ann is Hacked by bob. "
            "Out: ann (hacked). bob has achieved eliteness! The match ended: bob wins (hacked).",
        )

    def test_an_escape_leaves_a_mark_and_iron_boots_waiting(self):
        for program in "ESC", "ESCII":
            scene = found("LineLeak", program, bob=f"F6 IronBoots {program}")
            self.assertNotIn("leak", scene.said())
            self.assertEqual(scene.held("bob"), ["IronBoots"])
            self.assertTrue(scene.call("bob", "view")["marked"])


class ProtectionTests(RulesTestCase):
    def test_a_cloak_is_spent_once_and_copies_add_up(self):
        cloaked = {"ann": "C3 GridCloak GridCloak", "holes": "C4 C5"}
        scene = played("4", "E", "G", "5", "D", "F", **cloaked)
        self.assertEqual(out(scene), ())
        scene.play("4")
        self.assertEqual(out(scene), ("ann",))

    def test_neither_a_cloak_nor_a_gotcha_stops_a_timeout(self):
        scene = Scene("C3 GridCloak Gotcha")
        scene.play("4", "E", "G")
        scene.wait(180)
        self.assertEqual(out(scene), ("ann",))

    def test_a_gotcha_does_not_stop_a_fall_nor_a_cloak_a_hack(self):
        self.assertEqual(out(played("4", ann="C3 Gotcha", holes="C4")), ("ann",))
        self.assertEqual(out(played("6", bob="C6 GridCloak")), ("bob",))

    def test_a_gotcha_absorbs_ones_own_shot_and_the_penalty_stands(self):
        scene = found("SilverBulletII", "C", ann="C3 Gotcha")
        self.assertEqual((out(scene), scene.held("ann")), ((), []))
        self.assertIn("ann is at C4.", scene.said())
        scene = found("SilverBulletIII", "C1", ann="C3 Gotcha")
        self.assertIn("ann is Ejected at C4 (SilverBulletIII Hacked nobody).", scene.said())

    def test_silver_bullet_iii_hits_each_hacker_once_and_may_name_a_hole(self):
        scene = found("SilverBulletIII", "F6", bob="F6 Gotcha", cy="F1")
        self.assertEqual(out(scene), ("cy",))
        self.assertEqual(out(found("SilverBulletIII", "F8", holes="F8")), ("bob", "cy"))

    def test_a_dormant_gotcha_ii_wakes_with_rootkit(self):
        scene = found("Rootkit", "C", ann="C3 GotchaII", bob="F4")
        self.assertEqual((out(scene), scene.held("ann")), (("bob",), ["GotchaII", "Rootkit"]))

    def test_rootkit_clears_ones_own_mark_if_held_on_setting_off(self):
        scene = found("LineLeakII", "E", "G")
        scene.world.game.acquire("ann", PROGRAMS["Rootkit"])
        scene.play("D")
        self.assertNotIn("leak shows ann", scene.said())
        self.assertIn("leak shows bob", found("LineLeak", "E", bob="F6 Rootkit").said())

    def test_a_mark_goes_to_the_next_living_rival_and_lapses_with_them(self):
        scene = Scene(lying="C4:LineLeak")
        scene.call("bob", "quit")
        scene.play("4", "G")
        self.assertIn("A leak shows cy moving to row G.", scene.said())
        self.assertNotIn("leak", found("LineLeak", "quit", "G").said())


class BlastTests(RulesTestCase):
    def test_a_blast_removes_programs_and_does_not_announce_its_line(self):
        scene = found("Dynamite", "col", lying="A4:ESC A5:ESC")
        self.assertEqual(scene.state.floor.programs, {"A5": "ESC"})
        self.assertEqual(scene.told(), found("Dynamite", "row", lying="A4:ESC A5:ESC").told())

    def test_the_grid_does_not_wrap(self):
        scene = played("A1", ann="A3", lying="A1:CrashLandingII")
        self.assertEqual(scene.holes, "A2 A3 B1 B2")

    def test_a_crash_ejects_those_beside_it_together(self):
        self.assertEqual(out(found("CrashLanding", bob="B4", cy="B5")), ("bob",))
        outcome = found("CrashLandingII", bob="B4", cy="B5").state.outcome
        self.assertEqual(outcome.ranking, (("ann",), ("bob", "cy")))

    def test_the_rest_of_a_winning_move_is_dropped(self):
        scene = found("DoubleDynamite", bob="C8", cy="H4", interval=1)
        self.assertEqual((scene.held("ann"), scene.state.floor.programs), ([], {}))
        scene = played("8", ann="C3 IronBoots", bob="C5", cy=None, holes="C6")
        self.assertEqual(scene.state.outcome.ranking, (("ann",), ("bob",)))

    def test_the_gift_comes_even_if_disabled(self):
        scene = found("DoubleDynamite", disable=["GridCloakII"])
        self.assertIn("ann acquires [GridCloakII].", scene.said())

    def test_corruption_takes_a_whole_percentage_and_announces_only_that(self):
        scene = found("ChaoticCorruption")
        for line in "0", "101", "2.5", "half":
            self.assertRefused("bad-answer", scene, "ann", "play", line)
        scene.play("1%")
        self.assertEqual(
            scene.said(),
            "ann acquires [ChaoticCorruption]. ann corrupts 1% of the Grid. It is bob's turn.",
        )


class DropTests(RulesTestCase):
    def test_a_drop_lands_only_on_an_empty_space(self):
        position = {"ann": "A1", "bob": "B3", "cy": None, "size": "2x3", "interval": 1}
        for seed in SEEDS:
            scene = played("2", holes="A3", lying="B1:ESC", seed=seed, **position)
            self.assertEqual(sorted(scene.state.floor.programs), ["B1", "B2"])

    def test_with_no_empty_space_it_is_skipped(self):
        scene = played("2", ann="A1", bob="B2", cy=None, size="2x2", lying="B1:ESC", interval=1)
        self.assertEqual(scene.said(), "It is bob's turn.")
        self.assertEqual(scene.state.floor.programs, {"B1": "ESC"})

    def test_a_disabled_program_never_drops_and_others_need_no_rootkit(self):
        scene = played("4", "E", interval=1, disable=sorted(set(PROGRAMS) - {"EagleEye"}))
        self.assertEqual(set(scene.state.floor.programs.values()), {"EagleEye"})

    def test_a_drop_waits_for_a_programs_input(self):
        scene = found("P2PSnitch", interval=1)
        self.assertEqual(scene.told(type="program-dropped"), [])
        scene.play("bob")
        self.assertEqual(len(scene.told(type="program-dropped")), 1)

    def test_each_kind_of_turn_counts_as_one(self):
        for program, lines in [
            ("TimeWarp", ["5"]),
            ("TimeWarpII", ["A", "1", "stop"]),
            ("TimeWarpII", ["stop"]),
            ("Rootkit", ["BirdsEye"]),
            ("Rootkit", ["F1"]),
        ]:
            scene = found(program, *lines[:-1], bob="F6 BirdsEye", holes="F1", interval=2)
            self.assertNotIn("drops", scene.said())
            scene.play(lines[-1])
            self.assertEqual(scene.said().count("drops"), 1, lines)
