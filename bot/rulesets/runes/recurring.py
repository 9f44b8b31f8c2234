"""Abilities that take effect at the start or the end of each of their target's turns."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.engine.abilities.values import Scope
from bot.engine.flow import steps
from bot.engine.flow.attack_pipeline import AttackInProgress
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.steps import Step
from bot.engine.model.attacks import AttackRoll, AttackUse, Outcome
from bot.engine.model.condition_rules import ConditionRules, RuleBasis, TurnPhase
from bot.engine.model.events import EventKind
from bot.engine.model.messages import msg
from bot.engine.model.state import Combatant, Condition
from bot.engine.rules import abilities, checks, conditions
from bot.rulesets.runes import weapons
from bot.rulesets.runes.state import Recurring, RunesTrait

_SUMMARIES = {
    TurnPhase.START: "Takes effect at the start of each of their turns.",
    TurnPhase.END: "Takes effect at the end of each of their turns.",
}


def roll(editor: FightEditor, attack: AttackInProgress) -> Iterable[Step]:
    """Start an ability that has just been used, or else roll one turn's effect of it."""
    use = attack.use
    if not isinstance(use.system, Recurring):
        _start(editor, use)
        return ()
    if use.attack.save:
        # The turn cannot wait for an answer, so the save rolls itself.
        return abilities.SavingThrow(use.target, attack).answer(editor, checks.SAVE)
    return [attack.rolled(AttackRoll(Outcome.HIT))]


def _start(editor: FightEditor, use: AttackUse) -> None:
    target, ability = editor[use.target], use.attack
    phase = TurnPhase.START if RunesTrait.EACH_START in ability.traits else TurnPhase.END
    condition = abilities.own_condition(editor, use, target, ability.duration, None)
    rules = ConditionRules(_SUMMARIES[phase], noun=True, basis=RuleBasis.RULING)
    conditions.add(editor, target, replace(condition, system=Recurring(phase), rules=rules))


def take_effect(editor: FightEditor, who: Combatant, condition: Condition) -> None:
    """Send one turn's effect down the attack pipeline, or end the ability if its user no longer has it."""
    user = editor.source_of(condition)
    known = user.sheet.attacks if user else ()
    ability = next((each for each in known if each.id == condition.attack and weapons.recurs(each)), None)
    if user is None or ability is None:
        conditions.remove(editor, who, condition.name, "Its creator no longer keeps it up.")
        return
    editor.say(msg("{ability} takes effect on {who}", ability=ability, who=who), kind=EventKind.CONDITION)
    if ability.dc_formula:
        ability = replace(ability, dc=Scope(editor, user, who).number(ability.dc_formula))
    # The ability's duration is not that of a condition which it inflicts.
    effect = AttackUse(user.id, who.id, replace(ability, duration=0), system=condition.system)
    steps.run(editor, AttackInProgress(effect))
