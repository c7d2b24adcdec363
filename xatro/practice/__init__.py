"""Offline play, on a simulated clock."""
