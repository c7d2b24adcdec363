"""Bradley-Terry ratings, from a table of how often each team beat each other.

Each team is also given one imaginary draw, shared out among the others. That keeps an unbeaten
team's rating finite, and groups that have not met on one scale.

This is the one module here that needs NumPy, so it is imported only for a fit.
"""

from math import log, log1p

import numpy as np
from numpy.typing import NDArray

AVERAGE_RATING = 1500

_ELO_POINTS = 400 / log(10)
_STANDARD_ERRORS = 1.96
_SETTLED = 1e-7
"""A step that moves no difference in log-odds by more than this is the last."""

Table = list[list[int]]


def fit(half_points: dict[int, Table], teams: list[int]) -> list[tuple[float, float]]:
    """The rating and margin of each of `teams`, which are two or more rows of the tables.

    `half_points[seats][a][b]` is what a took from b in matches with that many seats. Such a
    match is weighted so that it is worth one match to each of its teams.
    """
    size = len(teams)
    wins = (1 - np.eye(size)) / (2 * (size - 1))
    for seats, table in sorted(half_points.items()):
        wins += np.array(table)[np.ix_(teams, teams)] / (2 * (seats - 1))
    strengths, curvature = _likeliest(wins)
    errors = np.sqrt(np.diag(np.linalg.inv(curvature)) - 1 / size)
    ratings = np.round(AVERAGE_RATING + _ELO_POINTS * strengths, 1).tolist()
    margins = np.round(_STANDARD_ERRORS * _ELO_POINTS * errors, 1).tolist()
    return list(zip(ratings, margins, strict=True))


def _likeliest(wins: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Strengths in log-odds, by Newton's method, and the log-likelihood's curvature there.

    The likelihood is flat where all strengths move together. That direction is filled in with
    `1 / size`, so that the curvature can be inverted and the strengths still sum to nothing.
    """
    size, meetings = len(wins), wins + wins.T
    strengths = np.zeros(size)
    while True:
        chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        information = meetings * chances * chances.T
        curvature = np.diag(information.sum(axis=1)) - information + 1 / size
        step = np.linalg.solve(curvature, (wins - meetings * chances).sum(axis=1))
        reach = np.ptp(step)
        if not reach > _SETTLED:
            return strengths + step, curvature
        # Over a step the curvature grows at most `exp(reach)` times, so this one cannot overshoot.
        strengths += step * log1p(reach) / reach
