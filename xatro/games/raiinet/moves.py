"""Moving a link: where it may land, and what happens there."""

from collections.abc import Container, Iterable
from functools import cache

from msgspec import Struct

from xatro.engine import Refusal
from xatro.games.raiinet.board import (
    DIRECTIONS,
    PORTS,
    Square,
    is_data,
    landing,
    on_board,
    opponent,
    past_far_edge,
    strength,
)
from xatro.games.raiinet.effects import Effects, download, reveal
from xatro.games.raiinet.events import BattleFought, LinkMoved
from xatro.games.raiinet.state import Link, RAIInetState


class Move(Struct, frozen=True):
    direction: str
    to: Square
    """Which is off the board for a move past the far edge."""
    line: str


@cache
def routes(player: int, letter: str, square: Square, squares: int) -> tuple[Move, ...]:
    """A link's moves that the edges and the ports leave open."""
    landings = {direction: landing(square, direction, squares) for direction in DIRECTIONS}
    return tuple(
        Move(direction, to, f"move {letter} {direction}")
        for direction, to in landings.items()
        if past_far_edge(player, to) or (on_board(to) and PORTS.get(to) != player)
    )


def open_moves(state: RAIInetState, links: Iterable[Link], own: Container[Square]) -> list[Move]:
    """The moves that these links may make now, if their side's links stand on `own`."""
    return [
        move
        for link in links
        for move in routes(link.player, link.letter, link.square, _stride(state, link))
        if move.to not in own
    ]


def move_link(state: RAIInetState, link: Link, direction: str) -> Effects:
    """The events of a move, or a refusal before the first of them."""
    player = link.player
    moves = {m.direction: m.to for m in open_moves(state, [link], state.links_of(player))}
    if direction not in moves:
        code, obstacle = _obstacle(state, link, direction)
        instead = f"it can move {' or '.join(moves)}" if moves else "move another link"
        raise Refusal(code, f"{link.letter} cannot move {direction} {obstacle}; {instead}")
    to = moves[direction]
    if not on_board(to):
        yield LinkMoved(state.team_of(player), link.letter, direction, None)
        yield download(state, player, link, "edge")
        return
    defender = state.link_at(to)
    yield LinkMoved(state.team_of(player), link.letter, direction, to)
    if to in PORTS:
        yield download(state, opponent(player), link, "port")
        return
    if state.firewalls.get(to) == opponent(player):
        yield from reveal(link, "firewall")
        if not is_data(link.value):
            yield download(state, player, link, "firewall")
            return
    if defender is not None:
        yield from _battle(state, link, defender)


def _battle(state: RAIInetState, attacker: Link, defender: Link) -> Effects:
    yield from reveal(attacker, "battle")
    yield from reveal(defender, "battle")
    wins = _might(attacker) >= _might(defender)
    winner, loser = (attacker, defender) if wins else (defender, attacker)
    yield BattleFought(attacker.letter, defender.letter, winner.letter)
    yield download(state, winner.player, loser, "battle")


def _might(link: Link) -> tuple[bool, int]:
    return link.brutal, strength(link.value)


def _stride(state: RAIInetState, link: Link) -> int:
    return state.settings.boost_squares if link.boosted else 1


def _obstacle(state: RAIInetState, link: Link, direction: str) -> tuple[str, str]:
    assert link.square
    to = landing(link.square, direction, _stride(state, link))
    if not on_board(to):
        return "off-board", "off the board, except by the far edge"
    if to in PORTS:
        return "own-port", "onto your own server port"
    return "own-link", f"onto your own link {state.occupants()[to].letter}"
