"""What line clients call the players, and which of those names are taken."""

from collections import Counter
from collections.abc import Sequence

from xatro.games.battleboard import BattleBoard
from xatro.host import Host, Match
from xatro.host.names import guest_name, guest_team

NAMESPACE = "line"


def team_of(name: str) -> str:
    return guest_team(NAMESPACE, name)


def line_names(teams: Sequence[str]) -> dict[str, str]:
    """What line clients call each team. A line client always has the name that it chose."""
    names = {team: name for team in teams if (name := guest_name(NAMESPACE, team))}
    for team in teams:
        if team not in names:
            name = team
            while name in names.values():
                name = f"team:{name}"
            names[team] = name
    return names


class NamesInUse:
    """The players of every unfinished game, kept as an index so that a join scans no matches."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._teams: dict[str, tuple[str, ...]] = {}
        """By match, those that are counted."""
        self._counts: Counter[str] = Counter()
        for match in host.live.values():
            self.note(match)
        host.on_commit.append(self.note)

    def __contains__(self, name: str) -> bool:
        return name in self._counts

    def note(self, match: Match) -> None:
        """Catch up with a match's seats. Each commit does; do so too where that is too late."""
        if match.header.game != BattleBoard.name:
            return
        teams = tuple(match.world.state.teams) if match.id in self._host.live else ()
        counted = self._teams.pop(match.id, ())
        if teams:
            self._teams[match.id] = teams
        if teams != counted:
            self._counts.update(_names_of(teams))
            for name in _names_of(counted):
                self._counts[name] -= 1
                if not self._counts[name]:
                    del self._counts[name]


def _names_of(teams: Sequence[str]) -> set[str]:
    return {*teams, *line_names(teams).values()}
