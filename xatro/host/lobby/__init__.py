"""From a new connection to a seat: who may log in, and what they can call outside a match."""
