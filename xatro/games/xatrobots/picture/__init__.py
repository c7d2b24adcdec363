"""A view as SVG: `symbols` make up the `board`, which lies on a `page`."""

from xatro.games.xatrobots.picture.page import draw

__all__ = ["draw"]
