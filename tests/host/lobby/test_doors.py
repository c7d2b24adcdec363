"""Logging in, finding a match, and who may see or do what."""

import json

from twisted.cred.credentials import UsernamePassword
from twisted.logger import capturedLogs

from tests.host.test_write_path import HostTestCase
from tests.rig import Heard, Peer, Rig, result_of
from xatro.host.lobby.reception import DROP_LINES_PER_MINUTE


class Teams(HostTestCase):
    def setUp(self):
        self.rig = Rig(self)

    def test_names(self):
        guest = self.rig.door()
        self.rig.call(guest, "register", "Red_1-a")
        self.refusal("name-taken", self.rig.call, guest, "register", "rED_1-A")
        for name in ["", "x" * 33, "a b", "é", "red\n", "Public", "organiser", "bot:strong", "a/b"]:
            self.refusal("bad-name", self.rig.call, guest, "register", name)

    def test_closed_registration(self):
        rig = Rig(self, registration_open=False)
        self.refusal("registration-closed", rig.call, rig.door(), "register", "red")
        self.refusal(
            "no-such-team", rig.call, rig.door("red"), "create", "guessing", {}, ["red", "x"]
        )

    def test_a_token_outlives_a_restart_and_fits_one_team(self):
        rig = self.rig
        rig.token("blue")
        rig.tokens["RED"] = rig.tokens["Blue"] = rig.call(rig.door(), "register", "red")
        rig.restart()
        self.assertEqual(rig.call(rig.door("RED"), "teamName"), "red")
        self.refusal("bad-token", rig.door, "Blue")

    def test_no_file_holds_a_token_and_the_journal_holds_no_digest(self):
        self.rig.match()
        digest = self.rig.reception.teams.find("red").digest
        for path in self.rig.folder.iterdir():
            self.assertNotIn(self.rig.tokens["red"].encode(), path.read_bytes())
            self.assertFalse(path.name.startswith("journal") and digest in path.read_bytes())

    def test_revoking_cuts_connections_and_keeps_the_name(self):
        rig, peer = self.rig, Peer(self.rig.reception)
        rig.door("red", peer)
        rig.call(rig.door("organiser"), "revokeTeam", "RED")
        self.assertIn("revoked", peer.dropped)
        self.refusal("bad-token", rig.door, "red")
        self.refusal("name-taken", rig.call, rig.door(), "register", "red")
        rig.tokens.update(rig.call(rig.door("organiser"), "addTeams", [("red", "")]))
        self.assertEqual(rig.call(rig.door("red"), "teamName"), "red")

    def test_adding_teams_is_all_or_nothing(self):
        organiser = self.rig.door("organiser")
        self.refusal("name-taken", self.rig.call, organiser, "addTeams", [("a", ""), ("A", "")])
        self.assertEqual(self.rig.call(organiser, "listTeams"), [])

    def test_the_organiser_needs_loopback_or_tls(self):
        rig = self.rig
        self.refusal("insecure-connection", rig.door, "organiser", Peer(rig.reception, "192.0.2.1"))
        self.assertTrue(rig.door("organiser", Peer(rig.reception, "192.0.2.1", True)).sees_all)

    def test_each_door_offers_only_its_own_calls(self):
        rig = self.rig
        self.refusal("unknown-command", rig.call, rig.door(), "join", "guessing")
        for name in ("addTeams", "revokeTeam", "seat", "call", "__init__"):
            self.refusal("unknown-command", rig.call, rig.door("red"), name, "x")
        self.refusal("unknown-command", rig.call, rig.door("organiser"), "join", "guessing")


