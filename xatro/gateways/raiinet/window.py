"""`raiinet -graphics`: the shared screen in a browser, beside its text display."""

import os
import sys
import threading
import webbrowser

from xatro.games.raiinet import RAIInet
from xatro.gateways.raiinet.screen import SharedScreen
from xatro.gateways.web.window import Window


class ScreenWindow:
    """Takes lines from the keyboard's thread and from the browser's, one at a time."""

    def __init__(self, screen: SharedScreen) -> None:
        self._screen = screen
        self._turnstile = threading.Lock()
        self._window = Window(RAIInet.title, self._play)
        self._show()
        url = self._window.url
        print(f"The board is at {url}", file=sys.stderr, flush=True)
        # With no desktop, `webbrowser` would run a text browser over the game.
        desktop = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
        if desktop or sys.platform in ("darwin", "win32"):
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    def enter(self, typed: str) -> None:
        with self._turnstile:
            self._screen.enter(typed)
            self._show()

    def close(self) -> None:
        self._window.close()

    def _play(self, line: str) -> str:
        """Only the game's own lines: a page has no business with `sequence` and its files."""
        screen = self._screen
        with self._turnstile:
            answer = screen.world.call(0.0, screen.mover, "play", [line])
            if answer is not None:
                return str(answer)
            print(line)
            screen.draw()
            sys.stdout.flush()
            self._show()
            if sys.stdin.isatty():
                prompt = "Press Enter to leave. " if screen.over else screen.prompt()
                print(prompt, end="", file=sys.stderr, flush=True)
            return ""

    def _show(self) -> None:
        screen, world = self._screen, self._screen.world
        view = world.snapshot(world.viewer(screen.mover))
        legal = world.call(0.0, screen.mover, "legal")
        self._window.show(RAIInet.picture(view), RAIInet.display(view), legal, screen.over)
