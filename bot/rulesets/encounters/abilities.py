"""What the ability language means in Combat Encounters: costs, ranges and the weapon in hand."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType

from msgspec.structs import replace

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.state import Combatant
from bot.engine.model.tags import AttackTag, Tag
from bot.engine.rules.ability_rules import AbilityRules
from bot.rulesets.encounters import checks, health, spells, weapons
from bot.rulesets.encounters.state import (
    MINOR,
    NO_ACTION,
    REACTION,
    STANDARD,
    EncountersSituation,
    EncountersTag,
    EncountersTrait,
    state_of,
    this_turn,
)

_WAYS_TO_CAST = (EncountersTrait.VERBAL, EncountersTrait.GESTURES)
_UNLOADED = {EncountersSituation.UNLOADED.value: 1}
_EXPLANATIONS = {
    EncountersTrait.OFF_HAND: "An off-hand weapon, which can take the Standard Action instead.",
    EncountersTrait.RELOAD: "It needs a Reload, a Move Action, after each use.",
    EncountersTrait.SUSTAIN: "It lasts while its user spends a Minor Action each turn to sustain it.",
    EncountersTrait.VERBAL: "It is spoken, so being Silenced prevents it.",
    EncountersTrait.GESTURES: "It takes gestures.",
    EncountersTrait.NATURAL: "A natural weapon, which cannot be disarmed.",
    EncountersTrait.IGNORES_IMMUNITY: "It ignores Immunity.",
}


class EncountersAbilities(AbilityRules):
    """An ability takes the Standard Action, and a spell reaches any distance, unless it says otherwise."""

    main_cost = STANDARD
    action_traits = MappingProxyType(
        {
            EncountersTrait.REACTION: REACTION,
            EncountersTrait.MINOR: MINOR,
            EncountersTrait.OFF_HAND: MINOR,
            EncountersTrait.FREE: NO_ACTION,
        }
    )
    zero_hp_conditions = health.DOWN

    def range_of(self, sheet: Sheet, attack: Attack) -> int | None:
        """Give the reach of a melee attack, or the range that any other states."""
        return weapons.reach(sheet, attack) if self.is_melee(attack) else super().range_of(sheet, attack)

    def is_magic(self, attack: Attack) -> bool:
        """Count whatever costs MP too."""
        return weapons.is_spell(attack)

    def is_melee(self, attack: Attack) -> bool:
        """Leave out a spell, unless it says that it is melee."""
        return weapons.is_melee(attack)

    def explain_traits(self, sheet: Sheet, attack: Attack) -> Iterable[str]:
        """Explain the traits, the defence that it meets and its critical range."""
        if defence := checks.defence_aimed_at(attack):
            yield f"Rolled against {defence.title()}."
        if face := attack.traits.get(EncountersTrait.CRIT):
            yield f"A critical hit on {face} or more."
        yield from (sentence for trait, sentence in _EXPLANATIONS.items() if trait in attack.traits)

    def weapon_in_hand(self, reader: FightReader, who: Combatant) -> Attack | None:
        """Give the weapon last attacked with, or else the first."""
        known = reader.rules.attacks.known(reader, who)
        basic = [each for each in known if weapons.is_basic(each) and not each.borrows_weapon]
        return min(basic, key=lambda each: each.id != state_of(who).last_used, default=None)

    def casting_tags(self, attack: Attack) -> Sequence[str]:
        """Give speech, gestures and magic."""
        tags: list[str] = [trait for trait in _WAYS_TO_CAST if trait in attack.traits]
        return [*tags, EncountersTag.SPELL, AttackTag.MAGIC] if weapons.is_spell(attack) else tags

    def can_pay_action(self, reader: FightReader, who: Combatant, part: Attack) -> bool:
        """Allow only the Reaction while a move awaits the GM, and nothing to someone Drowning."""
        if this_turn(who).awaiting_ruling and self.cost_of(part) == MINOR:
            return False
        if reader.forbidding_condition(who, EncountersTag.ABILITY):
            return False
        return super().can_pay_action(reader, who, part)

    def sustain(self, editor: FightEditor, who: Combatant, part: Attack) -> None:
        """Keep a trigger or a later part going as any spell is, for a Minor Action each turn."""
        spells.start_sustaining(editor, who, part)
        spells.announce_sustaining(editor, who, part)

    def before_later_attack(self, editor: FightEditor, uses: Sequence[AttackUse]) -> Sequence[AttackUse]:
        """Spend the shot of a weapon that an ability strikes with. Its own price has been paid."""
        state, attack = state_of(editor[uses[0].attacker]), uses[0].attack
        is_strike = attack.id != uses[0].ability_id
        if is_strike and EncountersTrait.RELOAD in attack.traits:
            if attack.id in state.unloaded:
                return [replace(use, situation=use.situation | _UNLOADED) for use in uses]
            state.unloaded.append(attack.id)
        return [replace(use, attack=spells.already_cast(use.attack)) for use in uses]

    def defence_tags(self, use: AttackUse) -> Sequence[str]:
        """Name AC, or the defence that the attack is aimed at."""
        return Tag.DEFENCE, checks.defence_aimed_at(use.attack) or EncountersTag.AC
