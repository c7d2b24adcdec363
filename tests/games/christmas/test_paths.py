"""The bitboard path rule against a plain search, square by square, under every option."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.table import Table
from xatro.engine import PUBLIC
from xatro.games.christmas import ChristmasRace
from xatro.games.christmas.text import place


def parted(name, segments):
    """The pairs of squares that a wall, or a stub of one segment, lies between."""
    x, y = place(name[1:])
    if name[0] == "h":
        return {frozenset([(x + n, y), (x + n, y + 1)]) for n in range(segments)}
    return {frozenset([(x, y + n), (x + 1, y + n)]) for n in range(segments)}


def walled(view):
    walls = [parted(name, 2) for name in view["walls"]]
    return set().union(*walls, *(parted(name, 1) for name in view["stubs"]))


def reach(view, start, shut=None):
    """The squares that a pawn alone on the board could stop on."""
    shut = walled(view) if shut is None else shut
    portals, size = [place(portal) for portal in view["portals"]], view["size"]
    twins = dict(zip(portals, reversed(portals), strict=True))
    queue = [place(start)]
    seen = set(queue)
    for x, y in queue:
        for to in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if min(to) >= 0 and max(to) < size and frozenset([(x, y), to]) not in shut:
                to = twins.get(to, to)
                if to not in seen:
                    seen.add(to)
                    queue.append(to)
    return seen - set(portals)


def allowed_walls(view):
    def has_routes(player, shut):
        squares = reach(view, player["square"], shut)
        presents = set() if player["present"] else set(map(place, view["presents"]))
        return presents <= squares and any(y + 1 == player["goal_row"] for _, y in squares)

    shut, places = walled(view), range(view["size"] - 1)
    names = [f"{way}{chr(ord('a') + x)}{y + 1}" for way in "hv" for y in places for x in places]
    return [
        f"w{name}"
        for name in names
        if shut.isdisjoint(pairs := parted(name, 2))
        and all(has_routes(player, shut | pairs) for player in view["players"].values())
    ]


class PathTests(SynchronousTestCase):
    games = 10

    def test_legal_walls_in_random_games(self):
        for seed in range(self.games):
            random = Random(seed)
            table = Table(
                ChristmasRace, seed=seed, preset="everything", size=7, start="centre", max_turns=45
            )
            while table.state.outcome is None:
                lines = table.call(table.state.mover, "legal")
                view = table.world.view(PUBLIC)
                walls = [line for line in lines if line[0] == "w"]
                self.assertEqual(walls, allowed_walls(view), ChristmasRace.display(view))
                others = lines[: len(lines) - len(walls)]
                table.play(random.choice(others if others and random.random() < 0.3 else lines))
