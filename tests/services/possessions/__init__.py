"""Tests of `bot.services.possessions`."""
