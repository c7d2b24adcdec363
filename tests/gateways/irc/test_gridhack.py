"""Gridhack on IRC, from the lines that a server sends to the lines that it gets back."""

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.irc.chatroom import CHANNEL, Network
from tests.rig import disk_full

NICKS = "Ann", "Bob", "Cy"


class Case(SynchronousTestCase):
    def setUp(self):
        self.irc = Network(self, *NICKS, "Eve")


class Lobby(Case):
    def test_talk_and_ctcp_are_ignored(self):
        for talk in ("I like gridhack", "gridhack now", "C5", "jack up", "\x01VERSION\x01", ""):
            self.irc.say("Ann", talk)
            self.assertEqual(self.irc.said, [])
        self.irc.feed(f":Ann!u@h PRIVMSG {CHANNEL} :caf".encode() + b"\xe9")
        self.assertEqual(self.irc.input("Ann", "\x01VERSION\x01"), "")
        self.assertIn("Ann has started", self.irc.say("Ann", " \x02GridHack\x02 "))

    def test_someone_outside_the_channel_cannot_play(self):
        self.assertEqual(self.irc.say("Outsider", "gridhack"), "")

    def test_refusals(self):
        say = self.irc.say
        self.assertIn("no game", say("Bob", "jack"))
        say("Ann", "gridhack")
        self.assertIn("a game already", say("Bob", "gridhack"))
        self.assertIn("Jacked In already", say("ANN", "jack"))
        self.assertIn("at least 2", say("Ann", "done"))
        say("Bob", "jack")
        self.assertIn("wait for the Initializer", self.irc.input("Bob", "load").replace("W", "w"))
        for command in ("done", "reset", "config size 5x5"):
            self.assertEqual(say("Bob", command), "Bob: Only the Initializer, Ann, may do that.")
        say("Ann", "done")
        for nick, command in [("Cy", "jack"), ("Ann", "config size 5x5")]:
            self.assertIn("has announced 'done'", say(nick, command))

    def test_config_reaches_the_match(self):
        config = ["SIZE 4 x 6", "interval 7", "preload-grid esc, ESC", "disable tangelo"]
        self.irc.game("Ann", "Bob", config=[*config, "preload hackers gotcha", "disable none"])
        s = self.irc.state.settings
        self.assertEqual(
            (s.size, s.interval, s.preload_grid, s.preload_hackers, s.disable),
            ("4x6", 7, ("ESC", "ESC"), ("Gotcha",), ()),
        )
        self.irc.say("Ann", "reset")
        self.irc.game("Ann", "Bob")
        self.assertEqual(self.irc.state.settings.interval, 3)

    def test_bad_config_is_refused(self):
        self.irc.say("Ann", "gridhack")
        for words, cause in {
            "": "config size 8x8",
            "players 3": "config size 8x8",
            "size 26x3": "from 2 to 25",
            "interval 0": "Interval must be",
            "disable ESC, Peekabo": "did you mean Peekaboo",
            "preload hackers ESC": "only PERS",
        }.items():
            self.assertIn(cause, self.irc.say("Ann", f"config {words}"))
        self.assertEqual(self.irc.room.table.record.settings, {})

    def test_done_checks_the_configuration_again(self):
        self.irc.lobby("Ann", config=["size 2x2"])
        for nick in ("Bob", "Cy"):
            self.irc.say(nick, "jack")
        self.assertIn("from 3 to 25", self.irc.say("Ann", "done"))

    def test_an_idle_lobby_is_cancelled(self):
        self.irc.say("Ann", "gridhack")
        self.irc.wait(590)
        self.irc.say("Bob", "jack")
        self.irc.wait(590)
        self.assertIsNotNone(self.irc.room.table)
        self.irc.wait(10)
        self.assertIn("The game is off", self.irc.told(CHANNEL))

    def test_those_who_do_not_load_are_dropped(self):
        self.irc.lobby(*NICKS)
        self.irc.load("Bob")
        self.irc.load("Cy")
        self.irc.wait(120)
        self.assertIn("in time: Ann. Bob is now the Initializer.", self.irc.told(CHANNEL))
        self.assertEqual(self.irc.room.table.match.world.state.teams, ["irc:Bob", "irc:Cy"])

    def test_too_few_loading_cancels(self):
        self.irc.lobby(*NICKS)
        self.irc.load("Bob")
        self.irc.wait(120)
        self.assertIn("too few Hackers", self.irc.told(CHANNEL))

    def test_a_nick_that_was_given_up_can_jack_in_too(self):
        self.irc.say("Ann", "gridhack")
        self.irc.feed(":Ann!u@h NICK :Annie", ":Eve!u@h NICK :ann")
        self.irc.say("ann", "jack")
        self.assertEqual(self.irc.room.table.names, {"irc:Ann": "Annie", "irc:ann#2": "ann"})

    def test_nicks_fold_as_the_server_says(self):
        self.irc.feed(f":a[!u@h JOIN {CHANNEL}")
        self.irc.say("a[", "gridhack")
        self.assertIn("already", self.irc.say("A{", "jack"))
        self.irc.feed(":server 005 bot CASEMAPPING=ascii :are supported")
        self.irc.feed(f":a[!u@h JOIN {CHANNEL}", f":a{{!u@h JOIN {CHANNEL}")
        self.assertIn("has Jacked In", self.irc.say("a{", "jack"))


