from itertools import permutations

from twisted.trial.unittest import SynchronousTestCase

from tests.host.contest.hall import GRACE, Hall
from xatro.engine import Refusal

IN_ORDER = {"a": (6, 0, 0), "b": (4, 0, 2), "c": (2, 0, 4), "d": (0, 0, 6)}


class Case(SynchronousTestCase):
    def refused(self, code, call, *args, **kwargs):
        refusal = self.assertRaises(Refusal, call, *args, **kwargs)
        self.assertEqual(refusal.code, code, refusal.sentence)
        return refusal.sentence


class RoundRobin(Case):
    def test_every_two_teams_meet_once_in_each_seat_with_no_time_between(self):
        hall = Hall(self)
        self.assertEqual(hall.start_finals(), 12)
        hall.run()
        seats = sorted(tuple(bout["teams"]) for bout in hall.matches())
        self.assertEqual(seats, sorted(permutations("abcd", 2)))
        self.assertEqual((hall.stage, hall.records()), ("finished", IN_ORDER))
        self.assertEqual(len(hall.players["a"].told), 6)

    def test_a_slow_match_holds_up_only_its_own_teams(self):
        hall = Hall(self, "abcdef")
        hall.players["a"].thinking = True
        hall.start_finals()
        hall.run()
        (slow,) = hall.report()["playing"]
        others = set("abcdef") - set(slow["teams"])
        met = {tuple(bout["teams"]) for bout in hall.matches() if bout["outcome"]}
        self.assertLessEqual(set(permutations(others, 2)), met)

    def test_a_teams_own_matches_count_for_nothing_and_crowd_nobody_out(self):
        hall = Hall(self, live_matches=3)
        rig, d = hall.rig, hall.players["d"].lobby
        hall.start_finals()
        own = [rig.call(d, "create", "guessing", {}, ["d", "a"]) for _ in range(3)]
        self.refused("no-such-match", rig.call, d, "reportFailure", own[0], "crashed", "", "")
        hall.run()
        rig.host.find(own[1]).forfeit("a", "resigned")
        hall.run()
        self.assertEqual((hall.stage, hall.records()), ("finished", IN_ORDER))

    def test_only_the_roster_plays_and_only_the_organiser_rules(self):
        hall = Hall(self)
        self.refused("not-entered", hall.rig.call, hall.rig.door("stranger"), "waitForPairing")
        self.refused("unknown-command", hall.rig.call, hall.players["a"].lobby, "disqualify", "b")

    def test_finals_that_cannot_be_played_fairly_are_refused(self):
        hall = Hall(self)
        self.assertIn("rigged", self.refused("bad-settings", hall.start_finals, rigged=3))
        self.refused("bad-settings", hall.start_finals, players=3)
        self.refused("bad-arguments", hall.start_finals, knockout=5)
        self.assertEqual(hall.stage, "roster")
        hall.start_finals()
        self.refused("wrong-stage", hall.start_finals)
        self.refused("wrong-stage", hall.do, "enterTeams", [("late", "")])
        self.refused("wrong-stage", hall.do, "closeContest")

    def test_starting_again_discards_the_results(self):
        hall = Hall(self)
        hall.start_finals()
        hall.run()
        hall.start_finals(rounds=1, again=True)
        hall.run()
        self.assertEqual(hall.records()["a"], (3, 0, 0))

    def test_a_match_that_breaks_down_is_played_again_but_not_for_ever(self):
        hall = Hall(self, "ab")
        hall.players["a"].thinking = True
        hall.start_finals(rounds=1)
        hall.run()
        for _ in range(4):
            hall.do("voidMatch", hall.players["a"].match)
            hall.run()
        self.assertEqual((hall.stage, hall.reasons()), ("finished", ["void"] * 4))


