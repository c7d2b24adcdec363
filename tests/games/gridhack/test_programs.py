from random import Random

from tests.games.gridhack.scenes import Scene, found, played
from tests.table import RulesTestCase, Table
from xatro.games.gridhack import PROGRAMS, Gridhack


class ProgramTests(RulesTestCase):
    def assertOut(self, scene, *teams):
        self.assertEqual(tuple(scene.state.out), teams)

    def test_cloaks(self):
        scene = played("C4", "F5", "H7", "C5", ann="C3 GridCloak GridCloakII", holes="C4 C5")
        self.assertIn("[GridCloakII] saves them from a hole. ", scene.said())
        self.assertIn("[GridCloak] saves them from a hole at C5.", scene.said())
        self.assertEqual((scene.held("ann"), scene.holes), ([], "C3 C4 F6 H8"))
        self.assertNotIn("C5", scene.call("bob", "view")["holes"])
        scene.play("C5")
        self.assertOut(scene, "ann")

    def test_peekaboos(self):
        scene = found("Peekaboo", "BOB col")
        self.assertIn("bob is in column 6.", scene.said("ann"))
        self.assertNotIn("ann is", scene.said("bob") + scene.said())
        self.assertIn(
            "ann is in row C.", found("PeekabooII", "cy row", ann="C3 Rootkit").said("cy")
        )
        said = found("PeekabooIII", "row").said()
        self.assertIn("ann is in row C. bob is in row F. cy is in row H.", said)

    def test_snitch(self):
        scene = found("P2PSnitch", "cy")
        self.assertIn("cy is at H8.", scene.said("ann"))
        self.assertEqual(scene.said("cy"), "ann is at C4.")
        self.assertEqual(found("P2PSnitch", "cy", ann="C3 Rootkit").said("cy"), "")

    def test_gotchas(self):
        scene = played("C6", ann="C3 Gotcha", bob="C6 Gotcha")
        self.assertIn("ann is Hacked by bob at C6.", scene.said())
        self.assertEqual(scene.held("bob"), [])
        self.assertOut(played("C6", bob="C6 GotchaII"), "bob")
        scene = played("C6", bob="C6 Gotcha GotchaII Rootkit")
        self.assertOut(scene, "ann")
        self.assertEqual(len(scene.held("bob")), 3)

    def test_line_leak_waits_for_a_move(self):
        said = found("LineLeak", "BirdsEye", "G", "5", "2", "7", "D", "E", bob="F6 BirdsEye").said()
        self.assertIn("bob moving to column 2.", said)
        self.assertEqual(said.count("leak"), 1)

    def test_line_leak_ii(self):
        self.assertEqual(found("LineLeakII", "E", "G", "D").said().count("leak"), 3)
        said = found("LineLeakII", "E", "G", "D", ann="C3 Rootkit").said()
        self.assertEqual(said.count("leak"), 2)

    def test_silver_bullet(self):
        self.assertOut(found("SilverBullet", "bob f"), "bob")
        self.assertIn("ann is in column 4.", found("SilverBullet", "bob 1").said())
        absorbed = found("SilverBullet", "bob f", bob="F6 Gotcha")
        self.assertOut(absorbed)
        self.assertNotIn("ann is", absorbed.said())

    def test_silver_bullet_ii(self):
        self.assertOut(found("SilverBulletII", "F", cy="F1"), "bob", "cy")
        self.assertIn("ann is at C4.", found("SilverBulletII", "F", bob="F6 Gotcha").said())

    def test_silver_bullet_iii(self):
        self.assertOut(found("SilverBulletIII", "F8"), "bob", "cy")
        self.assertOut(found("SilverBulletIII", "C6"), "ann", "bob")
        self.assertOut(found("SilverBulletIII", "A1", ann="C3 GridCloak Gotcha"), "ann")

    def test_reboots(self):
        for name, left in ("SectorReboot", ("A1", ["B2"])), ("GridReboot", ("", [])):
            scene = played(name, ann=f"C3 {name}", holes="A1 C1", lying="A3:ESC B2:ESC")
            self.assertEqual((scene.holes, list(scene.state.floor.programs)), left)
            self.assertEqual((scene.held("ann"), scene.state.mover), ([], "bob"))

    def test_birds_eyes(self):
        floor = {"holes": "A1 C1", "lying": "A3:ESC B2:ESC"}
        said = played("birdseye", ann="C3 BirdsEye", **floor).said("ann")
        self.assertEqual(said, "Holes in view: C1. Programs in view: [ESC] at A3.")
        listing = "[ESC] at A3 and [ESC] at B2"
        self.assertIn(listing, played("BirdsEyeII", ann="C3 BirdsEyeII", **floor).said())
        scene = played("BirdsEyeII", ann="C3 BirdsEyeII Rootkit", **floor)
        self.assertIn(listing, scene.said("ann"))
        self.assertNotIn("ESC", scene.said())

    def test_eagle_eye(self):
        self.assertRefused("needs-rootkit", Scene("C3 EagleEye"), "ann", "play", "EagleEye")
        said = played("EagleEye", ann="C3 EagleEye Rootkit").said()
        self.assertIn("ann is at C3. bob is at F6. cy is at H8.", said)

    def test_esc(self):
        tiny = {"ann": "A1 ESC", "bob": "B2", "cy": None, "size": "2x2"}
        said = played("ESC", holes="A2", **tiny).said()
        self.assertRegex(said, "ann escapes from A1. ann is in (row B|column 1)")
        self.assertIn("no empty space", played("ESC", holes="A2", lying="B1:ESC", **tiny).said())

    def test_esc_ii(self):
        scene = played("ESCII", ann="A1 ESCII", bob="B2", cy=None, size="2x2", holes="A2 B1")
        self.assertIn("bob is Hacked by ann. ", scene.said())
        self.assertEqual(scene.call("ann", "view")["fallen"], {"bob": None})

    def test_chaotic_corruption(self):
        self.assertEqual(len(found("ChaoticCorruption", "2").state.floor.holes - {"C3"}), 2)
        ranking = found("ChaoticCorruption", "100%").state.outcome.ranking
        self.assertEqual(ranking, (("ann", "bob", "cy"),))

    def test_tangelo(self):
        self.assertIn("fails: it needs Rootkit", found("Tangelo").said())
        scene = found("Tangelo", ann="C3 Rootkit")
        self.assertEqual(len(scene.state.floor.holes), 61)
        self.assertEqual(scene.call("ann", "view")["holes"], ["C3"])

    def test_blindfold(self):
        scene = found("BlindFold")
        self.assertEqual(scene.look("bob"), "Your location is F6. You are blind.")
        scene.play("E", "G", "D")
        self.assertNotIn("blind", scene.look("bob"))

    def test_a_phantom_is_just_like_a_true_sighting(self):
        fake = found("Shroomz").call("bob", "view")
        true = [played(to, ann="A2" if to == "F" else "C2") for to in ("F", "6")]
        views = [scene.call("bob", "view") for scene in true]
        self.assertIn(fake, views)
        self.assertNotIn("(ann)", found("Shroomz", "E", "G", "D").look("bob"))

    def test_shroomz_ii(self):
        scene = found("ShroomzII", "bob", "E")
        self.assertIn("(ann)", scene.look("bob"))
        self.assertIn("(bob)", scene.look("cy"))
        scene = found("ShroomzII", "bob", "quit")
        self.assertNotIn("(bob)", scene.look("cy"))

    def test_time_warps_chain(self):
        scene = found("TimeWarp", "5", lying="C5:TimeWarp")
        self.assertEqual((scene.state.mover, scene.state.turn), ("ann", 3))
        self.assertIn("C5. 2 holes are in row C.", scene.look("ann"))

    def test_a_run_hides_its_length(self):
        short, long = found("TimeWarpII", "stop"), found("TimeWarpII", "A", "1", "B", "stop")
        self.assertEqual(long.look("ann"), "Your location is B1.")
        self.assertEqual(short.told("bob"), long.told("bob"))
        self.assertEqual(short.call("bob", "view"), long.call("bob", "view"))

    def test_a_run_ends_on_landing(self):
        self.assertRefused("running", found("TimeWarpII", ann="C3 ESC"), "ann", "play", "ESC")
        self.assertOut(found("TimeWarpII", "3"), "ann")
        self.assertEqual(found("TimeWarpII", "F", "6").state.mover, "cy")
        self.assertEqual(found("TimeWarpII", "5", lying="C5:ESC").state.mover, "bob")

    def test_blasts(self):
        scene = found("Dynamite", "c", bob="C8 GridCloak Gotcha")
        self.assertEqual(scene.holes, "C1 C2 C3 C5 C6 C7 C8")
        self.assertOut(scene, "bob")
        scene = found("DoubleDynamite")
        self.assertEqual((len(scene.state.floor.holes), scene.held("ann")), (14, ["GridCloakII"]))
        self.assertEqual(found("CrashLanding").holes, "B4 C3 C5 D4")
        self.assertEqual(found("CrashLandingII").holes, "B3 B4 B5 C3 C5 D3 D4 D5")

    def test_iron_boots(self):
        scene = played("8", ann="C3 IronBoots GridCloak", bob="C6", holes="C4", lying="C5:ESC")
        self.assertOut(scene, "bob")
        self.assertEqual((scene.holes, scene.held("ann")), ("C3 C4 C6", []))
        self.assertEqual(scene.state.floor.programs, {"C5": "ESC"})
        self.assertOut(played("8", ann="C3 IronBoots", bob="C6", holes="C4"), "ann")
        self.assertOut(played("8", ann="C3 IronBoots", bob="C6 Gotcha", cy="C7"), "ann")

    def test_bifurcator(self):
        self.assertEqual(
            Scene("C5 Bifurcator", "C7", holes="C1 C2 D5", lying="G5:ESC").look("ann"),
            "Your location is C5. Left: 2 holes. Right: (bob). Up: nothing. "
            "Down: 1 hole and [ESC].",
        )

    def test_random_play_reaches_all_34(self):
        reached, random = set(), Random(0)
        for seed in range(400):
            table = Table(Gridhack, seed=seed, interval=1, preload_hackers=["GridCloak"] * 3)
            while table.state.outcome is None:
                table.play(random.choice(table.call(table.state.mover, "legal")))
            reached |= {told["program"] for told in table.told(type="program-acquired")}
        self.assertEqual((reached, len(reached)), (set(PROGRAMS), 34))
