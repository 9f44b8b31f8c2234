"""Changing HP and conditions by hand."""

import re

from msgspec.structs import replace

from bot.dice import formula
from bot.engine.commands.base import Command
from bot.engine.flow import offered_attacks
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.sealed_dice import DiceStream
from bot.engine.model.attacks import DamageDealt
from bot.engine.model.condition_rules import DEAD
from bot.engine.model.messages import msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant, Condition
from bot.engine.parsing import lookup
from bot.engine.parsing.attack_line import read_condition, read_formula, read_value
from bot.engine.parsing.lookup import CombatantRef
from bot.engine.parsing.names import fold, pick, plain
from bot.engine.rules import conditions, health

# As arithmetic, -10-2 is 12 damage; as a sign and an amount, it is 8.
_SUM_AFTER_MINUS = re.compile(r"- ?\d+(?: ?[+-] ?\d+)+")


def _targets(
    editor: FightEditor, wanted: CombatantRef, action: str, *, may_help: bool = True
) -> list[Combatant]:
    """Find the targets of an edit, which players make freely only on their own, and never in a duel."""
    if not editor.by_gm and not lookup.played_by(editor, editor.inputs.member):
        raise Refusal(f"Only a GM or someone in this fight can {action}.")
    targets = lookup.find_all(editor, wanted)
    if editor.fight.duel or (may_help and editor.checks_declarations):
        editor.require_approval(msg("{action}", action=action))
    elif any(who.owner != editor.user for who in targets):
        editor.require_approval(msg("{action} of someone else", action=action))
    if not editor.by_gm:
        offered_attacks.mark_due_first(
            editor, actors=lookup.played_by(editor, editor.inputs.member), targets=targets
        )
    return targets


def _puts_out_of_fight(editor: FightEditor, condition: Condition) -> bool:
    """Tell whether a condition, or one that it implies, keeps its bearer out of the fight."""
    condition_rules = editor.in_force(condition).rules
    return condition_rules.out or any(
        editor.in_force(Condition(name)).rules.out for name in condition_rules.implies
    )


def _amount(change: str) -> str:
    """Read the dice after the sign of a change of HP. The sign applies to their whole total."""
    if change[:1] not in ("+", "-"):
        raise Refusal("Begin the change with a sign: -7 is damage, and +2d4 is healing.")
    if _SUM_AFTER_MINUS.fullmatch(change):
        amount = change[1:].strip()
        raise Refusal(
            f"“{change}” can be read two ways. Write the total, or -({amount}) for {amount} damage."
        )
    dice = read_formula(change[1:])
    if formula(dice).mean < 0:
        raise Refusal("Give one sign, and then an amount above 0: -7 is damage, and +2d4 is healing.")
    return dice


class ChangeHp(Command, frozen=True, tag="ChangeHp"):
    """Deal damage or heal, through resistances and the zero-HP flow."""

    title = "/hp"
    audited = True

    target: CombatantRef
    change: str
    type: str = ""

    def run(self, editor: FightEditor) -> None:
        """Roll once for each target."""
        change = plain(self.change)
        # Damage of a type heals whoever absorbs it.
        may_help = not change.startswith("-") or bool(self.type)
        targets = _targets(editor, self.target, "change the HP", may_help=may_help)
        lookup.refuse_hazards(targets)
        dice = _amount(change)
        kind = self.type and pick(self.type, editor.rules.sheet.damage_types, "damage type")
        if kind and change[0] == "+":
            raise Refusal("Healing has no damage type. For damage, begin the change with a minus sign.")
        stream = DiceStream.GM_EDITS if editor.by_gm or editor.inputs.overruled else DiceStream.OWN_EDITS
        for who in targets:
            with editor.rolling_from(stream):
                roll = editor.roll(who, dice)
            if change[0] == "+":
                health.heal(editor, who, roll.total, msg("By hand: {roll}", roll=roll))
            else:
                health.deal_direct_damage(
                    editor, who, DamageDealt(roll.total, kind, msg("By hand: {roll}", roll=roll))
                )


