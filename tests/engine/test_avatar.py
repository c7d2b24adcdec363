from tests.guessing import Guessing
from tests.table import RulesTestCase, Table
from xatro.engine import NotYet


class AvatarTests(RulesTestCase):
    def setUp(self):
        self.table = Table(Guessing, rigged=9)
        self.call = self.table.call

    def test_commands_follow_the_phase(self):
        self.assertEqual(
            self.call("red", "commands")["guess"],
            {"signature": "guess(number: int) -> bool", "help": "Guess the next team's number."},
        )
        self.assertEqual(list(self.call("blue", "commands")), ["play", "legal", "waitForTurn"])
        self.table.play("guess 9")
        self.assertEqual(self.call("red", "commands"), {})

    def test_wait_for_phase(self):
        self.assertEqual(self.call("red", "waitForPhase", "Waiting", "Turn"), "Turn")
        self.assertRaises(NotYet, self.call, "blue", "waitForPhase", "Turn")
        self.table.play("guess 9")
        self.assertEqual(self.call("blue", "waitForPhase", "Turn"), "Over")

    def test_waiting_for_a_misspelt_phase_is_refused(self):
        sentence = self.assertRefused("bad-arguments", self.table, "red", "waitForPhase", "turn")
        self.assertIn("try Turn, Waiting, Over", sentence)

    def test_view_and_history_hold_only_the_bots_own_secrets(self):
        view = self.call("blue", "view")
        self.assertEqual((view["match"], view["team"], view["numbers"]), ("1", "blue", {"blue": 9}))
        dealt = [told for told in self.call("blue", "history") if told["type"] == "number-dealt"]
        self.assertEqual([told.get("number") for told in dealt], [None, 9])
        self.assertRefused("bad-arguments", self.table, "blue", "history", -1)

    def test_wait_for_events(self):
        cursor = len(self.call("blue", "history"))
        self.assertRaises(NotYet, self.call, "blue", "waitForEvents", cursor)
        self.table.play("guess 9")
        page = self.call("blue", "waitForEvents", cursor)
        self.assertEqual([told["type"] for told in page], ["guessed", "match-ended"])
        self.assertEqual(self.call("blue", "waitForEvents", cursor + 2), [])

    def test_resigning_ends_the_match_once(self):
        self.assertIsNone(self.call("red", "outcome"))
        self.assertRaises(NotYet, self.call, "red", "waitForOutcome")
        self.call("blue", "resign")
        self.call("red", "resign")
        outcome = {"ranking": [["red"], ["blue"]], "reason": "resigned"}
        self.assertEqual(self.call("red", "waitForOutcome"), outcome)
