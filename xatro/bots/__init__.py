"""The built-in bots, written on the public bot library alone."""
