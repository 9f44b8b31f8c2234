"""Using an ability outside a fight, by staging one in which it is the user's turn."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.abilities import possessions
from bot.engine.commands.joining import Join
from bot.engine.flow.decide import stand_in_die
from bot.engine.flow.dry_runs import SilentEditor
from bot.engine.flow.editor import CommandInput
from bot.engine.flow.reader import Member
from bot.engine.model.effects import Note
from bot.engine.model.inventory import Supplies
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant, Fight
from bot.engine.rules import roster
from bot.engine.rules.ruleset import Ruleset


def stage(
    rules: Ruleset, house: dict[str, str], present: Sequence[tuple[int, Join]], supplies: Supplies
) -> Fight:
    """Put members' characters side by side, with their wounds. It is the first one's turn."""
    fight = Fight(rules.key, 0, house, round=1)
    editor = SilentEditor(fight, rules, CommandInput(Member(present[0][0]), stand_in_die))
    for member, join in present:
        name = roster.free_name(join.name, roster.taken_names(editor))
        who = roster.new_combatant(editor, name, roster.PARTY, join.sheet, member)
        who.character = join.character
        possessions.restock(editor, who, supplies)
        if fight.combatants:
            _drop_triggers(who)
        roster.add_to_order(editor, who)
        rules.turns.arrive(editor, who)
    user = fight.combatants[0]
    user.done, fight.acting = True, [user.id]
    # The turn starts before the wounds are on, so that its upkeep neither heals nor worsens them.
    rules.turns.start_turn(editor, user)
    for who, (_, join) in zip(fight.combatants, present, strict=True):
        roster.restore_fully(editor, who)
        if join.wounds:
            join.wounds.inflict(who)
    return fight


def _drop_triggers(who: Combatant) -> None:
    """Leave only the passives of someone who is not there to answer for, or pay for, anything else."""
    passives = (replace(each, also=()) for each in who.sheet.attacks if each.passive)
    who.sheet = replace(who.sheet, attacks=tuple(passives))


def harmless_options(ability: Attack) -> dict[str, Attack]:
    """List the ways in which a command can use an ability and hurt nobody, by the answer that picks each.

    An ability with no `or` has just one way to be used.
    """
    if not ability.is_active:
        return {}
    first = replace(ability, alternatives=(), also=())
    others = (replace(each, parts=(*each.parts, *ability.parts)) for each in ability.alternatives)
    return {
        str(number): option
        for number, option in enumerate((first, *others), 1)
        if option.benign and not any(part.damage or part.inflicts for part in option.all_parts())
    }


def count_choices(ability: Attack) -> int:
    """Count the parts of an ability that have an `or`."""
    return sum(bool(part.alternatives) for part in replace(ability, also=()).all_parts())


def heals(ability: Attack) -> bool:
    """Tell whether any part of an ability gives back HP."""
    return any(part.heal for part in ability.all_parts())


def has_note(ability: Attack) -> bool:
    """Tell whether an ability does something that is left to the table."""
    return any(isinstance(effect, Note) for part in ability.all_parts() for effect in part.effects)
