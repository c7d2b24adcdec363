"""Xatrobots: teams of bots lend each other energy and fight over pylons, in real time."""

from xatro.games.xatrobots.game import Xatrobots

__all__ = ["Xatrobots"]
