"""Standings from a Bradley-Terry fit to all results at once.

- Only counts of results go into the fit, with the teams in alphabetical order. So neither
  the order of the results nor that of the teams changes any figure.
- A draw is half a win for each side. A match of more than two teams is a result between
  each two of them, weighted so that it is worth one match to each team.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import combinations

from msgspec import Struct

Ranking = Sequence[Sequence[str]]
"""One match's result, as in `Outcome.ranking`: best first, and teams that tie share a group."""


class Record(Struct, frozen=True):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def __str__(self) -> str:
        return f"{self.wins}W {self.draws}D {self.losses}L"


class Standing(Struct, frozen=True):
    place: int
    """From 1. Teams with equal ratings share a place."""
    team: str
    record: Record
    """A win is first place alone, and a draw is a share of it."""
    rating: float | None
    """On Elo's scale, where 400 more is odds of ten to one. `None` until the team has played."""
    margin: float | None
    """Half the width of a 95% interval for the rating, taken against the field's average."""

    @property
    def rated(self) -> str:
        """Such as `1620 ± 85`; empty until the team has played."""
        return "" if self.rating is None else f"{self.rating:.0f} ± {self.margin:.0f}"


class Tally:
    """Results as counts, for a caller that wants the standings after each of very many.

    Adding a result and making the table both take the same time however many came before.
    """

    def __init__(self, teams: Iterable[str]) -> None:
        names = sorted(set(teams), key=lambda team: (team.lower(), team))
        self._rows = {team: row for row, team in enumerate(names)}
        self._records = {team: [0, 0, 0] for team in names}
        # Whole numbers for each size of match, so that no sum depends on its order.
        self._half_points: defaultdict[int, list[list[int]]] = defaultdict(
            lambda: [[0] * len(names) for _ in names]
        )

    def add(self, ranking: Ranking, times: int = 1) -> None:
        """Count a result between the tally's teams. With `times` at -1, take one back."""
        seats, rows = sum(map(len, ranking)), self._rows
        if seats < 2:
            return
        for place, group in enumerate(ranking):
            for team in group:
                self._records[team][2 if place else len(group) > 1] += times
        table = self._half_points[seats]
        for better, worse, drawn in _duels(ranking):
            table[rows[better]][rows[worse]] += times * (2 - drawn)
            table[rows[worse]][rows[better]] += times * drawn

    def standings(self, unlisted: Container[str] = ()) -> list[Standing]:
        """Best first, then those that have not played, but for the `unlisted` among them."""
        fitted = self._fit()
        order = sorted(fitted, key=lambda team: -fitted[team][0])
        order += [team for team in self._rows if team not in fitted and team not in unlisted]
        table: list[Standing] = []
        for place, team in enumerate(order, 1):
            rating, margin = fitted.get(team, (None, None))
            if table and table[-1].rating == rating:
                place = table[-1].place
            table.append(Standing(place, team, Record(*self._records[team]), rating, margin))
        return table

    def _fit(self) -> dict[str, tuple[float, float]]:
        played = {team: row for team, row in self._rows.items() if any(self._records[team])}
        if not played:
            return {}
        from xatro.contest.ratings import fit

        return dict(zip(played, fit(self._half_points, list(played.values())), strict=True))


def standings(teams: Iterable[str], results: Iterable[Ranking]) -> list[Standing]:
    """One row for each of `teams`, best first, with those that have not played at the end.

    Any other team is struck from the results, which is how to disqualify one. A result left
    with fewer than two teams, as a void match's is, counts for nothing.
    """
    names = set(teams)
    tally = Tally(names)
    for ranking, times in _counted(names, results).items():
        tally.add(ranking, times)
    return tally.standings()


def prepare_to_fit() -> None:
    """Import NumPy now, with one thread. Only for a program that owns its process.

    On a busy machine OpenBLAS's threads wait for each other, and a fit of 10 ms takes 250.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import_module("xatro.contest.ratings")


def cross_table(teams: Iterable[str], results: Iterable[Ranking]) -> dict[str, dict[str, Record]]:
    """`table[a][b]` is a's record against b. It is there only if the two have met."""
    tallies: dict[str, dict[str, list[int]]] = {team: {} for team in teams}
    for ranking, times in _counted(tallies, results).items():
        for better, worse, drawn in _duels(ranking):
            tallies[better].setdefault(worse, [0, 0, 0])[1 if drawn else 0] += times
            tallies[worse].setdefault(better, [0, 0, 0])[1 if drawn else 2] += times
    return {a: {b: Record(*tally) for b, tally in row.items()} for a, row in tallies.items()}


def score(team: str, ranking: Ranking) -> float:
    """The share of its rivals that `team` beat, a tie counting half. A half if it is void."""
    duels = [(better, drawn) for better, worse, drawn in _duels(ranking) if team in (better, worse)]
    points = [0.5 if drawn else float(better == team) for better, drawn in duels]
    return sum(points) / len(points) if points else 0.5


_Counted = Counter[tuple[tuple[str, ...], ...]]


def _counted(teams: Iterable[str], results: Iterable[Ranking]) -> _Counted:
    known = set(teams)
    counted: _Counted = Counter()
    for ranking, times in Counter(tuple(map(tuple, ranking)) for ranking in results).items():
        if not all(map(known.issuperset, ranking)):
            ranking = tuple(tuple(team for team in group if team in known) for group in ranking)
        if sum(map(len, ranking)) > 1:
            counted[tuple(filter(None, ranking))] += times
    return counted


def _duels(ranking: Ranking) -> Iterator[tuple[str, str, bool]]:
    """Each two teams of a match, the better first, and whether they drew."""
    placed = [(team, place) for place, group in enumerate(ranking) for team in group]
    for (better, high), (worse, low) in combinations(placed, 2):
        yield better, worse, high == low
