"""Join cards: what each team needs, to print or to merge into mail."""

import os
import shlex
from collections.abc import Iterable, Mapping
from html import escape
from itertools import count
from pathlib import Path

from xatro.client.online.tokens import TOKEN_VARIABLE
from xatro.contest import csv_bytes
from xatro.gateways.addresses import room_host
from xatro.journal import DataFolder

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Join cards</title>
<style>
body {{ font: 11pt/1.4 system-ui, sans-serif; margin: 1cm auto; max-width: 19cm }}
section {{ border: 1px dashed #555; padding: 4mm 6mm; margin-bottom: 5mm; break-inside: avoid }}
h2 {{ margin: 0; overflow-wrap: anywhere }}
small {{ font-weight: normal }}
p {{ margin: 2mm 0 }}
code {{ display: block; padding: 2mm; background: #eee; font-size: 10pt; user-select: all }}
code span {{ white-space: nowrap }}
</style>
{cards}
</html>
"""

_CARD = """<section>
<h2>{team} <small><bdi>{display_name}</bdi></small></h2>
<p>In the folder of your <b>bot.py</b>, run this as one line, and leave it running:</p>
<code>{command}</code>
<p>In PowerShell, begin with <tt>$env:{variable}="…";</tt> instead. Save your file at any time:
the next match uses it. Whoever has this card can play as your team.</p>
</section>"""


def card_address(folder: DataFolder, given: str | None) -> str:
    """One that is `given` is kept for later cards, while the server listens where it does now."""
    listening, kept = folder.listening.read_text().strip(), folder.path / "card-address"
    if given:
        kept.write_text(f"{listening}\n{given}\n", "utf-8")
    lines = kept.read_text("utf-8").splitlines() if kept.exists() else []
    return lines[-1] if lines[:1] == [listening] else room_address(listening)


def room_address(listening: str, adapters: Iterable[tuple[str, str]] | None = None) -> str:
    """What to give `--server`, for a server that listens on `SCHEME:HOST:PORT`.

    `adapters` are this machine's (name, IPv4 address) pairs.
    """
    scheme, _, place = listening.partition(":")
    host, _, port = place.rpartition(":")
    if not port.isdecimal():
        return place  # A socket in the file system, which its endpoint string names.
    host = room_host(host, adapters)
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    return f"tls:{address}" if scheme == "tls" else address


def join_command(team: str, token: str, address: str) -> str:
    words = ["xatro", "join", "contest", "bot.py", "--server", address, "--team", team]
    return f"{TOKEN_VARIABLE}={token} {shlex.join(words)}"


def write_cards(
    folder: Path, tokens: Mapping[str, str], display_names: Mapping[str, str], address: str
) -> tuple[Path, Path]:
    """A new page and a new CSV file, for their owner alone. Earlier cards are left as they are."""
    stems = ("join-cards" if number == 1 else f"join-cards-{number}" for number in count(1))
    stem = next(stem for stem in stems if not any(folder.glob(f"{stem}.*")))
    rows = [
        [team, display_names.get(team, ""), token, join_command(team, token, address)]
        for team, token in tokens.items()
    ]
    cards = [
        _CARD.format(
            team=escape(team),
            display_name=escape(display_name),
            command=" ".join(f"<span>{escape(word)}</span>" for word in command.split(" ")),
            variable=TOKEN_VARIABLE,
        )
        for team, display_name, _, command in rows
    ]
    page, sheet = folder / f"{stem}.html", folder / f"{stem}.csv"
    _write_private(page, _PAGE.format(cards="\n".join(cards)).encode())
    _write_private(sheet, csv_bytes([["team", "display_name", "token", "command"], *rows]))
    return page, sheet


def _write_private(path: Path, content: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
