"""The checks that every attack goes through before the system declares it and the pipeline resolves it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse
from bot.engine.model.messages import msg
from bot.engine.model.refusals import Refusal
from bot.engine.parsing import lookup
from bot.engine.parsing.stat_line import stat_label
from bot.engine.rules import modifiers


def with_map_situation(reader: FightReader, use: AttackUse) -> AttackUse:
    """Fill in from the map whatever was not declared.

    An opportunity attack is left alone, since its target has moved on from where it was provoked.
    """
    if reader.fight.board is None or use.is_opportunity:
        return use
    attacker, target = reader[use.attacker], reader[use.target]
    distance = reader.distance(attacker, target) if use.distance is None else use.distance
    situation = {**reader.rules.map.situation(reader, attacker, target), **use.situation}
    return replace(use, distance=distance, situation=situation)


def declare(editor: FightEditor, uses: Sequence[AttackUse]) -> Sequence[AttackUse]:
    """Check and pay for one attacker's use of an attack on its targets."""
    lookup.refuse_hazards((editor[use.target] for use in uses), editor[uses[0].attacker])
    uses = editor.rules.abilities.events.begin(editor, uses)
    attack, stat = uses[0].attack, uses[0].stat
    if stat and stat not in editor.rules.attacks.stat_choices(attack):
        raise Refusal(
            msg("{attack} does not offer a choice of {stat}.", attack=attack, stat=stat_label(stat))
        )
    declared = editor.rules.attacks.declare(editor, [with_map_situation(editor, use) for use in uses])
    return modifiers.use_up_for_attack(editor, declared)


def resolve_unpaid(editor: FightEditor, uses: Sequence[AttackUse]) -> None:
    """Make attack rolls that a trigger or a later part calls for, whose price and range are settled."""
    rules = editor.rules
    placed = rules.abilities.before_later_attack(editor, [with_map_situation(editor, use) for use in uses])
    with editor.past_refusing():
        gathered = [rules.attacks.gather_modifiers(editor, use) for use in placed]
    if gathered:
        rules.attacks.resolve(editor, modifiers.use_up_for_attack(editor, gathered))


def declare_and_resolve(editor: FightEditor, uses_by_attacker: Sequence[Sequence[AttackUse]]) -> None:
    """Declare every attacker's attacks before any is rolled, so that a refusal spends no dice."""
    declared = [use for uses in uses_by_attacker for use in declare(editor, uses)]
    editor.rules.attacks.resolve(editor, declared)
