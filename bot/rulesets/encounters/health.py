"""Damage on its way in, Dying and Death Saves, and running out of breath."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.engine.flow import steps
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import Question
from bot.engine.model.attacks import DamageDealt
from bot.engine.model.condition_rules import DEAD
from bot.engine.model.events import EventKind
from bot.engine.model.messages import Message, Text, joined, msg
from bot.engine.model.sheet import Attack
from bot.engine.model.state import AnswerOption, Combatant, Condition, Prompt, QuestionKind
from bot.engine.rules import checks, conditions, damage, health
from bot.engine.rules.health_rules import HealthRules
from bot.rulesets.common.death import DeathRuling, makes_death_rolls
from bot.rulesets.encounters import sheet
from bot.rulesets.encounters.checks import USUAL_DC
from bot.rulesets.encounters.state import (
    CreatureTrait,
    EncountersCondition,
    Skill,
    condition_details,
    set_condition_details,
)

# The answer that rolls a Death Save, and the topic of the standing order to do so.
DEATH_SAVE, DEATH_TOPIC = "death save", "death"
# A combatant on 0 HP has one of these, and never both.
DOWN = (EncountersCondition.DYING, EncountersCondition.STABLE)
_DEATH_SAVE_DC = 10
_SAVES_NEEDED = 3
_BREAKS_ICE = ("slashing", "bludgeoning")


class EncountersHealth(HealthRules):
    """Traits change each type of damage by itself, and 0 HP means Dying."""

    def reduce(
        self, editor: FightEditor, who: Combatant, parts: Sequence[DamageDealt]
    ) -> Sequence[DamageDealt]:
        """Double a blow that shatters ice. It is a critical hit, and so comes before any halving."""
        if who.conditions and shatter_ice(
            editor, who, (part.type for part in parts if part.amount), parts[0].attack
        ):
            return damage.doubled(parts, "doubled (Frozen)")
        return parts

    def take_damage(self, editor: FightEditor, who: Combatant, parts: Sequence[DamageDealt]) -> bool:
        """Apply the target's traits to each type of a blow, and then apply the whole."""
        was_bloodied, taken_before = is_bloodied(who), who.taken
        absorbed, taken = [], []
        for part in parts:
            if _absorbs(editor, who, part):
                absorbed.append(_changed_by_trait(editor, who, part, part.amount, "absorbed", "(Absorption)"))
            else:
                taken.append(_after_traits(editor, who, part))
        if taken:
            health.lose_hp(editor, who, damage.merged(taken))
        if absorbed:
            whole = damage.merged(absorbed)
            self.heal(editor, who, whole.amount, whole.breakdown)
        if not any(part.amount for part in taken):
            return False
        conditions.remove(
            editor, who, EncountersCondition.SLEEPING, "Woken by the damage", quietly=not who.hp
        )
        if is_bloodied(who) and not was_bloodied:
            editor.say(msg("{who} is now Bloodied", who=who), kind=EventKind.CONDITION)
        return not who.hp and who.taken > taken_before

    def go_down(self, editor: FightEditor, who: Combatant) -> None:
        """Make a combatant Dying. For one who was already down, the damage is a failed Death Save."""
        if editor.has(who, DEAD):
            return
        already_down = any(conditions.find_stored(who, name) for name in DOWN)
        if not conditions.find_stored(who, EncountersCondition.DYING):
            conditions.add(editor, who, Condition(EncountersCondition.DYING), quietly=True)
            editor.say(msg("{who} is down, and Dying", who=who), kind=EventKind.DOWN)
        if already_down and (dying := _undecided_dying(editor, who)):
            _fail_death_save(editor, who, dying, "Damage while down")

    def heal(self, editor: FightEditor, who: Combatant, amount: int, breakdown: Text) -> None:
        """Restore HP, which brings the fallen back into the fight."""
        health.gain_hp(editor, who, amount, breakdown)
        if amount:
            _recover(editor, who)

    def hp_edited(self, editor: FightEditor, who: Combatant, before: int) -> None:
        """Treat a GM's edit as the damage or healing that it amounts to."""
        who.hp = max(who.hp, 0)
        if who.hp > before:
            _recover(editor, who)
        elif before and not who.hp:
            health.go_down(editor, who)