class Failures(Case):
    def test_a_failed_bot_loses_at_once_and_the_public_sees_only_the_kind(self):
        hall = Hall(self, "ab")
        a = hall.players["a"]
        a.thinking = True
        hall.start_finals(rounds=1)
        hall.run()
        hall.rig.call(a.lobby, "reportFailure", a.match, "crashed", "KeyError", "plan\x1b[2J" * 900)
        self.assertEqual((hall.reasons(), hall.records()["b"]), (["crashed"], (1, 0, 0)))
        hall.restart()
        self.assertEqual(hall.report()["teams"]["a"]["failing"], "crashed (KeyError)")
        hall.run()
        self.assertNotIn("plan", repr([hall.report(), hall.players["b"].told]))
        detail = hall.do("contest")["teams"]["a"]["detail"]
        self.assertEqual((len(detail), detail[-8:]), (4_000, "plan [2J"))

    def test_a_team_cannot_put_its_own_words_on_the_projector(self):
        hall = Hall(self, "ab")
        hall.rig.call(hall.players["a"].lobby, "reportFailure", None, "rude", "Ruder", "rudest")
        shown = hall.report()["teams"]["a"]
        self.assertEqual(shown, {"state": "sitting out", "failing": "crashed"})

    def test_a_bot_that_will_not_load_forfeits_with_that_reason(self):
        hall = Hall(self, "ab", absent="b")
        hall.rig.call(hall.rig.door("b"), "reportFailure", None, "failed-to-load", "", "")
        hall.start_finals()
        hall.run(5)
        shown = hall.report()["teams"]["b"]
        self.assertEqual((shown["state"], shown["forfeits_in"]), ("sitting out", GRACE - 5))
        hall.run(GRACE - 5)
        self.assertEqual(hall.reasons(), ["failed-to-load"] * 2)
        self.assertNotIn("forfeits_in", hall.report()["teams"]["b"])


class Absence(Case):
    def test_an_absent_team_holds_nobody_up_and_forfeits_with_that_reason(self):
        hall = Hall(self, absent="d")
        hall.start_finals()
        hall.run(GRACE - 1)
        self.assertEqual(hall.reasons(), ["guessed"] * 6)
        hall.run(1)
        self.assertEqual(hall.reasons("d"), ["absent"] * 6)
        self.assertEqual((hall.stage, hall.records()), ("finished", IN_ORDER))
        self.assertEqual(hall.report()["teams"]["d"]["state"], "absent")

    def test_a_latecomer_forfeits_nothing_while_its_rivals_have_others_to_play(self):
        hall = Hall(self, "abc", absent="c")
        hall.players["a"].thinking = True
        hall.start_finals()
        hall.run(2 * GRACE)
        hall.arrive("c", -2)
        hall.players["a"].thinking = False
        hall.run()
        self.assertEqual(hall.reasons(), ["guessed"] * 6)

    def test_two_absent_teams_get_no_result_from_each_other(self):
        hall = Hall(self, absent="cd")
        hall.start_finals()
        hall.run(GRACE + 1)
        self.assertEqual((hall.stage, hall.records()["c"]), ("finished", (0, 0, 4)))

    def test_a_restart_gives_everyone_the_full_grace_again(self):
        hall = Hall(self, absent="d")
        hall.start_finals()
        hall.run(GRACE - 1)
        hall.restart()
        hall.run(GRACE - 1)
        self.assertEqual(hall.matches("d"), [])

    def test_the_room_losing_its_network_makes_nobody_absent(self):
        for on_the_laptop in ("", "a"):
            hall = Hall(self)
            hall.run(1)
            gone = [player for team, player in hall.players.items() if team != on_the_laptop]
            for player in gone:
                player.leave()
            hall.start_finals()
            hall.run(5 * GRACE)
            for player in gone:
                player.connect()
            hall.run()
            self.assertEqual(hall.reasons(), ["guessed"] * 12)

    def test_a_team_that_leaves_a_match_may_come_back_within_the_grace(self):
        hall = Hall(self, "ab")
        a = hall.players["a"]
        a.thinking = True
        hall.start_finals(rounds=1)
        for away, reason in [(GRACE - 1, None), (GRACE - 1, None), (GRACE, "absent")]:
            a.connect()
            hall.run(1)
            a.leave()
            hall.run(away)
            self.assertEqual(hall.reasons(), [reason])

    def test_asking_for_matches_and_never_sitting_down_is_absence(self):
        hall = Hall(self, "ab")
        hall.players["a"].sits_down = False
        hall.start_finals()
        hall.run(GRACE + 12)
        self.assertEqual((hall.reasons(), hall.records()["b"]), (["absent"] * 2, (2, 0, 0)))


