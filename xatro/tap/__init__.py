"""`twistd xatrobots`: the server's options, and the wiring of its parts."""

from xatro.tap.options import Options
from xatro.tap.service import makeService

__all__ = ["Options", "makeService"]
