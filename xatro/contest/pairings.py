"""Who meets whom in a round robin, and in which seat."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct


class Round(Struct, frozen=True):
    """Matches that can all be played at once, since no team is in two of them."""

    pairs: tuple[tuple[str, str], ...]
    """Each in seat order."""
    bye: str | None
    """The team that sits out, when their number is odd."""


def round_robin(teams: Sequence[str], legs: int = 2) -> list[Round]:
    """The rounds in which every two teams meet `legs` times, swapping seats each time.

    Within one leg, a team's first and second seats differ in number by at most one. Each
    leg is the same whatever follows it, so asking for more legs only adds rounds.
    """
    if len(set(teams)) != len(teams):
        raise ValueError("a team is listed twice")
    leg = _one_leg(teams) if len(teams) > 1 else []
    swapped = [Round(tuple((b, a) for a, b in round.pairs), round.bye) for round in leg]
    return [round for number in range(legs) for round in (swapped if number % 2 else leg)]


def seatings(teams: Sequence[str], seats: int) -> Iterator[tuple[str, ...]]:
    """Every group of `seats` teams, once for each way of turning the table round."""
    if seats == 2:
        yield from (pair for round in round_robin(teams) for pair in round.pairs)
        return
    for turn in range(seats):
        for group in combinations(sorted(teams), seats):
            yield group[turn:] + group[:turn]


def _one_leg(teams: Sequence[str]) -> list[Round]:
    """The circle method. An odd number of teams stand in a ring, and each in turn rests while
    the others pair off across it. If one team is left over, it meets whoever would rest.
    """
    size = (len(teams) - 1) | 1
    rounds = []
    for number, resting in enumerate(teams[:size]):
        pairs = []
        for reach in range(1, size // 2 + 1):
            ahead, behind = teams[(number + reach) % size], teams[(number - reach) % size]
            pairs.append((ahead, behind) if reach % 2 else (behind, ahead))
        if size < len(teams):
            pairs.append((teams[-1], resting) if number % 2 else (resting, teams[-1]))
        rounds.append(Round(tuple(pairs), resting if size == len(teams) else None))
    return rounds