class Rulings(Case):
    def test_a_void_match_is_played_again_in_the_same_seats_finished_or_not(self):
        hall = Hall(self, "ab")
        hall.start_finals()
        hall.run()
        first = hall.matches()[0]
        hall.players["a"].thinking = True
        hall.do("rerunMatches", [first["match"]])
        hall.run()
        self.assertEqual((hall.stage, hall.records()["a"]), ("round-robin", (1, 0, 0)))
        self.refused("no-change", hall.do, "rerunMatches", [first["match"]])
        hall.do("rerunMatches", [hall.players["a"].match])
        hall.players["a"].thinking, hall.players["b"].skill = False, 9
        hall.run()
        self.assertEqual((hall.stage, hall.records()["a"]), ("finished", (1, 0, 1)))
        self.assertEqual(hall.matches()[-1]["teams"], first["teams"])

    def test_one_wrong_id_voids_nothing(self):
        hall = Hall(self, "ab")
        hall.start_finals()
        hall.run()
        self.refused("no-such-match", hall.do, "rerunMatches", ["1", "99"])
        self.assertEqual(hall.stage, "finished")

    def test_the_matches_that_a_team_missed_can_be_given_back(self):
        hall = Hall(self, absent="d")
        hall.start_finals()
        hall.run(GRACE)
        self.assertEqual(len(hall.do("rerunMatches", [], "D")), 6)
        hall.run(GRACE - 1)
        hall.arrive("d", 9)
        hall.run()
        self.assertEqual(hall.records()["d"], (6, 0, 0))

    def test_a_disqualified_team_leaves_no_trace_until_it_is_put_back(self):
        hall = Hall(self)
        hall.players["a"].thinking = True
        hall.start_finals()
        hall.run()
        hall.do("disqualify", "a")
        hall.restart()
        hall.run()
        without = {"b": (4, 0, 0), "c": (2, 0, 2), "d": (0, 0, 4)}
        self.assertEqual((hall.stage, hall.records()), ("finished", without))
        self.assertIn("disqualified", hall.players["a"].heard)
        hall.players["a"].thinking = False
        hall.do("disqualify", "a", True)
        hall.run()
        self.assertEqual(hall.records(), IN_ORDER)


