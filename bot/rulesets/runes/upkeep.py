"""What conditions do as a turn starts and ends. `turns.py` calls these steps in order."""

from msgspec.structs import replace

from bot.dice import formula
from bot.engine.flow import steps
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.steps import Question
from bot.engine.model.condition_rules import TurnPhase
from bot.engine.model.events import EventKind
from bot.engine.model.messages import msg
from bot.engine.model.rolls import Roll
from bot.engine.model.state import AnswerOption, Combatant, Condition, Prompt, QuestionKind
from bot.engine.model.tags import Tag
from bot.engine.parsing.stat_line import stat_label
from bot.engine.rules import checks, conditions, health
from bot.rulesets.runes import recurring
from bot.rulesets.runes.conditions import fades
from bot.rulesets.runes.state import (
    AILMENTS,
    DEFAULT_DC,
    HEALING,
    PERSISTENT,
    Poison,
    Recovery,
    Recurring,
    RunesCondition,
)

_STAGE_UP = AnswerOption("worse", "Stage up")
_STAGE_DOWN = AnswerOption("better", "Stage down")
_SAME_STAGE = AnswerOption("same", "No change")


def apply_effects(editor: FightEditor, who: Combatant, phase: TurnPhase) -> None:
    """Apply recurring abilities, and the damage and healing of all but persistent damage."""
    for active in editor.conditions_and_passives(who, [phase]):
        details = active.condition.system
        if isinstance(details, Recurring) and details.phase is phase:
            recurring.take_effect(editor, who, active.condition)
        elif active.condition.name not in PERSISTENT:
            conditions.tick_one(editor, who, active, phase)


def apply_persistent_damage_and_healing(editor: FightEditor, who: Combatant) -> None:
    """Deal each persistent damage with its flat check, then heal, and only then test for 0 HP."""
    taken_at_first = who.taken
    for active in editor.conditions(who):
        if active.condition.name in PERSISTENT:
            before = who.taken, who.temp_hp
            conditions.tick_one(editor, who, active, TurnPhase.END)
            if (who.taken, who.temp_hp) != before and _flat_check(editor, who, active.condition, DEFAULT_DC):
                conditions.remove(editor, who, active.condition.name)
    for name in HEALING:
        _heal(editor, who, name)
    if who.taken > taken_at_first and who.hp <= 0:
        health.go_down(editor, who)


def _flat_check(editor: FightEditor, who: Combatant, against: Condition, dc: int) -> bool:
    """Roll a bare d20 against a condition, and tell whether it passed."""
    with editor.rolling_from(conditions.dice_stream_for(who, against)):
        face = editor.roll_die(who, 20)
    # The roll has no `natural`, because a 20 or a 1 does not shift a flat check.
    roll = Roll(face, msg("d20 [{face}]", face=face))
    title = msg("flat check against {condition}", condition=editor.in_force(against))
    return checks.check_against_dc(editor, who, roll, dc, title)


def _heal(editor: FightEditor, who: Combatant, name: RunesCondition) -> None:
    """Apply fast healing or regeneration: the sheet's rating or the condition's, whichever is greater."""
    if who.hp >= editor.max_hp(who):
        return
    granted, rating = editor.has(who, name), who.sheet[name]
    if not (granted or rating):
        return
    if name is RunesCondition.REGENERATION and editor.has(who, RunesCondition.SUPPRESSED):
        # Regeneration on an NPC's sheet is one of its secrets.
        if granted or not editor.has_secret_stats(who):
            editor.say(msg("{who} does not regenerate", who=who), "Suppressed", EventKind.CONDITION)
        return
    dice = str(rating)
    if granted and granted.value and formula(granted.value).mean >= rating:
        dice = granted.value
    roll = conditions.roll_for(editor, who, granted, dice)
    breakdown = msg("{healing}: {roll}", healing=name.title(), roll=roll)
    health.heal(editor, who, roll.total, breakdown if granted else editor.secret_for(who, breakdown))


