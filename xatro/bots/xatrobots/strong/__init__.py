"""Crews of twelve that shoot what they meet, mend themselves and cut portals.

`army` keeps every bot either on the bench or in one crew, `crew` plays one square at a
time, and `chart` shares out the board.
"""

from xatro.bots.xatrobots.strong.army import Army
from xatro.client import Team
from xatro.games.xatrobots.avatar import Avatar

MOST_BOTS = 48


async def play(team: Team[Avatar]) -> None:
    captain = await team.bot("captain")
    view = await captain.view()
    size = min(view["settings"]["max_bots"], MOST_BOTS)
    others = await team.gather(*(team.bot(f"bot{number}") for number in range(1, size)))
    await Army(team, view).regroup([captain, *others])
    await captain.waitForOutcome()
