"""What the server's web port serves."""

from collections.abc import Iterable
from functools import cache, partial

import msgspec

import xatro
from xatro.gateways.web.assembly import PROJECTOR_SCRIPTS, SERVER_SCRIPTS, assemble
from xatro.gateways.web.broadcast import Broadcasts
from xatro.gateways.web.schema import protocol_schema
from xatro.gateways.web.site import HEALTH_PATH, SOCKET_PATH, Document, Sockets, WebFactory
from xatro.gateways.web.socket import ServerSocket
from xatro.host import Host
from xatro.host.lobby.reception import Reception


def web_factory(reception: Reception, names: Iterable[str] = ()) -> WebFactory:
    host = reception.host
    broadcasts = Broadcasts(host, reception.cinema)
    routes = {
        "/": Document("text/html", cache(lambda: (200, assemble(SERVER_SCRIPTS)))),
        "/contest": Document("text/html", cache(_projector)),
        "/schema.json": Document("application/schema+json", cache(partial(_schema, host))),
        HEALTH_PATH: Document("application/json", partial(_health, host)),
        SOCKET_PATH: Sockets(partial(ServerSocket, reception, broadcasts)),
    }
    return WebFactory(host.clock, reception, routes, names)


def _projector() -> tuple[int, bytes]:
    return 200, assemble(PROJECTOR_SCRIPTS, "xatro contest", styles=["projector.css"])


def _schema(host: Host) -> tuple[int, bytes]:
    return 200, msgspec.json.encode(protocol_schema(host.games()))


def _health(host: Host) -> tuple[int, bytes]:
    status, word = (503, "storage-failing") if host.storage_failing else (200, "ok")
    facts = {"status": word, "version": xatro.__version__, "live_matches": len(host.live)}
    return status, msgspec.json.encode(facts)
