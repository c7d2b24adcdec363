"""Transcripts of BattleBoard's line protocol, in each way that a client may frame its lines."""

from itertools import product

from twisted.trial.unittest import TestCase

from tests.gateways.battleboard.clients import connect, serve


class Transcripts:
    def serve(self, **settings):
        self.reception, self.port = serve(self, **settings)

    async def connect(self):
        return await connect(self, self.port, self.ending, self.split)

    async def game(self, *names, **settings):
        """The players in turn order, once the first has been told to move."""
        self.serve(players=len(names), **settings)
        joined = {name: await (await self.connect()).join(name) for name in names}
        [self.order] = {await player.read() for player in joined.values()}
        self.assertEqual(self.order.split(" ")[0], "turn-order")
        self.players = [joined[name] for name in self.order.split(" ")[1:]]
        self.assertCountEqual(self.players, joined.values())
        await self.turn_of(self.players[0])
        return self.players

    async def all_get(self, *lines):
        for player in self.players:
            await player.expect(*lines)

    async def turn_of(self, player):
        await self.all_get(f"move-started {player.name}")
        await player.expect("your-move")

    async def bomb(self, player, target, place, result):
        await player.send("move {} {} {}".format(target.name, *place))
        await self.all_get(
            "move-ended {} bomb {} {} {} {}".format(player.name, target.name, *place, result)
        )

    async def test_ok_lists_the_cities_in_order(self):
        self.serve(width=2, height=2, cities=4)
        client = await self.connect()
        await client.send("join ann")
        await client.expect("ok 2 2 4 0 0 0 1 1 0 1 1")

    async def test_a_whole_game_and_its_history(self):
        a, b = await self.game("ann", "bob")
        self.assertTrue(a.ok.startswith("ok 10 8 2 "))
        distance = {
            (x, y): min(max(abs(x - i), abs(y - j)) for i, j in b.cities)
            for x, y in product(range(10), range(8))
        }
        near, far = (next(p for p in distance if distance[p] == d) for d in (1, 2))
        history = [self.order, f"move-started {a.name}"]
        for place, result in [(far, "MISS"), (near, "NEAR_MISS"), (b.cities[0], "HIT")]:
            await self.bomb(a, b, place, result)
            await self.turn_of(b)
            await b.send("pass")
            await self.all_get(f"move-ended {b.name} pass")
            await self.turn_of(a)
            history += [
                f"move-ended {a.name} bomb {b.name} {place[0]} {place[1]} {result}",
                f"move-started {b.name}",
                f"move-ended {b.name} pass",
                f"move-started {a.name}",
            ]
        await self.bomb(a, b, b.cities[1], "LOSS")
        await self.all_get(f"game-over {a.name}")
        history.append("move-ended {} bomb {} {} {} LOSS".format(a.name, b.name, *b.cities[1]))
        await b.send("history")
        lines = [b.ok, *history, f"game-over {a.name}"]
        await b.expect(*(f"history {line}" for line in lines), "history-end")
        await a.refused("pass", "not-joined")
        await b.join(a.name)
        await b.send("history")
        await b.expect(f"history {b.ok}", "history-end")

    async def test_case_spacing_and_blank_lines(self):
        a, b = await self.game("ann", "bob", width=8, height=1, cities=8)
        await a.send(" \t")
        await a.send(f"\ufeff  MoVe\t{b.name}  07 \t0 ")
        await self.all_get(f"move-ended {a.name} bomb {b.name} 7 0 HIT")

    async def test_names_are_any_printable_text_and_keep_their_case(self):
        players = await self.game("a/b", "a%2Fb", "A/B", "é" * 32, "line:x", width=1, height=2)
        for player, following in zip(players, players[1:] + players[:1], strict=True):
            await self.bomb(player, following, (0, 0), "HIT")
            await self.turn_of(following)
        [match] = self.reception.host.live.values()
        self.assertEqual(match.world.state.teams[:2], ["line:a%2Fb", "line:a%252Fb"])
        self.assertTrue(all(bot.person for bot in match.world.state.bots.values()))

    async def test_a_name_in_use(self):
        a, b, c = await self.game("ann", "bob", "cy")
        await c.send("withdraw")
        await self.all_get(f"withdraw {c.name}")
        late = await self.connect()
        for client, name in [(late, a.name), (late, c.name), (a, b.name)]:
            await client.send(f"join {name}")
            await client.expect("already-joined")
        await late.join("dee")
        await late.refused("pass", "not-started")
        await a.send("join dee")
        await a.expect("already-joined")

    async def test_leaving_before_the_start(self):
        self.serve(players=3)
        ann, bob = [await (await self.connect()).join(name) for name in ("ann", "bob")]
        await ann.send("withdraw")
        await ann.expect("withdraw ann")
        await ann.refused("history", "not-joined")
        await ann.join("ann")
        await ann.send("history")
        await ann.expect(f"history {ann.ok}", "history-end")
        await ann.send("say again")
        await bob.expect("said ann again")

    async def test_withdrawing_in_anothers_turn(self):
        a, b, c = await self.game("ann", "bob", "cy", cities=1)
        await b.send("withdraw")
        await self.all_get(f"withdraw {b.name}")
        for line in ("pass", "move x 0 0", "withdraw", "say hi", f"tell {a.name} hi"):
            await b.refused(line, "not-in-game")
        await self.bomb(a, b, b.cities[0], "LOSS")
        await self.turn_of(c)
        await c.refused(f"move {b.name} 0 0", "no-such-player")

    async def test_withdrawing_in_ones_own_turn(self):
        a, b = await self.game("ann", "bob")
        await a.send("withdraw")
        await self.all_get(f"move-ended {a.name} pass", f"withdraw {a.name}", f"game-over {b.name}")

    async def test_a_lost_connection_withdraws_and_nobody_may_be_left(self):
        a, b = await self.game("ann", "bob", cities=1)
        b.transport.abortConnection()
        self.players = [a]
        await a.expect(f"withdraw {b.name}")
        await self.bomb(a, a, a.cities[0], "LOSS")
        await a.expect("game-over")

    async def test_a_timeout_is_a_pass(self):
        a, b = await self.game("ann", "bob", turn_seconds=0.05)
        await self.all_get(f"move-ended {a.name} pass")
        await self.turn_of(b)

    async def test_talk(self):
        a, b, c = await self.game("ann", "bob", "cy", messages_per_turn=2)
        await b.send(f"tell {c.name} get\x1b[0m  {a.name}")
        for player in (b, c):
            await player.expect(f"told {b.name} {c.name} get[0m {a.name}")
        await b.send("say peace\x07!")
        await self.all_get(f"said {b.name} peace!")
        await b.refused("say more", "too-much-talk")
        await c.refused("tell nobody hi", "no-such-player")
        await b.send("history")
        lines = [b.ok, self.order, f"move-started {a.name}"]
        await b.expect(*(f"history {line}" for line in lines), "history-end")

    async def test_errors_before_joining(self):
        self.serve()
        client = await self.connect()
        for code, lines in {
            "unknown-command": ["hello", "bomb x 1 1", "timeout", "resign", b"join \xe9", "\x0c"],
            "bad-arguments": [
                "join",
                "join a b",
                "join " + "x" * 33,
                "join a\x07",
                "move x",
                "say",
            ],
            "not-joined": ["pass", "move x 1 1", "withdraw", "history", "say hi", "tell x hi"],
        }.items():
            for line in lines:
                await client.refused(line, code)
        await client.join("ann")
        await client.refused("join other", "already-playing")
        await client.refused("move ann 1 1", "not-started")

    async def test_only_the_movers_failed_move_repeats_your_move(self):
        a, b = await self.game("ann", "bob")
        for line, code in [
            ("move nobody 99 0", "no-such-player"),
            (f"move line:{b.name} 0 0", "no-such-player"),
            (f"move {b.name.upper()} 0 0", "no-such-player"),
            (f"move {b.name} 10 0", "off-board"),
            (f"move {b.name} 0 -1", "off-board"),
            (f"move {b.name} {'9' * 500} 0", "off-board"),
            (f"move {b.name} 1.5 0", "bad-arguments"),
            ("pass now", "bad-arguments"),
        ]:
            await a.refused(line, code)
            await a.expect("your-move")
        await a.refused("dance", "unknown-command")
        await b.refused("pass", "not-your-turn")
        await b.refused("move nobody 99 99", "not-your-turn")
        await a.send("pass")
        await self.all_get(f"move-ended {a.name} pass")

    async def test_a_line_over_1024_bytes_ends_the_connection(self):
        a, b = await self.game("ann", "bob")
        await b.send("say " + "x" * 1020)
        await self.all_get(f"said {b.name} " + "x" * 1020)
        await b.refused("say " + "x" * 1021, "line-too-long")
        await b.expect(None)
        await a.expect(f"withdraw {b.name}")


class LF(Transcripts, TestCase):
    ending, split = b"\n", False


class CRLF(Transcripts, TestCase):
    ending, split = b"\r\n", False


class SplitAcrossPackets(Transcripts, TestCase):
    ending, split = b"\r\n", True
