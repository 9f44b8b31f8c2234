"""Outside a fight nothing can wait for an answer, so the `note` picks between the parts that `or` joins."""

from collections.abc import Iterable, Sequence

from bot.engine.between_fights import count_choices, harmless_options
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack
from bot.engine.model.text import clean
from bot.engine.readback import short_label
from bot.engine.rules.ruleset import Ruleset


def labels(rules: Ruleset, ability: Attack) -> dict[str, str]:
    """Say what each of an ability's harmless options does, by its number."""
    return {number: short_label(rules, option) for number, option in harmless_options(ability).items()}


def read_note(rules: Ruleset, ability: Attack, note: str) -> tuple[Attack, list[str]]:
    """Give the option that is to be used, and the answer to each `or` in turn."""
    possible = harmless_options(ability)
    choices = note.replace(",", " ").split() if count_choices(ability) else []
    if ability.alternatives:
        if not choices and len(possible) == 1:
            choices = list(possible)
        if not choices or choices[0] not in possible:
            raise ask(
                ability.name, [f"{number}. {label}" for number, label in labels(rules, ability).items()]
            )
    option = possible[choices[0] if ability.alternatives else "1"]
    if extra := choices[bool(ability.alternatives) + count_choices(option) :]:
        raise Refusal(f"{ability.name} has no use for “{clean(extra[0])[:64]}” in the note.")
    return option, choices


def ask(ability: str, options: Iterable[str], earlier: Sequence[str] = ()) -> Refusal:
    """Make the refusal that lists the options of a choice, which may follow some that have been made."""
    where = f"after {', '.join(earlier)} in “note”" if earlier else "as the “note”"
    return Refusal(f"{ability} has a choice. Give its number {where}: {'; '.join(options)}")