class Joining(HostTestCase):
    def setUp(self):
        self.rig = Rig(self)

    def join(self, team, target="guessing", *more):
        return self.rig.call(self.rig.door(team), "join", target, *more)

    def test_by_name_is_ones_own_match_then_the_oldest_with_room_then_a_new_one(self):
        self.rig.call(self.rig.door("a"), "create", "guessing")
        ids = [self.join(team).match.id for team in "abacd"]
        self.assertEqual(ids, ["2", "2", "2", "3", "3"])
        self.rig.call(self.join("a"), "resign")
        self.assertEqual(self.join("a").match.id, "4")

    def test_a_drop_in_match_waits_through_a_restart(self):
        self.join("a")
        self.rig.restart()
        self.assertEqual(self.rig.call(self.join("b"), "view")["teams"], ["a", "b"])

    def test_reserved_seats_keep_their_order_and_their_owners(self):
        id = self.rig.call(self.rig.door("a"), "create", "guessing", {}, ["c", "b", "a"])
        self.refusal("seats-reserved", self.join, "d", id)
        avatars = [self.join(team) for team in "abc"]
        self.assertEqual(self.rig.call(avatars[0], "view")["teams"], ["c", "b", "a"])

    def test_a_full_or_finished_match_takes_nobody_new(self):
        red, _ = self.rig.match()
        self.refusal("seats-reserved", self.join, "green", "1")
        self.refusal("team-full", self.join, "red", "1", "other")
        self.join("a"), self.join("b")
        self.refusal("match-full", self.join, "c", "2")
        self.rig.call(red, "resign")
        self.refusal("match-over", self.join, "green", "1")
        for target in ("99", "01", "9" * 200):
            self.refusal("no-such-match", self.join, "red", target)
        self.refusal("no-such-game", self.join, "red", "chess")

    def test_joining_again_replaces_the_avatar_and_its_waiting_calls(self):
        _, old = self.rig.match()
        waiting = self.rig.send(old, "waitForPhase", "Turn")
        new = self.join("blue", "1", "Captain")
        self.refusal("replaced", result_of, waiting)
        self.refusal("replaced", self.rig.call, old, "phase")
        self.rig.call(new, "resign")
        self.assertEqual(self.rig.call(self.join("blue", "1"), "phase"), "Over")
        self.refusal("replaced", self.rig.call, new, "phase")

    def test_settings_are_checked(self):
        create = lambda *args: self.rig.call(self.rig.door("a"), "create", "guessing", *args)  # noqa: E731
        self.refusal("bad-settings", create, {"highest": "many"})
        self.refusal("bad-settings", create, {"players": 3}, ["a", "b"])
        self.refusal("bad-arguments", create, {}, ["a", "A"])
        self.refusal("no-such-bot", create, {}, ["a", "bot:../evil.py"])
        id = create({"preset": "long", "highest": 50})
        settings = self.rig.call(self.rig.door(), "match", id)["settings"]
        self.assertEqual((settings["highest"], settings["max_turns"]), (50, 100))


class Secrecy(HostTestCase):
    def setUp(self):
        self.rig = Rig(self)

    def test_the_seed_and_hidden_settings_are_the_organisers(self):
        for settings in ({"seed": 1}, {"rigged": 1}):
            door = self.rig.door("red")
            self.refusal("organiser-only", self.rig.call, door, "create", "guessing", settings)
        deal = lambda **more: self.rig.match(highest=9999, **more)[0].match.world.state.numbers  # noqa: E731
        self.assertEqual(deal(seed=7), deal(seed=7))
        self.assertNotEqual(deal(), deal())

    def test_a_secret_reaches_the_organiser_at_once_and_the_public_afterwards(self):
        rig, heard, all_heard = self.rig, Heard(), Heard()
        red, _ = rig.match(highest=9999, rigged=7654)
        green = rig.door("green")
        rig.call(green, "watch", "1", heard)
        rig.call(rig.door("organiser"), "watch", "1", all_heard)
        seen = [heard.told, rig.call(green, "matches"), rig.call(green, "match", "1")]
        self.assertNotIn("7654", json.dumps(seen))
        self.assertIn("7654", json.dumps(all_heard.told))
        self.assertEqual(json.dumps(rig.call(red, "history")).count("7654"), 1)
        self.refusal("match-unfinished", rig.call, green, "record", "1")
        rig.call(red, "resign")
        self.assertEqual(rig.call(green, "record", "1"), all_heard.told)


