"""Reading back the words in `stats` that make a boss fight."""

from collections.abc import Iterator

from bot.engine.model.boss_words import ACTIONS, ARRIVES, HAZARD, REACTIONS
from bot.engine.model.sheet import Sheet
from bot.engine.model.text import counted
from bot.engine.rules.ruleset import Ruleset


def read_back_stats(rules: Ruleset, sheet: Sheet) -> list[str]:
    """Give a sentence for each of those words that a sheet has."""
    return list(_sentences(rules, sheet))


def _sentences(rules: Ruleset, sheet: Sheet) -> Iterator[str]:
    if sheet[HAZARD.name]:
        yield (
            "A hazard: it takes turns, but cannot be attacked, and neither wins nor keeps a fight going. "
            "It spares the side that it is added to."
        )
    if ACTIONS.name in sheet.numbers:
        main = rules.turns.action_names[next(iter(rules.abilities.main_cost))]
        yield f"{counted(sheet[ACTIONS.name], main)} a turn."
    if REACTIONS.name in sheet.numbers:
        yield rules.turns.describe_reactions(sheet[REACTIONS.name])
    if arrives := sheet[ARRIVES.name]:
        yield f"Hidden until it arrives, as round {arrives} begins."
