"""Prose that members post as their characters, with `/say`."""
