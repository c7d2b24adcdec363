"""The page's figures: `python -m benchmarks.web`. Needs Chromium, Playwright and aiohttp."""

import asyncio
import shutil
import subprocess
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import aiohttp
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import BIN, Running, cpu_seconds, xatro_server
from xatro.catalog import find_game
from xatro.journal import DataFolder, Result, SQLiteJournal
from xatro.practice.match import play_match

LONG_MATCH = {"captured_locks": 1000, "pylon_locks": 1000, "time_limit_seconds": 55}
SPECTATORS = 200
MOVES = 150
MOVE_SECONDS = 0.06

_SCRUB = """async () => {
    const slider = document.querySelector("[type=range]"), waits = [];
    const theatre = document.querySelector(".theatre");
    for (let n = 1; n <= 100; n++) {
        const began = performance.now();
        const watch = (go) => new MutationObserver(go).observe(theatre, {attributes: true});
        const shown = new Promise(watch);
        slider.value = Math.floor(((n * 0.618034) % 1) * slider.max);
        slider.dispatchEvent(new Event("input"));
        await shown;
        await new Promise(requestAnimationFrame);
        waits.push(performance.now() - began);
    }
    return waits;
}"""


def spread(milliseconds: list[float]) -> str:
    return f"median {median(milliseconds):.1f} ms, 95% {quantiles(milliseconds, n=20)[-1]:.1f} ms"


def store_long_match(folder: DataFolder) -> int:
    played = play_match(find_game("xatrobots"), ["strong", "strong"], seed=1, settings=LONG_MATCH)
    log = played.world.log
    with closing(SQLiteJournal(folder.journal)) as journal:
        journal.open_match(played.header)
        for seq, (at, event) in enumerate(zip(log.times, log.events, strict=True)):
            journal.append(1, seq, at, [event])
        journal.close_match(1, Result(tuple(played.teams), played.outcome, 0))
        journal.commit()
    return len(log)


def time_replay(browser: Browser, label: str, url: str) -> None:
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    began = time.perf_counter()
    page.goto(url)
    page.wait_for_selector(".board svg")
    opened = time.perf_counter() - began
    print(f"{label}: opens in {opened:.2f} s; a jump takes {spread(page.evaluate(_SCRUB))}")
    page.close()


def replays() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, file = DataFolder(Path(name)), Path(name) / "match.html"
        print(f"A match of Xatrobots with {store_long_match(folder):,} events.")
        began = time.perf_counter()
        command = [BIN / "xatro", "replay", "1", "--data", folder.path, "--html", file]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        print(f"Export: {time.perf_counter() - began:.1f} s, {file.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_replay(browser, "File", file.as_uri())
        with xatro_server(data=folder.path) as server:
            time_replay(browser, "Server", f"http://127.0.0.1:{server.web_port}/#/match/1")


async def call(socket: Any, name: str, *args: Any, **fields: Any) -> Any:
    await socket.send_json({"id": 1, "call": name, "args": args, **fields})
    return (await socket.receive_json())["result"]


async def crowd(server: Running, size: int) -> None:
    """Two bots move at a steady pace. One more spectator never reads."""
    url, frames = f"ws://127.0.0.1:{server.web_port}/socket", count()
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        sockets = [await http.ws_connect(url) for _ in range(2 + size + bool(size))]
        for socket in sockets:
            await call(socket, "loginAnonymous")
        bots, teams = sockets[:2], [f"red{size}", f"blue{size}"]
        for bot, team in zip(bots, teams, strict=True):
            await call(bot, "login", team, await call(bot, "register", team))
        match = await call(bots[0], "create", "battleboard", {"width": 20, "height": 20}, teams)
        for bot in bots:
            await call(bot, "join", match)
        if await call(bots[0], "phase", on=1) != "Turn":
            bots.reverse()

        async def read(socket: Any) -> None:
            async for _ in socket:
                next(frames)

        for socket in sockets[2:]:
            await call(socket, "spectate", match)
        for stalled in sockets[2 + size :]:
            for id in range(2_000):
                await stalled.send_json({"id": id, "call": "frame", "args": [match]})
        readers = [asyncio.create_task(read(socket)) for socket in sockets[2 : 2 + size]]
        await asyncio.sleep(1)
        waits, cpu, start = [], cpu_seconds(server.process), time.perf_counter()
        for move in range(MOVES):
            await asyncio.sleep(MOVE_SECONDS)
            began = time.perf_counter()
            await call(bots[move % 2], "play", "pass", on=1)
            waits.append((time.perf_counter() - began) * 1000)
        share = (cpu_seconds(server.process) - cpu) / (time.perf_counter() - start)
        each = next(frames) / max(size, 1)
        print(f"{size} spectators: a move takes {spread(waits)}; {each:.0f} frames each", end="")
        print(f" for {MOVES} moves; the server uses {share:.0%} of a core")
        for reader in readers:
            reader.cancel()


if __name__ == "__main__":
    replays()
    for size in (0, SPECTATORS):
        with xatro_server() as running:
            asyncio.run(crowd(running, size))
