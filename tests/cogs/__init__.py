"""Tests that play through the real commands and buttons, in a simulated Discord."""
