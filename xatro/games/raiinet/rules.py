"""RAIInet's handlers: the course of a turn, and how a match ends."""

from collections.abc import Mapping
from random import Random
from typing import Any

from zope.interface import implementer

from xatro.engine import (
    TURN,
    WAITING,
    Call,
    IPlayer,
    IWaiting,
    Refusal,
    TurnGame,
    View,
    Viewer,
    events_in,
    quoted,
)
from xatro.games.raiinet import events, projection, text
from xatro.games.raiinet.board import (
    DIRECTIONS,
    LETTERS,
    SIZE,
    VALUES,
    Square,
    on_board,
    opponent,
)
from xatro.games.raiinet.cards import BY_NUMBER, CARDS, DEFAULT_HAND, Card
from xatro.games.raiinet.effects import Effects
from xatro.games.raiinet.events import CardPlayed, LinkDownloaded, SideSetUp, TurnSkipped
from xatro.games.raiinet.moves import move_link, open_moves
from xatro.games.raiinet.notation import parse_line, read_hand, read_placement, without_comment
from xatro.games.raiinet.phases import IQuestions, ITurn
from xatro.games.raiinet.picture import picture
from xatro.games.raiinet.samples import sample_call
from xatro.games.raiinet.settings import RAIInetSettings
from xatro.games.raiinet.state import Link, RAIInetState, Side


