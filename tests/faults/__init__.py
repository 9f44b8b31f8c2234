"""The real process under each fault: every answered command is kept, and none is applied twice."""
