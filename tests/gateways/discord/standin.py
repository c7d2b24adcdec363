"""A stand-in, on loopback, for the parts of Discord's gateway and REST API that the bot uses."""

import asyncio
import json
import re
import threading
from itertools import count
from typing import NamedTuple

from aiohttp import web

from tests.processes import wait_until

TOKEN = "stand-in-token"
BOT, GUILD, CHANNEL = (10**17 + n for n in (1, 2, 3))
ANN, BOB = 2 * 10**17 + 1, 2 * 10**17 + 2

_NAMES = {BOT: "xatro", ANN: "ann", BOB: "_bob_"}
_DIRECT = 10**18
"""Added to a user's id, it gives the id of their direct messages."""
_GUILD_MESSAGES, _DIRECT_MESSAGES, _MESSAGE_CONTENT = 1 << 9, 1 << 12, 1 << 15


class Posted(NamedTuple):
    place: int
    """A channel, or a user."""
    text: str
    png: bytes | None
    allowed_mentions: dict | None


def _user(id):
    return {
        "id": str(id),
        "username": _NAMES[id],
        "discriminator": "0",
        "avatar": None,
        "bot": id == BOT,
    }


def _json(body, status=200, **headers):
    # discord.py takes no charset after the type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in", **headers}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class Discord:
    def __init__(self, test):
        self.posts = []
        self.closed_direct = set()
        self.permissions = {"send", "attach"}
        self.allowed_intents = ~0
        self.outages = self.rate_limits = 0
        """How many more logins, and posts, are turned away."""
        self._ids = count(3 * 10**17)
        self._sequence = count(1)
        self._socket = self._intents = None
        app = web.Application()
        app.router.add_get("/", self._gateway)
        app.router.add_get("/api/v10/users/@me", self._me)
        app.router.add_get("/api/v10/oauth2/applications/@me", self._application)
        app.router.add_post("/api/v10/users/@me/channels", self._open_direct)
        app.router.add_post("/api/v10/channels/{channel}/messages", self._post)
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        for cleanup in (self._loop.close, thread.join):
            test.addCleanup(cleanup)
        test.addCleanup(self._loop.call_soon_threadsafe, self._loop.stop)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        self._run(runner.setup())
        test.addCleanup(lambda: self._run(runner.cleanup()))
        self._run(web.TCPSite(runner, "127.0.0.1", 0).start())
        self.port = runner.addresses[0][1]

    def write(self, author, text, *, direct=False):
        """A person sends a message, which the bot gets as far as its intents allow."""
        message = self._message(author, author + _DIRECT if direct else CHANNEL, text)
        if not direct and not self._intents & _MESSAGE_CONTENT:
            message["content"] = ""
        if self._intents & (_DIRECT_MESSAGES if direct else _GUILD_MESSAGES):
            self._run(self._dispatch("MESSAGE_CREATE", message))

    def at(self, place):
        return [post for post in self.posts if post.place == place]

    def expect(self, place, words):
        return wait_until(
            lambda: next((post for post in self.at(place) if words in post.text), None),
            lambda: f"{words!r} at {place} in {[post[:2] for post in self.posts]}",
        )

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    def _message(self, author, channel, text):
        return {
            "id": str(next(self._ids)),
            "channel_id": str(channel),
            **({"guild_id": str(GUILD)} if channel == CHANNEL else {}),
            "author": _user(author),
            "content": text,
            "mentions": [_user(int(id)) for id in re.findall(r"<@!?(\d+)>", text)],
            "type": 0,
            "timestamp": "2026-12-24T18:00:00+00:00",
            "edited_timestamp": None,
            **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
            **{name: [] for name in ("mention_roles", "attachments", "embeds")},
        }

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            sent = frame.json()
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 2 and sent["d"]["intents"] & ~self.allowed_intents:
                await socket.close(code=4014)
            elif sent["op"] == 2:
                self._intents = sent["d"]["intents"]
                ready = {"user": _user(BOT), "guilds": [{"id": str(GUILD), "unavailable": True}]}
                session = {"session_id": "1", "resume_gateway_url": f"ws://127.0.0.1:{self.port}/"}
                await self._dispatch("READY", ready | session)
                text = {"id": str(CHANNEL), "type": 0, "name": "games", "position": 0}
                guild = {"id": str(GUILD), "name": "Club", "unavailable": False, "member_count": 3}
                await self._dispatch("GUILD_CREATE", guild | {"channels": [text]})
        return socket

    async def _me(self, request):
        if self.outages:
            self.outages -= 1
            return _json({"message": "Service Unavailable", "code": 0}, 503)
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(_user(BOT))

    async def _application(self, request):
        blank = dict.fromkeys(["name", "description", "icon", "verify_key"], "")
        flags = {"bot_public": False, "bot_require_code_grant": False}
        return _json({"id": str(BOT), "owner": _user(ANN), **blank, **flags})

    async def _open_direct(self, request):
        user = int((await request.json())["recipient_id"])
        return _json({"id": str(user + _DIRECT), "type": 1, "recipients": [_user(user)]})

    async def _post(self, request):
        channel, png = int(request.match_info["channel"]), None
        if request.content_type == "application/json":
            body = await request.json()
        else:
            form = await request.post()
            with form["files[0]"].file as file:
                body, png = json.loads(form["payload_json"]), file.read()
        if self.rate_limits:
            self.rate_limits -= 1
            return _json({"message": "Rate limited", "retry_after": 0.05, "global": False}, 429)
        if channel - _DIRECT in self.closed_direct:
            return _json({"message": "Cannot send messages to this user", "code": 50007}, 403)
        if channel == CHANNEL and not {"send", "attach" if png else "send"} <= self.permissions:
            return _json({"message": "Missing Permissions", "code": 50013}, 403)
        if len(body["content"]) > 2000:
            return _json({"message": "Invalid Form Body", "code": 50035}, 400)
        place = channel % _DIRECT
        self.posts.append(Posted(place, body["content"], png, body.get("allowed_mentions")))
        message = self._message(BOT, channel, body["content"])
        await self._dispatch("MESSAGE_CREATE", message)
        return _json(message)
