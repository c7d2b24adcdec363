"""A stock Perspective Broker client against the installed server."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

from twisted.cred.error import UnauthorizedLogin
from twisted.internet.defer import Deferred, gatherResults
from twisted.spread import pb
from twisted.trial.unittest import TestCase

from tests.processes import Server, run
from tests.stock import Listener, Refused, call, lobbies, log_in, register
from xatro.client.work import read_work, solve

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
QUICK = ["--set", "xatrobots.recharge_seconds=0", "--set", "xatrobots.prestart_seconds=0"]


class StockClient(TestCase):
    timeout = 120

    def setUp(self):
        self.server = Server(self, *QUICK)
        self.port = self.server.port

    def tearDown(self):
        self.assertNotIn("Traceback", self.server.log())

    async def refusal(self, code, reference, name, /, *args, **kwargs):
        try:
            result = await call(reference, name, *args, **kwargs)
        except Refused as refused:
            self.assertEqual(refused.code, code, str(refused))
            self.assertNotRegex(str(refused), r"Traceback|\.py|[\x00-\x1f]|.{500}")
            return str(refused)
        raise self.failureException(f"{name}{args} gave {result!r}")

    def test_the_example_takes_every_pylon(self):
        script = EXAMPLES / "stock_client.py"
        self.assertNotRegex(script.read_text(), r"(import|from) xatro")
        result = run(self.server.folder, "python", script, self.port)
        self.assertRegex(result.stdout, r"\[\['stock-\w+'\]\], 'reason': 'all-pylons'", result)

    async def test_each_bad_call_is_refused_by_name_and_changes_nothing(self):
        (lobby,) = await lobbies(self, self.port, "red")
        match = await call(lobby, "create", "xatrobots", {"teams": 1})
        jim, bob = [await call(lobby, "join", match, name) for name in ("jim", "bob")]
        await call(jim, "waitForPhase", "Captain")
        self.assertEqual(await call(jim, "boardDimensions"), (4, 3))
        self.assertEqual(list(await call(bob, "commands")), ["usePortal"])
        history = await call(jim, "history")

        self.assertEqual(
            await self.refusal("wrong-phase", bob, "shoot", "bot", "jim", 1),
            "wrong-phase: shoot needs In-Play; you are On-Deck and can call usePortal",
        )
        for name in ("fly", "emit", "__class__", "on_start", "\x1b[2J", "x" * 5000):
            await self.refusal("unknown-command", jim, name)
        cycle = []
        cycle.append(cycle)
        for square in [
            *(None, 0, "00", b"00", (0,), (0, 0, 0), (True, 0), (0.0, 0), (float("nan"), 0)),
            *({0: 0, 1: 1}, {0, 1}, cycle, Listener(), jim, int, ("0", "0"), [[0, 0]]),
        ]:
            self.assertIn(
                "square", await self.refusal("bad-arguments", jim, "materialCount", square)
            )
        await self.refusal("bad-arguments", jim, "materialCount")
        await self.refusal("bad-arguments", jim, "materialCount", (0, 0), (0, 0))
        await self.refusal("bad-arguments", jim, "materialCount", place=(0, 0))
        await self.refusal("bad-arguments", jim, "capture", (0, 0), b"x" * 100_000)
        await self.refusal("bad-arguments", lobby, "join", match, "al", "no listener")
        await self.refusal("bad-arguments", lobby, "create", "xatrobots", [])
        await self.refusal("bad-settings", lobby, "create", "xatrobots", {"rows": {1}})
        await self.refusal("off-board", jim, "materialCount", (2**400, 0))

        self.assertEqual(await call(jim, "history"), history)
        self.assertEqual(
            await call(jim, "materialCount", square=[1, 1]),
            await call(jim, "materialCount", (1, 1)),
        )

    async def test_a_wrong_token_is_creds_error_and_a_challenge_is_good_once(self):
        token = (await register(self, self.port, "red"))["red"]
        guest = await log_in(self, self.port)
        root = guest.broker.remoteForName("root")
        challenge, challenger = await call(root, "login", b"red")
        failure = await challenger.callRemote("respond", b"guess", None).addErrback(lambda f: [f])
        self.assertTrue(failure[0].check(UnauthorizedLogin) and failure[0].check(pb.Error))
        right = pb.respond(challenge, token.encode())
        await self.refusal("bad-token", challenger, "respond", right, None)
        await self.refusal("bad-arguments", root, "login", 7)
        await self.refusal("unknown-command", root, "join", "xatrobots")

    async def test_many_avatars_outlive_their_lobby_and_calls_keep_their_order(self):
        (lobby,) = await lobbies(self, self.port, "red")
        settings = {"max_bots": 64, "teams": 2}
        matches = [await call(lobby, "create", "xatrobots", settings) for _ in range(5)]
        joins = [call(lobby, "join", match, f"b{n}") for match in matches for n in range(60)]
        avatars = await gatherResults(joins)
        del lobby
        waiting = call(avatars[0], "waitForPhase", "Captain")
        phases = await gatherResults([call(avatar, "phase") for avatar in avatars])
        self.assertEqual(phases, (["Pre-Start"] + ["On-Deck"] * 59) * 5)
        self.assertNoResult(waiting)
        waiting.addErrback(lambda lost: None)

    async def test_every_turn_based_game_is_played_to_its_end(self):
        seats = await lobbies(self, self.port, *"abcde")
        guest, random = await log_in(self, self.port), Random(1)

        async def play(lobby, match):
            listener = Listener()
            bot = await call(lobby, "join", match, listener=listener)
            while await call(bot, "waitForPhase", "Turn") == "Turn":
                await call(bot, "play", random.choice(await call(bot, "legal")))
            history = []
            while page := await call(bot, "history", len(history)):
                history += page
            self.assertEqual(listener.events, history[-len(listener.events) :])
            self.assertEqual([told["cursor"] - 1 for told in history], list(range(len(history))))
            return await call(bot, "outcome")

        for game, players, settings in [
            ("battleboard", 2, {}),
            ("christmas", 2, {"size": 5}),
            ("raiinet", 2, {}),
            ("gridhack", 2, {}),
            ("gridhack", 5, {"players": 5}),
        ]:
            match, watcher = await call(seats[0], "create", game, settings), Listener()
            await call(guest, "watch", match, watcher)
            plays = [Deferred.fromCoroutine(play(lobby, match)) for lobby in seats[:players]]
            outcome, *others = await gatherResults(plays, consumeErrors=True)
            self.assertEqual(others, [outcome] * (players - 1))
            ranked = [team for group in outcome["ranking"] for team in group]
            self.assertEqual(sorted(ranked), list("abcde"[:players]))
            self.assertEqual((await call(guest, "matches"))[0]["outcome"], outcome)
            self.assertEqual(watcher.events[-1]["type"], "match-ended")

    async def test_a_match_carries_on_after_kill_9_and_the_log_keeps_no_secret(self):
        token = (await register(self, self.port, "red"))["red"]
        lobby = await log_in(self, self.port, "red", token)
        settings = {"teams": 1, "columns": 2, "rows": 1}
        match = await call(lobby, "create", "xatrobots", settings)
        jim = await call(lobby, "join", match, "jim")
        await call(jim, "waitForPhase", "Captain")
        landing = await call(jim, "workToCapture", (0, 0))
        self.assertEqual(await call(jim, "capture", (0, 0), solve(*read_work(landing))), ())
        work = await call(jim, "charger")
        self.assertEqual(await call(jim, "charge", solve(*read_work(work)).decode()), 1)
        key = await call(jim, "provisionPortal", "material1")
        work, history = await call(jim, "charger"), await call(jim, "history")

        self.server.kill()
        self.server.start()
        lobby = await log_in(self, self.port, "red", token)
        jim, bob = [await call(lobby, "join", "xatrobots", name) for name in ("jim", "bob")]
        self.assertEqual((await call(jim, "history"), await call(jim, "charger")), (history, work))
        await call(bob, "usePortal", key)
        self.assertEqual(await call(bob, "currentSquare"), (0, 0))

        await call(bob, "resign")
        organiser = await log_in(self, self.port, "organiser", self.server.organiser_token)
        shown = self.server.log() + repr(await call(organiser, "record", match))
        with closing(sqlite3.connect(self.server.data / "journal.sqlite")) as journal:
            (header,) = journal.execute("SELECT header FROM matches").fetchone()
        seed = re.search(r'"seed":"(.*?)"', header.decode())[1]
        for secret in (token, self.server.organiser_token, key, work["n"].decode(), seed):
            self.assertNotIn(secret, shown)
