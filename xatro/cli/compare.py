"""`xatro compare`: which of two bots is better, and how sure that is."""

import json
import shlex
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import click

from xatro.cli.batch import jobs_option, limit_options, progress_bar, secret_seed_option
from xatro.cli.options import game_argument, read_settings, set_option
from xatro.cli.printing import printable
from xatro.engine import GameType
from xatro.practice.compare import Comparison, Sample
from xatro.practice.entrants import find_entrant
from xatro.practice.isolation.messages import Limits
from xatro.practice.referee import Rules, check_loads
from xatro.practice.seeds import own_seed
from xatro.practice.workers import Pool

_SEEDS_SHOWN = 5


@click.command()
@game_argument
@click.argument("new")
@click.argument("old")
@set_option
@click.option(
    "--seeds",
    type=click.IntRange(1, 1_000_000),
    default=500,
    show_default=True,
    help="The most seeds to try. Each is played once from each seat.",
)
@click.option(
    "--error",
    type=click.FloatRange(0.0001, 0.5),
    default=0.05,
    show_default=True,
    help="The greatest chance of calling two equal bots different.",
)
@secret_seed_option
@jobs_option
@limit_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def compare(
    game: GameType,
    new: str,
    old: str,
    assignments: Sequence[str],
    seeds: int,
    error: float,
    seed: int | None,
    jobs: int,
    as_json: bool,
    **limits: Any,
) -> None:
    """Say whether the bot NEW is better than the bot OLD at GAME.

    They play each seed from both seats, and stop as soon as the answer is clear.
    """
    rules = Rules.of(game, read_settings(game, assignments), Limits(**limits))
    entrants = find_entrant(game, new), find_entrant(game, old)
    comparison = Comparison(rules, *entrants, own_seed() if seed is None else seed, error)
    test = comparison.test
    with closing(Pool(jobs)) as pool, progress_bar("Seeds", seeds) as advance:
        for loading in [pool.call(check_loads, rules, entrant) for entrant in entrants]:
            if (failure := loading.result()) is not None:
                raise click.ClickException(printable(str(failure)))
        comparison.run(pool, seeds, lambda: advance(f"score {test.mean:.1%}"))

    def command(sample: Sample) -> str:
        settings = [word for assignment in assignments for word in ("--set", assignment)]
        words = ["xatro", "match", game.name, *sample.bots, *settings, "--seed", str(sample.seed)]
        return shlex.join(words)

    for bot, failures in comparison.failures.items():
        sample, failure = failures[0]
        summary = f"{bot} failed {len(failures):,} times, first in: {command(sample)}"
        click.echo(printable(f"{summary}\n{failure}\n"), err=True)
    if as_json:
        click.echo(json.dumps(comparison.facts()))
        return
    click.echo(comparison.sentence())
    if worse := comparison.worse:
        which = f"the first {_SEEDS_SHOWN}" if len(worse) > _SEEDS_SHOWN else "them"
        click.echo(f"It lost on {len(worse):,} of {test.count:,} seeds. To see {which}:")
        for sample in worse[:_SEEDS_SHOWN]:
            click.echo(f"  {command(sample)}")
