"""Charging, lending, looking, moving and unlocking."""

from tests.games.xatrobots.arena import Arena, XatrobotsTestCase, answer, skirmish
from xatro.engine import NotYet


def squad(**settings):
    arena = Arena(**settings)
    arena.squad("red", (0, 0))
    arena.wait(1)
    return arena


class ChargerTests(XatrobotsTestCase):
    def test_work_has_the_published_shape(self):
        work = squad().call("red", "charger")
        goal = 90 * ((2**160 - 1) // 100)
        self.assertEqual(work, {"n": work["n"].decode().encode(), "d": 10, "S": 100, "G": goal})

    def test_a_charger_waits_for_its_unit_to_be_spent_and_then_rests(self):
        arena = squad()
        first = arena.call("red", "charger")
        self.assertRefused("bad-work", arena, "red", "charge", answer(first, right=False))
        self.assertEqual(arena.call("red", "charge", answer(first)), 1)
        arena.call("red", "shareEnergy", "a", 1)
        arena.wait(5)
        self.assertRefused("charger-busy", arena, "red", "charge", answer(first))
        arena.call("red/a", "look")
        arena.wait(0.24)
        self.assertRaises(NotYet, arena.call, "red", "charger")
        arena.wait(0.02)
        self.assertNotEqual(arena.call("red", "charger")["n"], first["n"])

    def test_with_no_rest_a_charger_is_ready_at_once(self):
        arena = squad(recharge_seconds=0)
        arena.do("red", 1, "look")
        self.assertEqual(arena.call("red", "charge", answer(arena.call("red", "charger"))), 1)


class LendingTests(XatrobotsTestCase):
    def test_ones_own_unit_goes_first_and_then_the_longest_held(self):
        arena = squad()
        for lender in "red/b", "red/a":
            arena.do(lender, 1, "shareEnergy", "captain", 1)
        self.assertEqual(arena.charge("red"), 3)
        for freed in "red/captain", "red/b", "red/a":
            arena.call("red", "look")
            self.assertEqual(arena.robot(freed).charger, "resting")
            arena.wait(1)

    def test_a_loan_is_from_one_unit_to_all_that_is_held(self):
        arena = squad()
        arena.charge("red")
        self.assertRefused("bad-arguments", arena, "red", "shareEnergy", "a", 0)
        self.assertRefused("not-enough-energy", arena, "red", "shareEnergy", "a", 2)
        arena.call("red", "shareEnergy", "RED/A", amount=1)
        self.assertEqual((arena.energy("red"), arena.energy("red/a")), (0, 1))

    def test_lending_to_anyone_but_a_teammate_here_is_a_miss(self):
        arena = skirmish()
        arena.join("red", "c")
        for name in "blue/a", "c", "captain", "nobody":
            arena.fund("red", 1)
            self.assertMissed(arena, "red", "shareEnergy", name, 1)

    def test_a_miss_takes_no_more_than_is_held(self):
        arena = squad(miss_cost=5)
        arena.fund("red", 2)
        self.assertMissed(arena, "red", "status", "nobody", cost=2)


class LookingTests(XatrobotsTestCase):
    def test_without_energy_a_guess_learns_nothing(self):
        arena = skirmish()
        for call in ["look"], ["pylon"], ["status", "blue/a"], ["status", "blue/nobody"]:
            self.assertRefused("not-enough-energy", arena, "red", *call)

    def test_status_of_a_named_bot_costs_one(self):
        arena = skirmish()
        arena.arm("blue/a", "provisionRepairKit")
        seen = arena.do("red", 1, "status", "blue/a")
        self.assertEqual(
            seen, {"team": "blue", "health": 10, "energy": 0, "equipment": "repair kit"}
        )
        self.assertEqual(arena.do("red", 2, "status", "captain")["energy"], 1)

    def test_look_shows_bots_and_blocks(self):
        arena = Arena(materials_min=4, materials_max=4)
        arena.land("red", (0, 0))
        arena.bring("red", "a")
        arena.arm("red")
        arena.portal("red")
        self.assertEqual(
            arena.do("red", 1, "look"),
            {
                "bots": {"red/a": {"team": "red"}, "red/captain": {"team": "red"}},
                "materials": {
                    "material1": {"use": "portal", "bot": "red/a", "health": 100},
                    "material2": {"use": "cannon", "bot": "red/captain", "health": 100},
                    "material3": {"use": "portal", "bot": None, "health": 100},
                    "material4": {"use": None, "bot": None, "health": 100},
                },
            },
        )


class MovingTests(XatrobotsTestCase):
    def test_a_move_crosses_one_side_for_two_energy(self):
        arena = squad()
        self.assertIn(
            "(1, 0), (0, 1)", self.assertRefused("not-adjacent", arena, "red", "move", (1, 1))
        )
        self.assertRefused("off-board", arena, "red", "move", (-1, 0))
        arena.charge("red")
        self.assertRefused("not-enough-energy", arena, "red", "move", (1, 0))
        arena.do("red", 2, "move", [1, 0])
        self.assertEqual((arena.call("red", "currentSquare"), arena.energy("red")), ((1, 0), 0))

    def test_three_travel_together(self):
        arena = squad()
        arena.march("red", (0, 1))
        self.assertEqual({robot.square for robot in arena.state.crew("red")}, {(0, 1)})


class UnlockTests(XatrobotsTestCase):
    def test_the_last_lock_takes_the_pylon_and_locks_it_again(self):
        arena = skirmish()
        reports = [arena.unlock("red") for _ in range(3)]
        self.assertEqual(
            [(r["team"], r["locks"]) for r in reports], [("blue", 2), ("blue", 1), ("red", 3)]
        )
        self.assertEqual(len({r["capture_work"]["n"] for r in reports}), 3)
        self.assertEqual(arena.call("blue", "view")["pylons_held"], {"red": 2, "blue": 0})

    def test_work_is_shared_and_a_broken_lock_stays_broken_for_anyone(self):
        arena = Arena(pylon_locks=2)
        for team, square in ("red", (0, 0)), ("blue", (2, 0)):
            arena.squad(team, square)
            arena.march(team, (1, 0))
        work = arena.unlock("red")["capture_work"]
        self.assertEqual(arena.do("blue", 3, "unlock", answer(work))["team"], "blue")

    def test_wrong_work_and_ones_own_pylon_are_misses(self):
        arena = skirmish()
        work = arena.do("red", 1, "pylon")["capture_work"]
        for team, right in ("red", False), ("blue", True):
            arena.fund(team, 3)
            self.assertMissed(arena, team, "unlock", answer(work, right=right))
        self.assertEqual(arena.call("red", "pylon")["locks"], 3)
