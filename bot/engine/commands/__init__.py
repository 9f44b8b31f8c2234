"""Everything a member can ask of a fight. Each command decides for itself who may give it."""
