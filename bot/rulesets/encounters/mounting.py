"""Clinging to a much larger creature, and being thrown from it."""

from collections.abc import Iterable

from bot.engine.flow import steps
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import Question
from bot.engine.map import positions
from bot.engine.model.events import EventKind
from bot.engine.model.messages import Text, msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import AnswerOption, Combatant, Condition, Prompt
from bot.engine.model.tags import Tag
from bot.engine.rules import budget, conditions
from bot.engine.rules.tables import ActionUse
from bot.rulesets.common.links import Link
from bot.rulesets.encounters import checks, turns, weapons
from bot.rulesets.encounters.state import FEET_PER_CELL, REACTION, EncountersCondition, EncountersTag, Skill

# The climber is Mounting, and the creature that it is on is Mounted.
MOUNT = Link(EncountersCondition.MOUNTING, EncountersCondition.MOUNTED)
# The answer that holds on, and the topic of the standing order to do so.
HOLD_ON, MOUNT_TOPIC = "stay mounted", "mount"
_HOLD_ON = AnswerOption(HOLD_ON, "Stay Mounted")
_JUMP_CLEAR = AnswerOption("jump", "Jump clear")
_LET_GO = AnswerOption("fall", "Let go")


def add_other_end(editor: FightEditor, who: Combatant, new: Condition) -> Condition | None:
    """Pair a new Mounted or Mounting with its other end, and give the condition that is left to put on."""
    other = editor.source_of(new)
    if other is None or other is who or not editor.seen_together(who, other):
        message = msg("{who} is not {condition}", who=who, condition=editor.in_force(new))
        editor.say(message, "It takes two: name the other creature as the source.")
        return None
    if new.name == EncountersCondition.MOUNTED:
        conditions.add(
            editor, other, Condition(EncountersCondition.MOUNTING, source=who.id, duration=new.duration)
        )
        return None
    # It has no source, since several may be climbing on one creature.
    if not conditions.find_stored(other, EncountersCondition.MOUNTED):
        other.conditions.append(Condition(EncountersCondition.MOUNTED))
    return new


def mount(editor: FightEditor, who: Combatant, creature: Combatant) -> None:
    """Put a climber on a creature."""
    conditions.add(editor, who, Condition(EncountersCondition.MOUNTING, source=creature.id))


def carry_climbers(editor: FightEditor, creature: Combatant) -> None:
    """Bring climbers along with a creature that has crossed the map."""
    board = editor.fight.board
    if board is None or creature.cell is None:
        return
    for climber in MOUNT.all_tied_to(editor, creature):
        if climber.cell and board.distance(creature.cell, climber.cell) > 1:
            free_cell = board.starting_cell(0, [creature.cell], positions.occupied(editor, climber))
            climber.cell = free_cell or climber.cell
            editor.say(msg("{climber} is carried along", climber=climber))


def drop_if_grip_lost(editor: FightEditor, who: Combatant) -> None:
    """Take a climber off if it cannot act, or its creature is down, gone or too far away."""
    if conditions.find_stored(who, EncountersCondition.MOUNTING) and not _can_keep_grip(editor, who):
        conditions.remove(editor, who, EncountersCondition.MOUNTING)


def _can_keep_grip(reader: FightReader, who: Combatant) -> bool:
    creature = MOUNT.partner_of(reader, who)
    if creature is None or not MOUNT.is_intact(reader, who):
        return False
    if reader.is_out(creature) or reader.forbidding_condition(who, Tag.ACT):
        return False
    # A carried climber is set down on the nearest free cell, which in a crowd may be two away.
    return (reader.distance(who, creature) or 0) <= max(weapons.reach(who.sheet), 2 * FEET_PER_CELL)


def end_if_nobody_climbs(editor: FightEditor, creature: Combatant) -> None:
    """End Mounted and Thrashing once a creature's last climber is off."""
    if conditions.find_stored(creature, EncountersCondition.MOUNTED) and not MOUNT.all_tied_to(
        editor, creature
    ):
        conditions.remove(editor, creature, EncountersCondition.MOUNTED)
        conditions.remove(editor, creature, EncountersCondition.THRASHING, quietly=True)


def _require_creature(reader: FightReader, who: Combatant) -> Combatant:
    creature = MOUNT.partner_of(reader, who)
    if creature is None:
        raise Refusal(msg("{who} is not mounting anyone.", who=who))
    return creature


