"""The bot library: all that a bot imports from xatro."""

from xatro.client.avatar import Refused
from xatro.client.team import Team
from xatro.client.turn import Turn

__all__ = ["Refused", "Team", "Turn"]
