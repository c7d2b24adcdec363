"""BattleBoard's line protocol."""
