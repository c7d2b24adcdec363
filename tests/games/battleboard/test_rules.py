"""Joining, turns, bombs, withdrawing and ending."""

from tests.games.battleboard.boards import started, story
from tests.table import RulesTestCase, Table
from xatro.engine import ORGANISER, PUBLIC, Refusal
from xatro.games.battleboard import BattleBoard, why_waiting


class JoiningTests(RulesTestCase):
    def test_cities_are_dealt_on_joining_to_the_joiner_alone(self):
        table = Table(BattleBoard, ["red"], cities=5)
        [dealt] = table.told("red", "cities-dealt")
        self.assertEqual(
            table.call("red", "view")["boards"]["red"]["cities"], list(dealt["cities"])
        )
        table.join("blue")
        self.assertEqual([told["team"] for told in table.told("blue", "cities-dealt")], ["blue"])
        self.assertEqual(table.told(None, "cities-dealt"), [])

    def test_cities_are_sorted_and_on_different_positions(self):
        table = Table(BattleBoard, width=3, height=2, cities=6)
        cities = table.told("red", "cities-dealt")[0]["cities"]
        self.assertEqual(cities, ((0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)))

    def test_each_player_and_match_draws_its_own_cities(self):
        tables = [Table(BattleBoard, seed=seed, cities=5) for seed in range(3)]
        boards = {tuple(board.cities) for table in tables for board in table.state.boards.values()}
        self.assertEqual(len(boards), 6)

    def test_the_order_of_turns_is_random(self):
        orders = {Table(BattleBoard, "abc", seed=seed, players=3).state.order for seed in range(60)}
        self.assertEqual(len(orders), 6)

    def test_play_starts_with_the_last_joiner_and_admits_no_more(self):
        table = Table(BattleBoard, "ab", players=3)
        self.assertIsNone(table.state.mover)
        table.join("c")
        self.assertEqual(table.state.mover, table.state.order[0])
        self.assertEqual(self.assertRaises(Refusal, table.join, "d").code, "match-full")

    def test_leaving_early_frees_the_place_and_brings_a_new_board(self):
        table = Table(BattleBoard, ["red"], cities=5)
        table.call("red", "withdraw")
        self.assertEqual(table.world.view(ORGANISER)["boards"], {})
        table.join("red")
        first, second = table.told("red", "cities-dealt")
        self.assertNotEqual(first["cities"], second["cities"])

    def test_settings_must_fit_together(self):
        for settings, cause in [
            ({"width": 2, "height": 2, "cities": 5}, "at most 4"),
            ({"width": 100, "height": 100, "players": 3}, "20,000"),
            ({"players": 65}, "64"),
            ({"turn_seconds": 0}, "above 0"),
        ]:
            refusal = self.assertRaises(Refusal, Table, BattleBoard, **settings)
            self.assertIn(cause, refusal.sentence)


class BombTests(RulesTestCase):
    def test_results(self):
        for x, y, result in [(5, 3, "HIT"), (7, 3, "MISS"), (5, 5, "MISS")]:
            self.assertEqual(started().call("red", "move", "blue", x, y), result)

    def test_all_eight_neighbours_are_near_misses(self):
        neighbours = {(x, y) for x in (4, 5, 6) for y in (2, 3, 4)} - {(5, 3)}
        table = started()
        self.assertEqual({table.play(f"move blue {x} {y}") for x, y in neighbours}, {"NEAR_MISS"})

    def test_edges_do_not_wrap(self):
        table = started()
        self.assertEqual([table.play(f"move blue {at}") for at in ("9 0", "0 7")], ["MISS"] * 2)

    def test_a_destroyed_city_is_vacant(self):
        table = started()
        results = [table.play(f"move blue {at}") for at in ("5 3", "5 3", "5 4")]
        self.assertEqual(results, ["HIT", "MISS", "MISS"])

    def test_a_hit_beside_a_city_is_a_hit_and_then_a_near_miss(self):
        table = started(cities=((1, 1), (2, 2)))
        self.assertEqual([table.play("move blue 1 1") for _ in "12"], ["HIT", "NEAR_MISS"])

    def test_only_the_bombed_board_counts(self):
        table = started()
        self.assertEqual(table.play("move blue 5 3", "move red 5 4"), "NEAR_MISS")

    def test_a_bomb_is_two_events_and_a_hit_gives_no_extra_turn(self):
        table = started()
        since = len(table.world.log)
        table.play("move blue 5 3")
        self.assertEqual(len(table.world.log), since + 2)
        self.assertEqual(story(table, -2), [("bombed", "red"), ("turn-began", "blue")])

    def test_the_last_city_is_a_loss_and_the_loser_is_skipped(self):
        table = started("a", "b", "c")
        self.assertEqual(table.play("move b 0 0", "pass", "pass", "move b 5 3"), "LOSS")
        self.assertEqual((table.state.mover, table.state.outcome), ("c", None))
        self.assertRefused("no-such-player", table, "c", "move", "b", 1, 1)

    def test_a_player_can_lose_by_their_own_bomb(self):
        table = started(cities=((0, 0),))
        self.assertEqual(table.play("move red 0 0"), "LOSS")
        outcome = {"ranking": [["blue"], ["red"]], "reason": "cities-destroyed"}
        self.assertEqual(table.call("red", "outcome"), outcome)

    def test_the_ranking_is_by_who_lasted(self):
        table = started("a", "b", "c", cities=((0, 0),))
        table.play("move b 0 0", "move a 0 0")
        self.assertEqual(table.state.outcome.ranking, (("c",), ("a",), ("b",)))

    def test_off_the_board(self):
        table = started()
        for x, y in [(10, 0), (0, 8), (-1, 0), (0, -1), (10**400, 0)]:
            self.assertRefused("off-board", table, "red", "play", f"move blue {x} {y}")

    def test_an_unknown_player_is_reported_before_a_bad_position(self):
        sentence = self.assertRefused("no-such-player", started(), "red", "move", "Blue", 99, 0)
        self.assertIn("red, blue", sentence)

    def test_why_a_player_cannot_move(self):
        early, playing = Table(BattleBoard, ["red"]), started("a", "b", "c")
        playing.call("c", "withdraw")
        for table, who, code in [
            (early, "red", "not-started"),
            (playing, "b", "not-your-turn"),
            (playing, "c", "not-in-game"),
        ]:
            self.assertRefused("wrong-phase", table, who, "pass")
            self.assertEqual(why_waiting(table.call(who, "view")), code)

    def test_cities_are_secret_until_the_end(self):
        table = started(cities=((4, 4),))
        self.assertIsNone(table.call("red", "view")["boards"]["blue"]["cities"])
        self.assertIsNone(table.world.view(PUBLIC)["boards"]["red"]["cities"])
        table.play("move blue 4 4")
        self.assertEqual(table.world.view(PUBLIC)["boards"]["red"]["cities"], [(4, 4)])


