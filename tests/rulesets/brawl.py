"""Brawl: the smallest whole rule system. The guide to adding a system walks through it."""

from types import MappingProxyType

from msgspec.structs import replace

from bot.engine.model.attacks import AttackRoll, Outcome
from bot.engine.model.condition_rules import ConditionModifier, ConditionRules
from bot.engine.model.messages import Count, msg
from bot.engine.model.rolls import RollModifier
from bot.engine.model.sheet import Attack, Damage
from bot.engine.model.sheet_rules import BuilderPage, Preset, SheetKey, SheetRules
from bot.engine.model.state import Condition
from bot.engine.model.tags import Tag
from bot.engine.rules import budget, conditions
from bot.engine.rules.ability_rules import AbilityRules
from bot.engine.rules.attack_rules import AttackRules
from bot.engine.rules.check_rules import CheckRules
from bot.engine.rules.condition_set import ConditionSet
from bot.engine.rules.health_rules import HealthRules
from bot.engine.rules.map_rules import MapRules
from bot.engine.rules.ruleset import Ruleset
from bot.engine.rules.tables import Action, RuleEntry
from bot.engine.rules.turn_rules import TurnRules
from bot.rulesets.common.menus import number_menu
from bot.rulesets.common.surrender import SURRENDER

BEAT = {"beat": 1}


class BrawlTurns(TurnRules):
    initiative_stat = "grit"
    action_names = MappingProxyType({"beat": "beat"})

    def refresh(self, editor, who):
        who.actions = {"beat": 2}

    def actions_left(self, reader, who):
        return [Count(who.actions["beat"], "beat")]


class BrawlAttacks(AttackRules):
    unarmed = (Attack("Punch", damage=(Damage("1d6"),), id=-1),)

    def has_attack_left(self, reader, who):
        return budget.can_pay(reader, who, BEAT, Tag.ATTACK)

    def pay(self, editor, uses):
        budget.pay(editor, editor[uses[0].attacker], BEAT, Tag.ATTACK)
        return uses

    def gather_modifiers(self, editor, use):
        grit = RollModifier("Grit", editor[use.attacker].sheet["grit"])
        return replace(
            use, modifiers=(grit, *use.modifiers, *editor.modifiers(editor[use.target], Tag.ATTACKED))
        )

    def roll_to_hit(self, editor, use):
        roll = editor.rules.checks.roll(editor, editor[use.attacker], use.modifiers)
        margin = roll.total - 11
        outcome = Outcome.HIT if margin >= 0 else Outcome.MISS
        return AttackRoll(outcome, roll.breakdown, roll.total, roll.natural, margin=margin)


class BrawlAbilities(AbilityRules):
    main_cost = BEAT
    zero_hp_conditions = ("floored",)


class BrawlHealth(HealthRules):
    def go_down(self, editor, who):
        conditions.add(editor, who, Condition("floored"))


class BrawlMap(MapRules):
    unit = "step"

    def move(self, editor, move):
        budget.pay(editor, move.mover, {"beat": move.cost})
        editor.say(msg("{who} shuffles over", who=move.mover))


def max_hp(sheet):
    return sheet["hp"] or 6


def duck(editor, use):
    conditions.add(
        editor, use.actor, Condition("ducking", duration=conditions.until_next_turn(editor, use.actor))
    )


SHEET = SheetRules(
    stats=(SheetKey("grit"),),
    keys=(SheetKey("hp", low=1),),
    traits=(),
    damage_types=(),
    default_save="grit",
    max_hp=max_hp,
    summary=lambda sheet: [f"{max_hp(sheet)} HP"],
    player_errors=lambda sheet: ["Grit is at most 3."] if sheet["grit"] > 3 else [],
    errors=lambda sheet: ["Brawlers have only their fists."] if sheet.attacks else [],
    pages=(BuilderPage("Grit", "Choose your grit.", (number_menu("grit", "Grit", range(5)),)),),
    presets=(Preset("Bruiser", "grit 3", ""),),
    foe=Preset("Lout", "grit 1", ""),
)
CONDITIONS = {
    "ducking": ConditionRules(
        "Punches have disadvantage.", (ConditionModifier((Tag.ATTACKED,), advantage=-1),)
    ),
    "floored": ConditionRules("Out of the brawl.", forbids=(Tag.ACT,), out=True),
}
BRAWL = Ruleset(
    key="brawl",
    title="Brawl",
    credit="An example.",
    sheet=SHEET,
    turns=BrawlTurns(),
    checks=CheckRules(),
    attacks=BrawlAttacks(),
    abilities=BrawlAbilities(),
    health=BrawlHealth(),
    conditions=ConditionSet(CONDITIONS),
    map=BrawlMap(),
    actions=(Action("Duck", "One beat: punches at you have disadvantage.", BEAT, duck), SURRENDER),
    defensive_action="Duck",
    rulings=(RuleEntry("Punch", "One beat: d20 + Grit over 10 deals 1d6."),),
)
