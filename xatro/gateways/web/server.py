"""What the server's web port serves."""

from collections.abc import Iterable
from functools import partial

import msgspec

import xatro
from xatro.gateways.web.site import HEALTH_PATH, Document, WebFactory
from xatro.host import Host
from xatro.host.reception import Reception


def web_factory(reception: Reception, names: Iterable[str] = ()) -> WebFactory:
    host = reception.host
    routes = {
        HEALTH_PATH: Document("application/json", partial(_health, host)),
    }
    return WebFactory(host.clock, reception, routes, names)


def _health(host: Host) -> tuple[int, bytes]:
    status, word = (503, "storage-failing") if host.storage_failing else (200, "ok")
    facts = {"status": word, "version": xatro.__version__, "live_matches": len(host.live)}
    return status, msgspec.json.encode(facts)
