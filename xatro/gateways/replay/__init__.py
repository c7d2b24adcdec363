"""A match after the fact, as lines for a terminal or as one HTML file."""
