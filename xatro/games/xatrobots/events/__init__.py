"""What can happen in a match.

Looking costs energy, so an event goes only to the bot that it happens to, and names no other
bot that the receiver did not name itself. What happens to a block goes to nobody.
"""

from xatro.engine import events_in
from xatro.games.xatrobots.events import blocks, bots, energy, match

EVENTS = events_in(match, bots, energy, blocks)
