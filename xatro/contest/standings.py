"""Standings from a Bradley-Terry fit to all results at once.

- Only counts of results go into the fit, with the teams in alphabetical order. So neither
  the order of the results nor that of the teams changes any figure.
- A draw is half a win for each side. A match of more than two teams is a result between
  each two of them, weighted so that it is worth one match to each team.
- Each team is also given one imaginary draw, shared out among the others. That keeps an
  unbeaten team's rating finite, and groups that have not met on one scale.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import log

from msgspec import Struct

Ranking = Sequence[Sequence[str]]
"""One match's result, as in `Outcome.ranking`: best first, and teams that tie share a group."""

AVERAGE_RATING = 1500
_ELO_POINTS = 400 / log(10)
_STANDARD_ERRORS = 1.96
_MOST_ITERATIONS = 10_000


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


def standings(teams: Iterable[str], results: Iterable[Ranking]) -> list[Standing]:
    """One row for each of `teams`, best first, with those that have not played at the end.

    Any other team is struck from the results, which is how to disqualify one. A result left
    with fewer than two teams, as a void match's is, counts for nothing. The first call with
    any result imports SciPy, which takes most of a second.
    """
    names = sorted(set(teams), key=lambda team: (team.lower(), team))
    counted = _counted(names, results)
    tallies = {team: [0, 0, 0] for team in names}
    for ranking, times in counted.items():
        for place, group in enumerate(ranking):
            for team in group:
                tallies[team][2 if place else len(group) > 1] += times
    fitted = _fit([team for team in names if any(tallies[team])], counted) if counted else {}
    rows: list[Standing] = []
    order = sorted(fitted, key=lambda team: -fitted[team][0])
    for place, team in enumerate(order + [team for team in names if team not in fitted], 1):
        rating, margin = fitted.get(team, (None, None))
        shared = rows and rows[-1].rating == rating
        rows.append(
            Standing(
                rows[-1].place if shared else place, team, Record(*tallies[team]), rating, margin
            )
        )
    return rows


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


def _fit(teams: Sequence[str], counted: _Counted) -> dict[str, tuple[float, float]]:
    """Each team's rating and margin."""
    import choix
    import numpy as np

    size, index = len(teams), {team: number for number, team in enumerate(teams)}
    # Whole half-points for each size of match, so that no sum depends on its order.
    halves: dict[int, list[list[int]]] = {}
    for ranking, times in counted.items():
        rivals = sum(map(len, ranking)) - 1
        if rivals not in halves:
            halves[rivals] = [[0] * size for _ in teams]
        for better, worse, drawn in _duels(ranking):
            halves[rivals][index[better]][index[worse]] += times * (2 - drawn)
            halves[rivals][index[worse]][index[better]] += times * drawn
    wins = (1 - np.eye(size)) / (2 * (size - 1))
    for rivals in sorted(halves):
        wins += np.array(halves[rivals]) / (2 * rivals)
    strengths = choix.ilsr_pairwise_dense(wins, max_iter=_MOST_ITERATIONS, tol=1e-8)

    # The likelihood's curvature gives the covariance. It is flat where all ratings move
    # together, so that direction is filled in for the inversion and then taken out again.
    chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
    information = (wins + wins.T) * chances * chances.T
    curvature = np.diag(information.sum(axis=1)) - information
    errors = np.sqrt(np.diag(np.linalg.inv(curvature + 1 / size)) - 1 / size)
    ratings = np.round(AVERAGE_RATING + _ELO_POINTS * strengths, 1).tolist()
    margins = np.round(_STANDARD_ERRORS * _ELO_POINTS * errors, 1).tolist()
    return dict(zip(teams, zip(ratings, margins, strict=True), strict=True))