class Play(Case):
    def test_a_move_is_private_and_the_turn_is_public(self):
        first, second, third = self.irc.game(*NICKS)
        target = self.irc.free_space(first)
        self.assertEqual(self.irc.input(second, "C"), "It is not your turn.")
        self.assertEqual(self.irc.input(first, target.lower()), f"You move to {target}.")
        self.assertEqual(self.irc.told(CHANNEL), f"It is {second}'s turn.")
        self.assertEqual(self.irc.told(third), "")
        view, prompt = self.irc.told(second).splitlines()
        self.assertIn(f"Your location is {self.irc.location(second)}.", view)
        self.assertEqual(prompt, "Choose a row or column.")
        self.assertEqual(self.irc.input(second, "LOOK"), view)
        self.assertEqual(self.irc.input(third, "programs"), "You hold no Programs.")

    def test_a_program_takes_a_rivals_new_nick_even_if_it_is_a_command(self):
        first, second, third = self.irc.game(
            *NICKS, config=["size 3x3", "preload grid" + " P2PSnitch" * 6]
        )
        self.irc.feed(f":{second}!u@h NICK :quit")
        self.irc.input(first, self.irc.free_space(first))
        hint = self.irc.input(first, second)
        self.assertIn(f"quit, {third}", hint)
        self.assertEqual(self.irc.input(first, "QUIT"), f"quit is at {self.irc.location(second)}.")
        self.assertIn(f"{first} is at", self.irc.told("quit"))

    def test_each_way_of_leaving_ejects(self):
        for line in [
            ":Ann!u@h QUIT :bye",
            f":Ann!u@h PART {CHANNEL}",
            f":Eve!u@h KICK {CHANNEL} ann :out",
            ":Ann!u@h PRIVMSG bot :quit",
        ]:
            self.irc.feed(f":Ann!u@h JOIN {CHANNEL}")
            self.irc.game(*NICKS)
            self.irc.feed(line)
            self.assertRegex(self.irc.told(CHANNEL), r"(?s)Ann is Ejected.*Bob is now the Init")
            self.assertIn("no result (reset)", self.irc.say("Bob", "reset"))

    def test_the_end_frees_the_channel(self):
        self.irc.game("Ann", "Bob")
        self.irc.input("Bob", "quit")
        self.assertRegex(self.irc.told(CHANNEL), r"Ann has achieved eliteness!$")
        self.assertEqual(self.irc.store.load("irc:"), {})
        self.assertIn("has started", self.irc.say("Bob", "gridhack"))

    def test_a_slow_hacker_is_warned_and_ejected(self):
        first, *_ = self.irc.game(*NICKS)
        self.irc.wait(150)
        self.assertIn("30 seconds left", self.irc.told(first))
        self.irc.wait(30)
        self.assertIn(f"{first} is Ejected", self.irc.told(CHANNEL))

    def test_nothing_is_said_of_a_move_that_was_not_stored(self):
        first, *_ = self.irc.game(*NICKS)
        self.irc.rig.journal.before_commit = disk_full
        self.assertIn("could not store", self.irc.input(first, self.irc.free_space(first)))
        self.assertEqual(len([line for line in self.irc.said if "PRIVMSG" in line]), 1)


