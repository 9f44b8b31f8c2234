"""Checks and contests that are no part of a fight's play, and the cards that wait for them."""
