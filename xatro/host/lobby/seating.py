"""Which match a `join` by game name means, and how many matches a team has open."""

from collections import defaultdict

from xatro.engine import GameType, Refusal
from xatro.host.host import Host
from xatro.host.match import Match


class Seating:
    """Indexes of the live matches, so that a join costs the same on a busy server."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._by_team: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._drop_in: defaultdict[str, dict[str, None]] = defaultdict(dict)
        host.on_open.append(self._opened)
        host.on_commit.append(self._committed)

    def note(self, team: str, match: Match) -> None:
        if not match.finished:
            self._by_team[team][match.id] = None

    def matches_of(self, team: str) -> list[Match]:
        """The unfinished matches in which `team` is still playing, or has a seat reserved."""
        return [
            match
            for match in self._unfinished(self._by_team.get(team, {}))
            if team in (match.world.reserved or match.world.state.teams)
            and team not in match.world.state.out
        ]

    def check_room(self, team: str) -> None:
        """Refuse a team that has made or sat down in too many unfinished matches."""
        limit = self._host.limits.open_matches_per_team
        if len(self._by_team.get(team, ())) < limit:
            return
        matches = self._unfinished(self._by_team[team])
        if sum(team in (m.header.creator, *m.world.state.teams) for m in matches) >= limit:
            raise Refusal("too-many-matches", f"{team} has {limit} matches open; finish or resign")

    def choose(self, team: str, game: GameType) -> Match:
        """The team's own match, else the oldest drop-in match with room, else a new one."""
        own = [match for match in self.matches_of(team) if match.header.game == game.name]
        if own:
            return next((match for match in own if team in match.world.state.teams), own[0])
        self.check_room(team)
        for match in self._unfinished(self._drop_in[game.name]):
            if not match.world.state.started:
                return match
        return self._host.create(game, creator=team, drop_in=True)

    def _unfinished(self, ids: dict[str, None]) -> list[Match]:
        live = self._host.live
        for id in [id for id in ids if id not in live]:
            del ids[id]  # The team gave its seat back, or the match was never stored.
        return [live[id] for id in ids if live[id].world.state.outcome is None]

    def _opened(self, match: Match) -> None:
        for team in {match.header.creator, *match.world.reserved, *match.world.state.teams}:
            self.note(team, match)
        if match.header.drop_in and not match.world.state.started:
            self._drop_in[match.header.game][match.id] = None

    def _committed(self, match: Match) -> None:
        if match.header.drop_in and (match.world.state.started or match.finished):
            self._drop_in[match.header.game].pop(match.id, None)
        if match.finished:
            for team in (match.header.creator, *match.world.reserved, *match.world.state.teams):
                self._by_team[team].pop(match.id, None)
                if not self._by_team[team]:
                    del self._by_team[team]
