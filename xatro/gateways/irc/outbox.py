"""What the bot has yet to say on IRC, sent no faster than a server allows.

Two brakes work together. A steady rate suits servers that count lines and disconnect. A window
of lines that the server has not yet confirmed suits those that queue lines, however slowly.
Lines for one target that are waiting together share a message, so a backlog shrinks itself.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from twisted.internet.interfaces import IDelayedCall, IReactorTime

MESSAGE_BYTES = 400
"""For the target and the text. A server adds the sender's address, and cuts at 512."""
BURST_LINES = 6
WINDOW_BYTES = 1_000
LINES_PER_TARGET = 200
SPARE_PER_TARGET = 4
SPARE_LINES = 32

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Wire(Protocol):
    def sendLine(self, line: str) -> None: ...

    def confirm(self, then: Callable[[], None]) -> None:
        """Call back once the server has dealt with all that was sent before."""


class _Line(NamedTuple):
    target: str
    text: str
    alone: bool
    spare: bool


class _Sent(NamedTuple):
    key: str
    line: str


class Outbox:
    def __init__(self, clock: IReactorTime, lines_per_second: float) -> None:
        self.fold: Callable[[str], str] = str.lower
        """Gives the same for two names just when the server takes them for the same."""
        self.origins: dict[str, str] = {}
        """`user@host` by folded nick. The server gives a line so addressed to nobody else."""
        self._clock = clock
        self._interval = 1 / lines_per_second
        self._queues: dict[str, deque[_Line]] = {}
        self._wire: Wire | None = None
        self._sending: IDelayedCall | None = None
        self._paid_until = 0.0
        self._unconfirmed: list[_Sent] = []
        self._confirming = False

    def attach(self, wire: Wire | None) -> None:
        """Send through this connection from now on, or through none."""
        self._wire = wire
        if self._sending is not None:
            self._sending.cancel()
            self._sending = None
        self._confirmed()

    def put(self, target: str, text: str, *, alone: bool = False, spare: bool = False) -> None:
        """`alone` keeps a message to itself. `spare` goes last, and is dropped in a flood."""
        key = self.fold(target)
        if spare and not self._has_room_to_spare(key):
            return
        for piece in _pieces(_CONTROL.sub(" ", text), _room(self._address(target))):
            queue = self._queues.setdefault(key, deque(maxlen=LINES_PER_TARGET))
            queue.append(_Line(target, piece, alone, spare))
        self._send_in(0)

    def redirect(self, old: str, new: str) -> None:
        if origin := self.origins.pop(self.fold(old), None):
            self.origins[self.fold(new)] = origin
        for line in self._queues.pop(self.fold(old), ()):
            self.put(new, line.text, alone=line.alone, spare=line.spare)

    def forget(self, target: str) -> None:
        self._queues.pop(self.fold(target), None)
        self.origins.pop(self.fold(target), None)

    def keep_only(self, target: str) -> None:
        kept = self.fold(target)
        self._queues = {key: queue for key, queue in self._queues.items() if key == kept}
        self.origins.clear()

    def under_way(self, target: str) -> list[str]:
        """The lines sent there that the server may have yet to deliver."""
        return [line for key, line in self._unconfirmed if key == self.fold(target)]

    def _address(self, target: str) -> str:
        origin = self.origins.get(self.fold(target))
        return f"{target}!{origin}" if origin else target

    def _has_room_to_spare(self, key: str) -> bool:
        counts = {name: sum(line.spare for line in lines) for name, lines in self._queues.items()}
        return counts.get(key, 0) < SPARE_PER_TARGET and sum(counts.values()) < SPARE_LINES

    def _send_in(self, seconds: float) -> None:
        if self._sending is None and self._wire is not None and self._queues:
            self._sending = self._clock.callLater(seconds, self._send, self._wire)

    def _send(self, wire: Wire) -> None:
        self._sending = None
        while self._queues and not self._confirming:
            now, sizes = self._clock.seconds(), [len(s.line.encode()) for s in self._unconfirmed]
            early = self._paid_until - now - (BURST_LINES - 1) * self._interval
            if len(sizes) >= BURST_LINES or sum(sizes) + MESSAGE_BYTES > WINDOW_BYTES:
                self._confirming = True
                wire.confirm(self._confirmed)
            elif early > 1e-6:
                self._send_in(early)
                return
            else:
                sent = self._next_message()
                self._paid_until = max(self._paid_until, now) + self._interval
                self._unconfirmed.append(sent)
                wire.sendLine(sent.line)

    def _confirmed(self) -> None:
        self._confirming, self._unconfirmed = False, []
        self._send_in(0)

    def _next_message(self) -> _Sent:
        """Targets take turns, and those with only spare lines wait for the others."""
        key = min(self._queues, key=lambda name: all(li.spare for li in self._queues[name]))
        queue = self._queues.pop(key)
        target, text, alone, _ = queue.popleft()
        target = self._address(target)
        while queue and not (alone or queue[0].alone):
            longer = f"{text} {queue[0].text}"
            if len(longer.encode()) > _room(target):
                break
            text = longer
            queue.popleft()
        if queue:
            self._queues[key] = queue
        return _Sent(key, f"PRIVMSG {target} :{text}")


def _room(target: str) -> int:
    return max(MESSAGE_BYTES - len(target.encode()), 100)


def _pieces(text: str, room: int) -> Iterator[str]:
    """Split by bytes, at a space where there is one, and never inside a character."""
    while text := text.strip():
        piece = text.encode()[:room].decode(errors="ignore")
        if len(piece) < len(text):
            piece = piece.rpartition(" ")[0] or piece
        yield piece
        text = text[len(piece) :]
