"""How a combatant plays itself, as an automatic NPC or in the simulator. Start with `tactic.py`."""
