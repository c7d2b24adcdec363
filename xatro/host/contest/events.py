"""A contest's stored events. Results are not among them: each is in its match's own row."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

Part = Literal["ladder", "round-robin", "knockout"]


class Terms(Struct, frozen=True):
    """How the matches of a stage are played."""

    game: str
    settings: dict[str, Any]
    """Every setting, so that a server restarted with other defaults plays the same game."""
    grace_seconds: float
    """How long a team may be away before it is absent."""


class TeamsEntered(Struct, frozen=True, tag="teams-entered"):
    display_names: dict[str, str]
    """By team. For a team that is entered already, this replaces its display name."""


class LadderOpened(Struct, frozen=True, tag="ladder-opened"):
    terms: Terms
    every_seconds: float


class FinalsStarted(Struct, frozen=True, tag="finals-started"):
    terms: Terms
    draw: tuple[str, ...]
    """The teams in an order drawn by lot, which also breaks the last ties in seeding."""
    rounds: int
    knockout: int
    """How many teams go through to the knockout; 0 if there is none."""


class KnockoutAdded(Struct, frozen=True, tag="knockout-added"):
    teams: int
    """How many go through, in place of the number that the finals were started with."""


class KnockoutSeeded(Struct, frozen=True, tag="knockout-seeded"):
    seeds: tuple[str, ...]


class Paired(Struct, frozen=True, tag="paired"):
    """In the same commit as the match itself. No other match counts for anything."""

    match: int
    part: Part
    teams: tuple[str, str]


class BotFailed(Struct, frozen=True, tag="bot-failed"):
    match: int
    team: str
    kind: str
    """In our own words, and so fit for the public."""
    detail: str
    """In the team's words, for the organiser alone."""


class MatchVoided(Struct, frozen=True, tag="match-voided"):
    match: int


class TeamDisqualified(Struct, frozen=True, tag="team-disqualified"):
    team: str


class TeamReinstated(Struct, frozen=True, tag="team-reinstated"):
    team: str


class ContestClosed(Struct, frozen=True, tag="contest-closed"):
    pass


ContestEvent = (
    TeamsEntered
    | LadderOpened
    | FinalsStarted
    | KnockoutAdded
    | KnockoutSeeded
    | Paired
    | BotFailed
    | MatchVoided
    | TeamDisqualified
    | TeamReinstated
    | ContestClosed
)

decode_event = msgspec.json.Decoder(ContestEvent).decode
