"""Saying in plain sentences what an ability or a condition does.

Everything here is plain text that may quote a member's words, so a card escapes it as it would a name.
"""

from bot.engine.readback.abilities import read_back
from bot.engine.readback.labels import short_label, whole_label
from bot.engine.readback.modifiers import summarise
from bot.engine.readback.prices import price_of

__all__ = ["price_of", "read_back", "short_label", "summarise", "whole_label"]
