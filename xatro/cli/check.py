"""`xatro check`: the conformance suite."""

import click
from platformdirs import user_cache_path

from xatro.catalog import find_game
from xatro.cli.options import read_settings
from xatro.engine import BadGame, rulebook


@click.command()
@click.argument("name", metavar="GAME")
@click.option(
    "--matches",
    type=click.IntRange(min=1),
    help="Play this many matches, however long they take.  [default: up to 1,000, for 15 seconds]",
)
@click.option("--seconds", type=click.FloatRange(min=0), help="Stop playing after about this long.")
@click.option("--seed", type=int, default=0, show_default=True, help="Picks the matches.")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="Fix a setting for every match; repeatable. The others vary.",
)
def check(
    name: str, matches: int | None, seconds: float | None, seed: int, assignments: tuple[str, ...]
) -> None:
    """Check that a game keeps the engine's promises.

    Plays random matches of GAME, looking for crashes, leaked secrets, and matches that do not
    end, replay or repeat. Exits 1 with the smallest failing match that it finds.
    """
    # Hypothesis is slow to import, and would leave its cache in the user's working folder.
    from hypothesis.configuration import set_hypothesis_home_dir

    from xatro.practice.check import check_game

    set_hypothesis_home_dir(user_cache_path("xatro") / "hypothesis")
    try:
        game = find_game(name)
        rulebook(game)
    except BadGame as error:
        raise click.ClickException(f"{name} is not declared properly: {error}") from None
    settings = read_settings(game, assignments)
    report = check_game(game, matches=matches, seconds=seconds, seed=seed, settings=settings)
    click.echo(str(report))
    if report.failure is not None:
        raise SystemExit(1)
