"""The board, work, the phases, and getting onto the board."""

from tests.games.xatrobots.arena import Arena, XatrobotsTestCase, answer, skirmish
from xatro.engine import Refusal

LOOKING = ["boardDimensions", "materialCount", "workToCapture"]


class SettingsTests(XatrobotsTestCase):
    def test_settings_that_do_not_fit_together_are_refused(self):
        for settings, cause in [
            ({"columns": 1, "rows": 1}, "a square each"),
            ({"materials_min": 5, "materials_max": 4}, "materials_min"),
            ({"shoot_steps": [[3, 1], [1, 2]]}, "shoot_steps"),
        ]:
            self.assertIn(cause, self.assertRaises(Refusal, Arena, **settings).sentence)

    def test_hashrace_makes_work_hard(self):
        arena = Arena(preset="hashrace")
        self.assertEqual(arena.call("red", "workToCapture", (0, 0))[1:], (10, 5_000_000 * 13))

    def test_a_team_has_at_most_max_bots(self):
        arena = Arena(max_bots=1)
        self.assertEqual(self.assertRaises(Refusal, arena.join, "red", "a").code, "team-full")


class PreStartTests(XatrobotsTestCase):
    def test_a_captain_studies_the_board_and_gets_no_nonce(self):
        arena = Arena(begin=False, materials_min=3, materials_max=3)
        self.assertEqual(list(arena.call("red", "commands")), LOOKING)
        self.assertEqual(arena.call("red", "boardDimensions"), (4, 3))
        self.assertEqual(arena.call("red", "materialCount", [3, 2]), 3)
        self.assertEqual(arena.call("red", "workToCapture", (0, 0)), (b"", 10, 400))
        self.assertRefused("wrong-phase", arena, "red", "capture", (0, 0), b"")

    def test_a_square_is_column_then_row(self):
        arena = Arena()
        for square in (2, 3), (4, 0), (-1, 0):
            self.assertRefused("off-board", arena, "red", "materialCount", square)

    def test_the_largest_board_is_one_event_with_every_count_of_blocks(self):
        teams = [f"team{n}" for n in range(16)]
        arena = Arena(teams, columns=100, rows=100, materials_min=2, materials_max=6)
        self.assertEqual({n for row in arena.state.block_counts for n in row}, {2, 3, 4, 5, 6})
        self.assertLess(len(arena.world.log), 60)

    def test_the_countdown_starts_when_the_last_team_joins(self):
        arena = Arena(["red"], teams=2)
        arena.wait(50)
        arena.join("blue")
        arena.wait(0.9)
        self.assertEqual(arena.phase("red"), "Pre-Start")
        arena.wait(0.2)
        self.assertEqual(list(arena.call("red", "commands")), [*LOOKING, "capture"])

    def test_later_bots_are_on_deck_at_once(self):
        arena = Arena(["red"], teams=2)
        arena.join("red", "a")
        self.assertEqual(arena.phase("red/a"), "On-Deck")
        self.assertEqual(list(arena.call("red/a", "commands")), ["usePortal"])

    def test_a_team_that_gave_its_seat_back_returns_with_a_new_captain(self):
        arena = Arena(["red"], teams=2)
        arena.join("red", "a")
        arena.call("red", "resign")
        self.assertEqual(arena.state.robots, {})
        arena.join("red", "a")
        self.assertEqual(arena.phase("red/a"), "Pre-Start")


class CaptureTests(XatrobotsTestCase):
    def test_a_captain_lands_fresh_and_takes_the_pylon(self):
        arena = Arena()
        self.assertEqual(arena.land("red", (3, 2)), ())
        self.assertEqual(arena.call("red", "currentSquare"), (3, 2))
        fresh = {"team": "red", "health": 10, "energy": 0, "equipment": ""}
        self.assertEqual(arena.call("red", "status"), fresh)
        pylon = arena.do("red", 1, "pylon")
        self.assertEqual((pylon["team"], pylon["locks"]), ("red", 3))

    def test_a_nonce_is_steady_and_belongs_to_one_team_and_square(self):
        arena = Arena()
        asks = [("red", (0, 0)), ("red", (0, 0)), ("red", (0, 1)), ("blue", (0, 0))]
        nonces = [arena.call(team, "workToCapture", square)[0] for team, square in asks]
        self.assertEqual((nonces[0], len(set(nonces))), (nonces[1], 3))

    def test_only_work_done_reveals_that_a_pylon_is_held(self):
        arena = Arena()
        arena.land("red", (0, 0))
        work = arena.call("blue", "workToCapture", (0, 0))
        wrong = answer(work, right=False)
        self.assertRefused("bad-work", arena, "blue", "capture", (0, 0), wrong)
        self.assertRefused("pylon-taken", arena, "blue", "capture", (0, 0), answer(work))

    def test_a_solution_may_be_text_of_up_to_256_bytes(self):
        arena = Arena(capture_work=1, materials_min=0, materials_max=0)
        self.assertRefused("bad-arguments", arena, "red", "capture", (0, 0), "é" * 129)
        self.assertEqual(arena.call("red", "capture", (0, 0), "é" * 128), ())

    def test_landing_closes_the_unused_portals_there(self):
        arena = Arena()
        arena.squad("red", (0, 0))
        arena.march("red", (1, 0))
        arena.bring("red", "c")
        key = arena.portal("red")
        arena.join("red", "d")
        arena.land("blue", (1, 0))
        self.assertRefused("bad-key", arena, "red/d", "usePortal", key)
        materials = arena.do("blue", 1, "look")["materials"]
        self.assertEqual([m["bot"] for m in materials.values() if m["use"]], ["red/c"])


class PortalTests(XatrobotsTestCase):
    def test_a_key_works_once_for_its_team_and_lands_a_bot_at_the_portal(self):
        arena = Arena()
        arena.squad("red", (0, 0))
        key = arena.portal("red")
        arena.march("red", (0, 1))
        for bot in ("blue", "a"), ("red", "c"), ("red", "d"):
            arena.join(*bot)
        self.assertRefused("bad-key", arena, "blue/a", "usePortal", key)
        arena.call("red/c", "usePortal", key)
        self.assertEqual(arena.call("red/c", "currentSquare"), (0, 0))
        self.assertRefused("bad-key", arena, "red/d", "usePortal", key)

    def test_a_portal_is_no_tool(self):
        arena = skirmish()
        arena.arm("red")
        arena.portal("red")
        self.assertEqual(arena.call("red", "status")["equipment"], "cannon")
