"""Match after match on one server, then its restart: `python -m benchmarks.soak [MATCHES]`.

The same two connections play every game in turn. Matches begin by id and by game name, end
by resigning or by the limit on turns, and have listeners, watchers and waiting calls. Some
avatars are let go before the end, and a third team takes a seat and gives it back.
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.blocking import Client
from benchmarks.harness import ROOT, xatro_server
from xatro.catalog import game_names

SAMPLES = 10
MOST_GROWTH_MB = 2
"""From the second sample on: SQLite's cache and the allocator have filled by then."""
MOST_START_SECONDS = 2


def play(number: int, red: Client, blue: Client, fickle: Client) -> None:
    games = game_names()
    target = game = games[number % len(games)]
    turns = game != "xatrobots"
    if number % 2:
        target = red.ask(red.lobby, "create", game, {"max_turns": 4} if turns else {})
    if number % 3 == 0:
        fickle.ask(fickle.ask(fickle.lobby, "join", target), "resign")
    seats = [(team, team.ask(team.lobby, "join", target, "captain", team)) for team in (red, blue)]
    match = red.ask(seats[0][1], "view")["match"]
    blue.ask(blue.lobby, "watch", match, blue)
    seats[1][1].send("waitForOutcome", callback=id)
    for team, avatar in seats * 2 if turns else ():
        for line in team.ask(avatar, "legal")[:1]:
            team.ask(avatar, "play", line)
    if number % 4 == 0:
        avatar = None
        del seats[1]
        blue.ask(blue.lobby, "teamName")
    red.ask(seats[0][1], "resign")
    assert red.ask(seats[0][1], "outcome")
    if number % 100 == 0:
        red.ask(red.lobby, "record", str(max(1, int(match) - 50)))


def main(matches: int = 20_000) -> int:
    with tempfile.TemporaryDirectory(dir=ROOT, prefix="_trial_temp-") as folder:
        with xatro_server(data=Path(folder)) as server:
            clients = [Client(server.port, team) for team in ("red", "blue", "fickle")]
            sizes = []
            for number in range(1, matches + 1):
                play(number, *clients)
                if number % (matches // SAMPLES) == 0:
                    sizes.append(server.process.memory_info().rss / 2**20)
                    print(f"{number:7,} matches: {sizes[-1]:.1f} MB", flush=True)
            assert "Traceback" not in server.log.read_text()
        began = time.monotonic()
        with xatro_server(data=Path(folder)) as server:
            client = Client(server.port, "late")
            seconds = time.monotonic() - began
            assert client.ask(client.lobby, "matches")[0]["match"] == str(matches)
    print(f"Growth after the first fifth: {sizes[-1] - sizes[1]:.1f} MB")
    print(f"From starting twistd after kill -9 to a team's login: {seconds:.2f} s")
    return int(sizes[-1] - sizes[1] > MOST_GROWTH_MB or seconds > MOST_START_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
