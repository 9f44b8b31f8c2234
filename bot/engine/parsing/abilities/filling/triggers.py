"""Filling in when a part happens."""

from bot.engine.model.refusals import Refusal
from bot.engine.model.timing import TriggerEvent, When
from bot.engine.parsing.abilities.drafts import (
    Draft,
)
from bot.engine.parsing.abilities.modifiers import read_filter
from bot.engine.parsing.abilities.phrases import Phrase
from bot.engine.parsing.abilities.phrases import PhraseKind as Kind


def take_trigger(draft: Draft, phrase: Phrase) -> None:
    """Take in `passive` or `when`."""
    match phrase.pattern:
        case (Kind.PASSIVE,):
            draft.set("passive", True)
        case Kind.WHEN, *_:
            draft.set("when", read_event(draft, phrase))


def read_event(draft: Draft, phrase: Phrase) -> When:
    """Read the event of a `when` or an `until`."""
    event = next(each for each in phrase.values if isinstance(each, TriggerEvent))
    choices, unless = read_filter(
        (each for each in phrase.values if isinstance(each, Phrase)), draft.vocabulary
    )
    if len(choices) > 1:
        raise Refusal(f"“{phrase.text}” names more than one kind of attack. Give each its own “when”.")
    return When(event, phrase.values[0] is True, choices[0], unless)
