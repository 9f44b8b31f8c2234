"""Refusing abilities that would do nothing, or too much at once, in any system.

These checks run on stored sheets too. So none of them may refuse an entry of one part that states only
dice, a save, a condition, a duration, a cooldown and traits: sheets have long been saved with such entries.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine.model.sheet import Attack, Sheet
from bot.engine.parsing.ability_errors.amounts import amount_errors
from bot.engine.parsing.ability_errors.lasting import lasting_errors, passive_errors
from bot.engine.parsing.ability_errors.order import order_errors
from bot.engine.rules.ruleset import Ruleset

MAX_PARTS = 10


def ability_errors(rules: Ruleset, sheet: Sheet, *, may_hold_items: bool = False) -> list[str]:
    """Give the first thing that is wrong with each entry of a sheet, and what to write instead."""
    firsts = (
        (attack, next(_entry_errors(rules, sheet, attack, may_hold_items=may_hold_items), ""))
        for attack in sheet.attacks
    )
    return [f"In “{attack.name}”: {error}" for attack, error in firsts if error]


def _entry_errors(rules: Ruleset, sheet: Sheet, attack: Attack, *, may_hold_items: bool) -> Iterator[str]:
    parts = list(attack.all_parts())
    if len(parts) > MAX_PARTS:
        yield f"It has {len(parts)} parts, and the limit is {MAX_PARTS}. Split it into two abilities."
    for first in (attack, *attack.also):
        if first.passive:
            yield from passive_errors(rules, first)
    for part in parts:
        yield from amount_errors(rules, sheet, part, is_first=part is attack, may_hold_items=may_hold_items)
        yield from lasting_errors(rules, part)
    for first in (attack, *attack.also):
        yield from order_errors(rules, replace(first, also=()))
