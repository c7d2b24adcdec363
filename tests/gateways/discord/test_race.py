"""Challenges and play on Discord, with no network and no discord.py."""

import re

from twisted.trial.unittest import SynchronousTestCase

from tests.rig import Rig, disk_full
from xatro.gateways.chat.store import ChatStore
from xatro.gateways.discord.messages import Message, Person, Place
from xatro.gateways.discord.race import Races

ANN, BOB, CY, ROBOT = Person(1, "ann"), Person(2, "bob"), Person(3, "cy"), Person(4, "r", bot=True)
ROOM, OTHER_ROOM = Place(10), Place(11)


def direct(person):
    return Place(person.id, direct=True)


class Case(SynchronousTestCase):
    def setUp(self):
        self.rig, self.posts, self.shut = Rig(self), [], set()
        self.start()

    def start(self):
        store = ChatStore(self.rig.folder / "chat.sqlite")
        self.addCleanup(store.close)
        self.races = Races(self.rig.host, store, self.send)
        self.races.start()
        self.races.came_on()

    def send(self, place, post, refused):
        if place not in self.shut:
            self.posts.append((place, post))
        elif refused is not None:
            self.rig.clock.callLater(0, refused)

    def write(self, author, text, place=ROOM):
        """What is posted there in answer."""
        self.posts.clear()
        mentions = [p for p in (ANN, BOB, CY, ROBOT) if re.search(f"<@!?{p.id}>", text)]
        self.races.heard(Message(author, place, text, tuple(mentions)))
        self.rig.clock.advance(0)
        return self.text(place)

    def text(self, place):
        return "\n".join(post.text for at, post in self.posts if at == place)

    def boards(self):
        return [place for place, post in self.posts if post.board]

    def race(self, options=""):
        self.write(ANN, f"!!challenge <@2> {options}")
        self.write(BOB, "!!accept")
        return self.rig.host.live[str(self.rig.journal.last_id())]


class Challenges(Case):
    def test_every_option_in_any_order_and_case(self):
        options = "Portals, hammers <@!2> CANDIES ranked nodms size = 7 barriers=0 start=centre "
        self.write(ANN, f"!!Challenge {options} walls=3 crossing=off sidejump=blocked max_turns=9")
        self.write(BOB, " !!ACCEPT ")
        match = self.rig.host.live["1"]
        expected = dict.fromkeys(["portals", "hammers", "candies", "ranked"], True)
        expected |= {"size": 7, "barriers": 0, "start": "centre", "walls": 3, "max_turns": 9}
        expected |= {"crossing": "off", "sidejump": "blocked"}
        self.assertEqual({name: match.header.settings[name] for name in expected}, expected)
        self.assertEqual(match.world.state.teams, ["discord:1", "discord:2"])
        self.assertEqual((match.world.state.banks, self.boards()), ({}, [ROOM]))

    def test_refusals(self):
        for words, cause in {
            "bob": "Mention one person",
            "<@2> <@3>": "Mention one person",
            "<@1>": "yourself",
            "<@4>": "a bot",
            "<@2> lasers": "no option 'lasers'",
            "<@2> bank_seconds=1": "no option",
            "<@2> size=8": "must be odd",
            "<@2> size=5 portals": "at least 7",
        }.items():
            self.assertIn(cause, self.write(ANN, f"!!challenge {words}"))
        self.assertIn("server's channel", self.write(ANN, "!!challenge <@2>", direct(ANN)))
        self.assertEqual(self.races.tables, {})

    def test_a_person_has_one_race_or_challenge_at_a_time(self):
        self.write(ANN, "!!challenge <@2>")
        self.assertIn("waiting on a challenge", self.write(CY, "!!challenge <@2>"))
        for person in (ANN, CY):
            self.assertIn("No challenge", self.write(person, "!!accept"))
        self.write(BOB, "!!accept")
        self.assertIn("You are in a race", self.write(BOB, "!!challenge <@3>", OTHER_ROOM))
        self.assertIn("They are in a race", self.write(CY, "!!challenge <@1>"))

    def test_declining_withdrawing_and_lapsing(self):
        for person, verb in [(BOB, "declined"), (ANN, "withdrew")]:
            self.write(ANN, "!!challenge <@2>")
            self.assertEqual(
                self.write(person, "!!decline"), f"<@{person.id}> {verb} the challenge."
            )
        self.write(ANN, "!!challenge <@2>")
        self.rig.clock.advance(59)
        self.assertNotIn("did not answer", self.text(ROOM))
        self.rig.clock.advance(1)
        self.assertIn("did not answer", self.text(ROOM))
        self.assertIn("No challenge", self.write(BOB, "!!accept"))

    def test_a_players_text_stays_text(self):
        for text in ("@everyone", "<@&5>", "[x](https://example.org)", "**x**`"):
            answer = self.write(ANN, f"!!challenge <@2> {text}").removeprefix("<@1>: ")
            self.assertIn("no option", answer)
            self.assertNotRegex(answer, r"@[\w&]|(?<!\\)([*`\[<]|://)")

    def test_a_match_that_cannot_be_stored_frees_both_people(self):
        self.write(ANN, "!!challenge <@2>")
        self.rig.journal.before_commit = disk_full
        self.assertIn("is off: the server could not store", self.write(BOB, "!!accept"))
        self.assertEqual((self.races.tables, self.rig.host.live), ({}, {}))


