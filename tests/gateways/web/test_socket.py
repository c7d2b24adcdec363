import json
from functools import cache

from jsonschema import Draft202012Validator
from twisted.trial.unittest import SynchronousTestCase
from wsproto.events import CloseConnection, Ping, TextMessage

from tests.gateways.web.client import Client, WebRig
from tests.guessing import Guessing
from xatro.catalog import find_game, game_names
from xatro.client.work import read_work, solve
from xatro.engine import Refusal
from xatro.gateways.web.framing import TEXT
from xatro.gateways.web.schema import protocol_schema
from xatro.wire.guard import AFTER_LOGIN, BEFORE_LOGIN, SLICE_MESSAGES, UNREAD_SECONDS


@cache
def schema():
    return json.loads(json.dumps(protocol_schema([Guessing, *map(find_game, game_names())])))


def fits(value, name):
    definition = {"$ref": f"#/$defs/{name}", "$defs": schema()["$defs"]}
    return Draft202012Validator(definition).is_valid(value)


class SocketCase(SynchronousTestCase):
    def setUp(self):
        self.rig = WebRig(self)

    def pair(self, game="guessing", **settings):
        """Two clients, each with avatar 1 in match 1."""
        self.rig.client("organiser").call("create", game, settings, ["red", "blue"])
        clients = [self.rig.client(team) for team in ("red", "blue")]
        for client in clients:
            client.join("1", listener={"$listener": "own"})
        return clients


