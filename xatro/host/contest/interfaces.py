"""The contest's calls, and their limits. The lobby's interfaces extend these."""

from typing import Annotated, Any

from msgspec import Meta

from xatro.engine import IPhase

MOST_TEAMS = 200
MOST_ROUNDS = 100
MOST_MATCHES = 100_000
DETAIL_CHARACTERS = 4_000

Name = Annotated[str, Meta(max_length=256)]
Text = Annotated[str, Meta(max_length=32_768)]
Seconds = Annotated[float, Meta(ge=0, le=3_600)]
Grace = Annotated[float, Meta(ge=1, le=3_600)]


class IContestPublic(IPhase):
    def contest() -> dict[str, Any]:
        """The contest's `stage`, `standings`, `knockout`, `teams`, and current matches."""

    def isEntered(team: Name, game: Name) -> bool:
        """Whether the team is in a contest that is of this game, or has yet to choose one."""


class IContestTeam(IPhase):
    def waitForPairing(after: Name | None = None, heard: Name = "") -> dict[str, Any]:
        """Ask for a contest match: the `match` to join, or `None`, and then ask again at once.

        It answers within five seconds, and sooner if there are `results` later than the
        match `after`, or if the sentence `waiting` is no longer `heard`.
        """

    def reportFailure(match: Name | None, reason: Name, error: Name, detail: Text) -> None:
        """Lose this contest match because the bot failed; with no match, say it is sitting out.

        `error` is the exception's class. Only the organiser sees `detail`.
        """


class IContestOrganiser(IPhase):
    def enterTeams(teams: list[tuple[Name, Name]], keep_tokens: bool = False) -> dict[str, Any]:
        """Put all of these (name, display name) pairs on the roster, or none.

        Gives those newly `entered`, their `tokens`, and those whose older token was `renewed`.
        A team of an earlier contest keeps its token.
        """

    def renewTokens(teams: list[Name]) -> dict[str, str]:
        """New tokens for these teams of the contest, or for all if none is named."""

    def openLadder(
        game: Name, settings: dict[str, Any], every_seconds: Seconds, grace_seconds: Grace
    ) -> None:
        """Start practice matches, with an empty table."""

    def startFinals(
        game: Name | None,
        settings: dict[str, Any],
        rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)],
        knockout: Annotated[int, Meta(ge=0)],
        grace_seconds: Grace,
        again: bool = False,
    ) -> int:
        """Start the round robin, by default on the ladder's terms. Gives its number of matches."""

    def addKnockout(teams: Annotated[int, Meta(ge=2)]) -> None:
        """Follow a round robin that has begun, or ended, with a knockout between its best."""

    def contestMatches(
        team: Name | None = None, last: Annotated[int, Meta(ge=1, le=10_000)] = 500
    ) -> list[dict[str, Any]]:
        """The latest matches of this stage, oldest first, with the details of each failure."""

    def rerunMatches(
        matches: list[Name], missed_by: Name | None = None, reseed: bool = True
    ) -> list[Any]:
        """Void these matches, and all that one team missed. The finals play them again.

        With `reseed` false, it refuses if that would seed the knockout afresh.
        """

    def disqualify(team: Name, undo: bool = False) -> str:
        """Strike a team and its results from the contest, or put them back."""

    def closeContest(unfinished: bool = False) -> None:
        """End the contest as it stands, and send the teams' programs home."""
