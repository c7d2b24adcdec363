"""Tools, death, wipe-outs and the end of the match."""

from tests.games.xatrobots.arena import Arena, XatrobotsTestCase, skirmish

UNUSED = {"use": None, "bot": None, "health": 100}


def block(arena, name):
    return arena.do("red", 1, "look")["materials"][name]


class ToolTests(XatrobotsTestCase):
    def test_a_new_tool_frees_the_old_ones_block(self):
        arena = skirmish()
        cannon = arena.arm("red")
        arena.do("red", 1, "shoot", "material", cannon, 1)
        arena.arm("red", "provisionRepairKit")
        self.assertEqual(arena.call("red", "status")["equipment"], "repair kit")
        self.assertEqual(block(arena, cannon), UNUSED)

    def test_provisioning_a_used_or_absent_block_is_a_miss(self):
        arena = skirmish()
        for command in "provisionCannon", "provisionRepairKit", "provisionPortal":
            for material in "material1", "material13":
                arena.fund("red", 1)
                self.assertMissed(arena, "red", command, material)

    def test_a_tool_works_away_from_its_block(self):
        arena = skirmish()
        arena.arm("red")
        arena.march("red", (2, 0))
        arena.do("red", 1, "shoot", "bot", "a", 1)
        self.assertEqual(arena.robot("red/a").health, 9)

    def test_checks_run_from_arguments_to_energy_to_tool_to_target(self):
        arena = skirmish()
        for command in "shoot", "heal":
            self.assertRefused("bad-arguments", arena, "red", command, "pylon", "x", 1)
            self.assertRefused("too-much", arena, "red", command, "bot", "x", 7)
            self.assertRefused("not-enough-energy", arena, "red", command, "bot", "x", 6)
        arena.arm("red")
        arena.fund("red", 3)
        self.assertRefused("no-tool", arena, "red", "heal", "bot", "x", 6)
        self.assertMissed(arena, "red", "shoot", "bot", "x", 6)
        self.assertMissed(arena, "red", "shoot", "material", "material12", 1)

    def test_an_amount_between_steps_costs_the_next_step_up(self):
        arena = skirmish(bot_health=50)
        arena.arm("red")
        for damage, cost in (1, 1), (2, 2), (3, 2), (4, 3), (6, 3):
            arena.do("red", 3, "shoot", "bot", "blue/a", damage)
            self.assertEqual(arena.energy("red"), 3 - cost)
        self.assertEqual(arena.robot("blue/a").health, 50 - 16)

    def test_healing_anyone_or_anything_stops_at_full_health(self):
        arena = skirmish()
        arena.arm("red")
        arena.arm("red/a", "provisionRepairKit")
        for what, name, health in [
            ("bot", "blue/a", lambda: arena.robot("blue/a").health - 10),
            ("material", "material1", lambda: block(arena, "material1")["health"] - 100),
        ]:
            arena.do("red", 3, "shoot", what, name, 5)
            for short in -2, 0:
                arena.do("red/a", 2, "heal", what, name, 3)
                self.assertEqual(health(), short)

    def test_destroying_a_block_takes_its_tool_and_leaves_it_whole(self):
        arena = skirmish(material_health=6)
        arena.arm("red")
        cannon = arena.arm("blue")
        arena.do("red", 3, "shoot", "material", cannon, 6)
        self.assertEqual(arena.call("blue", "status")["equipment"], "")
        self.assertEqual(block(arena, cannon), {**UNUSED, "health": 6})


