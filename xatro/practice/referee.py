"""One match with each bot in a process of its own: the unit of work for a pool or a cluster."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.json import decode, encode

from xatro.catalog import find_game
from xatro.client.failure import BotFailure
from xatro.client.program import Stepped
from xatro.client.transcript import Transcripts
from xatro.engine import GameType, Outcome, Refusal, make_settings, rulebook
from xatro.journal.saved import encode_match
from xatro.practice.entrants import Entrant
from xatro.practice.isolation.forks import HASH_SEED, ForkServer, ForkServerLost
from xatro.practice.isolation.messages import Limits, Start
from xatro.practice.isolation.remote import Presolved, Remote
from xatro.practice.match import run_match

_thread = threading.local()


class Rules(Struct, frozen=True):
    """What all the matches of a tournament or comparison have in common."""

    game: str
    settings: dict[str, Any]
    """Every setting, in JSON's types."""
    limits: Limits

    @classmethod
    def of(cls, game: GameType, settings: Mapping[str, Any], limits: Limits) -> "Rules":
        """Matches are between two, unless the settings or the game say otherwise."""
        kind = rulebook(game).settings_type
        try:
            duel = {game.seats: 2} if isinstance(game.seats, str) else {}
            made = make_settings(kind, duel, settings)
        except Refusal:
            made = make_settings(kind, settings)
        rules = cls(game.name, decode(encode(made.visible(sees_all=True))), limits)
        if rules.seats < 2:
            raise Refusal("bad-settings", "a match must have two seats or more to rank its bots")
        return rules

    @property
    def seats(self) -> int:
        seats = find_game(self.game).seats
        return seats if isinstance(seats, int) else int(self.settings[seats])


class Job(Struct, frozen=True):
    rules: Rules
    seats: dict[str, Entrant]
    """By team, in seat order."""
    seed: int
    save: bool = False


class Played(Struct, frozen=True):
    outcome: Outcome
    digest: str
    failures: dict[str, BotFailure]
    outputs: dict[str, str]
    """The end of what each bot printed."""
    bugs: list[str]
    saved: bytes
    """The saved-match file, with transcripts, if the job asked for it."""


def referee(job: Job, folders: Mapping[str, Path] | None = None) -> Played:
    """Play a job. `folders` says where each team's files are, if they have been shipped."""
    with _fork_server() as forks:
        return _play(job, folders or {}, forks)


def check_loads(rules: Rules, entrant: Entrant) -> BotFailure | None:
    """Why a bot cannot even start, if it cannot."""
    first = Start(rules.game, entrant.bot, os.getcwd(), "team", b"", rules.limits)
    with _fork_server() as forks, closing(Remote(forks, first, built_in=entrant.built_in)) as bot:
        bot.step(0, [])
        return bot.failure


@contextmanager
def _fork_server() -> Iterator[ForkServer]:
    """This thread's, which is kept from one match to the next."""
    if getattr(_thread, "forks", None) is None:
        _thread.forks = ForkServer()
    try:
        yield _thread.forks
    except ForkServerLost:
        close_fork_server()
        raise


def close_fork_server() -> None:
    """End this thread's now. Otherwise it ends with the thread."""
    forks, _thread.forks = getattr(_thread, "forks", None), None
    if forks is not None:
        forks.close()


def _play(job: Job, folders: Mapping[str, Path], forks: ForkServer) -> Played:
    rules, remotes = job.rules, {}
    transcripts = Transcripts(rules.game, HASH_SEED)

    def start(seat: int, team: str, seed: bytes) -> Stepped:
        entrant = job.seats[team]
        bot = Path(entrant.bot).name if team in folders else entrant.bot
        first = Start(
            rules.game, bot, str(folders.get(team, os.getcwd())), team, seed, rules.limits
        )
        remote = remotes[team] = Remote(forks, first, built_in=entrant.built_in)
        processes.callback(remote.close)
        return Presolved(transcripts.record(remote, team, seed) if job.save else remote, remote)

    with ExitStack() as processes:
        game, teams = find_game(rules.game), list(job.seats)
        result = run_match(game, teams, start, seed=job.seed, settings=rules.settings)
    saved = encode_match(result.header, result.world, transcripts.by_team()) if job.save else b""
    outputs = {team: remote.output for team, remote in remotes.items()}
    digest = result.world.log.digest()
    return Played(result.outcome, digest, result.failures, outputs, result.bugs, saved)
