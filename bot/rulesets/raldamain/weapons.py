"""What an attack's keywords mean: its cost, and whether it can be used to counter and to parry."""

from bot.engine.flow.reader import FightReader
from bot.engine.model.sheet import Attack, Damage
from bot.engine.model.state import Combatant
from bot.engine.model.tags import Tag
from bot.engine.rules.budget import Cost
from bot.rulesets.common import aiming
from bot.rulesets.raldamain.state import RaldamainActionKind, RaldamainTag, RaldamainTrait, state_of

MELEE_REACH = 5
# The keywords that make an attack cost something other than the standard action.
COSTS: dict[str, Cost] = {
    RaldamainTrait.BONUS: {RaldamainActionKind.BONUS: 1},
    RaldamainTrait.MOVE: {RaldamainActionKind.MOVE: 1},
    RaldamainTrait.RITUAL: {RaldamainActionKind.FULL_TURN: 1},
    RaldamainTrait.REACTION: {RaldamainActionKind.REACTION: 1},
    RaldamainTrait.FREE: {},
}
# The keywords that replace Dodge and Parry with a roll of another stat.
RESISTED_WITH = {RaldamainTrait.AGAINST_CON: "con", RaldamainTrait.AGAINST_WIS: "wis"}
_NOT_ORDINARY = frozenset(
    {RaldamainTrait.RITUAL, RaldamainTrait.FREE, RaldamainTrait.MP, RaldamainTrait.AREA}
)
UNARMED = Attack("Unarmed", damage=(Damage("1d4", "bludgeoning"),), traits={RaldamainTrait.WEAPON: 1}, id=-1)


def is_ranged(attack: Attack) -> bool:
    """Tell whether an attack is made from afar."""
    return RaldamainTrait.RANGED in attack.traits


def range_tag(attack: Attack) -> RaldamainTag:
    """Give the tag by which conditions tell melee from ranged."""
    return RaldamainTag.RANGED if is_ranged(attack) else RaldamainTag.MELEE


def forbiddable_tags(attack: Attack) -> list[str]:
    """List what a condition might forbid about an attack or ability."""
    return aiming.tags_of(attack, is_weapon=RaldamainTrait.WEAPON in attack.traits)


def is_ordinary(attack: Attack) -> bool:
    """Tell whether an attack is simple enough for a counter or an opportunity attack."""
    is_plain = attack.is_unlimited and _NOT_ORDINARY.isdisjoint(attack.traits)
    return bool(attack.damage) and attack.rolls_to_hit and is_plain


def is_melee_weapon(attack: Attack) -> bool:
    """Tell whether an attack is one that threatens enemies nearby, and can parry."""
    return is_ordinary(attack) and not is_ranged(attack)


def in_hand_first(reader: FightReader, who: Combatant) -> list[Attack]:
    """List a combatant's attacks, starting with the melee weapon that it last attacked with."""
    in_hand = state_of(who).weapon_in_hand
    return sorted(reader.rules.attacks.known(reader, who), key=lambda attack: attack.id != in_hand)


def melee_weapons(reader: FightReader, who: Combatant) -> list[Attack]:
    """List a combatant's melee weapons, starting with the one in hand."""
    return [attack for attack in in_hand_first(reader, who) if is_melee_weapon(attack)]


def reach(reader: FightReader, who: Combatant, weapon: Attack) -> int:
    """Give how many feet a melee weapon reaches."""
    return reader.rules.abilities.range_of(who.sheet, weapon) or 0


def parry_stat(reader: FightReader, who: Combatant) -> str:
    """Give STR, or DEX with a light weapon in hand, unless the sheet says which."""
    if stated := who.sheet.choices.get("parry"):
        return stated
    # Most sheets have no light weapon, which saves working out what is in hand.
    if not any(RaldamainTrait.LIGHT in attack.traits for attack in who.sheet.attacks):
        return "str"
    weapons = melee_weapons(reader, who)
    return "dex" if weapons and RaldamainTrait.LIGHT in weapons[0].traits else "str"


def can_react(reader: FightReader, who: Combatant) -> bool:
    """Tell whether a combatant is in a state to attack out of turn."""
    return not reader.is_out(who) and not reader.forbidding_condition(who, Tag.ACT, Tag.ATTACK, Tag.REACTION)
