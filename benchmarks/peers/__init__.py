"""The systems that xatro is timed against."""
