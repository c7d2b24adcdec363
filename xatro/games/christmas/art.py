"""The Christmas race's pawns and items, each drawn round its centre to fill a 60-unit square."""

from xatro.engine import svg

_GREEN = "#7ed957"
_SKIN = "#ffd9b8"
_GOLD = "#ffd23f"
_RED = "#e8384f"
_VIOLET = "#c792ff"


def _stroke(path: str, colour: str, width: float, **more: str | float) -> svg.Markup:
    style: dict[str, str | float] = {"stroke_linecap": "round", **more}
    return svg.element("path", d=path, fill="none", stroke=colour, stroke_width=width, **style)


def _fill(path: str, colour: str) -> svg.Markup:
    return svg.element("path", d=path, fill=colour)


def _disc(x: float, y: float, radius: float, colour: str) -> svg.Markup:
    return svg.element("circle", cx=x, cy=y, r=radius, fill=colour)


_CANE = "M-4 21V-9a10 10 0 0 1 20 0v3"

_DRAWINGS = {
    "Grinch": [
        svg.element("rect", x=-26, y=-26, width=52, height=52, rx=9, fill=svg.seat_colour(0)),
        _fill("M-7-12l-2-11l7 6l3-8l3 8l7-5l-3 10z", _GREEN),
        _disc(0, 3, 18, _GREEN),
        _stroke("M-12-6l8 4M12-6l-8 4M-10 9q10 9 20-1", svg.PAPER, 2.6),
        _disc(-7, 1, 2.2, svg.PAPER),
        _disc(7, 1, 2.2, svg.PAPER),
    ],
    "Santa": [
        _disc(0, 0, 27, svg.seat_colour(1)),
        _fill("M-15-3q-3 22 15 27q18-5 15-27z", svg.INK),
        _fill("M-11-6h22v6q-11 9-22 0z", _SKIN),
        _fill("M-14-8q4-17 17-16q9 1 13 9l-5 1l3 6z", _RED),
        _stroke("M-14-8h28", svg.INK, 5),
        _disc(17, -14, 3.5, svg.INK),
        _disc(-5, -2, 1.8, svg.PAPER),
        _disc(5, -2, 1.8, svg.PAPER),
        _disc(0, 3, 2.6, _RED),
    ],
    "presents": [
        _fill("M-17-3h34v23h-34zM-20-12h40v8h-40z", "#2fbf7f"),
        _stroke("M0-12v30M0-13q-14-14-13-3zM0-13q14-14 13-3z", _GOLD, 4),
    ],
    "candies": [
        svg.element(
            "g",
            _stroke(_CANE, svg.INK, 8),
            _stroke(_CANE, _RED, 8, stroke_dasharray="6 6", stroke_linecap="butt"),
            transform="translate(-5 0) rotate(15)",
        )
    ],
    "portals": [
        _disc(0, 0, 25, "#3a2266"),
        _stroke("M0 0a3 3 0 0 1 6 0a7 7 0 0 1-14 0a11 11 0 0 1 22 0a16 16 0 0 1-32 0", _VIOLET, 3),
        svg.element("circle", r=25, fill="none", stroke=_VIOLET, stroke_width=2),
    ],
    "hammer": [
        _stroke("M-16 18L8-8", "#d9b38c", 7),
        _stroke("M-3-19L20 2", svg.INK, 15, stroke_linecap="butt"),
    ],
}


@svg.kept()
def drawing(name: str, x: float, y: float, scale: float = 1) -> svg.Markup:
    """A role, `hammer`, or one of the view's `presents`, `candies` or `portals`."""
    return svg.element("g", _DRAWINGS[name], transform=f"translate({x:g} {y:g}) scale({scale:g})")
