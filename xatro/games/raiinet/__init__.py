"""RAIInet: two hackers, sixteen face-down links, and eight kinds of ability card."""

from xatro.games.raiinet.rules import RAIInet

__all__ = ["RAIInet"]
