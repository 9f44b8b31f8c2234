"""The history of the schema, which the bot applies by itself at start."""
