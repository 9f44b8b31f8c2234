"""What the ability language means in Raldamain: costs, ranges, and triggers that meet an opposed roll."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.engine.flow.attack_pipeline import AttackInProgress
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import Step
from bot.engine.model.attacks import AttackUse
from bot.engine.model.rolls import RollModifier
from bot.engine.model.sheet import Attack, Damage, Sheet
from bot.engine.model.state import Combatant
from bot.engine.model.tags import Tag
from bot.engine.rules import conditions
from bot.engine.rules.ability_rules import AbilityRules
from bot.rulesets.raldamain import defences, rolls, stalking, turns, weapons
from bot.rulesets.raldamain.state import (
    RaldamainCondition,
    RaldamainTrait,
    attack_details,
    state_of,
    with_details,
)

_EXPLANATIONS = {
    RaldamainTrait.WEAPON: "A weapon, so STR adds to its damage.",
    RaldamainTrait.LIGHT: "Light: its user parries with DEX while it is in hand.",
    RaldamainTrait.GESTURES: "It takes gestures, which being grappled prevents.",
    RaldamainTrait.VERBAL: "It is spoken, so being silenced prevents it.",
    RaldamainTrait.AGAINST_CON: "The target rolls Resist with CON, and cannot Dodge or Parry.",
    RaldamainTrait.AGAINST_WIS: "The target rolls Resist with WIS, and cannot Dodge or Parry.",
}


class RaldamainAbilities(AbilityRules):
    """Reactions are not counted, so each one works once between its holder's turns."""

    main_cost = turns.STANDARD_ACTION
    action_traits = weapons.COSTS
    zero_hp_conditions = (RaldamainCondition.DYING, RaldamainCondition.UNCONSCIOUS)

    def range_of(self, sheet: Sheet, attack: Attack) -> int | None:
        """Give how many feet an attack carries, if it has a limit."""
        if self.is_ranged(attack):
            return super().range_of(sheet, attack)
        if self.is_melee(attack):
            return attack.traits.get(RaldamainTrait.REACH, weapons.MELEE_REACH)
        return None

    def is_melee(self, attack: Attack) -> bool:
        """Count whatever states a reach too."""
        return RaldamainTrait.REACH in attack.traits or super().is_melee(attack)

    def stat_of(self, sheet: Sheet, attack: Attack) -> str:
        """Give DEX for a light or ranged attack and STR for any other, unless it names a stat."""
        if attack.stat:
            return attack.stat
        return "dex" if self.is_ranged(attack) or RaldamainTrait.LIGHT in attack.traits else "str"

    def damage_of(self, sheet: Sheet, attack: Attack) -> Sequence[Damage]:
        """Add the STR that the `weapon` trait brings."""
        if not (attack.damage and weapons.adds_strength(attack) and sheet["str"]):
            return attack.damage
        first, *others = attack.damage
        return replace(first, dice=f"{first.dice}{sheet['str']:+}"), *others

    def weapon_damage(self, sheet: Sheet, weapon: Attack) -> str:
        """Count STR as part of it."""
        return super().weapon_damage(sheet, replace(weapon, damage=tuple(self.damage_of(sheet, weapon))))

    def explain_traits(self, sheet: Sheet, attack: Attack) -> Iterable[str]:
        """Explain the traits, and what a defence does against an area."""
        yield from (sentence for trait, sentence in _EXPLANATIONS.items() if trait in attack.traits)
        if weapons.is_area(attack) and attack.rolls_to_hit and attack.damage:
            yield "Half of the damage gets through a successful defence."

    def casting_tags(self, attack: Attack) -> Sequence[str]:
        """Give gestures, speech and magic, which being grappled or silenced prevents."""
        return [tag for tag in weapons.forbiddable_tags(attack) if tag != Tag.ATTACK]

    def weapon_in_hand(self, reader: FightReader, who: Combatant) -> Attack | None:
        """Give the ordinary attack that was last made, or else the first."""
        known = reader.rules.attacks.known(reader, who)
        ordinary = [each for each in known if weapons.is_ordinary(each) and not each.borrows_weapon]
        return min(ordinary, key=lambda each: each.id != state_of(who).last_weapon, default=None)

    def can_pay_action(self, reader: FightReader, who: Combatant, part: Attack) -> bool:
        """Allow each bonus action and reaction once a turn, and none to the surprised."""
        if reader.has(who, RaldamainCondition.SURPRISED):
            return False
        if turns.is_used_up(who, part.id, self.cost_of(part)):
            return False
        return super().can_pay_action(reader, who, part)

    def pay_action(self, editor: FightEditor, who: Combatant, part: Attack) -> None:
        """Remember a bonus action or a reaction, since paying for it takes nothing away."""
        if self.cost_of(part) in turns.UNCOUNTED:
            state_of(who).used_abilities.append(part.id)
        super().pay_action(editor, who, part)

    def before_later_attack(self, editor: FightEditor, uses: Sequence[AttackUse]) -> Sequence[AttackUse]:
        """Spend the attacker's aim, and bring it out of hiding."""
        who = editor[uses[0].attacker]
        weapons.remember_use(who, uses[0])
        conditions.remove(editor, who, RaldamainCondition.HIDING, quietly=True)
        return stalking.spend_aim(editor, uses)

    def change_defence(
        self, editor: FightEditor, attack: AttackInProgress, changes: Sequence[RollModifier]
    ) -> AttackInProgress:
        """Add to every defence that the target may roll, and to the one that it has rolled."""
        attack = replace(attack, use=defences.with_changes(editor, attack.use, changes))
        if attack.roll is None:
            return attack
        raised_by = sum(change.flat for change in changes)
        return replace(attack, roll=rolls.with_raised_defence(editor, attack.use, attack.roll, raised_by))

    def use_up_defence(self, editor: FightEditor, use: AttackUse) -> None:
        """Do nothing, since a defence uses up its modifiers as it is rolled, if it is."""

    def change_damage(self, use: AttackUse, changes: Sequence[RollModifier]) -> AttackUse:
        """Add to the bonuses that were recorded as the attack was declared."""
        recorded = attack_details(use).damage_bonuses
        return use if recorded is None else with_details(use, damage_bonuses=(*recorded, *changes))

    def reroll(self, editor: FightEditor, attack: AttackInProgress, *, by_attacker: bool) -> Iterable[Step]:
        """Roll only the holder's side of an opposed roll again."""
        return [rolls.reroll(editor, attack, by_attacker=by_attacker)]
