"""Saying what an ability, or one of its later parts, costs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bot.engine.model.sheet import Attack
from bot.engine.model.tags import FREE
from bot.engine.model.text import counted, listed
from bot.engine.readback.amounts import AmountWriter, as_typed, in_words, name_in_words

if TYPE_CHECKING:
    from bot.engine.rules.ruleset import Ruleset


def price_of(rules: Ruleset, attack: Attack) -> str:
    """Give a few words for a menu, such as `Bonus Action, 2 mana`."""
    if attack.passive:
        return "Passive"

    def write(amount: str, noun: str) -> str:
        return as_typed(in_words(rules, amount), noun)

    action = action_taken(rules, attack) if attack.is_active or attack.asks else "automatic"
    words = ", ".join([action, *beside_the_action(rules, attack, write)])
    return words[0].upper() + words[1:]


def action_taken(rules: Ruleset, part: Attack) -> str:
    """Name the action that a first part takes, which is the system's usual one if it states none."""
    cost = rules.abilities.cost_of(part)
    # A free trigger spends nothing, even in a system where Free Action is a kind of action.
    if not cost or (part.when and FREE in part.traits):
        return "no action"
    names = rules.turns.action_names
    # A kind that is called just “action” reads badly without its number.
    return listed(
        names[kind] if number == 1 and names[kind] != "action" else counted(number, names[kind])
        for kind, number in cost.items()
    )


def beside_the_action(rules: Ruleset, part: Attack, write: AmountWriter) -> Iterator[str]:
    """List the rest of a part's price: pools, uses and cooldown."""
    for pool in rules.sheet.pools:
        if part.traits.get(pool):
            yield f"{part.traits[pool]} {name_in_words(rules, pool)}"
    for cost in part.costs:
        yield write(cost.amount, name_in_words(rules, cost.pool))
    if part.uses:
        noun = "use" if part.uses.amount == "1" else "uses"
        yield write(part.uses.amount, f"{noun} a {part.uses.period}")
    if part.cooldown:
        yield f"cooldown {counted(part.cooldown, 'round')}"
    if part.sustained:
        yield "sustained"
