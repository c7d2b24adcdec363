"""Moving a link: where it may land, and what happens there."""

from collections.abc import Mapping
from functools import cache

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


@cache
def routes(player: int, square: Square, squares: int) -> Mapping[str, Square]:
    """Each direction that the edges and the ports leave open, and its landing."""
    landings = {direction: landing(square, direction, squares) for direction in DIRECTIONS}
    return {
        direction: to
        for direction, to in landings.items()
        if past_far_edge(player, to) or (on_board(to) and PORTS.get(to) != player)
    }


def open_moves(
    state: RAIInetState, link: Link, occupants: Mapping[Square, Link]
) -> dict[str, Square]:
    """Each direction in which a link on the board may move now, and its landing."""
    assert link.square
    player = link.player
    return {
        direction: to
        for direction, to in routes(player, link.square, _stride(state, link)).items()
        if to not in occupants or occupants[to].player != player
    }


def move_link(state: RAIInetState, link: Link, direction: str) -> Effects:
    """The events of a move, or a refusal before the first of them."""
    occupants = state.occupants()
    moves = open_moves(state, link, occupants)
    if direction not in moves:
        code, obstacle = _obstacle(state, link, direction)
        instead = f"it can move {' or '.join(moves)}" if moves else "move another link"
        raise Refusal(code, f"{link.letter} cannot move {direction} {obstacle}; {instead}")
    player, to = link.player, moves[direction]
    yield LinkMoved(state.team_of(player), link.letter, direction, to if on_board(to) else None)
    if not on_board(to):
        yield download(state, player, link, "edge")
        return
    if to in PORTS:
        yield download(state, opponent(player), link, "port")
        return
    if state.firewalls.get(to) == opponent(player):
        yield from reveal(link, "firewall")
        if not is_data(link.value):
            yield download(state, player, link, "firewall")
            return
    if to in occupants:
        yield from _battle(state, link, occupants[to])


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