class AddCondition(Command, frozen=True, tag="AddCondition"):
    """Put on a built-in condition, one of the server's own, or any label."""

    title = "/condition add"

    target: CombatantRef
    name: str
    rounds: int = 0
    value: str = ""
    source: CombatantRef | None = None

    def run(self, editor: FightEditor) -> None:
        """Put it on each target."""
        targets = _targets(editor, self.target, "change the conditions")
        name, value = editor.typed(read_condition(self.name)), self.value and read_value(self.value)
        source = _implied_source(editor, targets) if self.source is None else lookup.find(editor, self.source)
        for who in targets:
            new = conditions.from_name(editor, name, who, source, self.rounds, value)
            old = conditions.find_stored(who, new.name)
            if len(who.conditions) >= conditions.MAX_CONDITIONS and not old:
                problem = "{who} is at the limit of {most} conditions."
                raise Refusal(msg(problem, who=who, most=conditions.MAX_CONDITIONS))
            condition_rules = editor.in_force(new).rules
            # A mere label shows any value, and a system's own details may give one a use.
            if value and condition_rules.summary and not (condition_rules.takes_value or new.system):
                problem = "{condition} has no use for a value. For how long it lasts, use “rounds”."
                raise Refusal(msg(problem, condition=editor.in_force(new)))
            if _puts_out_of_fight(editor, new) or condition_rules.earned:
                editor.require_approval(msg("make someone {condition}", condition=editor.in_force(new)))
            elif old and not _is_own_to_change(who, old):
                editor.require_approval(msg("change {condition}", condition=editor.in_force(old)))
            if old and not _is_own_to_change(who, old) and (self.source is None or new.source == old.source):
                new = _renewed(old, new)
            conditions.add(editor, who, replace(new, from_gm=editor.by_gm))


def _is_own_to_change(who: Combatant, condition: Condition) -> bool:
    """Tell whether its bearer put a condition on, other than through an ability that says what it does."""
    is_mere_duration = condition.is_ability and condition.rules is None
    return condition.source == who.id and (condition.attack is None or is_mere_duration)


def _is_own_to_shed(who: Combatant, condition: Condition) -> bool:
    """Let a bearer end what their own ability gave them, unless that is one of its drawbacks."""
    if condition.source == who.id and condition.is_ability and condition.rules:
        return not condition.rules.has_drawback
    return _is_own_to_change(who, condition)


def _implied_source(editor: FightEditor, targets: list[Combatant]) -> Combatant | None:
    """Find who caused a condition when nobody was named, or None if it is the GM's own doing."""
    acting = [editor[each] for each in editor.fight.acting]
    if editor.by_gm:
        # A GM is most likely recording what the acting combatant did, unless it is one of the targets.
        return acting[0] if acting and not any(who in acting for who in targets) else None
    mine = lookup.played_by(editor, editor.inputs.member)
    return next((who for who in (*acting, *mine) if who in mine), None)


def _renewed(old: Condition, new: Condition) -> Condition:
    """Keep a repeated condition tied to whatever put it on, which may also be what ends it."""
    tied = replace(new, source=old.source, attack=old.attack, is_ability=old.is_ability)
    tied.effect_number = old.effect_number
    if new.system:
        return tied
    return replace(tied, system=old.system, detail=old.detail, rules=new.rules or old.rules)


class RemoveCondition(Command, frozen=True, tag="RemoveCondition"):
    """Take a condition off."""

    title = "/condition remove"

    target: CombatantRef
    name: str

    def run(self, editor: FightEditor) -> None:
        """Take it off each target that has it."""
        targets = _targets(editor, self.target, "change the conditions")
        borne = [active for who in targets for active in editor.conditions(who)]
        if not borne:
            raise Refusal("There are no conditions there to remove.")
        name = pick(self.name, (active.condition.name for active in borne), "condition there")
        bearers = [(who, found) for who in targets if (found := conditions.find_stored(who, name))]
        if not bearers:
            causes = [active for active in borne if fold(name) in active.rules.implies]
            if causes:
                problem = "{condition} follows from {cause}. Remove that instead."
                raise Refusal(msg(problem, condition=name.title(), cause=causes[0]))
            raise Refusal(f"{name.title()} follows from the state of the fight.")
        for who, condition in bearers:
            if condition.name == DEAD:
                editor.require_gm(msg("bring back the dead"))
            elif _puts_out_of_fight(editor, condition) or not _is_own_to_shed(who, condition):
                editor.require_approval(msg("shed {condition}", condition=editor.in_force(condition)))
            conditions.remove(editor, who, name)
            if condition.name == DEAD and who.hp <= 0:
                health.heal(editor, who, 1 - who.hp, "Brought back")
