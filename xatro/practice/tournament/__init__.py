"""An offline round robin that survives its bots, and being killed."""