class Limits(HostTestCase):
    def test_connections(self):
        rig = Rig(self, connections=4, connections_per_address=2, connections_per_team=1)
        peers = [Peer(rig.reception, "192.0.2.1") for _ in range(3)]
        peers += [Peer(rig.reception) for _ in range(3)]
        self.assertEqual([bool(peer.dropped) for peer in peers], [0, 0, 1, 0, 0, 1])
        rig.door("red", peers[0])
        self.refusal("too-many-connections", rig.door, "red", peers[1])
        peers[0].drop("")
        self.assertEqual(rig.call(rig.door("red", peers[1]), "teamName"), "red")

    def test_logging_in_has_a_deadline_and_a_queue(self):
        rig = Rig(self, connections_logging_in=2)
        oldest, prompt, slow = (Peer(rig.reception) for _ in range(3))
        self.assertIn("others were waiting", oldest.dropped)
        rig.door("red", prompt)
        rig.reception.log_in(slow, UsernamePassword(b"red", b"wrong"), lambda refusal: None)
        rig.clock.advance(rig.limits.login_seconds)
        self.assertEqual((prompt.dropped, "did not log in" in slow.dropped), (None, True))

    def test_the_log_of_drops_is_rate_limited(self):
        rig = Rig(self)
        with capturedLogs() as lines:
            for _ in range(100):
                rig.reception.report_drop(Peer(rig.reception), "why")
        self.assertEqual(len(lines), DROP_LINES_PER_MINUTE)

    def test_teams_and_matches(self):
        rig = Rig(self, teams=2, open_matches_per_team=2, live_matches=3)
        red, blue = rig.door("red"), rig.door("blue")
        self.refusal("server-full", rig.call, rig.door(), "register", "green")
        for _ in range(2):
            rig.call(red, "create", "guessing", {}, ["blue", "green"])
        self.refusal("too-many-matches", rig.call, red, "create", "guessing")
        rig.call(blue, "create", "guessing")
        self.refusal("server-full", rig.call, blue, "create", "guessing")
        rig.call(rig.door("organiser"), "voidMatch", "1")
        self.assertEqual(rig.call(red, "create", "guessing"), "4")

    def test_avatars_watches_and_waiting_calls(self):
        rig = Rig(
            self, avatars_per_connection=1, watches_per_connection=1, waiting_calls_per_avatar=2
        )
        red = rig.door("red")
        avatar = rig.call(red, "join", "guessing")
        self.refusal("too-many-avatars", rig.call, red, "join", rig.call(red, "create", "guessing"))
        rig.call(red, "watch", "1", Heard())
        self.refusal("too-many-watches", rig.call, red, "watch", "1", Heard())
        waiting = [rig.send(avatar, "waitForPhase", "Turn") for _ in range(2)]
        self.refusal("too-many-calls", rig.call, avatar, "waitForPhase", "Turn")
        rig.call(rig.door("blue"), "join", "guessing")
        self.assertEqual(waiting, [["Turn"], ["Turn"]])

    def test_a_team_that_floods_its_match_loses_it(self):
        rig = Rig(self, commands_per_team=2)
        red, blue = rig.match(rigged=9)
        for avatar in (red, blue, red):
            rig.call(avatar, "guess", 1)
        outcome = {"ranking": [["blue"], ["red"]], "reason": "too-many-commands"}
        self.assertEqual(rig.call(red, "outcome"), outcome)

    def test_joining_and_leaving_cannot_fill_the_log(self):
        rig = Rig(self, seatings_per_team=2)
        for _ in range(2):
            rig.call(rig.call(rig.door("red"), "join", "guessing"), "resign")
        self.refusal("too-many-joins", rig.call, rig.door("red"), "join", "1")

    def reason_after(self, rig, seconds):
        rig.clock.pump([seconds / 20] * 20)
        return (rig.call(rig.door(), "match", "1")["outcome"] or {}).get("reason")

    def test_a_match_that_never_fills_is_abandoned(self):
        rig = Rig(self)
        rig.call(rig.door("red"), "join", "guessing")
        self.assertEqual([self.reason_after(rig, 3000) for _ in range(2)], [None, "abandoned"])

    def test_a_match_that_everyone_has_left_is_abandoned(self):
        rig = Rig(self)
        rig.match(bank_seconds=86_400)
        self.assertIsNone(self.reason_after(rig, 5000))
        for connection in rig.reception.connections():
            connection.drop("")
        self.assertEqual([self.reason_after(rig, 500) for _ in range(2)], [None, "abandoned"])

    def test_a_match_has_a_greatest_length_in_time_and_in_events(self):
        for limit in ({"match_seconds": 15}, {"events_per_match": 30}):
            rig = Rig(self, **limit)
            rig.match(turn_seconds=1)
            self.assertEqual(self.reason_after(rig, 20), "too-long")