class Knockout(Case):
    def ties(self, hall):
        rounds = hall.report()["knockout"]
        return [[(*tie["teams"], tie["points"]) for tie in round["ties"]] for round in rounds]

    def grounds(self, hall):
        return [[tie["grounds"] for tie in round["ties"]] for round in hall.report()["knockout"]]

    def test_the_best_go_through_and_the_table_stays_the_round_robins(self):
        hall = Hall(self)
        hall.start_finals(knockout=3)
        hall.run()
        expected = [[("a", None, None), ("b", "c", [2, 0])], [("a", "b", [2, 0])]]
        self.assertEqual(self.ties(hall), expected)
        self.assertEqual((hall.report()["champion"], hall.records()), ("a", IN_ORDER))

    def test_a_tie_that_stays_drawn_goes_to_the_better_seed_after_six_games(self):
        hall = Hall(self, "ab")
        hall.start_finals(knockout=2)
        while hall.stage == "round-robin":
            hall.step()
        hall.players["b"].skill = hall.players["a"].skill
        hall.run()
        self.assertEqual(
            (self.ties(hall), hall.report()["champion"]), ([[("a", "b", [3, 3])]], "a")
        )
        self.assertEqual([bout["teams"][0] for bout in hall.matches()[2:]], list("ababab"))
        self.assertEqual(self.grounds(hall), [["the better seed"]])

    def test_a_disqualified_champions_place_goes_to_the_team_that_it_beat(self):
        hall = Hall(self)
        hall.start_finals(knockout=4)
        hall.run()
        hall.do("disqualify", "a")
        hall.run()
        self.assertEqual(self.ties(hall)[-1], [("b", "d", [2, 0])])
        self.assertEqual(self.grounds(hall), [["a is disqualified", None], [None]])

    def test_a_rerun_in_the_round_robin_seeds_the_knockout_afresh(self):
        hall = Hall(self, "abc")
        hall.start_finals(knockout=2)
        hall.run()
        hall.players["c"].skill = 9
        hall.do("rerunMatches", [bout["match"] for bout in hall.matches("c")])
        hall.run()
        self.assertEqual(self.ties(hall), [[("c", "a", [2, 0])]])

    def test_a_rerun_that_must_not_reseed_is_refused_once_the_knockout_has_begun(self):
        hall = Hall(self, "abc")
        hall.start_finals(knockout=2)
        hall.run()
        before, (first, *_, last) = hall.matches(), [bout["match"] for bout in hall.matches()]
        said = self.refused("wrong-stage", hall.do, "rerunMatches", [last, first], None, False)
        self.assertIn(f"match {first} helped to seed the knockout", said)
        self.assertEqual(hall.matches(), before)
        self.assertEqual(len(hall.do("rerunMatches", [last], None, False)), 1)

    def test_it_can_be_added_during_the_round_robin_or_after_it(self):
        for steps in (8, 200):
            hall = Hall(self)
            self.refused("wrong-stage", hall.do, "addKnockout", 2)
            hall.start_finals()
            for _ in range(steps):
                hall.step()
            self.assertEqual(hall.stage, "round-robin" if steps == 8 else "finished")
            self.refused("bad-arguments", hall.do, "addKnockout", 5)
            hall.do("addKnockout", 2)
            hall.restart()
            hall.run()
            self.assertEqual(self.ties(hall), [[("a", "b", [2, 0])]])
            self.assertEqual((hall.records(), len(hall.matches())), (IN_ORDER, 14))
            self.refused("wrong-stage", hall.do, "addKnockout", 4)


class Ladder(Case):
    def test_free_teams_meet_every_rival_at_a_steady_pace_and_the_finals_start_clean(self):
        hall = Hall(self, "abcde", absent="e")
        hall.do("openLadder", "guessing", {"highest": 12}, 10, GRACE)
        hall.run(29)
        self.assertEqual(len({frozenset(bout["teams"]) for bout in hall.matches()}), 6)
        self.assertEqual(list(hall.records().values())[::4], [(3, 0, 0), (0, 0, 0)])
        hall.players["a"].thinking = True
        hall.run(5)
        practice = hall.players["a"].match
        hall.do("startFinals", None, {}, 1, 0, GRACE)
        self.assertEqual(set(hall.records().values()), {(0, 0, 0)})
        self.assertEqual(hall.do("match", practice)["outcome"]["reason"], "stage-ended")
        hall.run()
        self.assertEqual(hall.do("match", hall.players["a"].match)["settings"]["highest"], 12)

    def test_it_forgets_how_a_bot_used_to_play(self):
        hall = Hall(self, "ab")
        hall.do("openLadder", "guessing", {}, 0, GRACE)
        hall.run(20)
        hall.players["b"].skill = 9
        hall.run(15)
        self.assertEqual(hall.records()["b"], (30, 0, 0))
