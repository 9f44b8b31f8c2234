"""Where the words of a boss fight may not go."""

from collections.abc import Iterator

from bot.engine.model.boss_words import HAZARD, gm_only_keys
from bot.engine.model.effects import Become, Revive
from bot.engine.model.parts import Recipient
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.sheet_rules import SheetRules
from bot.engine.model.timing import TriggerEvent, When
from bot.engine.parsing.stat_line import read_stored_stats


def gm_only_errors(rules: SheetRules, sheet: Sheet) -> Iterator[str]:
    """Say which words on a player's sheet, or on a creature of theirs, are for a GM to give.

    Each error states its number, so that staff's allowing one allows no other.
    """
    creatures = (each for attack in sheet.attacks for each in attack.creatures())
    holders = [("your sheet", sheet)]
    holders += [(f"“{each.name}”", read_stored_stats(each.stats, rules)) for each in creatures]
    for holder, stats in holders:
        for key in gm_only_keys(rules):
            if key.name in stats.numbers:
                word = key.name if key is HAZARD and stats[key.name] else f"{key.name} {stats[key.name]}"
                yield f"Only a GM's NPC can have “{word}”. Take it off {holder}."


def endless_phase_errors(sheet: Sheet) -> Iterator[str]:
    """Point out a second phase that would come again every time."""
    for trigger in sheet.triggers:
        is_limited = trigger.uses or trigger.costs or trigger.cooldown or trigger.tests or trigger.asks
        if trigger.when == When(TriggerEvent.DOWNED) and _gets_up(trigger) and not is_limited:
            yield f"With “{trigger.name}”, its user would never stay down. Add a limit, such as “uses 1”."


def _gets_up(trigger: Attack) -> bool:
    is_for_holder = trigger.targets is None or trigger.targets.who in (Recipient.SELF, Recipient.SUBJECT)
    raises = any(isinstance(effect, Revive | Become) for effect in trigger.effects)
    return is_for_holder and bool(raises or trigger.heal)