class Play(Case):
    def test_a_board_follows_each_action_and_names_the_people(self):
        self.race()
        self.assertEqual(self.write(ANN, "E").splitlines()[0], "<@1> starts on e9.")
        [(_, post)] = self.posts
        self.assertIn("bob (Santa) to choose", post.board.svg)
        self.assertNotIn("discord:", post.board.svg + post.board.text + post.text)

    def test_what_is_ignored_and_what_is_refused(self):
        self.race()
        for message in [(CY, "e"), (ANN, "good luck"), (ANN, "e", OTHER_ROOM), (ROBOT, "!!help")]:
            self.write(*message)
            self.assertEqual(self.posts, [])
        self.assertEqual(self.write(BOB, "e"), "<@2>: It is not your turn.")
        self.assertIn("First choose a column", self.write(ANN, "mw"))
        self.assertEqual(self.boards(), [])

    def test_ranked_is_played_in_direct_messages(self):
        self.race("ranked")
        self.assertEqual(self.write(ANN, "e"), "")
        self.write(ANN, "e", direct(ANN))
        self.assertEqual(self.boards(), [direct(ANN), direct(BOB)])
        self.write(ANN, "resign", direct(ANN))
        self.assertIn("<@2> wins (resigned)", self.text(ROOM))
        self.assertEqual(self.races.tables, {})

    def test_a_race_carries_on_after_a_restart(self):
        self.race("ranked")
        self.write(ANN, "e", direct(ANN))
        self.posts.clear()
        self.rig.restart()
        self.start()
        self.assertEqual(self.boards(), [direct(ANN), direct(BOB)])
        self.assertIn("starts on c1", self.write(BOB, "c", direct(BOB)))

    def test_a_race_outlasts_the_limit_for_deserted_matches(self):
        match = self.race()
        self.rig.clock.pump([60] * 20)
        self.assertIsNone(match.world.state.outcome)

    def test_a_race_moves_when_the_bot_is_shut_out_and_ends_when_nowhere_is_left(self):
        match = self.race()
        self.shut = {ROOM}
        self.write(ANN, "e")
        self.assertEqual(self.boards(), [direct(ANN), direct(BOB)])
        self.shut.add(direct(BOB))
        self.write(BOB, "e", direct(BOB))
        self.assertEqual(match.world.state.outcome.reason, "abandoned")
        self.assertIn("no result", self.text(direct(ANN)))
