"""What a character has besides a sheet: a portrait and a biography."""