class CallTests(SocketCase):
    def test_a_guest_registers_and_plays_on_one_connection(self):
        client = self.rig.client()
        self.assertEqual(client.call("login", "JAY", client.call("register", "Jay")), "Jay")
        avatar = client.join("guessing")
        self.assertEqual(client.call("phase", on=avatar), "Waiting")

    def test_a_waiting_call_holds_up_no_other_and_listeners_hear(self):
        red, blue = self.pair(rigged=3)
        waiting = blue.send("waitForOutcome", on=1)
        self.assertEqual(blue.call("phase", on=1), "Waiting")
        self.assertIs(red.call("guess", number=3, on=1), True)
        outcome = {"ranking": [["red"], ["blue"]], "reason": "guessed"}
        self.assertIn({"id": waiting, "result": outcome}, blue.read())
        self.assertEqual(blue.told("own"), blue.call("history", 1, on=1))
        for message in [*blue.sent, *blue.received]:
            self.assertTrue(Draft202012Validator(schema()).is_valid(message), message)

    def test_refusals_are_the_doors_own(self):
        red, _ = self.pair()
        self.rig.call(self.rig.door("organiser"), "create", "guessing", {}, ["x", "y"])
        direct, _ = (self.rig.call(self.rig.door(team), "join", "2") for team in "xy")
        for name, *args in [("guess", True), ("guess", 1.5), ("guess", 99), ("guess",), ("emit",)]:
            expected = self.assertRaises(Refusal, self.rig.call, direct, name, *args)
            self.assertEqual(str(red.refusal(name, *args, on=1)), str(expected))

    def test_a_numbered_call_runs_once_across_connections(self):
        red, _ = self.pair(rigged=3)
        self.assertIs(red.call("guess", 1, on=1, call_number=5), False)
        again = self.rig.client("red")
        self.assertIs(again.call("guess", 1, on=again.join("1"), call_number=5), False)
        self.assertEqual(again.call("view", on=1)["guessed"], [1])
        self.assertEqual(red.refusal("view", on=1).code, "replaced")

    def test_work_is_plain_strings_and_hex(self):
        red, _ = self.pair("xatrobots", prestart_seconds=0.1)
        self.rig.clock.advance(1)
        nonce, difficulty, scale = red.call("workToCapture", [0, 0], on=1)
        landing = solve(*read_work((nonce.encode(), difficulty, scale))).decode()
        red.call("capture", [0, 0], landing, on=1)
        work = red.call("charger", on=1)
        self.assertEqual(int(work["G"], 16), (work["S"] - work["d"]) * ((2**160 - 1) // work["S"]))
        solution = solve(work["n"].encode(), int(work["G"], 16)).decode()
        self.assertEqual(red.call("charge", solution, on=1), 1)
        pylon = red.call("pylon", on=1)
        self.assertTrue(fits(pylon, "xatrobots.pylon.result"), pylon)
        self.assertFalse(fits(work | {"G": 5}, "xatrobots.charger.result"))

    def test_schema_follows_the_phases(self):
        Draft202012Validator.check_schema(schema()["$defs"]["xatrobots.shoot"])
        shot = {"id": 1, "on": 1, "call": "shoot", "args": ["bot", "a/b"], "kwargs": {"damage": 3}}
        self.assertTrue(fits(shot, "xatrobots.phase.In-Play"))
        self.assertFalse(fits(shot, "xatrobots.phase.On-Deck"))
        for wrong in ({}, {"damage": 0}, {"damage": "3"}, {"damage": 3, "range": 1}):
            self.assertFalse(fits(shot | {"kwargs": wrong}, "xatrobots.shoot"), wrong)
        served = json.loads(self.rig.get("/schema.json")[2])
        self.assertEqual(served["$defs"]["xatrobots.shoot"], schema()["$defs"]["xatrobots.shoot"])

    def test_bad_messages_are_refused_and_the_socket_goes_on(self):
        client = self.rig.client()
        for text, id in [
            ("hello", None),
            ("[" * 100_000, None),
            ('{"id": 1, "call": "games", "args": [' + "[" * 50_000 + "]" * 50_000 + "]}", None),
            ('{"id": 4, "method": "games"}', 4),
            ('{"id": true, "call": "games"}', None),
            ('{"id": "x", "call": "games", "args": {}}', "x"),
            ('{"id": 5, "call": "register", "args": ["\\ud800"]}', 5),
        ]:
            client.write(TextMessage(text))
            (answer,) = client.read()
            self.assertEqual(answer["error"]["code"], "bad-message")
            self.assertIn(answer["id"], (id, None) if id == 5 else (id,))
        self.assertEqual(client.refusal("watch", "1", {"$listener": []}).code, "bad-arguments")
        self.assertEqual(client.refusal("view", on=7).code, "no-such-object")
        self.assertEqual(client.call("matches"), [])

    def test_messages_on_each_side_of_a_frames_length_fields(self):
        client = self.rig.client()
        texts = [f'{{"text":"{"x" * (size - 11)}"}}' for size in (125, 126, 65_535, 65_536)]
        for text in texts:
            client.server.send_message(TEXT, text.encode())
        self.assertEqual(client.read(), list(map(json.loads, texts)))

    def test_a_message_in_fragments_with_a_ping_between_them(self):
        client = self.rig.client()
        client.write(TextMessage('{"id": "\N{SNOWMAN}", ', message_finished=False))
        client.write(Ping(b"there?"))
        self.assertEqual(client.server.transport.value(), b"\x8a\x06there?")
        client.write(TextMessage('"call": "matches"}'))
        self.assertEqual(client.read(), [{"id": "\N{SNOWMAN}", "result": []}])

    def test_a_frame_without_its_mask_closes_the_socket(self):
        client = self.rig.client()
        client.server.dataReceived(b"\x81\x02{}")
        self.assertEqual((client.server.transport.value()[:1], client.dropped), (b"\x88", True))

    def test_release_and_closing_give_the_avatar_up_and_keep_the_seat(self):
        red, blue = self.pair()
        match = self.rig.host.live["1"]
        red.call("release", red.join("1"))
        blue.write(CloseConnection(1000))
        self.assertTrue(blue.dropped)
        blue.close()
        self.assertEqual((match.avatars, match.world.state.teams), ({}, ["red", "blue"]))
        self.assertNotIn("blue", self.rig.reception.sessions)


class GuardTests(SocketCase):
    def test_nothing_but_a_login_comes_first(self):
        client = Client(self.rig)
        for name in ("games", "spectate", "_log_in"):
            self.assertEqual(client.refusal(name).code, "unknown-command")
        self.rig.clock.advance(self.rig.limits.login_seconds)
        self.assertTrue(client.dropped)

    def test_guessing_tokens_ends_the_connection(self):
        client = Client(self.rig)
        for _ in range(self.rig.limits.logins_per_connection):
            self.assertEqual(client.refusal("login", "organiser", "guess").code, "bad-token")
        client.send("login", "organiser", self.rig.token("organiser"))
        self.assertEqual((client.read(), client.dropped), ([], True))

    def test_the_organisers_token_is_no_use_from_afar_without_tls(self):
        refusal = Client(self.rig, "10.0.0.2").refusal(
            "login", "organiser", self.rig.token("organiser")
        )
        self.assertEqual(refusal.code, "insecure-connection")

    def test_a_revoked_team_is_cut_off(self):
        red = self.rig.client("red")
        self.rig.client("organiser").call("revokeTeam", "red")
        self.assertTrue(red.dropped)

    def test_a_message_is_bounded_before_and_after_login(self):
        for client, most in [(Client(self.rig), BEFORE_LOGIN), (self.rig.client(), AFTER_LOGIN)]:
            client.write(TextMessage("x" * (most.bytes - 100), message_finished=False))
            client.read()
            self.assertFalse(client.dropped)
            client.write(TextMessage("x" * 100, message_finished=False))
            self.assertTrue(client.dropped)
            said = f"\x03\xf0it sent a message of over {most.bytes:,} bytes".encode("latin-1")
            self.assertEqual(client.server.transport.value(), bytes([0x88, len(said)]) + said)

    def test_a_flood_gets_one_slice_of_each_turn(self):
        client = self.rig.client()
        client.server.dataReceived(
            b"".join(client.encoded(client.request("server")) for _ in range(1000))
        )
        transport = client.server.transport
        self.assertEqual(transport.value().count(b'"result"'), SLICE_MESSAGES)
        self.assertEqual(transport.producerState, "paused")
        self.assertEqual([answer["id"] for answer in client.read()], list(range(1, 1001)))
        self.assertEqual(transport.producerState, "producing")

    def test_a_client_that_does_not_read_is_not_heard_and_then_dropped(self):
        client = self.rig.client()
        client.server.transport.producer.pauseProducing()
        client.send("server")
        client.write(Ping())
        self.assertEqual(client.server.transport.value(), b"")
        self.rig.clock.advance(UNREAD_SECONDS)
        self.assertTrue(client.dropped)


class PeopleTests(SocketCase):
    def guest(self, name):
        client = self.rig.client()
        client.login = client.call("registerGuest", name)
        client.call("login", *client.login)
        return client

    def test_guests_have_names_of_their_own_which_outlast_a_restart(self):
        self.rig.token("ada")
        first, second = self.guest("ada"), self.guest("ADA")
        self.assertEqual([first.login[0], second.login[0]], ["web:ada", "web:ADA-2"])
        self.assertEqual(first.refusal("registerGuest", "<b>").code, "bad-name")
        self.rig.restart()
        self.assertEqual(Client(self.rig).call("login", *first.login), "web:ada")
        teams = self.rig.client("organiser").call("listTeams")
        self.assertEqual([team["name"] for team in teams], ["ada"])

    def test_with_registration_closed_playing_takes_a_teams_token(self):
        login = self.guest("ada").login
        self.rig.reception.registration_open = False
        visitor = self.rig.client()
        self.assertEqual(visitor.refusal("registerGuest", "bob").code, "registration-closed")
        self.assertEqual(visitor.refusal("login", *login).code, "registration-closed")
        self.assertEqual(visitor.refusal("challenge", "guessing").code, "no-team")
        red = self.rig.client("red")
        self.assertEqual(red.call("sit", red.call("challenge", "guessing")), {"avatar": 1})

    def test_a_person_has_no_bank_and_a_program_that_joins_has_one(self):
        ada = self.guest("ada")
        match = ada.call("challenge", "guessing")
        ada.call("sit", match)
        self.rig.client("red").join(match)
        self.assertEqual(list(self.rig.host.live[match].world.state.banks), ["red"])

    def test_built_in_rivals_fill_the_other_seats(self):
        ada = self.guest("ada")
        match = ada.call("challenge", "guessing", "random", False, {"players": 3})
        reserved = ada.call("match", match)["reserved"]
        self.assertEqual(reserved, ["bot:random", "bot:random:2", "web:ada"])
        self.assertEqual(ada.refusal("challenge", "guessing", "nobody").code, "no-such-bot")
        self.assertEqual(ada.refusal("challenge", "xatrobots").code, "not-for-people")
        rigged = ada.refusal("challenge", "guessing", settings={"rigged": 1})
        self.assertEqual(rigged.code, "organiser-only")

    def test_a_program_cannot_dodge_its_bank_against_a_rival_that_did_not_agree(self):
        cheat, honest = self.rig.client("cheat"), self.rig.client("honest")
        friendly = cheat.call("challenge", "guessing")
        cheat.call("sit", friendly)
        drop_in = honest.call("view", on=honest.join("guessing"))["match"]
        self.assertNotEqual(drop_in, friendly)
        reserved = cheat.call("create", "guessing", {}, ["cheat", "honest"])
        for match in (drop_in, reserved):
            self.assertEqual(cheat.refusal("sit", match).code, "not-for-people")
        labelled = cheat.refusal("create", "guessing", {}, ["cheat", "honest"], "friendly")
        self.assertEqual(labelled.code, "bad-arguments")
        self.assertEqual(cheat.refusal("join", drop_in, person=True).code, "bad-arguments")