class Identity(Case):
    def test_whoever_takes_an_old_nick_gets_nothing(self):
        first, second, _ = self.irc.game(*NICKS)
        self.irc.feed(f":{second}!u@h NICK :Moved", f":Eve!u@h NICK :{second}")
        self.assertNotIn("location", self.irc.input(second, "look"))
        self.irc.input(first, self.irc.free_space(first))
        self.assertEqual(self.irc.told(second), "")
        self.assertIn("Your location", self.irc.told("Moved"))
        self.assertIn("It is Moved's turn.", self.irc.told(CHANNEL))

    def test_waiting_lines_follow_the_hacker_and_not_the_nick(self):
        first, _, third = self.irc.game(*NICKS)
        self.irc.said.clear()
        self.irc.feed(
            f":{first}!u@h PRIVMSG bot :look",
            f":{first}!u@h NICK :Moved",
            f":{third}!u@h PRIVMSG bot :programs",
            f":{third}!u@h QUIT :bye",
        )
        self.assertEqual((self.irc.told(first), self.irc.told(third)), ("", ""))
        self.assertIn("Your location", self.irc.told("Moved"))

    def test_a_quit_that_gives_no_reason_frees_the_nick_of_its_secrets(self):
        self.irc.game(*NICKS)
        self.irc.feed(":Ann!u@h QUIT", f":Ann!eve@elsewhere JOIN {CHANNEL}")
        self.assertNotIn("location", self.irc.input("Ann", "look"))
        self.assertEqual(list(self.irc.state.out), ["irc:Ann"])

    def test_secrets_name_the_user_and_host_too_where_the_server_takes_that(self):
        [probe] = [line for line in self.irc.said if line.startswith("PRIVMSG bot!u@h :")]
        self.irc.feed(f":bot!u@h {probe.replace('!u@h', '')}")
        self.irc.lobby("Ann", "Bob")
        self.irc.feed(":Ann!ann@home PRIVMSG bot :load", ":Bob!bob@work PRIVMSG bot :load")
        self.assertIn("Loaded.", self.irc.told("Ann!ann@home"))
        self.irc.feed(":Bob!bob@work PRIVMSG bot :programs", ":Bob!bob@work NICK :Rob")
        self.assertIn("You hold no Programs", self.irc.told("Rob!bob@work"))
        self.assertEqual([self.irc.told(nick) for nick in ("Ann", "Bob", "Rob")], [""] * 3)

    def test_a_code_that_crossed_a_change_of_nick_is_replaced(self):
        self.irc.lobby("Ann", "Bob")
        self.irc.load("Ann")
        self.irc.feed(":Ann!u@h NICK :Annie")
        new = self.irc.told("Annie").split()[-1]
        self.irc.restart()
        self.assertIn("not the code", self.irc.input("Eve", f"resume {self.irc.codes['Ann']}"))
        self.assertIn("Welcome back", self.irc.input("Ann", f"resume {new}"))

    def test_a_code_is_replaced_however_it_slips_into_the_channel(self):
        self.irc.game(*NICKS)
        for nick, slip in zip(NICKS, ["{}", " /msg bot resume {}", "bot: resume {}."], strict=True):
            self.irc.say(nick, slip.format(self.irc.codes[nick].upper()))
            self.assertIn("here is a new one", self.irc.told(nick))

    def test_after_a_restart_only_the_code_brings_a_hacker_back(self):
        first, second, _ = self.irc.game(*NICKS)
        self.irc.input(first, self.irc.free_space(first))
        shell = self.irc.told(second)
        self.irc.restart()
        self.assertRegex(self.irc.told(CHANNEL), rf"(?s)It is {second}'s turn.*resume CODE")
        self.assertEqual(self.irc.told(second), "")
        for line in ("look", "load", "quit", "resume", "resume 0123456789abcdef"):
            self.assertNotIn("location", self.irc.input(second, line))
        self.assertIn("Only the Initializer", self.irc.say("Ann", "reset"))
        code = self.irc.codes[second]
        self.assertIn("Join #grid first", self.irc.input("Outsider", f"resume {code}"))
        welcome, _, missed = self.irc.input("Eve", f"Resume {code.upper()}").partition("\n")
        self.assertEqual((welcome[:13], missed), ("Welcome back.", shell))
        self.assertIn("You move to", self.irc.input("Eve", self.irc.free_space(second)))
        self.assertIn("not the code", self.irc.input(second, f"resume {code}"))

    def test_no_file_holds_a_code(self):
        self.irc.game(*NICKS)
        stored = b"".join(path.read_bytes() for path in self.irc.rig.folder.iterdir())
        self.assertIn(b"irc:Ann", stored)
        self.assertNotIn(self.irc.codes["Ann"].encode(), stored)

    def test_a_code_typed_in_the_channel_is_replaced(self):
        self.irc.game(*NICKS)
        self.irc.restart()
        self.assertEqual(self.irc.say("Ann", f"resume {self.irc.codes['Ann']}"), "Ann is back.")
        new = self.irc.told("Ann").split()[-1]
        self.irc.restart()
        self.assertIn("not the code", self.irc.input("Eve", f"resume {self.irc.codes['Ann']}"))
        self.assertIn("Welcome back", self.irc.input("Ann", f"resume {new}"))

    def test_a_netsplit_ejects_nobody(self):
        self.irc.game(*NICKS)
        self.irc.feed(":Ann!u@h QUIT :hub.example.org leaf.example.org", f":Ann!u@h JOIN {CHANNEL}")
        self.assertEqual(self.irc.state.out, {})
        self.assertIn("resume CODE", self.irc.input("Ann", "look"))


