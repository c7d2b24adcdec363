"""Three bots that lend each other energy, travel together and take every pylon."""

from contextlib import suppress

from xatro.client import Refused, Team
from xatro.games.xatrobots.avatar import Avatar
from xatro.games.xatrobots.board import Square, distance, neighbours

NAMES = ["captain", "ada", "bo", "spare1", "spare2", "spare3"]


async def play(team: Team[Avatar]) -> None:
    captain = await team.bot("captain")
    view = await captain.view()
    bots = [await team.bot(name) for name in NAMES[: view["settings"]["max_bots"]]]
    blocks = {(x, y): n for y, row in enumerate(view["blocks"]) for x, n in enumerate(row)}
    while True:
        with suppress(Refused):  # A bot died, or a rival was quicker: take stock and go on.
            if await captain.waitForPhase("Captain", "In-Play", "On-Deck") == "Captain":
                square = max(blocks, key=lambda s: min(blocks[s], 2) + 1.5 * team.random.random())
                await captain.capture(square, await team.solve(await captain.workToCapture(square)))
            if len(squad := await muster(team, bots)) == 3:
                await conquer(team, list(blocks), *squad)
        await team.sleep(team.random.uniform(0.1, 0.5))


async def fund(team: Team[Avatar], spender: Avatar, *makers: Avatar) -> None:
    """Each maker charges, and lends its unit to the spender."""
    for maker in makers:
        await maker.charge(await team.solve(await maker.charger()))
        if maker is not spender:
            await maker.shareEnergy(spender.name, 1)


async def muster(team: Team[Avatar], bots: list[Avatar]) -> list[Avatar]:
    """Up to three bots in one square, with no energy on loan, wherever they all stood."""
    where = {bot: await bot.currentSquare() for bot in bots if await bot.phase() == "In-Play"}
    for bot in where:
        for _ in range((await bot.status())["energy"]):
            await bot.look()  # Spending a unit frees the charger that made it.
    base = max(where.values(), key=list(where.values()).count, default=None)
    squad = [bot for bot in where if where[bot] == base][:3]
    for recruit in [bot for bot in bots if bot not in where]:
        if 0 < len(squad) < 3 and not (await recruit.view())["bots"][recruit.id]["respawn_at"]:
            await fund(team, maker := squad[-1], maker)
            blocks = (await maker.look())["materials"]
            await fund(team, maker, maker)
            free = min(blocks, key=lambda name: bool(blocks[name]["use"]), default="")
            await recruit.usePortal(await maker.provisionPortal(free))
            squad.append(recruit)
    return squad


async def conquer(team: Team[Avatar], board: list[Square], a: Avatar, b: Avatar, c: Avatar) -> None:
    to_visit = board
    while True:
        await fund(team, a, a)
        pylon = await a.pylon()
        while pylon["team"] != team.name:
            await fund(team, a, a, b, c)
            pylon = await a.unlock(await team.solve(pylon["capture_work"]))
        here = await a.currentSquare()
        to_visit = [square for square in to_visit if square != here] or board
        goal = min(to_visit, key=lambda square: distance(here, square))
        ways = neighbours(here, board[-1][0] + 1, board[-1][1] + 1)
        step = min(ways, key=lambda way: distance(way, goal), default=here)
        await fund(team, c, a)  # A move takes two units, so the last to leave needs one saved.
        for mover, makers in (a, [b, c]), (b, [b, c]), (c, [c]):
            await fund(team, mover, *makers)
            await mover.move(step)
