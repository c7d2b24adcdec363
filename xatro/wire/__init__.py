"""Perspective Broker for plain data, guarded, as both ends speak it."""
