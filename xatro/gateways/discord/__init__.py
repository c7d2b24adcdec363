"""The Christmas race on Discord."""