class Outages(Case):
    def test_clocks_stop_while_the_bot_is_off_irc(self):
        first, *_ = self.irc.game(*NICKS)
        self.irc.wait(100)
        self.irc.answering = False
        self.irc.feed(*(f":{nick}!u@h QUIT :Server going down" for nick in NICKS))
        self.irc.cut()
        self.irc.rig.clock.advance(3000)
        self.irc.answering = True
        self.irc.welcome()
        self.irc.wait(79)
        self.assertEqual(self.irc.state.out, {})
        self.irc.wait(1)
        self.assertEqual(list(self.irc.state.out), [f"irc:{first}"])

    def test_a_lobby_outlasts_a_restart_and_an_outage(self):
        self.irc.lobby("Ann", "Bob", config=["size 5x5"])
        self.irc.load("Ann")
        self.irc.restart()
        self.irc.cut()
        self.irc.rig.clock.advance(3000)
        self.irc.welcome()
        self.irc.load("Bob")
        self.irc.input("Ann", f"resume {self.irc.codes['Ann']}")
        self.assertEqual(self.irc.room.table.match.world.state.settings.size, "5x5")

    def test_a_game_that_ended_unseen_frees_the_channel(self):
        self.irc.game(*NICKS)
        self.irc.room.stop()
        self.irc.rig.call(self.irc.rig.door("organiser"), "voidMatch", self.irc.id)
        self.irc.restart()
        self.assertIn("it ended while the bot was away", self.irc.told(CHANNEL))
        self.assertIsNone(self.irc.room.table)

    def test_the_bot_gives_up_a_useless_connection_and_tries_again(self):
        for fault in [
            lambda: self.irc.feed(f":Eve!u@h KICK {CHANNEL} bot :out"),
            lambda: self.irc.feed(f":server 404 bot {CHANNEL} :Cannot send to channel"),
            lambda: self.irc.rig.clock.pump([45, 45]),
        ]:
            fault()
            self.assertTrue(self.irc.client.transport.disconnecting)
            self.irc.cut()
            self.irc.rig.clock.advance(10)
            self.irc.welcome()
        self.assertEqual(self.irc.connections, 4)
        self.assertIn("has started", self.irc.say("Ann", "gridhack"))

    def test_a_taken_nick_is_varied(self):
        self.irc.cut()
        self.irc.wait(1)
        self.irc.feed(":server 433 * bot :Nickname already in use")
        self.assertEqual(self.irc.said[-1], "NICK bot1")
