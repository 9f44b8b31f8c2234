"""How a combatant plays itself."""
