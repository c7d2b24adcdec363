"""An offline match in this process, played as it would be with each bot in its own."""

from collections.abc import Mapping, Sequence
from typing import Any

from xatro.client.loading import is_built_in
from xatro.client.program import Program, Stepped
from xatro.client.transcript import Transcripts
from xatro.client.wrapping import OwnRandom, load_seeded
from xatro.engine import GameType
from xatro.practice.match import MatchResult, run_match, team_names


def play_recorded(
    game: GameType,
    bots: Sequence[str],
    *,
    seed: int,
    settings: Mapping[str, Any] | None = None,
    transcripts: Transcripts | None = None,
) -> MatchResult:
    """Fills `transcripts`, if given. Raises `Refusal` for bad settings or an unloadable bot."""

    def start(seat: int, team: str, bot_seed: bytes) -> Stepped:
        program: Stepped = Program(load_seeded(game, bots[seat], bot_seed), team, bot_seed)
        if not is_built_in(game, bots[seat]):
            program = OwnRandom(program, bot_seed)
        return program if transcripts is None else transcripts.record(program, team, bot_seed)

    return run_match(game, team_names(bots), start, seed=seed, settings=settings)
