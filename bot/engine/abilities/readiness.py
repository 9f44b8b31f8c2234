"""Whether a trigger, or a later part with a price, could be used now."""

from __future__ import annotations

from bot.engine.abilities import prices, strikes, targets
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AbilityProgress
from bot.engine.model.parts import Joiner
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant
from bot.engine.model.tags import FREE, Tag
from bot.engine.model.timing import TriggerEvent


def is_ready(reader: FightReader, user: Combatant, part: Attack, progress: AbilityProgress) -> bool:
    """Tell whether a part that has a price could be paid for now, and would then do something."""
    if reader.is_out(user) or not prices.can_pay(reader, user, part):
        return False
    if part.when and part.when.event is TriggerEvent.DOWNED and not is_falling(reader, progress.subject):
        return False
    if part.when and reader.forbidding_condition(user, *reader.rules.abilities.casting_tags(part)):
        return False
    if part.asks and not _can_act(reader, user, part):
        return False
    options = targets.options_of(reader, user, part, progress) if part.alternatives else [part]
    if part.when and part.tests:
        options += [each for each in part.parts if each.joiner is Joiner.THEN]
    return any(within_reach(reader, user, each, progress) for each in options)


def takes_action(reader: FightReader, part: Attack) -> bool:
    """Tell whether a part names an action, even a free one."""
    return FREE in part.traits or any(trait in part.traits for trait in reader.rules.abilities.action_traits)


def _can_act(reader: FightReader, user: Combatant, part: Attack) -> bool:
    tags = [Tag.ACT] if reader.on_turn(user) else [Tag.ACT, Tag.REACTION]
    if part.harms and part.when and any(strikes.attacks(reader, each) for each in part.all_parts()):
        tags.append(Tag.ATTACK)
    if reader.forbidding_condition(user, *tags):
        return False
    return not takes_action(reader, part) or reader.rules.abilities.can_pay_action(reader, user, part)


def is_falling(reader: FightReader, subject: int) -> bool:
    """Tell whether someone has run out of HP, and has yet to go down."""
    who = reader.present.get(subject)
    return who is not None and who.hp <= 0 and not reader.is_out(who)


def within_reach(
    reader: FightReader, user: Combatant, part: Attack, progress: AbilityProgress
) -> list[Combatant]:
    """List those whom a part would affect now. One that strikes needs a weapon that can be used."""
    if strikes.strike_in(part):
        weapon = strikes.weapon_for(reader, user, part)
        if weapon is None or not prices.can_pay(reader, user, weapon):
            return []
    return targets.reached(reader, user, part, progress)
