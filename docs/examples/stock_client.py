"""Win a solo match of Xatrobots with nothing but Twisted: `python stock_client.py [PORT]`."""

import secrets
import sys
from hashlib import sha1
from itertools import count

from twisted.cred.credentials import Anonymous, UsernamePassword
from twisted.internet import endpoints, task
from twisted.spread import pb

MAX_SHA = 2**160 - 1


def call(reference, name, *args):
    """`callRemote`, with a refusal as an exception that `await` can raise."""

    def convert(failure):
        raise RuntimeError(failure.getErrorMessage())

    return reference.callRemote(name, *args).addErrback(convert)


def solve(nonce, difficulty, scale):
    goal = (scale - difficulty) * (MAX_SHA // scale)
    attempts = (b"%d" % number for number in count())
    return next(a for a in attempts if int(sha1(nonce + a).hexdigest(), 16) > goal)


async def log_in(reactor, port, credentials):
    factory = pb.PBClientFactory()
    await endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", port).connect(factory)
    return await factory.login(credentials)


async def charge(*bots):
    for bot in bots:
        work = await call(bot, "charger")
        await call(bot, "charge", solve(work["n"], work["d"], work["S"]))


async def travel(a, b, c, square):
    """A move costs two units and a bot makes one at a time, so the three lend."""
    await charge(a, b, c)
    await call(a, "shareEnergy", "c", 1)
    await call(b, "shareEnergy", "a", 1)
    await call(c, "shareEnergy", "a", 1)
    await call(a, "move", square)
    await charge(b, c)
    await call(c, "shareEnergy", "b", 1)
    await call(b, "move", square)
    await charge(c)
    await call(c, "move", square)


async def take_pylon(a, b, c):
    await charge(a)
    work = (await call(a, "pylon"))["capture_work"]
    await charge(a, b, c)
    await call(b, "shareEnergy", "a", 1)
    await call(c, "shareEnergy", "a", 1)
    await call(a, "unlock", solve(work["n"], work["d"], work["S"]))


async def main(reactor, port="8787"):
    team = f"stock-{secrets.token_hex(3)}"
    token = await call(await log_in(reactor, int(port), Anonymous()), "register", team)
    lobby = await log_in(reactor, int(port), UsernamePassword(team.encode(), token.encode()))
    match = await call(lobby, "create", "xatrobots", {"teams": 1})
    a, b, c = [await call(lobby, "join", match, name) for name in "abc"]

    await call(a, "waitForPhase", "Captain")
    columns, rows = await call(a, "boardDimensions")
    await call(a, "capture", (0, 0), solve(*await call(a, "workToCapture", (0, 0))))
    for bot, block in (b, "material1"), (c, "material2"):
        await charge(a)
        await call(bot, "usePortal", await call(a, "provisionPortal", block))

    route = [(columns - 1 - x if y % 2 else x, y) for y in range(rows) for x in range(columns)]
    for square in route[1:]:
        await travel(a, b, c, square)
        await take_pylon(a, b, c)
    print(await call(a, "outcome"))


task.react(main, sys.argv[1:])