class DeathTests(XatrobotsTestCase):
    def test_destroying_a_portal_kills_its_bot_wherever_it_is(self):
        arena = skirmish(material_health=6)
        arena.march("blue", (2, 0))
        arena.arm("red")
        arena.do("red", 3, "shoot", "material", "material1", 6)
        self.assertEqual([arena.phase(bot) for bot in ("blue/a", "blue/b")], ["On-Deck", "In-Play"])

    def test_destroying_an_unused_portal_spares_its_maker(self):
        arena = skirmish(material_health=6)
        key = arena.portal("blue")
        arena.arm("red")
        arena.do("red", 3, "shoot", "material", "material3", 6)
        self.assertEqual(arena.phase("blue"), "In-Play")
        self.assertRefused("bad-key", arena, arena.join("blue", "c").id, "usePortal", key)

    def test_the_dead_free_their_tool_their_portal_and_their_unused_portals(self):
        arena = skirmish()
        arena.arm("blue/a")
        arena.portal("blue/a")
        arena.bring("blue/a", "c")
        arena.slay("red", "blue/a")
        used = arena.do("red", 1, "look")["materials"].values()
        self.assertEqual([m["bot"] for m in used if m["use"]], ["blue/b", "blue/c", "red/captain"])

    def test_what_the_dead_held_or_made_vanishes(self):
        arena = skirmish()
        arena.do("blue/a", 1, "shareEnergy", "b", 1)
        arena.do("blue", 1, "shareEnergy", "a", 1)
        arena.slay("red", "blue/a")
        self.assertEqual((arena.energy("blue/b"), arena.charge("blue")), (0, 1))
        self.assertRefused("wrong-phase", arena, "blue/a", "charger")

    def test_a_dead_captain_waits_and_then_needs_a_portal_like_anyone(self):
        arena = skirmish()
        key = arena.portal("blue/a")
        arena.slay("red", "blue")
        arena.wait(9.9)
        self.assertRefused("respawning", arena, "blue", "usePortal", key)
        arena.wait(0.2)
        arena.call("blue", "usePortal", key)
        self.assertEqual(arena.call("blue", "status")["health"], 10)

    def test_a_wiped_out_teams_captain_returns_after_its_own_wait(self):
        arena = skirmish()
        for victim in "blue/a", "blue/b", "blue":
            arena.slay("red", victim)
        arena.wait(9.9)
        self.assertEqual(arena.phase("blue"), "On-Deck")
        arena.wait(0.2)
        self.assertEqual([arena.phase(bot) for bot in ("blue", "blue/a")], ["Captain", "On-Deck"])
        self.assertEqual(arena.land("blue", (3, 2)), ())

    def test_a_captain_that_has_waited_returns_as_the_last_bot_falls(self):
        arena = skirmish()
        arena.slay("red", "blue")
        arena.wait(10)
        arena.slay("red", "blue/a")
        self.assertEqual(arena.phase("blue"), "On-Deck")
        arena.slay("red", "blue/b")
        self.assertEqual(arena.phase("blue"), "Captain")


class EndTests(XatrobotsTestCase):
    def assertEnded(self, arena, reason, *ranking):
        self.assertEqual(arena.state.outcome.plain(), {"ranking": list(ranking), "reason": reason})

    def test_all_pylons(self):
        arena = skirmish(columns=2, rows=1, captured_locks=1)
        self.assertEqual(arena.unlock("red")["team"], "red")
        self.assertEnded(arena, "all-pylons", ["red"], ["blue"])

    def test_one_team_plays_alone(self):
        arena = Arena(["red"], columns=1, rows=1)
        arena.land("red", (0, 0))
        self.assertEnded(arena, "all-pylons", ["red"])

    def test_a_team_with_nobody_on_the_board_and_nowhere_to_land_is_out(self):
        arena = skirmish(columns=2, rows=1)
        for victim in "blue", "blue/a", "blue/b":
            arena.slay("red", victim)
        self.assertEnded(arena, "last-team", ["red"], ["blue"])

    def test_a_team_that_never_landed_is_out_when_the_last_free_pylon_goes(self):
        arena = Arena(["red", "blue", "gold"], columns=3, rows=1)
        arena.squad("red", (0, 0))
        arena.land("blue", (2, 0))
        arena.march("red", (1, 0))
        arena.unlock("red")
        self.assertEqual((arena.phase("gold"), arena.state.outcome), ("Over", None))

    def test_time_ranks_by_pylons_and_then_by_pylon_seconds(self):
        arena = Arena(["late", "early", "twin", "big"])
        arena.land("early", (3, 2))
        arena.land("twin", (2, 2))
        arena.wait(1)
        arena.land("late", (1, 2))
        arena.wait(100)
        arena.squad("big", (0, 0))
        arena.march("big", (1, 0))
        arena.unlock("big")
        arena.wait(100)
        self.assertEqual(arena.state.now, 121)
        self.assertEnded(arena, "time-limit", ["big"], ["early", "twin"], ["late"])

    def test_a_team_that_resigns_leaves_the_board_keeps_its_pylons_and_ranks_last(self):
        arena = Arena(["red", "blue", "gold"])
        arena.squad("red", (0, 0))
        arena.call("red/a", "resign")
        arena.join("red", "late")
        self.assertEqual({arena.phase(bot) for bot in ("red", "red/b", "red/late")}, {"Over"})
        self.assertEqual((arena.state.crowds, arena.state.blocks), ({}, {}))
        self.assertEqual(arena.call("blue", "view")["pylons_held"]["red"], 1)
        arena.call("gold", "resign")
        self.assertEnded(arena, "last-team", ["blue"], ["red"], ["gold"])