class TimeTests(RulesTestCase):
    def test_a_timeout_is_a_pass_and_removes_nobody(self):
        table = started(turn_seconds=0.5)
        table.wait(0.5)
        expected = [("turn-missed", "red"), ("passed", "red"), ("turn-began", "blue")]
        self.assertEqual(story(table, -3), expected)
        self.assertRefused("wrong-phase", table, "red", "move", "blue", 0, 0)
        table.wait(100)
        self.assertEqual(table.state.out, {})

    def test_nothing_restarts_the_turn_s_clock(self):
        table = started("a", "b", "c", turn_seconds=5)
        table.wait(4)
        self.assertRefused("off-board", table, "a", "move", "b", 99, 0)
        table.call("a", "say", "hm")
        table.call("c", "withdraw")
        table.wait(1)
        self.assertEqual(table.state.mover, "b")

    def test_people_have_no_time_limit_by_default(self):
        table = started(people=True)
        table.wait(86_400)
        self.assertEqual(table.state.turn, 1)

    def test_a_bot_that_empties_its_bank_loses(self):
        table = started()
        table.wait(30)
        self.assertEqual(str(table.state.outcome), "blue wins (out-of-time)")

    def test_endless_passing_is_a_draw_at_max_turns(self):
        table = started(max_turns=6)
        table.play(*["pass"] * 6)
        self.assertEqual(str(table.state.outcome), "a draw between red, blue (max-turns)")


class WithdrawalTests(RulesTestCase):
    def test_in_one_s_own_turn_it_is_a_pass_first(self):
        table = started("a", "b", "c")
        since = len(table.told())
        table.play("withdraw")
        self.assertEqual(
            story(table, since),
            [("passed", "a"), ("withdrew", "a"), ("teams-eliminated", None), ("turn-began", "b")],
        )
        self.assertRefused("no-such-player", table, "b", "move", "a", 0, 0)

    def test_in_another_s_turn_the_board_is_a_target_until_that_turn_ends(self):
        table = started("a", "b", "c")
        table.call("b", "withdraw")
        self.assertEqual([told["team"] for told in table.told("b", "withdrew")], ["b"])
        self.assertIn("move b 0 0", table.call("a", "legal"))
        self.assertEqual(table.call("a", "move", "b", 0, 0), "HIT")
        self.assertNotIn("move b 0 0", table.call("c", "legal"))
        self.assertRefused("no-such-player", table, "c", "move", "b", 0, 0)

    def test_a_leaver_can_still_lose_their_last_city(self):
        table = started("a", "b", "c", cities=((0, 0),))
        table.call("b", "withdraw")
        self.assertEqual(table.play("move b 0 0"), "LOSS")
        self.assertEqual(len(table.told(None, "teams-eliminated")), 1)

    def test_the_mover_must_finish_the_turn_to_win(self):
        for leave in ("withdraw", "resign"):
            table = started()
            table.call("blue", leave)
            self.assertIsNone(table.state.outcome)
            table.play("pass")
            self.assertEqual(str(table.state.outcome), "red wins (resigned)")

    def test_nobody_wins_if_the_mover_falls_too(self):
        for last in ("withdraw", "move b 0 0"):
            table = started("a", "b", "c", cities=((0, 0),))
            table.play("withdraw")
            table.call("c", "withdraw")
            table.play(last)
            outcome = {"ranking": [["b", "c"], ["a"]], "reason": "nobody-left"}
            self.assertEqual(table.call("a", "outcome"), outcome)

    def test_a_player_who_is_out_can_only_watch(self):
        table = started("a", "b", "c")
        table.call("c", "withdraw")
        for line in ("withdraw", "say hi", "tell a hi"):
            self.assertRefused("not-in-game", table, "c", "play", line)
        table.play("move b 0 0")
        self.assertEqual(table.call("c", "play", "history")[-2]["result"], "HIT")
