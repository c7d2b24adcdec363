"""Running a command's coroutine against a server."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import click
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from xatro.client.online.connection import DEFAULT_PORT, Connection, Unreachable, endpoint_for
from xatro.client.online.driver import Progress
from xatro.engine import Refusal
from xatro.host.names import ORGANISER_NAME
from xatro.journal import DataFolder

T = TypeVar("T")

_RETRY_SECONDS = 0.2
_GREETING_SECONDS = 1
"""Perspective Broker speaks first, and HTTP waits. After this long, ask which it is."""


class LinkReport(Progress):
    """Says each new reason for waiting once."""

    def __init__(self) -> None:
        self._reasons: set[str] = set()

    def lost(self, why: str) -> None:
        if why not in self._reasons:
            self._reasons.add(why)
            click.echo(f"Waiting for the server: {why}.", err=True)

    def restored(self) -> None:
        if self._reasons:
            click.echo("Connected again.", err=True)
        self._reasons.clear()


def run(main: Callable[[Any], Coroutine[Deferred[Any], Any, T]]) -> T:
    """Run the reactor until `main(reactor)` ends, and give its result or raise its error."""
    from twisted.internet import reactor as installed

    reactor: Any = installed
    results: list[Any] = []

    def start() -> None:
        ended = Deferred.fromCoroutine(main(reactor)).addBoth(results.append)
        ended.addCallback(lambda _: reactor.crash())
        # Or the connections that a signal closes would be taken for the server's fault.
        reactor.addSystemEventTrigger("before", "shutdown", ended.cancel)

    reactor.callLater(0, start)
    reactor.addSystemEventTrigger("before", "shutdown", results.append, Failure(click.Abort()))
    reactor.run()
    if reactor.threadpool is not None:
        reactor.threadpool.stop()
    if isinstance(results[0], Failure):
        results[0].raiseException()
    result: T = results[0]
    return result


async def reach(reactor: Any, server: str, patience_seconds: float = 0) -> Connection:
    """A first connection, whose failure is the user's to mend."""
    deadline = reactor.seconds() + patience_seconds
    while True:
        try:
            return await _connect(reactor, server)
        except Unreachable as error:
            if reactor.seconds() >= deadline:
                advice = "start one with `twistd -n xatrobots`, or check --server"
                why = f"no xatro server at {server} ({error}): {advice}"
                raise Refusal("no-server", why) from None
        await deferLater(reactor, _RETRY_SECONDS)


async def _connect(reactor: Any, server: str) -> Connection:
    endpoint = endpoint_for(reactor, server)
    connecting = Deferred.fromCoroutine(Connection.to(reactor, endpoint))
    asking = Deferred.fromCoroutine(_is_web_port(reactor, endpoint))
    asking.addCallbacks(
        lambda is_web: connecting.cancel() if is_web else None, lambda failure: None
    )
    try:
        return await connecting
    except CancelledError:
        advice = f"give --server its other port, which is {DEFAULT_PORT} by default"
        raise Refusal("no-server", f"{server} is the server's web page: {advice}") from None
    finally:
        asking.cancel()


async def _is_web_port(reactor: Any, endpoint: Any) -> bool:
    await deferLater(reactor, _GREETING_SECONDS)
    from twisted.web.client import Agent

    place = SimpleNamespace(endpointForURI=lambda uri: endpoint)
    agent = Agent.usingEndpointFactory(reactor, place)
    response = await agent.request(b"GET", b"http://localhost/health")
    return bool(response.headers.getRawHeaders("Server") == ["xatro"])


def ask_as_organiser(data: Path, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """One call to the server that is running on this data folder."""
    folder = DataFolder(data)
    stopped = f"no server is running on {folder.path}: start it, or give its folder with --data"
    try:
        address = folder.address.read_text().strip()
        token = folder.organiser_token.read_text().strip()
    except FileNotFoundError:
        raise Refusal("no-server", stopped) from None
    except OSError as error:
        raise Refusal("no-server", f"cannot read {error.filename}: {error.strerror}") from None

    async def ask(reactor: Any) -> Any:
        try:
            connection = await Connection.to(reactor, endpoint_for(reactor, address))
            lobby = await connection.as_team(ORGANISER_NAME, token)
            return await connection.ask(lobby, name, *args, **kwargs)
        except Unreachable:
            raise Refusal("no-server", stopped) from None

    return run(ask)
