"""RAIInet's `strong` bot: it runs data to the far edge, and downloads the data that it finds."""

from typing import Any

from xatro.client import Turn
from xatro.games.raiinet.board import (
    PORTS,
    SIZE,
    VALUES,
    flipped,
    is_data,
    landing,
    opponent,
    strength,
)

Link = dict[str, Any]


def play(turn: Turn) -> str:
    if turn.legal == ["setup"]:
        settings = turn.view["settings"]
        hand = "DSDSL" if settings["copies_per_card"] > 1 else "DSLBC"
        return f"setup {hand[: settings['hand_size']]}"
    outlook = _Outlook(turn.view)
    return max(turn.legal, key=lambda line: outlook.score(line) + turn.random.random() / 10)


class _Outlook:
    """Scores lines. A download is worth about 10, and a step forward about 1."""

    def __init__(self, view: dict[str, Any]) -> None:
        self.view, self.me, self.links = view, view["player"], view["links"]
        self.side = view["sides"][self.me - 1]
        self.at = {tuple(link["square"]): link for link in self.links.values() if link["square"]}
        self.walls = [tuple(w["square"]) for w in view["firewalls"] if w["player"] != self.me]
        seen = [link["dealt"] for link in self.links.values() if link["player"] != self.me]
        self.unseen = [value for value in VALUES if value not in seen]

    def score(self, line: str) -> float:
        command, first, second, *_ = line.split()
        if command == "move":
            return self._move(self.links[first], second)
        return self._card(self.side["hand"][int(first) - 1], self.links[second])

    def _values(self, link: Link) -> list[str]:
        """The values that a link may have, all equally likely."""
        if link["value"]:
            return [link["value"]]
        return [flipped(value) if link["polarized"] else value for value in self.unseen]

    def _worth(self, player: int, value: str) -> float:
        """What it is worth to this bot that `player` downloads `value`."""
        side, settings = self.view["sides"][player - 1], self.view["settings"]
        if is_data(value):
            worth = 200 if side["data"] + 1 == settings["data_to_win"] else 10
        else:
            worth = -200 if side["viruses"] + 1 == settings["viruses_to_lose"] else -6
        return worth if player == self.me else -worth

    def _card(self, card: str, link: Link) -> float:
        values = self._values(link)
        if card == "D":
            return 100 if all(map(is_data, values)) else -1000
        if card == "S":
            return 90 if len(values) > 1 else -1000
        return 80 + strength(values[0]) if is_data(values[0]) else -1000

    def _move(self, link: Link, direction: str) -> float:
        stride = self.view["settings"]["boost_squares"] if link["boosted"] else 1
        start, value = link["square"], link["value"]
        to = landing(start, direction, stride)
        if not 0 <= to[0] < SIZE or (to in self.walls and not is_data(value)):
            return self._worth(self.me, value)
        if to in PORTS:
            return self._worth(opponent(self.me), value)
        gain = self._promise(link, to) - self._promise(link, start)
        if to not in self.at:
            return gain
        rival = self.at[to]
        results = [
            self._worth(self.me, theirs) + gain
            if (link["brutal"], strength(value)) >= (rival["brutal"], strength(theirs))
            else self._worth(opponent(self.me), value)
            for theirs in self._values(rival)
        ]
        return sum(results) / len(results)

    def _promise(self, link: Link, square: tuple[int, int]) -> float:
        """Data heads for the far edge, clear of the ports; a virus heads into them."""
        row, column = square
        advance = row if self.me == 1 else SIZE - 1 - row
        off_port = max(3 - column, column - 4, 0)
        if not is_data(link["value"]):
            return (advance - off_port) / 2
        return advance * (1 + advance / 20 + strength(link["value"]) / 10) + bool(off_port)
