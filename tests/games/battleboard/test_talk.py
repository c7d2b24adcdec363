"""`say` and `tell`."""

from tests.games.battleboard.boards import started
from tests.table import RulesTestCase, Table
from xatro.games.battleboard import BattleBoard


class TalkTests(RulesTestCase):
    def test_everyone_hears_say_and_it_costs_no_turn(self):
        table = started()
        table.call("red", "say", "truce?")
        table.call("blue", "say", "never")
        self.assertEqual([told["text"] for told in table.told(None, "said")], ["truce?", "never"])
        self.assertEqual(table.state.turn, 1)

    def test_tell_reaches_the_sender_and_the_recipient_once_each(self):
        table = started("a", "b", "c")
        table.call("b", "play", "tell c let's get a")
        table.call("b", "tell", "b", "note")
        heard = {who: [t["text"] for t in table.told(who, "told")] for who in (*"abc", None)}
        expected = {"a": [], "b": ["let's get a", "note"], "c": ["let's get a"], None: []}
        self.assertEqual(heard, expected)

    def test_players_may_talk_before_the_start(self):
        table = Table(BattleBoard, "ab", players=3)
        table.call("a", "tell", "b", "hello")
        self.assertEqual(table.told("b", "told")[0]["sender"], "a")

    def test_a_leaver_can_be_told_only_until_the_turn_ends(self):
        table = started("a", "b", "c")
        table.call("c", "withdraw")
        table.call("a", "tell", "c", "bye")
        table.play("pass")
        self.assertRefused("no-such-player", table, "a", "tell", "c", "bye")

    def test_control_characters_are_removed(self):
        table = started()
        table.call("red", "say", " a\r\nb\x1b[0m \t c\x85\u202e\ud800 é ")
        self.assertEqual(table.told(None, "said")[0]["text"], "ab[0m c é")

    def test_a_message_is_neither_empty_nor_huge(self):
        for text in ("", " \x07 ", "x" * 1025):
            self.assertRefused("bad-arguments", started(), "red", "say", text)

    def test_talk_is_bounded_until_one_s_own_turn_ends(self):
        table = started(messages_per_turn=2)
        table.call("blue", "say", "one")
        table.call("blue", "tell", "red", "two")
        self.assertRefused("too-much-talk", table, "blue", "say", "three")
        table.play("say one", "say two", "pass")
        self.assertRefused("too-much-talk", table, "blue", "tell", "red", "three")
        table.play("pass")
        table.call("blue", "say", "three")
        self.assertEqual(table.told(None, "said")[-1]["text"], "three")
