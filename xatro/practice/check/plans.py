"""What Hypothesis chooses about a match: its settings, its seats and its mishaps."""

from collections.abc import Mapping
from typing import Any, Literal

from hypothesis import strategies as st
from msgspec import Struct

from xatro.practice.check.variations import Family

Mishap = Literal["timer", "resign", "crash"]

_MISHAPS: list[Mishap] = ["timer", "resign", "crash"]


class Plan(Struct, frozen=True):
    entries: Mapping[str, Any]
    """Settings, as `make_settings` takes them."""
    number: int
    """Tells apart plans that are otherwise alike."""
    odd_names: bool
    leaver: bool
    """Whether a team takes a seat and gives it back, before the start."""
    person: bool
    mishaps: Mapping[int, Mishap]
    """By the number of moves before each."""


def plans(entries: Family, *, plain_first: bool) -> st.SearchStrategy[Plan]:
    """Hypothesis starts with the simplest plan, which is the odd one unless `plain_first`."""
    switch = st.sampled_from([not plain_first, plain_first])
    moves = st.integers(0, 12) | st.integers(0, 300)
    mishaps = st.dictionaries(moves, st.sampled_from(_MISHAPS), max_size=2)
    return st.builds(Plan, entries, st.integers(0, 2**16), switch, switch, st.booleans(), mishaps)
