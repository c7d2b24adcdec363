"""The numbers in RAIInet's rules."""

from typing import Annotated

from xatro.engine import TurnSettings, about


class RAIInetSettings(TurnSettings, frozen=True):
    data_to_win: Annotated[int, about("Downloading this many data wins.", 1, 8)] = 4
    viruses_to_lose: Annotated[int, about("Downloading this many viruses loses.", 1, 8)] = 4
    hand_size: Annotated[int, about("Cards in each hand.", 0, 5)] = 5
    copies_per_card: Annotated[int, about("The most cards of one kind in a hand.", 1, 5)] = 2
    cards_per_turn: Annotated[int, about("The most cards before one move.", 1, 5)] = 1
    boost_squares: Annotated[int, about("How far a boosted link moves.", 2, 7)] = 2
