"""One offline match between bots, which a seed repeats exactly."""

from collections.abc import Callable, Mapping, Sequence
from os.path import basename, splitext
from pathlib import Path
from typing import Any

from msgspec import Struct

from xatro.client.failure import BotFailure
from xatro.client.loading import is_built_in, load_bot
from xatro.client.neighbours import Neighbours
from xatro.client.program import Play, Program, Stepped
from xatro.client.seeding import OwnRandom, load_seeded
from xatro.client.transcript import Transcripts
from xatro.engine import GameType, Outcome, Refusal, World, derive_seed, read_setting, rulebook
from xatro.host.names import numbered, suggest_name
from xatro.journal import Header
from xatro.practice.simulation import Simulation

BotSource = str | Path | Play
"""A built-in bot's name, a file, or a `play` function."""


class MatchResult(Struct):
    teams: list[str]
    """In seat order, which is the order in which the bots were given."""
    outcome: Outcome
    header: Header
    world: World
    failures: dict[str, BotFailure]
    """Why each bot that failed did so."""
    bugs: list[str]
    """Tracebacks from the game's own code."""


def team_names(bots: Sequence[BotSource]) -> list[str]:
    """A team is named after its bot's file or function."""
    stems = [
        splitext(basename(bot))[0] if isinstance(bot, str | Path) else bot.__name__ for bot in bots
    ]
    return numbered([suggest_name(stem) for stem in stems])


def play_match(
    game: GameType,
    bots: Sequence[BotSource],
    *,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    transcripts: Transcripts | None = None,
) -> MatchResult:
    """Play in this process, as it would go with each bot in its own; fill `transcripts`.

    Raises `Refusal` for bad settings or a bot that cannot load.
    """

    def start(seat: int, team: str, bot_seed: bytes) -> Stepped:
        program = start_bot(game, bots[seat], team, bot_seed)
        return program if transcripts is None else transcripts.record(program, team, bot_seed)

    return run_match(game, team_names(bots), start, seed=seed, settings=settings)


def start_bot(game: GameType, bot: BotSource, team: str, seed: bytes) -> Stepped:
    """A bot in this process, with what a process of its own would give it to itself."""
    if isinstance(bot, str) and is_built_in(game, bot):
        return Program(load_bot(game, bot), team, seed)
    if callable(bot):
        return Program(bot, team, seed, OwnRandom(seed))
    neighbours = Neighbours(Path(bot))
    with neighbours:
        play = load_seeded(game, str(bot), seed)
    return Program(play, team, seed, OwnRandom(seed, neighbours))


def run_match(
    game: GameType,
    teams: Sequence[str],
    start: Callable[[int, str, bytes], Stepped],
    *,
    seed: int,
    settings: Mapping[str, Any] | None = None,
    people: Sequence[str] = (),
) -> MatchResult:
    """Play between the programs that `start(seat, team, seed)` gives."""
    _check_seats(game, len(teams))
    programs = {
        team: start(seat, team, derive_seed(seed, f"seat {seat}"))
        for seat, team in enumerate(teams)
    }
    simulation = Simulation(game, programs, derive_seed(seed, "match"), settings, people)
    simulation.run()
    match = simulation.match
    outcome = match.world.state.outcome
    return MatchResult(
        list(teams), outcome, match.header, match.world, simulation.failures, simulation.host.bugs
    )


def _check_seats(game: GameType, count: int) -> None:
    if isinstance(game.seats, str):
        try:
            read_setting(rulebook(game).settings_type, f"{game.seats}={count}")
        except Refusal as refusal:
            raise Refusal(refusal.code, f"give a bot for each seat: {refusal.sentence}") from None
