"""What an attack's keywords mean: its cost, and whether it can be used to counter and to parry."""

from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse
from bot.engine.model.parts import GROUPS
from bot.engine.model.sheet import Attack, Damage, once_per_attack
from bot.engine.model.state import Combatant
from bot.engine.model.tags import AttackTag, Tag
from bot.engine.rules.budget import Cost
from bot.rulesets.common import aiming
from bot.rulesets.raldamain.state import RaldamainActionKind, RaldamainTrait, state_of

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


def is_area(attack: Attack) -> bool:
    """Tell whether an attack covers an area, as a burst does and one on a whole side."""
    targets = attack.targets
    return RaldamainTrait.AREA in attack.traits or bool(targets and (targets.burst or targets.who in GROUPS))


def adds_strength(attack: Attack) -> bool:
    """Tell whether STR is still to be added to an attack's damage. The name `weapon` includes it."""
    return RaldamainTrait.WEAPON in attack.traits and not attack.borrows_weapon


def range_tag(attack: Attack) -> AttackTag:
    """Give the tag by which conditions tell melee from ranged."""
    return AttackTag.RANGED if is_ranged(attack) else AttackTag.MELEE


def forbiddable_tags(attack: Attack) -> list[str]:
    """List what a condition might forbid about an attack or ability."""
    return aiming.tags_of(attack, is_weapon=RaldamainTrait.WEAPON in attack.traits)


@once_per_attack
def is_ordinary(attack: Attack) -> bool:
    """Tell whether an attack is simple enough for a counter or an opportunity attack."""
    is_plain = attack.is_unlimited and _NOT_ORDINARY.isdisjoint(attack.traits)
    return bool(attack.damage) and attack.rolls_to_hit and is_plain


@once_per_attack
def is_melee_weapon(attack: Attack) -> bool:
    """Tell whether an attack is one that threatens enemies nearby, and can parry."""
    return is_ordinary(attack) and not is_ranged(attack)


def in_hand_first(reader: FightReader, who: Combatant) -> list[Attack]:
    """List a combatant's attacks, starting with the melee weapon that it last attacked with."""
    in_hand = state_of(who).weapon_in_hand
    return sorted(reader.rules.attacks.known(reader, who), key=lambda attack: attack.id != in_hand)


def remember_use(who: Combatant, use: AttackUse) -> None:
    """Turn an attacker to face its target, and note what is now in its hand."""
    state, attack = state_of(who), use.attack
    if attack.rolls_to_hit:
        state.facing = use.target
    if use.is_unlimited and is_ordinary(attack) and not attack.borrows_weapon:
        state.last_weapon = attack.id
        if not is_ranged(attack):
            state.weapon_in_hand = attack.id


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
