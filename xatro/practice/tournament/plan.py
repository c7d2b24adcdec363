"""Which matches a tournament consists of.

A match's seed follows from the tournament's seed, the settings, the round and the bots in it,
their code included. So neither the order of play nor the other entrants change a result, and
a bot that has been taught a published match's secrets gets another match.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from math import comb

from msgspec import Struct
from msgspec.json import encode

from xatro.contest import seatings
from xatro.engine import Refusal
from xatro.practice.entrants import Entrant
from xatro.practice.referee import Job, Rules
from xatro.practice.seeds import match_seed

MOST_BOTS = 1_000
MOST_MATCHES = 1_000_000

_LONGEST_NAME = 200


class Fixture(Struct, frozen=True):
    name: str
    """Such as `alice.bob.1`: the teams in seat order, then the round. It names files."""
    round: int
    job: Job
    conditions: str
    """A digest of all that the result depends on."""


def check_size(rules: Rules, bots: int, rounds: int) -> None:
    seats = rules.seats
    if not seats <= bots <= MOST_BOTS:
        needs = f"this tournament needs from {seats} to {MOST_BOTS:,} bots"
        raise Refusal("bad-tournament", f"{needs}, and was given {bots:,}")
    matches = comb(bots, seats) * seats * rounds
    if matches > MOST_MATCHES:
        limit = f"the limit is {MOST_MATCHES:,}: use fewer bots, seats or rounds"
        raise Refusal("bad-tournament", f"that is {matches:,} matches, and {limit}")


def fixtures(
    rules: Rules,
    entrants: Mapping[str, Entrant],
    rounds: int,
    seed: int,
    revision: Sequence[object] = (),
) -> list[Fixture]:
    """In each round, every two bots meet once from each seat.

    `revision` stands for the game's code, which alters no seed: a mended match keeps its deal.
    """
    digests = {team: entrant.digest for team, entrant in entrants.items()}
    settings = sha256(encode([rules.game, rules.settings], order="sorted")).hexdigest()
    tables, planned = list(seatings(sorted(entrants), rules.seats)), []
    for round in range(1, rounds + 1):
        for teams in tables:
            own = match_seed(seed, settings, round, [(team, digests[team]) for team in teams])
            job = Job(rules, {team: entrants[team] for team in teams}, own, save=True)
            name = ".".join(teams)
            if len(name) > _LONGEST_NAME:
                name = sha256(name.encode()).hexdigest()
            conditions = sha256(encode([own, rules.limits, *revision])).hexdigest()[:16]
            planned.append(Fixture(f"{name}.{round}", round, job, conditions))
    return planned
