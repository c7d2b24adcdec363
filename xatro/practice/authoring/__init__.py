"""Text that is made for authors: a game's reference and typed avatar, and starting points."""
