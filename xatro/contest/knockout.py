"""A seeded knockout, worked out afresh from the seeds and the winners so far."""

from collections.abc import Callable, Sequence

from msgspec import Struct


class Tie(Struct, frozen=True):
    """One place in the bracket, where two teams meet and one goes on."""

    teams: tuple[str | None, str | None]
    """The better seed first. `None` is a team not yet known, or nobody if this is a bye."""
    winner: str | None = None
    bye: bool = False

    @property
    def playable(self) -> bool:
        """Whether both teams are known, and neither has won yet."""
        return self.winner is None and None not in self.teams


def bracket(seeds: Sequence[str], winner_of: Callable[[str, str], str | None]) -> list[list[Tie]]:
    """Every round's ties, from the first round to the final. `seeds` is best first.

    The best seeds get the byes, and meet each other as late as can be. For each tie whose
    teams are known, `winner_of(better_seed, worse_seed)` names the one that goes on, or
    gives `None` while that is open. Two teams meet at most once, so they identify the tie.
    """
    if len(seeds) < 2 or len(set(seeds)) != len(seeds):
        raise ValueError("a knockout needs two or more different teams")

    def meet(one: str | None, other: str | None) -> Tie:
        if one is None or other is None:
            return Tie((one or other, None))
        better, worse = sorted((one, other), key=seeds.index)
        return Tie((better, worse), winner_of(better, worse))

    places = [0]
    while 2 * len(places) < len(seeds):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    ties = []
    for place in places:
        team, rival = seeds[place], 2 * len(places) - 1 - place
        ties.append(
            meet(team, seeds[rival]) if rival < len(seeds) else Tie((team, None), team, True)
        )
    rounds = [ties]
    while len(ties) > 1:
        ties = [meet(a.winner, b.winner) for a, b in zip(ties[::2], ties[1::2], strict=True)]
        rounds.append(ties)
    return rounds


def champion(rounds: Sequence[Sequence[Tie]]) -> str | None:
    """The winner of a bracket's final, once there is one."""
    return rounds[-1][0].winner
