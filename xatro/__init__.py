"""A framework for games that programs play."""

__version__ = "0.1.0"
