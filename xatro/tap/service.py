"""The one place where the server's parts are chosen and joined.

twistd calls `makeService` before it forks and `startService` after. Whatever can fail is
tried before, where the organiser still sees the message. Databases are opened for good
only after, because an SQLite connection does not survive a fork.
"""

import gc
import resource
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from xatro.gateways.pb import PBFactory
from xatro.gateways.web.server import web_factory
from xatro.host import Host, Match
from xatro.host.demo import Demo
from xatro.host.house import House
from xatro.host.lobby.reception import Reception
from xatro.host.lobby.teams import Teams, new_token
from xatro.host.pace import Pace
from xatro.journal import Credentials, DataFolder, SQLiteJournal, StorageError
from xatro.journal.database import storage_errors
from xatro.tap.config import CannotStart, Config
from xatro.tap.options import Options
from xatro.tap.ports import Port, endpoint_string
from xatro.tap.ways_in import WaysIn

_log = Logger(namespace="xatro")

PB_PORT = 8787
WEB_PORT = 8788

_FAREWELL_SECONDS = 0.1
_CARRYING_ON = "{count} unfinished matches carry on from {folder}."
_STARTING_EMPTY = (
    "The data folder {folder} is new and empty. If you meant to carry on with earlier teams "
    "and matches, stop the server, and give their folder with --data."
)


def makeService(options: Options) -> Service:
    from twisted.internet import reactor

    try:
        return Server(reactor, options.config)
    except StorageError as error:
        raise CannotStart(error) from None


class Server(Service):
    def __init__(self, reactor: Any, config: Config) -> None:
        self._reactor = reactor
        self._config = config
        self._folder = DataFolder(Path(config.data))
        self._closing = ExitStack()
        self._stoppers: list[Callable[[], object]] = []
        """What makes work for the host, and so stops before it."""
        self._closing.enter_context(self._folder.lock())
        SQLiteJournal(self._folder.journal).close()
        Credentials(self._folder.credentials).close()
        self._organiser_token = self._keep_organiser_token()
        self._ports: dict[str, Port] = {}
        pb = self._bind("pb", endpoint_string(config.pb, PB_PORT, lan=config.lan))
        scheme = "tls" if pb.encrypted else "tcp"
        self._folder.write_secret(self._folder.listening, f"{scheme}:{pb}")
        if pb.loopback_address is None:
            # The server's own bots and the organiser's commands always have a way in.
            pb = self._bind("local", endpoint_string(0))
        self._address = str(pb.loopback_address)
        self._folder.write_secret(self._folder.address, self._address)
        web = self._bind("web", endpoint_string(config.web, WEB_PORT, lan=config.lan))
        self._folder.write_secret(self._folder.page, web.local_url or "")
        self._ways_in = WaysIn(reactor, config, self._folder, self._bind)

    def startService(self) -> None:
        super().startService()
        config, folder = self._config, self._folder
        _allow_many_files()
        _collect_less_often()
        journal = self._closing.enter_context(closing(SQLiteJournal(folder.journal)))
        credentials = self._closing.enter_context(closing(Credentials(folder.credentials)))
        host = self.host = Host(
            self._reactor, journal, limits=config.limits, defaults=config.set, pace=Pace()
        )
        host.on_commit.append(_log_result)
        teams = Teams(credentials, self._organiser_token, config.limits.teams)
        private = all(port.local for port in self._ports.values())
        registration = config.registration or ("open" if private else "closed")
        reception = self.reception = Reception(
            host, teams, registration_open=registration == "open"
        )
        self._stoppers.append(House(self._reactor, host, teams, self._address).stop)
        self._stoppers.append(reception.director.stop)
        host.games()  # Importing them at a client's first call would hold up the others.
        host.start()
        self._stoppers += self._ways_in.start(reception, self._closing)
        for name in self._ports.keys() & {"pb", "local"}:
            self._ports[name].serve(PBFactory(reception))
        web = self._ports["web"]
        web.serve(web_factory(reception, config.web_name.replace(",", " ").split()))
        _log.info("The page is on {page}", page=web.room_url or str(web))
        contents = _CARRYING_ON if journal.last_id() or teams.all() else _STARTING_EMPTY
        _log.info(
            "Perspective Broker is on {port}. Registration is {registration}. " + contents,
            port=self._ports["pb"].room_address,
            registration=registration,
            count=len(host.live),
            folder=str(folder.path),
        )
        if config.demo:
            demo = Demo(host, "xatrobots", ["squad", "strong"])
            self._stoppers.append(demo.stop)
            demo.start()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        """In order: no new work; the last commit; time for its answers to leave; the files."""
        await gatherResults([maybeDeferred(stop) for stop in self._stoppers])
        await gatherResults([maybeDeferred(port.close) for port in self._ports.values()])
        self.host.commit()
        await deferLater(self._reactor, _FAREWELL_SECONDS)
        for connection in self.reception.connections():
            connection.drop("")
        self.host.stop()
        self._folder.address.unlink(missing_ok=True)
        self._folder.page.unlink(missing_ok=True)
        self._closing.close()

    def _bind(self, name: str, description: str) -> Port:
        port = self._ports[name] = Port(self._reactor, f"--{name}", description)
        return port

    def _keep_organiser_token(self) -> str:
        path = self._folder.organiser_token
        with storage_errors(path):
            token = path.read_text().strip() if path.exists() else ""
        if not token:
            token = new_token()
            self._folder.write_secret(path, token)
        return token


def _log_result(match: Match) -> None:
    if match.finished:
        _log.info(
            "Match {match} of {game} is over: {result}.",
            match=match.id,
            game=match.header.game,
            result=str(match.world.state.outcome),
        )


def _collect_less_often() -> None:
    """Modules never die, and events and answers are not cyclic, so most collections are waste."""
    gc.freeze()
    gc.set_threshold(20_000, 4, 4)


def _allow_many_files() -> None:
    """The usual soft limit of 1,024 files is below the limit on connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 16_384 if hard == resource.RLIM_INFINITY else min(hard, 16_384)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
