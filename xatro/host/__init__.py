"""The running server: one dispatcher behind every gateway, and the write path."""

from xatro.host.avatar import Avatar
from xatro.host.host import Host
from xatro.host.limits import Limits
from xatro.host.match import Match
from xatro.host.session import Door, Reply, Session
from xatro.host.subscription import Listener, Subscription

__all__ = [
    "Avatar",
    "Door",
    "Host",
    "Limits",
    "Listener",
    "Match",
    "Reply",
    "Session",
    "Subscription",
]
