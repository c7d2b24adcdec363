"""Playing jobs on a Dask cluster. Each job carries its bots' files with it.

A job is a function of its arguments, so when a worker dies Dask simply plays it again.
"""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from pathlib import Path

from xatro.engine import Refusal
from xatro.practice.entrants import Entrant
from xatro.practice.referee import Job, Played, referee

CONNECT_SECONDS = 10
MOST_SHIPPED_BYTES = 64 * 2**20
"""For one bot."""

_RETRIES = 2
_RECOUNT_SECONDS = 5


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            advice = "install it with `pip install 'xatro[cluster]'`"
            raise Refusal("no-dask", f"--scheduler needs Dask: {advice}") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            advice = "start one with `dask scheduler`, and workers with `dask worker ADDRESS`"
            raise Refusal(
                "no-scheduler", f"no scheduler at {address} ({error}): {advice}"
            ) from None
        self._executor = self._client.get_executor(pure=False, retries=_RETRIES)
        self._parcels: dict[str, dict[str, bytes]] = {}
        self._threads, self._counted = 0, -float(_RECOUNT_SECONDS)

    def threads(self) -> int:
        """How many matches the workers that are there now can play at once."""
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return self._threads

    def room(self) -> int:
        return 3 * max(2, self.threads())

    def submit(self, job: Job) -> Future[Played]:
        files = {team: self._parcel(e) for team, e in job.seats.items() if not e.built_in}
        future: Future[Played] = self._executor.submit(play_shipped, job, files)
        return future

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()

    def _parcel(self, entrant: Entrant) -> dict[str, bytes]:
        if entrant.bot not in self._parcels:
            paths = {name: entrant.folder / name for name in entrant.files}
            paths[Path(entrant.bot).name] = Path(entrant.bot)
            if sum(path.stat().st_size for path in paths.values()) > MOST_SHIPPED_BYTES:
                limit = f"{MOST_SHIPPED_BYTES // 2**20} MB, which is the most that a job may carry"
                raise Refusal("bad-bot", f"the files of {entrant.bot} come to more than {limit}")
            self._parcels[entrant.bot] = {name: path.read_bytes() for name, path in paths.items()}
        return self._parcels[entrant.bot]


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """A cluster whose failure is a `Refusal`."""
    with closing(Cluster(address)) as cluster:
        try:
            yield cluster
        except Refusal:
            raise
        except Exception as error:  # A lost scheduler, or a worker without xatro or the game.
            cause = f"the cluster at {address} failed ({error!r:.300})"
            advice = "check that it is running, with this xatro and the game on every worker"
            raise Refusal(
                "cluster-failed", f"{cause}: {advice}; the same command resumes"
            ) from None


def play_shipped(job: Job, files: dict[str, dict[str, bytes]]) -> Played:
    """On a worker: give each bot a folder of its own files, for this match."""
    with tempfile.TemporaryDirectory(prefix="xatro-", ignore_cleanup_errors=True) as root:
        for team, parcel in files.items():
            for name, content in parcel.items():
                path = Path(root, team, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return referee(job, {team: Path(root, team) for team in files})