def dismount(editor: FightEditor, use: ActionUse) -> None:
    """Climb down of one's own accord."""
    who = use.actor
    editor.say(msg("{who} climbs down from {creature}", who=who, creature=_require_creature(editor, who)))
    conditions.remove(editor, who, EncountersCondition.MOUNTING, quietly=True)


def thrash(editor: FightEditor, creature: Combatant) -> None:
    """Mark a creature as trying to dislodge its climbers, until its next turn."""
    already = conditions.find_stored(creature, EncountersCondition.THRASHING) is not None
    thrashing = Condition(
        EncountersCondition.THRASHING, duration=conditions.until_next_turn(editor, creature)
    )
    conditions.add(editor, creature, thrashing, quietly=already)


def shake_off(editor: FightEditor, use: ActionUse) -> None:
    """Spend half the movement to try to dislodge every climber."""
    creature = use.actor
    climbers = MOUNT.all_tied_to(editor, creature)
    if not climbers:
        raise Refusal(msg("Nobody is mounting {who}.", who=creature))
    turns.spend_movement(editor, creature, turns.speed(editor, creature) // 2)
    editor.say(msg("{who} tries to shake free", who=creature), "Half their movement")
    thrash(editor, creature)
    for climber in climbers:
        try_to_dislodge(editor, climber, creature)


def try_to_dislodge(editor: FightEditor, climber: Combatant, creature: Combatant) -> None:
    """Ask a climber to hold on, or throw one that has no Reaction to do it with."""
    if _can_react(editor, climber):
        steps.run(editor, StayMounted(climber.id, creature.id))
    else:
        _throw(editor, climber, creature, "No Reaction to hold on with")


def stay_mounted(editor: FightEditor, use: ActionUse) -> None:
    """Hold on through some danger that the GM has described."""
    _hold_on(editor, use.actor, _require_creature(editor, use.actor))


def _can_react(reader: FightReader, climber: Combatant) -> bool:
    return budget.can_pay(reader, climber, REACTION, EncountersTag.STAY_MOUNTED)


def _hold_on(editor: FightEditor, who: Combatant, creature: Combatant) -> None:
    passed, breakdown = checks.roll_against_ac(editor, who, Skill.ENDURANCE, creature)
    if passed:
        editor.say(msg("{who} stays on {creature}", who=who, creature=creature), breakdown, EventKind.PASS)
    else:
        _throw(editor, who, creature, breakdown)


def _jump_clear(editor: FightEditor, who: Combatant, creature: Combatant) -> None:
    passed, breakdown = checks.roll_against_ac(editor, who, Skill.JUMPING, creature)
    if passed:
        editor.say(
            msg("{who} jumps clear of {creature}", who=who, creature=creature), breakdown, EventKind.PASS
        )
        conditions.remove(editor, who, EncountersCondition.MOUNTING, quietly=True)
    else:
        _throw(editor, who, creature, breakdown)


def _throw(editor: FightEditor, who: Combatant, creature: Combatant, why: Text = "") -> None:
    editor.say(msg("{who} is thrown from {creature}", who=who, creature=creature), why, EventKind.FAIL)
    conditions.remove(editor, who, EncountersCondition.MOUNTING, quietly=True)
    conditions.add(editor, who, Condition(EncountersCondition.PRONE))


class StayMounted(Question, frozen=True, tag="StayMounted"):
    """A climber's Reaction to being shaken or struck."""

    creature: int

    def parties(self) -> Iterable[int]:
        """Name the climber and the creature that it is on."""
        return self.who, self.creature

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Offer to hold on or jump clear, while there is a Reaction for it."""
        who, creature = editor[self.who], editor[self.creature]
        if MOUNT.partner_of(editor, who) is not creature:
            return None
        options = (_HOLD_ON, _JUMP_CLEAR, _LET_GO) if _can_react(editor, who) else (_LET_GO,)
        template = (
            "{who}, you are being thrown from {creature}. Your Reaction buys an Endurance or Jumping check"
        )
        return Prompt(msg(template, who=who, creature=creature), options, options[0].key, topic=MOUNT_TOPIC)

    def answer(self, editor: FightEditor, choice: str) -> None:
        """Spend the Reaction and roll, or fall."""
        who, creature = editor[self.who], editor[self.creature]
        if choice == _LET_GO.key or not _can_react(editor, who):
            _throw(editor, who, creature)
            return
        editor.rules.turns.pay(editor, who, REACTION)
        if choice == HOLD_ON:
            _hold_on(editor, who, creature)
        else:
            _jump_clear(editor, who, creature)
