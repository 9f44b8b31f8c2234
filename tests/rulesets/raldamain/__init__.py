"""Raldamain, played on the engine."""
