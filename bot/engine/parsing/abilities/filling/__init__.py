"""Filling in a part from the phrases that were typed for it."""

from bot.engine.parsing.abilities.drafts import PartDraft, is_undecided
from bot.engine.parsing.abilities.filling.aim import (
    take_attack,
    take_distance,
    take_save,
    take_target,
    take_test,
)
from bot.engine.parsing.abilities.filling.effects import take_damage, take_effect
from bot.engine.parsing.abilities.filling.endings import take_ending, take_rounds
from bot.engine.parsing.abilities.filling.prices import add_price_or_trait, add_trait
from bot.engine.parsing.abilities.filling.triggers import take_trigger
from bot.engine.parsing.abilities.phrases import EFFECT_KINDS, Phrase

__all__ = ["add", "add_price_or_trait", "add_trait"]

# Each takes the kinds of phrase that it knows, and leaves the rest.
_TAKERS = (
    take_distance,
    take_save,
    take_rounds,
    take_trigger,
    take_target,
    take_test,
    take_attack,
    take_damage,
    take_effect,
    take_ending,
)


def add(draft: PartDraft, phrase: Phrase) -> None:
    """Take in a phrase."""
    if is_undecided(phrase):
        draft.undecided.append((phrase, draft.has_effect))
    else:
        for take in _TAKERS:
            take(draft, phrase)
    draft.has_effect |= phrase.kind in EFFECT_KINDS
    draft.latest, draft.is_mid_clause = phrase.kind, not phrase.ends_clause
