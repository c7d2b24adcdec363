"""`--demo`: one match between built-in bots after another."""

from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from xatro.engine import Refusal
from xatro.host.host import Host
from xatro.host.names import HOUSE_PREFIX

_log = Logger()

DEMO_LABEL = "demo"
DEMO_PAUSE_SECONDS = 3


class Demo:
    """Keeps one match between built-in bots going, in full view."""

    def __init__(self, host: Host, game: str, bots: list[str]) -> None:
        self._host = host
        self._game = game
        self._bots = bots
        self._next: IDelayedCall | None = None

    def start(self) -> None:
        host = self._host
        self._next = host.clock.callLater(DEMO_PAUSE_SECONDS, self.start)
        if any(match.own_label == DEMO_LABEL for match in host.live.values()):
            return
        game, bots = host.find_game(self._game), self._bots
        bots.append(bots.pop(0))
        try:
            seats = [HOUSE_PREFIX + bot for bot in bots]
            match = host.create(game, None, seats, in_full_view=True, label=DEMO_LABEL)
        except Refusal as refusal:
            _log.warn("No demo match: {why}", why=refusal.sentence)
        else:
            _log.info("Demo match {match}: {bots}.", match=match.id, bots=" against ".join(bots))

    def stop(self) -> None:
        if self._next is not None:
            self._next.cancel()
