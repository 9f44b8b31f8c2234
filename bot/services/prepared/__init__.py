"""Prepared fights, and the sharing of them and of bestiaries."""
