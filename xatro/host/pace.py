"""How long a commit waits for company."""

BUSY_MATCHES = 8
WAIT_SECONDS = 0.001
WINDOW_SECONDS = 0.05


class Pace:
    """A commit costs as much as ten moves, so a busy server shares each among more of them.

    While few matches are moving, nothing waits.
    """

    def __init__(self) -> None:
        self.moving: set[str] = set()
        """The ids of the matches that have moved in this window."""
        self._window_end = 0.0
        self._busy = False

    def delay(self, now: float) -> float:
        if now > self._window_end:
            recent = now < self._window_end + WINDOW_SECONDS
            self._busy = recent and len(self.moving) >= BUSY_MATCHES
            self.moving.clear()
            self._window_end = now + WINDOW_SECONDS
        return WAIT_SECONDS if self._busy else 0