def is_bloodied(who: Combatant) -> bool:
    """Tell whether a combatant is still up, on half its HP or less."""
    return 0 < 2 * who.hp <= who.sheet["hp"]


def shatter_ice(editor: FightEditor, who: Combatant, types: Iterable[str], attack: Attack | None) -> bool:
    """Break a Frozen combatant's ice if damage of these types would, and tell whether it broke."""
    if not conditions.find_stored(who, EncountersCondition.FROZEN):
        return False
    if not any(kind in _BREAKS_ICE and not sheet.is_unharmed(who, kind, attack) for kind in types):
        return False
    return conditions.remove(
        editor, who, EncountersCondition.FROZEN, "The ice shatters, which makes the blow critical"
    )


def _absorbs(reader: FightReader, who: Combatant, part: DamageDealt) -> bool:
    absorbs_type = sheet.has_trait(who, CreatureTrait.ABSORPTION, part.type)
    absorbs_condition = sheet.has_trait(who, CreatureTrait.ABSORPTION, part.condition)
    return (absorbs_type or absorbs_condition) and not reader.has(who, DEAD)


def _after_traits(reader: FightReader, who: Combatant, part: DamageDealt) -> DamageDealt:
    if sheet.is_immune(who, part.type, part.attack):
        return _changed_by_trait(reader, who, part, 0, "ignored", "(Immunity)")
    if sheet.has_trait(who, CreatureTrait.RESISTANCE, part.type):
        return _changed_by_trait(reader, who, part, part.amount // 2, "halved", "(Resistance)")
    return part


def _changed_by_trait(
    reader: FightReader, who: Combatant, part: DamageDealt, amount: int, change: str, trait: str
) -> DamageDealt:
    """Give damage a new amount. An NPC's trait is secret, but the change shows, so that the sum adds up."""
    return damage.changed(part, amount, joined([change, reader.secret_for(who, trait)], " "))


def _recover(editor: FightEditor, who: Combatant) -> None:
    for name in DOWN:
        conditions.remove(editor, who, name, "Healed")


def call_for_death_save(editor: FightEditor, who: Combatant) -> None:
    """Call for the Death Save of a turn, once any left over from the last has been rolled."""
    steps.answer_by_default(editor, who, QuestionKind.FATE)
    if editor.house_rule("death_saves") == "gm" and makes_death_rolls(who):
        editor.say(msg("{who} is Dying", who=who), "The GM decides what comes of it.")
    steps.run(editor, DeathSave(who.id))


def _undecided_dying(reader: FightReader, who: Combatant) -> Condition | None:
    """Find a combatant's Dying condition, if Death Saves are still to decide it."""
    if reader.house_rule("death_saves") != "three" or not makes_death_rolls(who):
        return None
    dying = conditions.find_stored(who, EncountersCondition.DYING)
    return dying if condition_details(dying).failed < _SAVES_NEEDED else None


def _count_death_saves(dying: Condition, passed: int = 0, failed: int = 0) -> None:
    details = condition_details(dying)
    details = replace(details, passed=details.passed + passed, failed=details.failed + failed)
    set_condition_details(dying, details)
    dying.detail = msg("{passed} passed, {failed} failed", passed=details.passed, failed=details.failed)


def _pass_death_save(editor: FightEditor, who: Combatant, dying: Condition, breakdown: Text) -> None:
    _count_death_saves(dying, passed=1)
    editor.say(
        msg("{who} passes a Death Save: {count}", who=who, count=dying.detail), breakdown, EventKind.PASS
    )
    if condition_details(dying).passed == _SAVES_NEEDED:
        conditions.add(editor, who, Condition(EncountersCondition.STABLE))


def _fail_death_save(editor: FightEditor, who: Combatant, dying: Condition, breakdown: Text) -> None:
    _count_death_saves(dying, failed=1)
    editor.say(
        msg("{who} fails a Death Save: {count}", who=who, count=dying.detail), breakdown, EventKind.FAIL
    )
    if condition_details(dying).failed == _SAVES_NEEDED:
        steps.run(editor, ThirdFailure(who.id))


class DeathSave(Question, frozen=True, tag="DeathSave"):
    """One plain d20 towards three passes or three failures."""

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask for it, saying what is at stake."""
        who = editor[self.who]
        dying = _undecided_dying(editor, who)
        if dying is None:
            return None
        template = "{who}, make a Death Save: {dc} or more on a d20 passes. Three passes and you are Stable"
        if dying.detail:
            template = "{who}, make a Death Save: {dc} or more on a d20 passes. So far: {count}"
        text = msg(template, who=who, dc=_DEATH_SAVE_DC, count=dying.detail)
        options = (AnswerOption(DEATH_SAVE, "Death Save"),)
        return Prompt(text, options, DEATH_SAVE, QuestionKind.FATE, DEATH_TOPIC)

    def answer(self, editor: FightEditor, choice: str) -> None:
        """Roll it, with no modifiers."""
        who = editor[self.who]
        if dying := _undecided_dying(editor, who):
            face = editor.roll_die(who, 20)
            record = _pass_death_save if face >= _DEATH_SAVE_DC else _fail_death_save
            record(editor, who, dying, msg("d20 [{face}] against DC {dc}", face=face, dc=_DEATH_SAVE_DC))


class ThirdFailure(DeathRuling, frozen=True, tag="ThirdFailure"):
    """The GM's confirmation of a death after three failed Death Saves."""

    def cause_of_death(self, editor: FightEditor, who: Combatant) -> Message | None:
        """Ask for as long as they are Dying."""
        if not conditions.find_stored(who, EncountersCondition.DYING):
            return None
        return msg("{who} has failed three Death Saves. Do they die?", who=who)

    def spare(self, editor: FightEditor, who: Combatant) -> None:
        """Leave them Stable."""
        conditions.add(editor, who, Condition(EncountersCondition.STABLE))


def _cause_of_suffocation(reader: FightReader, who: Combatant) -> Condition | None:
    """Find the condition that keeps a waking combatant from breathing."""
    cause = conditions.find_stored(who, EncountersCondition.SUFFOCATING) or conditions.find_stored(
        who, EncountersCondition.DROWNING
    )
    if cause is None or reader.is_out(who) or reader.has(who, EncountersCondition.SLEEPING):
        return None
    # Drowning does not imply Suffocating for a creature that is immune to that.
    return cause if reader.has(who, EncountersCondition.SUFFOCATING) else None


def _breath_dc(cause: Condition) -> int:
    return cause.number if cause.value else USUAL_DC


def _is_holding_breath(cause: Condition) -> bool:
    return cause.name == EncountersCondition.DROWNING and not condition_details(cause).out_of_breath


class BreathCheck(Question, frozen=True, tag="BreathCheck"):
    """The Endurance check that the Drowning and the Suffocating make each turn."""

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask for the check, saying what it is for."""
        who = editor[self.who]
        cause = _cause_of_suffocation(editor, who)
        if cause is None:
            return None
        template = "{who}, you are {condition}: roll Endurance against DC {dc} to stay awake"
        if _is_holding_breath(cause):
            template = "{who}, you are {condition}: roll Endurance against DC {dc} to hold your breath"
        return checks.save_prompt(
            msg(template, who=who, condition=editor.in_force(cause), dc=_breath_dc(cause))
        )

    def answer(self, editor: FightEditor, choice: str) -> None:
        """Roll it. The Drowning run out of breath at their first failure, and fall asleep at the next."""
        who = editor[self.who]
        cause = _cause_of_suffocation(editor, who)
        if cause is None:
            return
        with editor.rolling_from(conditions.dice_stream_for(who, cause)):
            passed = checks.roll_check(editor, who, Skill.ENDURANCE, _breath_dc(cause))
        if passed:
            return
        if _is_holding_breath(cause):
            set_condition_details(cause, replace(condition_details(cause), out_of_breath=True))
            cause.detail = "out of breath"
            editor.say(msg("{who} breathes in water, and is out of breath", who=who))
        else:
            conditions.add(editor, who, Condition(EncountersCondition.SLEEPING))
