"""A BattleBoard match whose cities and order of turns a test can rely on."""

from tests.table import Table
from xatro.games.battleboard import BattleBoard
from xatro.games.battleboard.events import CitiesDealt

CITIES = ((0, 0), (5, 3))


def started(*teams, cities=CITIES, **settings):
    """The teams move in the order given, and all have the same cities."""
    teams = teams or ("red", "blue")
    settings |= {"players": len(teams), "cities": len(cities)}
    tables = (Table(BattleBoard, teams, seed=seed, **settings) for seed in range(1000))
    table = next(table for table in tables if table.state.order == teams)
    table.given(*(CitiesDealt(team, cities) for team in teams))
    return table


def story(table, since):
    """Each public event after that cursor, as its type and the team that it is about."""
    return [(told["type"], told.get("team")) for told in table.told()[since:]]
