"""Gridhack on IRC."""
