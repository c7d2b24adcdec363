"""Who has yet to meet whom in the finals, worked out from the matches so far."""

from collections import defaultdict
from itertools import combinations

from msgspec import Struct

from xatro.contest import Ranking, Standing, Tally, Tie, bracket, round_robin, score
from xatro.host.contest.events import BotFailed, FinalsStarted, Part
from xatro.journal import Result

TIE_GAMES = 6
"""A knockout tie that is level after this many games goes to the better seed."""

RETRIES = 3
"""How often two teams play again, unasked, because a match broke down with no result."""

_BREAKDOWNS = ("void", "abandoned")

Pair = frozenset[str]


class Bout(Struct, eq=False):
    """One match of the contest."""

    match: int
    part: Part
    teams: tuple[str, str]
    result: Result | None = None
    voided: bool = False
    failures: dict[str, BotFailed] = {}

    @property
    def ranking(self) -> Ranking:
        """Empty unless the match has a result that counts."""
        return () if self.voided or self.result is None else self.result.outcome.ranking

    @property
    def broke_down(self) -> bool:
        outcome = self.result.outcome if self.result else None
        return outcome is not None and not outcome.ranking and outcome.reason in _BREAKDOWNS

    def rival_of(self, team: str) -> str:
        return self.teams[self.teams[0] == team]


class Finals:
    """`out` is the ledger's own set of disqualified teams.

    This runs on the reactor and may hold 100,000 matches, so a change is reckoned only for the
    pairs that it touches, and the standings' counts are kept up as results come and go.
    """

    def __init__(self, started: FinalsStarted, out: set[str]) -> None:
        self.started = started
        self.knockout = started.knockout
        """How many teams go through to the knockout; 0 if there is none."""
        self.seeds: tuple[str, ...] = ()
        self.ties: list[list[Tie]] = []
        self.owed: dict[str, dict[str, int]] = {team: {} for team in started.draw}
        """For each team, the rivals that it has yet to be paired with, and in which round."""
        self._out = out
        self._met: defaultdict[tuple[Part, Pair], list[Bout]] = defaultdict(list)
        self._tally = Tally(started.draw)
        self._tallied: dict[Pair, set[Bout]] = {}
        leg = round_robin(started.draw, 1)
        self._leg_rounds = len(leg)
        self._first_leg: dict[Pair, tuple[int, tuple[str, str]]] = {}
        for number, round in enumerate(leg):
            for one, other in round.pairs:
                self._first_leg[frozenset((one, other))] = number, (one, other)
                if one not in out and other not in out:
                    self.owed[one][other] = self.owed[other][one] = number

    @property
    def part(self) -> Part:
        return "knockout" if self.seeds else "round-robin"

    @property
    def teams(self) -> list[str]:
        return [team for team in self.started.draw if team not in self._out]

    @property
    def played(self) -> int:
        """How many of the round robin's matches are over."""
        return sum(map(len, self._tallied.values()))

    def add(self, bout: Bout) -> None:
        self._met[bout.part, frozenset(bout.teams)].append(bout)
        self.reckon(bout)

    def seed(self, seeds: tuple[str, ...]) -> None:
        """Begin the knockout afresh; with no seeds, go back to the round robin."""
        earlier, self.seeds = self.seeds, seeds
        for pair in combinations(earlier, 2):
            self._reckon_pair(frozenset(pair))
        self._reckon_knockout()

    def reckon(self, bout: Bout) -> None:
        """Take account of a change to one match."""
        self._reckon_pair(frozenset(bout.teams))
        self._reckon_knockout()

    def reckon_team(self, team: str) -> None:
        """Take account of a team's being disqualified or reinstated."""
        for rival in self.started.draw:
            if rival != team:
                self._reckon_pair(frozenset((team, rival)))
        self._reckon_knockout()

    def seats(self, one: str, other: str) -> tuple[str, str]:
        """The seats of these teams' next match. Each has the first in turn."""
        pair = frozenset((one, other))
        if self.seeds:
            first, second = sorted(pair, key=self.seeds.index)
        else:
            first, second = self._first_leg[pair][1]
        lead = sum(1 if bout.teams[0] == first else -1 for bout in self.games(self.part, pair))
        return (second, first) if lead > 0 else (first, second)

    def games(self, part: Part, pair: Pair) -> list[Bout]:
        """The matches of a pair that need not be played again, those in progress included."""
        bouts = [bout for bout in self._met.get((part, pair), ()) if not bout.voided]
        retried = [bout for bout in bouts if bout.broke_down][:RETRIES]
        return [bout for bout in bouts if bout not in retried]

    def points(self, part: Part, team: str, rival: str) -> float:
        games = self.games(part, frozenset((team, rival)))
        return sum(score(team, bout.ranking) for bout in games if bout.result)

    def grounds(self, tie: Tie) -> str | None:
        """Why a tie's winner goes on, if it is not for its points."""
        better, worse = tie.teams
        if better is None or worse is None or tie.winner is None:
            return None
        loser = worse if tie.winner == better else better
        if loser in self._out:
            return f"{loser} is disqualified"
        level = self.points("knockout", better, worse) == self.points("knockout", worse, better)
        return "the better seed" if level else None

    def table(self) -> list[Standing]:
        return self._tally.standings(unlisted=self._out)

    def seeding(self) -> tuple[str, ...]:
        """By the standings; within one place, by points against each other, then by lot."""
        places = {row.team: row.place for row in self.table()}

        def rank(team: str) -> tuple[int, float]:
            level = [other for other in places if places[other] == places[team] and other != team]
            return places[team], -sum(self.points("round-robin", team, other) for other in level)

        return tuple(sorted(self.teams, key=rank)[: self.knockout])

    def _reckon_pair(self, pair: Pair) -> None:
        number, (one, other) = self._first_leg[pair]
        struck = not pair.isdisjoint(self._out)
        games = [] if struck else self.games("round-robin", pair)
        over = {bout for bout in games if bout.result}
        for bout in over.symmetric_difference(self._tallied.get(pair, ())):
            assert bout.result is not None
            self._tally.add(bout.result.outcome.ranking, 1 if bout in over else -1)
        self._tallied[pair] = over
        if len(games) < self.started.rounds and not struck:
            self.owed[one][other] = self.owed[other][one] = len(games) * self._leg_rounds + number
        else:
            self.owed[one].pop(other, None)
            self.owed[other].pop(one, None)

    def _reckon_knockout(self) -> None:
        self.ties = bracket(self.seeds, self._winner) if self.seeds else []
        for team in self.seeds:
            self.owed[team].clear()
        for number, ties in enumerate(self.ties):
            for one, other in (tie.teams for tie in ties if tie.playable):
                assert one is not None and other is not None
                self.owed[one][other] = self.owed[other][one] = number

    def _winner(self, better: str, worse: str) -> str | None:
        """Games go in twos, so that each team has had each seat when the tie is decided."""
        if better in self._out or worse in self._out:
            return better if worse in self._out else worse
        games = sum(
            bool(bout.result) for bout in self.games("knockout", frozenset((better, worse)))
        )
        lead = 2 * self.points("knockout", better, worse) - games
        if games % 2 or (not lead and games < TIE_GAMES):
            return None
        return better if lead >= 0 else worse
