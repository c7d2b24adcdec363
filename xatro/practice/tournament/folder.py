"""A tournament's folder: what it was started with, and each result as it comes.

A match counts once its line is in `results.jsonl`, and its files are on disk before that. A
line that was cut short is ignored, so its match is played again, to the same result.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from xatro.client.failure import BotFailure
from xatro.engine import Outcome, Refusal
from xatro.practice.referee import Played, Rules
from xatro.practice.tournament.files import file_errors, write_whole
from xatro.practice.tournament.plan import Fixture

FORMAT = 1

_MANIFEST = "tournament.json"
_OURS = ("results.jsonl", "standings.csv", "cross-table.csv", "matches.csv", "matches", "site")


class _Versioned(Struct):
    xatro_tournament_format: int


class Manifest(_Versioned):
    seed: str
    """In digits, since it is too long for most readers of JSON."""
    rules: Rules
    bots: dict[str, dict[str, str]]
    """The digests of each team's files."""
    code: dict[str, str] = {}
    """The digests of the game's modules. An older folder has none."""
    first_code: dict[str, str] = {}
    """Those that were first recorded, with which any earlier results are taken to be played."""

    @property
    def revision(self) -> list[tuple[str, str]]:
        """Tells apart the versions of the game's code. It is empty for the first."""
        return sorted(self.code.items() ^ self.first_code.items())

    def changes(self, new: "Manifest") -> list[str]:
        """In words, what `new` alters that results depend on. A bot may come or go."""
        was, now = (
            {"the game": m.rules.game, **m.rules.settings, **msgspec.to_builtins(m.rules.limits)}
            for m in (self, new)
        )
        altered = [name for name in now if was.get(name) != now[name]]
        if "the game" in altered:
            return [f"the game was {self.rules.game}"]
        found = [f"{name} was {was.get(name)} and is now {now[name]}" for name in altered]
        sources = [("the game's code", self.code or new.code, new.code)]
        sources += [(team, self.bots.get(team, files), files) for team, files in new.bots.items()]
        for what, old, files in sources:
            if edited := sorted({name for name, _ in old.items() ^ files.items()}):
                found.append(f"{what} has changed ({', '.join(edited)})")
        return found + ["the seed has changed"] * (self.seed != new.seed)


class Result(Struct, frozen=True):
    match: str
    round: int
    teams: list[str]
    """In seat order."""
    outcome: Outcome
    seed: str
    digest: str
    conditions: str
    failures: dict[str, BotFailure]
    bugs: list[str]


class Folder:
    """Holds the folder against any other run, until it is closed."""

    def __init__(self, path: Path) -> None:
        import fcntl  # Windows has none.

        self.path = path
        with file_errors(path):
            path.mkdir(parents=True, exist_ok=True)
            taken = [p.name for p in map(path.joinpath, _OURS) if p.exists() and p.stat().st_size]
            if taken and not (path / _MANIFEST).exists():
                cause = f"{path} is not a tournament's, and its {taken[0]} would be overwritten"
                raise Refusal("bad-file", f"{cause}: choose another --out")
            self._results = (path / "results.jsonl").open("a+b", buffering=0)
            try:
                fcntl.flock(self._results, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.close()
                raise Refusal("in-use", f"another tournament is running in {path}") from None

    def close(self) -> None:
        self._results.close()

    def match_file(self, name: str) -> Path:
        return self.path / "matches" / f"{name}.json"

    def log_file(self, name: str) -> Path:
        return self.path / "matches" / f"{name}.txt"

    def replay_file(self, name: str) -> Path:
        return self.path / "site" / "replays" / f"{name}.html"

    def manifest(self) -> Manifest | None:
        path = self.path / _MANIFEST
        if not path.exists():
            return None
        with file_errors(path):
            content = path.read_bytes()
        try:
            version = msgspec.json.decode(content, type=_Versioned).xatro_tournament_format
            if version > FORMAT:
                raise Refusal("bad-file", f"{path} has format {version}: upgrade xatro to read it")
            return msgspec.json.decode(content, type=Manifest)
        except ValueError as error:
            raise Refusal("bad-file", f"{path} is damaged: {error}") from None

    def begin(self, manifest: Manifest) -> None:
        content = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
        write_whole(self.path / _MANIFEST, content, sync=True, mode=0o600)

    def results(self) -> dict[str, Result]:
        """The latest result of each match."""
        found, decoder = {}, msgspec.json.Decoder(Result)
        with file_errors(self.path):
            self._results.seek(0)
            content = self._results.read()
            if content and not content.endswith(b"\n"):
                self._results.write(b"\n")
        for line in content.splitlines():
            with suppress(ValueError):
                result = decoder.decode(line)
                found[result.match] = result
        return found

    def record(self, fixture: Fixture, played: Played) -> Result:
        name, job = fixture.name, fixture.job
        result = Result(
            match=name,
            round=fixture.round,
            teams=list(job.seats),
            outcome=played.outcome,
            seed=str(job.seed),
            digest=played.digest,
            conditions=fixture.conditions,
            failures=played.failures,
            bugs=played.bugs,
        )
        with file_errors(self.path):
            self.replay_file(name).unlink(missing_ok=True)
            self.log_file(name).unlink(missing_ok=True)
            write_whole(self.match_file(name), played.saved, sync=True)
            if log := _log(played.failures, played.outputs, played.bugs):
                write_whole(self.log_file(name), log.encode(errors="backslashreplace"))
            line = msgspec.json.encode(result) + b"\n"
            while line:
                line = line[self._results.write(line) :]
            os.fsync(self._results.fileno())
        return result


def _log(failures: Mapping[str, BotFailure], outputs: Mapping[str, str], bugs: list[str]) -> str:
    parts = [f"== {team} failed ({f.reason}) ==\n{f}\n" for team, f in failures.items()]
    parts += [f"== The game's own code failed ==\n{bug}" for bug in bugs]
    parts += [f"== {team} printed ==\n{text}" for team, text in outputs.items() if text]
    return "\n".join(parts)
