"""A tournament's results, gathered for its tables and its site."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from xatro.contest import cross_table, cross_table_rows, csv_bytes, standings, standings_rows
from xatro.contest.sheets import Cell
from xatro.practice.tournament.files import write_whole
from xatro.practice.tournament.folder import Result


class Report:
    def __init__(self, teams: Sequence[str], results: Sequence[Result]) -> None:
        rankings = [result.outcome.ranking for result in results]
        self.results = results
        self.standings = standings(teams, rankings)
        self.cross_table = cross_table([row.team for row in self.standings], rankings)
        self.matches: dict[str, list[Result]] = {team: [] for team in teams}
        self.failed: dict[str, list[Result]] = {team: [] for team in teams}
        for result in results:
            for team in result.teams:
                self.matches[team].append(result)
            for team in result.failures:
                self.failed[team].append(result)

    def causes(self, team: str) -> str:
        """Such as `3 crashed, 1 out-of-time`."""
        counts = Counter(result.failures[team].reason for result in self.failed[team])
        return ", ".join(f"{count} {reason}" for reason, count in sorted(counts.items()))

    def write_tables(self, folder: Path) -> None:
        failures = {team: len(results) for team, results in self.failed.items()}
        causes = {team: self.causes(team) for team in self.failed}
        tables = {
            "standings.csv": standings_rows(
                self.standings, "bot", failures=failures, causes=causes
            ),
            "cross-table.csv": cross_table_rows(self.cross_table, "bot"),
            "matches.csv": self._match_rows(),
        }
        for name, rows in tables.items():
            write_whole(folder / name, csv_bytes(rows))

    def _match_rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["match", "round", "seats", "first", "reason", "failed", "cause"]]
        for result in self.results:
            first = " ".join(result.outcome.ranking[0]) if result.outcome.ranking else None
            cause = " / ".join(summary(failure.message) for failure in result.failures.values())
            seats, failed = " ".join(result.teams), " ".join(result.failures)
            rows.append(
                [result.match, result.round, seats, first, result.outcome.reason, failed, cause]
            )
        return rows


def summary(message: str) -> str:
    """A failure's message, on one short line."""
    line = " ".join("".join(c if c.isprintable() else " " for c in message[:1000]).split())
    return line if len(line) <= 200 else f"{line[:197]}..."
