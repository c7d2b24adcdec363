"""Ways in to a match, each a thin translator."""
