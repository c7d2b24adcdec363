"""What moves and cards both do to a link: reveal it, and download it."""

from collections.abc import Iterator

from xatro.engine import Event
from xatro.games.raiinet.events import DownloadCause, LinkDownloaded, LinkRevealed, RevealCause
from xatro.games.raiinet.state import Link, RAIInetState

Effects = Iterator[Event]
"""Events in order. Each is applied before the next is asked for."""


def reveal(link: Link, cause: RevealCause) -> Effects:
    if not link.revealed:
        yield LinkRevealed(link.letter, link.value, cause)


def download(state: RAIInetState, player: int, link: Link, cause: DownloadCause) -> Event:
    return LinkDownloaded(state.team_of(player), link.letter, link.value, cause)
