"""The use cases, between the rules and the database. Nothing here knows Discord."""
