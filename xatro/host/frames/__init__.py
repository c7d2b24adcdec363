"""A match as drawn moments, for the page and for replays."""