def check_against_ailments(editor: FightEditor, who: Combatant) -> None:
    """Roll the flat checks that lower sick and tired."""
    for name in AILMENTS:
        if ailment := conditions.find_stored(who, name):
            dc = ailment.system.dc if isinstance(ailment.system, Recovery) else DEFAULT_DC
            if _flat_check(editor, who, ailment, dc):
                _lower(editor, who, ailment)


def fade_conditions(editor: FightEditor, who: Combatant) -> None:
    """Take 1 off each condition that counts down by itself."""
    for condition in list(filter(fades, who.conditions)):
        _lower(editor, who, condition)


def _lower(editor: FightEditor, who: Combatant, condition: Condition) -> None:
    """Take 1 off a condition's value, which at 0 ends it."""
    if condition.number <= 1:
        conditions.remove(editor, who, condition.name)
    else:
        _set_value(editor, who, condition, condition.number - 1, "{who} eases to {condition} {value}")


def _set_value(editor: FightEditor, who: Combatant, condition: Condition, value: int, template: str) -> None:
    condition.value = str(value)
    message = msg(template, who=who, condition=editor.in_force(condition), value=value)
    editor.say(message, kind=EventKind.CONDITION)


def save_against_poisons(editor: FightEditor, who: Combatant) -> None:
    """Count a turn of each poison, and save against those that are due."""
    for condition in list(who.conditions):
        if isinstance(condition.system, Poison):
            poison = condition.system = replace(condition.system, turns=condition.system.turns + 1)
            if poison.turns % poison.every == 0:
                _save_against(editor, who, condition, poison)


def _save_against(editor: FightEditor, who: Combatant, condition: Condition, poison: Poison) -> None:
    title = msg(
        "{save} save against {poison}", save=stat_label(poison.save), poison=editor.in_force(condition)
    )
    with editor.rolling_from(conditions.dice_stream_for(who, condition)):
        passed = checks.roll_check(editor, who, poison.save, poison.dc, Tag.SAVE, title)
    ruling = PoisonStage(who.id, editor.new_token(), passed)
    condition.system = replace(poison, latest_save=ruling.save)
    if editor.has_gm:
        steps.run(editor, ruling)
    else:
        # The victim would be ruling on their own poison, so the save decides.
        ruling.answer(editor, _STAGE_DOWN.key if passed else _STAGE_UP.key)


class PoisonStage(Question, frozen=True, tag="runes poison stage"):
    """The GM's ruling on what a save did to a poison's stage. The next save replaces it."""

    # Matches `latest_save` on the poison.
    save: int
    passed: bool

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask the GM, holding nothing up."""
        who = editor[self.who]
        if (poison := self._poison(who)) is None:
            return None
        if self.passed:
            template = "{who} passed against {poison} {stage}. What becomes of the stage?"
        else:
            template = "{who} failed against {poison} {stage}. What becomes of the stage?"
        text = msg(template, who=who, poison=editor.in_force(poison), stage=poison.number)
        return Prompt(text, (_STAGE_UP, _STAGE_DOWN, _SAME_STAGE), _SAME_STAGE.key, QuestionKind.RULING)

    def answer(self, editor: FightEditor, choice: str) -> None:
        """Move the stage. Below 1 the poison is gone."""
        who = editor[self.who]
        if (poison := self._poison(who)) is None:
            return
        if choice == _STAGE_DOWN.key:
            _lower(editor, who, poison)
        elif choice == _STAGE_UP.key:
            _set_value(editor, who, poison, poison.number + 1, "{who} worsens to {condition} {value}")
        else:
            _set_value(editor, who, poison, poison.number, "{who} stays at {condition} {value}")

    def _poison(self, who: Combatant) -> Condition | None:
        for condition in who.conditions:
            if isinstance(condition.system, Poison) and condition.system.latest_save == self.save:
                return condition
        return None
