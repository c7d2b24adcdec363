"""A tournament as static pages, fit to publish: they hold no seed, traceback or output."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from xatro.contest import Record, score
from xatro.practice.tournament.files import write_whole
from xatro.practice.tournament.folder import Result
from xatro.practice.tournament.report import Report, summary

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { margin: 2rem auto; padding: 0 1rem; max-width: 70rem }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; text-align: left; border-bottom: 1px solid #8884 }
.grid td, .grid th + th { text-align: center; white-space: nowrap; padding: .3rem .5rem }
.grid td:first-child { text-align: left }
.won { background: #2a84 } .lost { background: #e544 }
"""


def write_site(folder: Path, title: str, report: Report, *, replays: bool) -> None:
    """Links each match to `replays/MATCH.html`, which the caller writes, if `replays`."""
    write_whole(folder / "index.html", _index(title, report))
    for team, results in report.matches.items():
        headings = ["Round", "Seats", "Result", "Reason", "Failure", *["Replay"] * replays]
        rows = (_match_row(team, result, replays) for result in results)
        back = f'<p><a href="../index.html">{escape(title)}</a></p>'
        write_whole(folder / "bots" / f"{team}.html", _page(team, back, _table(headings, rows)))


def _index(title: str, report: Report) -> bytes:
    rows = []
    for row in report.standings:
        tally = row.record.wins, row.record.draws, row.record.losses
        rest = map(_cell, [row.rated, *tally, report.causes(row.team)])
        rows.append([_cell(row.place), _bot_cell(row.team), *rest])
    teams = list(report.cross_table)
    grid = (
        [_bot_cell(team, f"{number}. "), *(_record_cell(records.get(rival)) for rival in teams)]
        for number, (team, records) in enumerate(report.cross_table.items(), 1)
    )
    return _page(
        title,
        f"<p>{len(teams):,} bots played {len(report.results):,} matches. "
        "Choose a bot to see its matches.</p><h2>Standings</h2>",
        _table(["Place", "Bot", "Rating", "Won", "Drawn", "Lost", "Failures"], rows),
        "<p>Ratings are on Elo's scale, each with its 95% interval.</p><h2>Cross-table</h2>",
        "<p>Each row's wins, draws and losses against each column.</p>",
        _table(["", *map(str, range(1, len(teams) + 1))], grid, "grid"),
    )


def _match_row(team: str, result: Result, replays: bool) -> list[str]:
    ranking = result.outcome.ranking
    points = score(team, ranking)
    word = {1: "won", 0.5: "drawn", 0: "lost"}.get(points, f"beat {points:.0%}")
    failures = "; ".join(f"{who}: {summary(f.message)}" for who, f in result.failures.items())
    link = f'<td><a href="../replays/{escape(result.match)}.html">Watch</a></td>'
    return [
        _cell(result.round),
        _cell(" v ".join(result.teams)),
        _cell(word if ranking else "void", _shade(points)),
        _cell(result.outcome.reason),
        _cell(failures),
        *[link] * replays,
    ]


def _record_cell(record: Record | None) -> str:
    if record is None:
        return _cell("")
    text = f"{record.wins}-{record.draws}-{record.losses}"
    return _cell(text, _shade(record.points / record.played))


def _shade(share: float) -> str:
    return "" if share == 0.5 else "won" if share > 0.5 else "lost"


def _bot_cell(team: str, before: str = "") -> str:
    return f'<td>{before}<a href="bots/{escape(team)}.html">{escape(team)}</a></td>'


def _cell(content: object, style: str = "") -> str:
    return f"""<td{f' class="{style}"' * bool(style)}>{escape(str(content))}</td>"""


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: str = "") -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(cells)}</tr>\n" for cells in rows)
    return f'<div><table class="{style}"><tr>{head}</tr>\n{body}</table></div>'


def _page(title: str, *parts: str) -> bytes:
    head = (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>"
    )
    return "\n".join([head, *parts, "</html>\n"]).encode()
