"""A transcript: all that one program was given and all that it asked for, step by step.

A program is a function of its seed and its inputs, so a transcript runs it again with no
server and no rival. The steps are one zlib stream of plain values: `("given", now, answers)`
before the bot sees them, `("asked", requests)` after, and at the end perhaps `("failed",
fields)`, `("full",)` or `("closed",)`. A stream that is cut short reads as far as it goes.

A turn's `legal` is `None` if it is the same as the last. A long one outruns zlib's window, and
would be stored whole for every turn.
"""

import io
import os
import zlib
from collections.abc import Iterator, Sequence
from typing import IO, Any

import msgspec
from msgspec import Struct

from xatro.client import plain
from xatro.client.failure import BotFailure
from xatro.client.program import Answer, Request, Stepped
from xatro.client.wrapping import Wrapper
from xatro.engine import Refusal

FORMAT = 1
MOST_BYTES = 32 * 2**20
"""Of compressed steps. The program plays on, and the rest of its match is not recorded."""

_CHUNK_BYTES = 2**16


class Step(Struct):
    now: float
    answers: list[Answer]
    requests: list[Request] | None = None
    """`None` if the process ended during the step."""
    failure: BotFailure | None = None
    full: bool = False
    """The transcript reached its limit with this step."""


class Transcript(Struct, frozen=True):
    xatro_transcript_format: int
    game: str
    team: str
    seed: bytes
    hash_seed: str | None
    """The process's `PYTHONHASHSEED`, which fixes the order of a set of strings."""
    stream: bytes = b""

    @classmethod
    def blank(cls, game: str, team: str, seed: bytes, hash_seed: str | None = None) -> "Transcript":
        return cls(FORMAT, game, team, seed, hash_seed or os.environ.get("PYTHONHASHSEED") or None)

    @classmethod
    def from_stored(cls, stored: Any) -> "Transcript":
        """From the JSON object that one was stored as."""
        version = stored.get("xatro_transcript_format") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise Refusal("bad-file", f"the transcript has format {version}: upgrade xatro")
        try:
            return msgspec.convert(stored, cls)
        except msgspec.ValidationError as error:
            raise _damaged(error) from None

    def steps(self) -> Iterator[Step]:
        """Fresh copies each time, which a bot may change as it likes."""
        step: Step | None = None
        legal: list[str] = []
        try:
            for kind, *fields in self._records():
                if kind == "given":
                    if step is not None:
                        yield step
                    step = Step(float(fields[0]), plain.restore_answers(fields[1]))
                    for _, prompt in step.answers:
                        if _is_prompt(prompt):
                            legal = legal if prompt["legal"] is None else prompt["legal"]
                            prompt["legal"] = list(legal)
                elif step is not None and kind == "asked":
                    step.requests = [Request(*request) for request in fields[0]]
                elif step is not None and kind == "failed":
                    step.failure = msgspec.convert(fields[0], BotFailure)
                elif step is not None and kind == "full":
                    step.full = True
        except (zlib.error, TypeError, ValueError, LookupError) as error:
            raise _damaged(error) from None
        if step is not None:
            yield step

    def _records(self) -> Iterator[Any]:
        file = io.BufferedReader(_Inflating(self.stream), _CHUNK_BYTES)
        while file.peek(1):
            try:
                yield plain.read(file)
            except plain.NotPlain:
                if file.peek(1):
                    raise


def _is_prompt(result: Any) -> bool:
    """Whether this is what `waitForTurn` gives."""
    return type(result) is dict and result.keys() == {"view", "legal", "events"}


def _damaged(error: Exception) -> Refusal:
    return Refusal("bad-file", f"the transcript is damaged: {error}")


class _Inflating(io.RawIOBase):
    """A zlib stream that need not be complete, read a little at a time."""

    def __init__(self, stream: bytes) -> None:
        self._source = io.BytesIO(stream)
        self._inflater = zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            more = self._inflater.unconsumed_tail or self._source.read(_CHUNK_BYTES)
            data = self._inflater.decompress(more, len(buffer))
            if data or not more:
                buffer[: len(data)] = data
                return len(data)


class Recorder(Wrapper):
    """Writes a program's steps to `file`.

    If `live`, each step's inputs reach the file before the bot runs, so they outlast the
    process. A file that fails ends the recording, never the match.
    """

    def __init__(self, program: Stepped, file: IO[bytes], *, live: bool = False) -> None:
        super().__init__(program)
        self.error: OSError | None = None
        self._file = file
        self._live = live
        self._deflater = zlib.compressobj(3)
        self._written = 0
        self._recording = True
        self._legal: list[str] = []

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        if self.done or not self._recording:
            return super().step(now, answers)
        given = plain.flatten_answers([(id, self._abridged(result)) for id, result in answers])
        self._write(("given", now, given), flush=self._live)
        requests = super().step(now, answers)
        self._write(("asked", plain.flatten_requests(requests)), flush=self._live)
        if self.failure is not None:
            self._write(("failed", msgspec.to_builtins(self.failure)), flush=True)
        elif self._written >= MOST_BYTES:
            self._write(("full",), flush=True)
            self._recording = False
        return requests

    def close(self) -> None:
        self._write(("closed",), flush=True)
        self._recording = False
        super().close()

    def _abridged(self, result: Any) -> Any:
        if _is_prompt(result):
            if result["legal"] == self._legal:
                return result | {"legal": None}
            self._legal = list(result["legal"])
        return result

    def _write(self, record: tuple[Any, ...], *, flush: bool) -> None:
        if not self._recording:
            return
        data = self._deflater.compress(plain.pack(record))
        try:
            self._written += self._file.write(data)
            if flush:
                self._written += self._file.write(self._deflater.flush(zlib.Z_SYNC_FLUSH))
                self._file.flush()
        except OSError as error:
            self.error, self._recording = error, False


class Transcripts:
    """Records the programs of one offline match, for the `transcripts` of its saved file."""

    def __init__(self, game: str, hash_seed: str | None = None) -> None:
        self._game = game
        self._hash_seed = hash_seed
        self._streams: dict[Transcript, io.BytesIO] = {}

    def record(self, program: Stepped, team: str, seed: bytes) -> Recorder:
        file = io.BytesIO()
        self._streams[Transcript.blank(self._game, team, seed, self._hash_seed)] = file
        return Recorder(program, file)

    def by_team(self) -> dict[str, Transcript]:
        return {
            blank.team: msgspec.structs.replace(blank, stream=file.getvalue())
            for blank, file in self._streams.items()
        }
