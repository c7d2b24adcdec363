"""Drawing a picture as SVG, so that users' text stays text.

Three attributes make a picture playable in a browser. A shape with `data_line` plays that
line when clicked, and is hidden unless the line is legal. A shape with `data_pick` selects
its value when clicked, and a shape with `data_after` shows only while that value is selected.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from html import escape
from typing import ParamSpec, cast

PAPER = "#101722"
PANEL = "#1c2737"
GRID = "#34455e"
INK = "#eef3fa"
FAINT = "#93a4bc"

_COLOURS = [
    "#ff6b5e",
    "#4db2ff",
    "#ffd23f",
    "#4ade9b",
    "#c792ff",
    "#ff9f43",
    "#5eead4",
    "#ff8fc7",
    "#b5e655",
    "#8c9eff",
    "#d9b38c",
    "#e2e8f0",
    "#e05297",
    "#2fa88a",
    "#c9a227",
    "#7d8fa6",
]

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SHORT_CHARACTERS = 100
_KEPT_ATTRIBUTES = 16_384


class Markup(str):
    """SVG that has been escaped already."""


Content = str | Iterable["Content"] | None

_P = ParamSpec("_P")


def seat_colour(seat: int) -> str:
    """A colour that stands out on `PAPER`. Tell teams apart by a shape or a letter too."""
    return _COLOURS[seat % len(_COLOURS)]


def element(tag: str, *content: Content, **attributes: str | float | None) -> Markup:
    """One element. `stroke_width=2` is written `stroke-width="2"`; `None` is left out."""
    written = "".join(map(_written, attributes.items()))
    return Markup(f"<{tag}{written}>{_inner(content) if content else ''}</{tag}>")


def joined(*content: Content) -> Markup:
    """Several elements as one piece, which is quick to use again."""
    return Markup(_inner(content))


def kept(most: int = 1_024) -> Callable[[Callable[_P, Content]], Callable[_P, Markup]]:
    """Decorate a function that draws from hashable arguments, to keep its `most` latest drawings.

    One frame of a match is much like the last, so most of a picture need not be drawn again.
    """

    def decorate(draw: Callable[_P, Content]) -> Callable[_P, Markup]:
        @wraps(draw)
        def drawn(*args: _P.args, **kwargs: _P.kwargs) -> Markup:
            return joined(draw(*args, **kwargs))

        # Typed, since text equals the `Markup` that has its characters, and must not pass for it.
        return cast("Callable[_P, Markup]", lru_cache(most, typed=True)(drawn))

    return decorate


@kept(4_096)
def text(x: float, y: float, words: str, size: float = 16, **attributes: str | float) -> Markup:
    return element("text", words, x=x, y=y, font_size=size, **{"fill": INK, **attributes})


@lru_cache(maxsize=1_024)
def fit(words: str, room: float, largest: float) -> float:
    """A font size, up to `largest`, at which `words` are no wider than `room`, even in bold."""
    width = sum(
        1.1 if c in "mwMW@%" or not c.isascii() else 0.85 if c.isupper() else 0.68 for c in words
    )
    return min(largest, room / max(width, 1))


def document(width: float, height: float, *content: Content) -> str:
    """A whole picture on `PAPER`, which scales to fit."""
    return element(
        "svg",
        element("rect", width=width, height=height, fill=PAPER),
        *content,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        font_family="system-ui, 'DejaVu Sans', sans-serif",
    )


def _escape(words: str) -> str:
    """XML has no way to write most control characters, and one would spoil the whole picture."""
    return escape(words if words.isprintable() else _NOT_XML.sub("\ufffd", words))


class _Attributes(dict[tuple[str, str | float | None], str]):
    """Short attributes as they are written. A picture has few that the last one had not."""

    def __missing__(self, attribute: tuple[str, str | float | None]) -> str:
        name, value = attribute
        written = ""
        if value is not None:
            shown = _escape(value) if isinstance(value, str) else f"{value + 0:g}"  # Never -0.
            written = f' {name.strip("_").replace("_", "-")}="{shown}"'
        if len(written) <= _SHORT_CHARACTERS:
            if len(self) >= _KEPT_ATTRIBUTES:
                self.clear()
            self[attribute] = written
        return written


_written = _Attributes().__getitem__


def _inner(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else _escape(content)
    return "".join([part if type(part) is Markup else _inner(part) for part in content or ()])
