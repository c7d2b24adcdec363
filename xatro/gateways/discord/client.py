"""The bot's connection to Discord, through discord.py. It runs on the asyncio reactor."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable, Coroutine
from io import BytesIO
from typing import Any

import aiohttp
import discord
from twisted.logger import Logger

from xatro.gateways.discord.messages import Message, Person, Place, Post
from xatro.gateways.discord.race import Races

_log = Logger(namespace="xatro")

MESSAGE_CHARACTERS = 2_000
POSTS_PER_PLACE = 16
SPARE_POSTS_PER_PLACE = 4
REFUSED_SECONDS = 60
"""How long a refusal is remembered. Discord bans an address that earns too many."""
SEND_TRIES = 3
RENDERERS = 2
LONGEST_RETRY_SECONDS = 60

_CANNOT_MESSAGE_USER = 50007
_UNREACHABLE = (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound)
# resvg holds the interpreter's lock while it draws, so a thread would stall every match.
_RENDER = """
import sys, resvg_py
sys.stdout.buffer.write(resvg_py.svg_to_bytes(svg_string=sys.stdin.buffer.read().decode()))
"""

_Queued = tuple[Post, Callable[[], None] | None]


class DiscordLink:
    """`start` and `stop` run on the event loop. Posts wait until the bot has logged in."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._client: _Client | None = None
        self._queues: dict[Place, deque[_Queued]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._refused: set[tuple[Place, str]] = set()
        self._renderers = asyncio.Semaphore(RENDERERS)
        self._last_drawn: tuple[str, asyncio.Task[bytes]] | None = None

    def start(self, races: Races) -> None:
        self._spawn(self._stay_connected(races))

    async def stop(self) -> None:
        self._client = None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def send(self, place: Place, post: Post, shut: Callable[[], None] | None) -> None:
        waiting = len(self._queues.get(place, ()))
        if post.spare and (waiting >= SPARE_POSTS_PER_PLACE or (place, "text") in self._refused):
            return
        if place not in self._queues:
            self._queues[place] = deque(maxlen=POSTS_PER_PLACE)
            if self._client is not None:
                self._spawn(self._drain(self._client, place))
        self._queues[place].append((post, shut))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.get_running_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _stay_connected(self, races: Races) -> None:
        """discord.py reconnects by itself once it has logged in, but not before."""
        seconds = 1
        async with _Client(races) as client:
            try:
                while not await self._log_in(client, seconds):
                    await asyncio.sleep(seconds)
                    seconds = min(2 * seconds, LONGEST_RETRY_SECONDS)
                self._client = client
                for place in self._queues:
                    self._spawn(self._drain(client, place))
                await client.connect()
            except discord.LoginFailure:
                _log.critical("Discord refused the token in XATRO_DISCORD_TOKEN; reset it there.")
            except discord.PrivilegedIntentsRequired:
                _log.critical(
                    "Discord refused the bot: turn on Message Content Intent on its Bot page "
                    "in the Developer Portal, and start the server again."
                )
            except Exception:
                _log.failure("The Discord bot has stopped; start the server again")
            finally:
                self._client = None

    async def _log_in(self, client: discord.Client, seconds: int) -> bool:
        try:
            await client.login(self._token)
        except _UNREACHABLE as error:
            _log.warn("Off Discord: {why}. Trying again in {n} s.", why=str(error), n=seconds)
            await client.http.close()
            client.http.connector = discord.utils.MISSING
            return False
        return True

    async def _drain(self, client: discord.Client, place: Place) -> None:
        """One place's posts go in order. discord.py waits out the rate limits."""
        queue = self._queues[place]
        while queue:
            post, shut = queue.popleft()
            try:
                if not await self._deliver(client, place, post) and shut is not None:
                    shut()
            except Exception:
                _log.failure("A post to Discord failed")
        del self._queues[place]

    async def _deliver(self, client: discord.Client, place: Place, post: Post) -> bool:
        """Give `False` if the bot may not write there."""
        texts = [post.text]
        if post.board is not None:
            if (place, "picture") not in self._refused and (png := await self._png(post.board.svg)):
                if await self._post(client, place, post.text, png):
                    return True
                self._remember_refusal(place, "picture")
            texts.append("```\n{}\n```".format(post.board.text.replace("`", "'")))
        for text in texts:
            if not await self._post(client, place, text):
                self._remember_refusal(place, "text")
                return False
        return True

    async def _post(
        self, client: discord.Client, place: Place, text: str, png: bytes | None = None
    ) -> bool:
        for attempt in range(SEND_TRIES):
            files = [] if png is None else [discord.File(BytesIO(png), "board.png")]
            try:
                channel: discord.abc.Messageable = (
                    await client.create_dm(discord.Object(place.id))
                    if place.direct
                    else client.get_partial_messageable(place.id)
                )
                await channel.send(text[:MESSAGE_CHARACTERS], files=files)
                break
            except _UNREACHABLE as error:
                forbidden = isinstance(error, discord.Forbidden | discord.NotFound)
                if forbidden or getattr(error, "code", None) == _CANNOT_MESSAGE_USER:
                    return False
                _log.warn("Discord did not take a post: {why}", why=str(error))
                await asyncio.sleep(2**attempt)
        return True

    def _remember_refusal(self, place: Place, what: str) -> None:
        self._refused.add((place, what))
        loop = asyncio.get_running_loop()
        loop.call_later(REFUSED_SECONDS, self._refused.discard, (place, what))

    async def _png(self, svg: str) -> bytes:
        """Both players of a race get the same picture, which is drawn once."""
        if self._last_drawn is None or self._last_drawn[0] != svg:
            self._last_drawn = svg, asyncio.create_task(self._render(svg))
        return await self._last_drawn[1]

    async def _render(self, svg: str) -> bytes:
        pipe = asyncio.subprocess.PIPE
        async with self._renderers:
            child = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-c", _RENDER, stdin=pipe, stdout=pipe, stderr=pipe
            )
            png, errors = await child.communicate(svg.encode())
        if child.returncode:
            _log.error("A board could not be drawn: {why}", why=errors.decode(errors="replace"))
            return b""
        return png


class _Client(discord.Client):
    def __init__(self, races: Races) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self._races = races

    async def on_connect(self) -> None:
        _log.info("The Christmas race is on Discord as {name}.", name=str(self.user))
        self._races.came_on()

    async def on_message(self, message: discord.Message) -> None:
        direct = isinstance(message.channel, discord.DMChannel)
        place = Place(message.author.id if direct else message.channel.id, direct)
        mentions = tuple(map(_person, message.mentions))
        self._races.heard(Message(_person(message.author), place, message.content, mentions))

    async def on_error(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        _log.failure("A bug in the server, handling Discord's {event}", event=event)


def _person(user: discord.abc.User) -> Person:
    return Person(user.id, str(user), user.bot)
