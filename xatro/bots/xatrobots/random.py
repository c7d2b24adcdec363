"""Three bots that each do something at random, and shrug off every refusal."""

from contextlib import suppress

from xatro.client import Refused, Team
from xatro.games.xatrobots.avatar import Avatar
from xatro.games.xatrobots.board import neighbours

NAMES = ["captain", "bot1", "bot2"]


async def play(team: Team[Avatar]) -> None:
    view = await (await team.bot("captain")).view()
    names = NAMES[: view["settings"]["max_bots"]]
    bots = [await team.bot(name) for name in names]
    keys: list[str] = []
    await team.gather(*[wander(team, bot, keys) for bot in bots])


async def wander(team: Team[Avatar], bot: Avatar, keys: list[str]) -> None:
    while True:
        view = await bot.view()
        with suppress(Refused):
            if view["phase"] == "Captain":
                square = team.random.randrange(view["columns"]), team.random.randrange(view["rows"])
                await bot.capture(square, await team.solve(await bot.workToCapture(square)))
            elif view["phase"] == "On-Deck" and keys:
                await bot.usePortal(keys.pop())
            elif view["phase"] == "In-Play":
                me = view["bots"][view["bot"]]
                if me["charger"] == "ready":
                    await bot.charge(await team.solve(await bot.charger()))
                await act(team, bot, neighbours(me["square"], view["columns"], view["rows"]), keys)
        await team.sleep(team.random.uniform(0.1, 0.5))


async def act(
    team: Team[Avatar], bot: Avatar, ways: list[tuple[int, int]], keys: list[str]
) -> None:
    random = team.random
    material = f"material{random.randint(1, 4)}"
    match random.randrange(8):
        case 0:
            keys.append(await bot.provisionPortal(material))
        case 1:
            await random.choice([bot.provisionCannon, bot.provisionRepairKit])(material)
        case 2 if ways:
            await bot.move(random.choice(ways))
        case 3:
            await bot.unlock(await team.solve((await bot.pylon())["capture_work"]))
        case 4:
            target = random.choice(list((await bot.look())["bots"]))
            await random.choice([bot.shoot, bot.heal])("bot", target, 1)
        case _:
            await bot.shareEnergy(random.choice(NAMES), 1)
