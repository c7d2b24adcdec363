from tests.games.raiinet.positions import Position, PositionTestCase, played


class MoveTests(PositionTestCase):
    def test_one_compass_serves_both_players(self):
        squares = {"up": (2, 2), "down": (4, 2), "left": (3, 1), "right": (3, 3)}
        for direction, square in squares.items():
            self.assertEqual(played(f"move a {direction}", a=(3, 2)).at("a"), [square])
            table = played("move a down", f"move A {direction}", A=(3, 2))
            self.assertEqual((table.at("A"), table.revealed), ([square], {}))

    def test_a_move_ends_the_turn_and_a_card_does_not(self):
        table = played("ability 1 a")
        self.assertRefused("wrong-phase", table, "blue", "play", "move A up")
        table.play("move a down")
        self.assertRefused("wrong-phase", table, "red", "play", "move b down")
        self.assertRefused("wrong-phase", table, "red", "play", "ability 4 A")

    def test_red_is_kept_from_the_sides_home_edge_and_its_own_links_and_ports(self):
        for code, line in [
            ("off-board", "move a up"),
            ("off-board", "move a left"),
            ("off-board", "move h right"),
            ("own-link", "move a right"),
            ("own-port", "move d up"),
            ("own-port", "move f left"),
            ("wrong-owner", "move A up"),
            ("no-such-link", "move i down"),
            ("link-gone", "move g down"),
            ("bad-direction", "move a d"),
        ]:
            self.assertLineRefused(code, Position(g=None), line)

    def test_so_is_blue(self):
        table = played("move a down")
        self.assertLineRefused("off-board", table, "move A down")
        self.assertLineRefused("own-port", table, "move E down")
        self.assertLineRefused("own-link", table, "move D right")
        self.assertLineRefused("wrong-owner", table, "move b down")

    def test_past_the_far_edge_the_mover_downloads(self):
        table = played("move b down", "move A up", b=(7, 1), B=None, A=(0, 1))
        self.assertEqual(table.downloaded, "1D, 0V / 0D, 1V")
        self.assertEqual((table.at("bA"), table.revealed), ([None, None], {"b": "D4", "A": "V1"}))

    def test_at_a_port_its_owner_downloads(self):
        table = played("move b down", "move A right", b=(6, 3), D=None, A=(0, 2), c=None)
        self.assertEqual(table.downloaded, "0D, 1V / 1D, 0V")
        self.assertEqual((table.at("bA"), table.revealed), ([None, None], {"b": "D4", "A": "V1"}))

    def test_a_stronger_attacker_takes_the_square(self):
        table = played("move b down", C=(1, 1))
        self.assertEqual((table.at("bC"), table.downloaded), ([(1, 1), None], "0D, 1V / 0D, 0V"))
        self.assertEqual(table.revealed, {"b": "D4", "C": "V3"})

    def test_a_stronger_defender_stays(self):
        table = played("move h down", C=(1, 7))
        self.assertEqual((table.at("hC"), table.downloaded), ([None, (1, 7)], "0D, 0V / 1D, 0V"))
        self.assertEqual(table.revealed, {"h": "D1", "C": "V3"})

    def test_a_tie_goes_to_the_attacker(self):
        self.assertEqual(played("move a down", H=(1, 0)).at("aH"), [(1, 0), None])
        self.assertEqual(played("move a down", "move H up", H=(2, 0)).at("aH"), [None, (1, 0)])


class EndingTests(PositionTestCase):
    def ending(self, line, red=(0, 0), blue=(0, 0), **position):
        """Play a line when each side has downloaded so many data and viruses."""
        table = Position(**position)
        for side, counts in zip(table.state.sides.values(), (red, blue), strict=True):
            side.data, side.viruses = counts
        table.play(line)
        outcome = table.state.outcome
        return outcome and (table.call("red", "board").splitlines()[-1], outcome.reason)

    def test_a_fourth_data_wins_and_a_fourth_virus_loses_even_by_card(self):
        self.assertIsNone(self.ending("ability 3 B", red=(2, 3)))
        self.assertIsNone(self.ending("ability 3 A", red=(3, 2)))
        won, lost = self.ending("ability 3 B", red=(3, 3)), self.ending("ability 3 A", red=(3, 3))
        self.assertEqual(won, ("Player 1 wins!", "data-downloaded"))
        self.assertEqual(lost, ("Player 2 wins!", "viruses-downloaded"))

    def test_the_download_that_ends_it_may_be_the_opponents(self):
        ports = {"a": (6, 3), "b": (6, 4), "D": None, "E": None, "blue": (3, 3)}
        self.assertEqual(
            self.ending("move a down", **ports), ("Player 1 wins!", "viruses-downloaded")
        )
        self.assertEqual(self.ending("move b down", **ports), ("Player 2 wins!", "data-downloaded"))

    def test_nothing_is_played_after_the_end(self):
        table = played("ability 3 B", data_to_win=1)
        for team, line in ("red", "move a down"), ("blue", "ability 3 a"):
            self.assertRefused("wrong-phase", table, team, "play", line)

    def test_a_side_without_links_has_not_lost_but_is_skipped(self):
        table = played("move a down", **dict.fromkeys("ABCDEFGH"))
        self.assertEqual((table.state.mover, table.state.outcome), ("red", None))
        self.assertRefused("wrong-phase", table, "blue", "play", "ability 3 a")
        table.play("ability 1 a", "move a down", "ability 5 a")
        self.assertEqual(table.state.sides[1].used, [1, 5])

    def test_a_side_that_runs_its_last_link_off_hands_over_for_good(self):
        table = played("move h down", "move A up", h=(7, 7), H=None, **dict.fromkeys("abcdefg"))
        self.assertEqual((table.state.mover, table.state.outcome), ("blue", None))

    def test_quit_concedes_in_or_out_of_turn(self):
        for team, announcement in ("red", "Player 2 wins!"), ("blue", "Player 1 wins!"):
            table = Position()
            table.call(team, "play", "QUIT")
            self.assertEqual(table.state.outcome.reason, "resigned")
            self.assertEqual(table.call(team, "board").splitlines()[-1], announcement)

    def test_people_have_no_turn_limit(self):
        shuffle = "move a down", "move A up", "move a up", "move A down"
        self.assertIsNone(played(*shuffle * 501, people=True).state.outcome)