@implementer(ITurn, IQuestions)
class RAIInet(TurnGame[RAIInetState, RAIInetSettings]):
    """Two hackers move face-down links: download four data, or feed your rival four viruses."""

    name = "raiinet"
    title = "RAIInet"
    phases = {TURN: ITurn, WAITING: IWaiting}
    always = (IPlayer, IQuestions)
    events = events_in(events)

    def on_start(self) -> None:
        self.set_order(self.state.teams)
        self.begin_turn(self.state.teams[0], counted=False)

    # Commands.

    def setup(self, hand: str | None = None, placement: str | None = None) -> None:
        player, settings = self._player, self.settings
        if self.state.sides[player].ready:
            raise Refusal("already-set-up", "you have set up; play a card or move a link")
        cards = DEFAULT_HAND[: settings.hand_size] if hand is None else read_hand(hand, settings)
        if placement is None:
            values = tuple(self.chance.sample(VALUES, len(VALUES)))
        else:
            values = read_placement(placement)
        self.emit(SideSetUp(self.mover, cards, values))
        self.begin_turn(self.after(self.mover), counted=player == 2)

    def move(self, link: str, direction: str) -> None:
        player = self._player
        self._ready_side()
        moving = self._link(link)
        if moving.player != player:
            raise Refusal("wrong-owner", f"{link} is not yours; your links are {_span(player)}")
        if direction.lower() not in DIRECTIONS:
            known = ", ".join(DIRECTIONS)
            raise Refusal("bad-direction", f"{quoted(direction)} is not one of {known}")
        self._resolve(move_link(self.state, moving, direction.lower()))
        if self.state.outcome is None:
            self._pass_turn(player)

    def ability(
        self, number: int, target: str | int | None = None, column: int | None = None
    ) -> None:
        side = self._ready_side()
        if self.state.cards_this_turn >= self.settings.cards_per_turn:
            raise Refusal("card-limit", "you can play no more cards this turn; move a link")
        place = _place_in_hand(side, number)
        card = CARDS[side.hand[place - 1]]
        aimed = self._target(card, number, target, column)
        if objection := card.objection(self.state, aimed):
            raise Refusal(*objection)
        named = aimed.letter if isinstance(aimed, Link) else aimed
        self.emit(CardPlayed(self.mover, card.name, named, place))
        self._resolve(card.effect(self.state, self._player, aimed))

    def board(self) -> str:
        return self.display(self.view())

    def abilities(self) -> str:
        return text.list_hand(self._ready_side())

    # Preconditions.

    @property
    def _player(self) -> int:
        return self.state.player_of(self.actor.team)

    def _ready_side(self) -> Side:
        side = self.state.sides[self._player] if self.state.started else None
        if side is None or not side.ready:
            raise Refusal("not-set-up", "your first turn is: setup [HAND] [PLACEMENT]")
        return side

    def _link(self, letter: str) -> Link:
        link = self.state.links.get(letter)
        if link is None:
            raise Refusal(
                "no-such-link",
                f"there is no link {quoted(letter)}; the links are {_span(1)} and {_span(2)}",
            )
        if link.square is None:
            raise Refusal("link-gone", f"{letter} has been downloaded; choose a link on the board")
        return link

    def _target(
        self, card: Card, number: int, target: str | int | None, column: int | None
    ) -> Link | Square:
        if card.aim == "square":
            if not isinstance(target, int) or column is None:
                usage = f"{card.name} takes a row and a column, as in: ability {number} 3 4"
                raise Refusal("bad-arguments", usage)
            if not on_board((target, column)):
                raise Refusal("off-board", f"rows and columns run from 0 to {SIZE - 1}")
            if self.state.link_at((target, column)):
                taken = f"{target, column} holds a link; choose an empty square"
                raise Refusal("square-taken", taken)
            return target, column
        owners = [owner for owner in LETTERS if card.aims_at(self._player, owner)]
        takes = f"{card.name} takes one link from {' or '.join(map(_span, owners))}"
        if not isinstance(target, str) or column is not None:
            example = f"ability {number} {LETTERS[owners[0]][0]}"
            raise Refusal("bad-arguments", f"{takes}, as in: {example}")
        link = self._link(target)
        if link.player not in owners:
            raise Refusal("wrong-owner", f"{takes}, not {target}")
        return link

    # Consequences.

    def _resolve(self, effects: Effects) -> None:
        """Emit an action's events. It downloads one link at most, and does that last."""
        for event in effects:
            self.emit(event)
            if isinstance(event, LinkDownloaded):
                self._judge()

    def _judge(self) -> None:
        state, settings = self.state, self.settings
        for player, side in state.sides.items():
            if side.data >= settings.data_to_win:
                self.win(state.team_of(player), "data-downloaded")
            elif side.viruses >= settings.viruses_to_lose:
                self.win(state.team_of(opponent(player)), "viruses-downloaded")

    def _pass_turn(self, player: int) -> None:
        state = self.state
        if state.has_links(opponent(player)):
            self.end_turn()
        elif state.has_links(player):
            self.emit(TurnSkipped(state.team_of(opponent(player))))
            self.begin_turn(self.mover)
        else:
            # Only raised targets let all sixteen links go with no winner.
            self.finish("no-links")

    # Notation.

    def play(self, line: str, turn: int | None = None) -> Any:
        command = without_comment(line)
        return super().play(command, turn) if command else None

    def parse(self, line: str) -> Call:
        return parse_line(line)

    def legal_lines(self) -> list[str]:
        state, player = self.state, self._player
        side = state.sides[player]
        if not side.ready:
            return ["setup"]
        own = state.links_of(player)
        lines = [move.line for move in open_moves(state, own.values(), own)]
        if len(side.used) < len(side.hand) and state.cards_this_turn < self.settings.cards_per_turn:
            occupants = state.occupants()
            for place, letter in enumerate(side.hand, 1):
                if place not in side.used:
                    targets = CARDS[letter].targets(state, player, occupants)
                    lines += [f"ability {place} {target}" for target in targets]
        return lines

    def sample_call(self, random: Random) -> Call | None:
        return sample_call(self.state, self.actor.team, random)

    # Views.

    def project(self, viewer: Viewer) -> Mapping[str, Any]:
        return projection.project(self.state, viewer)

    def redraw(self, viewer: Viewer, random: Random) -> None:
        projection.redraw(self.state, viewer, random)

    @classmethod
    def display(cls, view: View) -> str:
        return text.display(view)

    @classmethod
    def picture(cls, view: View) -> str:
        return picture(view)


def _span(player: int) -> str:
    return f"{LETTERS[player][0]} to {LETTERS[player][-1]}"


def _place_in_hand(side: Side, number: int) -> int:
    unused = [place for place in range(1, len(side.hand) + 1) if place not in side.used]
    kind = BY_NUMBER.get(number)
    for place in unused:
        if place == number or side.hand[place - 1] == kind:
            return place
    left = ", ".join(f"{place} ({CARDS[side.hand[place - 1]].name})" for place in unused)
    instead = f"you can play {left}" if unused else "you have no cards left"
    if number in side.used:
        raise Refusal("card-used", f"card {number} has been used; {instead}")
    lacking = f"unused {CARDS[kind].name}" if kind else f"card {quoted(number)}"
    raise Refusal("no-such-card", f"you have no {lacking}; {instead}")
