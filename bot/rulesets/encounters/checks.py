"""The d20, with advantage as a flat 3, and the defences that it is rolled against."""

from collections.abc import Mapping

from bot.dice import Advantage
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.sealed_dice import DiceStream
from bot.engine.model.attacks import AttackUse
from bot.engine.model.messages import Text, joined
from bot.engine.model.rolls import Roll
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant
from bot.engine.model.tags import Tag
from bot.engine.rules import checks, conditions
from bot.engine.rules.check_rules import CheckRules
from bot.rulesets.common.defence import FixedDefence, fixed_defence
from bot.rulesets.encounters import sheet
from bot.rulesets.encounters.state import EncountersCondition, EncountersTag, Skill

# The DC of a check when nobody has set one.
USUAL_DC = 10


class EncountersChecks(CheckRules):
    """Advantage adds 3, and a table may let it stack."""

    def advantage(self, house_rules: Mapping[str, str]) -> Advantage:
        """Count advantage once, unless the house rule says that it stacks."""
        stacks = house_rules.get("advantage_stacks") == "yes"
        return Advantage.STACKED_THREE if stacks else Advantage.FLAT_THREE


def defence_aimed_at(attack: Attack) -> str:
    """Name the defence that an attack meets in place of AC, if any."""
    return next((name for trait, name in sheet.DEFENCES.items() if trait in attack.traits), "")


def defence(reader: FightReader, who: Combatant, use: AttackUse | None = None) -> FixedDefence:
    """Give AC, or the defence that an attack meets, as it stands. AC stands in for one that a sheet lacks."""
    name = defence_aimed_at(use.attack) if use else ""
    title = name.title() or "AC"
    if name in who.sheet.numbers:
        return fixed_defence(reader, who, who.sheet[name], name, title=title, use=use)
    ac = fixed_defence(reader, who, sheet.base_ac(who.sheet), EncountersTag.AC, title=title, use=use)
    rend = conditions.find_stored(who, EncountersCondition.REND)
    if rend is None:
        return ac
    lost = who.sheet["armour"]
    if rend.value:
        lost = min(rend.number, lost) if lost else rend.number
    # The amount would give away an NPC's armour bonus.
    change = joined(["−", reader.secret_for(who, lost), "Rend"], " ")
    return FixedDefence(ac.total - lost, [*ac.changes, change], title)


def roll_skill(editor: FightEditor, who: Combatant, skill: Skill) -> Roll:
    """Roll a check to move, mount or hold on."""
    with editor.rolling_from(DiceStream.MOVEMENT):
        return checks.roll_stat(editor, who, skill, Tag.CHECK)


def roll_against_ac(editor: FightEditor, who: Combatant, skill: Skill, rival: Combatant) -> tuple[bool, Text]:
    """Roll a skill against someone's AC, and give whether it passed, with its arithmetic."""
    roll, ac = roll_skill(editor, who, skill), defence(editor, rival)
    return editor.rules.checks.succeeds(editor, roll, ac.total), ac.against(editor, rival, roll)
