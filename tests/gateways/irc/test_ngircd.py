"""Gridhack through a real IRC server, with the installed xatro."""

import re
import subprocess

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.irc.ircd import CHANNEL, Ii, Ngircd, Plain, Relay, begin_game, free_port, tool
from tests.processes import Server, scratch, wait_until

OPTIONS = "--irc-channel", CHANNEL, "--irc-lines-per-second", 100
ON_IRC = f"Gridhack is in {CHANNEL}"


class RealServer(SynchronousTestCase):
    def mover(self, people, moves):
        """Whoever has been prompted for a move that they have not made; `None` at the end."""

        def waiting():
            prompted = [p for p in people if p.shell.count("Choose a row") > moves.get(p, 0)]
            return prompted or ("eliteness" in people[0].channel and [None])

        return wait_until(waiting, lambda: f"a turn after\n{people[0].channel}")[0]

    def move(self, person, moves):
        moves[person] = person.shell.count("Choose a row")
        made = person.shell.count("You move to")
        person.input(person.next_move())
        wait_until(lambda: person.shell.count("You move to") > made, lambda: person.shell)

    def play_out(self, people, moves):
        for _ in range(3 * len(people) + 1):
            person = self.mover(people, moves)
            if person is None:
                return people[0].expect(r"(\S+) has achieved eliteness!", "channel")[1]
            self.move(person, moves)
        raise AssertionError("the game did not end")

    def test_three_hackers_play_to_the_end(self):
        tool("ii")
        ircd = Ngircd(self)
        server = Server(self, "--irc", f"127.0.0.1:{ircd.port}", *OPTIONS)
        server.wait_for_log(ON_IRC)
        people = _, bob, cy = (
            Ii(self, ircd, "ann"),
            Plain(self, ircd, "Bob"),
            Plain(self, ircd, "Cy"),
        )
        cy.say("caf\xe9")
        codes, moves = begin_game(people, "size 25x25", "interval 999"), {}
        self.move(self.mover(people, moves), moves)
        bob.rename("Rob")
        stranger = Plain(self, ircd, "Bob")
        stranger.input("look")
        bob.input("programs")
        bob.expect("You hold no Programs")
        mover = self.mover(people, moves)

        server.kill()
        server.start()
        cy.expect("to carry on, /msg gridhack resume CODE", "channel")
        moves[mover] = mover.shell.count("Choose a row")
        for person in people:
            person.input(f"resume {codes[person]}")
            person.expect("Welcome back")
        winner = self.play_out(people, moves)

        server.wait_for_log(f"Match 1 of gridhack is over: irc:{winner.replace('Rob', 'Bob')} wins")
        self.assertEqual(stranger.shell, "")
        self.assertNotIn("Your location", stranger.channel)
        self.assertNotRegex(server.log(), "Traceback|Off IRC")

    def test_a_line_that_is_on_its_way_does_not_reach_the_next_holder_of_the_nick(self):
        ircd = Ngircd(self)
        relay = Relay(self, ircd.port)
        Server(self, "--irc", f"127.0.0.1:{relay.port}", *OPTIONS).wait_for_log(ON_IRC)
        people = ann, _ = [Plain(self, ircd, nick) for nick in ("Ann", "Bob")]
        begin_game(people)
        self.mover(people, {})
        relay.hold_from = b"You hold no Programs"
        ann.input("programs")
        wait_until(lambda: relay.holding, "the bot's answer")
        ann.rename("Annie")
        stranger = Plain(self, ircd, "Ann", user="eve")
        relay.release.set()
        stranger.say("gridhack")
        stranger.expect("There is a game already", "channel")
        self.assertEqual(stranger.shell, "")
        ann.input("programs")
        ann.expect("You hold no Programs")

    def test_a_game_over_tls_outlasts_a_restart_of_the_irc_server(self):
        keys, trusted, port = scratch(self), scratch(self), free_port()
        make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        files = "-keyout", keys / "key", "-out", trusted / "irc.pem"
        names = "-addext", "subjectAltName=IP:127.0.0.1"
        groups = "genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048 -out"
        for command in ([*make.split(), *files, *names], [*groups.split(), keys / "dh"]):
            subprocess.run([tool("openssl"), *command], check=True, capture_output=True)
        tls = f"CertFile = {trusted}/irc.pem\nKeyFile = {keys}/key\nDHFile = {keys}/dh"
        ircd = Ngircd(self, password="open sesame", more=f"[SSL]\nPorts = {port}\n{tls}\n")

        untrusting = Server(
            self, "--irc", f"tls:127.0.0.1:{port}", XATRO_IRC_PASSWORD="open sesame"
        )
        untrusting.wait_for_log("Off IRC: .*certificate verify failed")
        untrusting.kill()

        endpoint = f"tls:127.0.0.1:{port}:trustRoots={trusted}"
        server = Server(self, "--irc", endpoint, *OPTIONS, XATRO_IRC_PASSWORD="open sesame")
        server.wait_for_log(ON_IRC)
        people = [Plain(self, ircd, nick) for nick in ("Ann", "Bob")]
        codes = begin_game(people, "interval 999")
        self.mover(people, {})
        seen = len(server.log())
        ircd.stop()
        ircd.start()
        returned = [Plain(self, ircd, f"{person.nick}_") for person in people]
        server.wait_for_log(ON_IRC, seen)
        for before, after in zip(people, returned, strict=True):
            after.input(f"resume {codes[before]}")
        self.assertIn(self.play_out(returned, {}), ["Ann_", "Bob_"])
        server.stop()
        self.assertIsNone(re.search("Traceback|sesame", server.log()))
