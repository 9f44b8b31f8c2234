"""What aiming and hiding bring to the attack that ends them."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.abilities import strikes
from bot.engine.flow.editor import FightEditor
from bot.engine.model.attacks import AttackUse
from bot.engine.model.messages import msg
from bot.engine.rules import conditions
from bot.rulesets.raldamain.state import RaldamainCondition, RaldamainSituation, with_details

_SURPRISE = {RaldamainSituation.SURPRISE.value: 1}


def spend_aim(editor: FightEditor, uses: Sequence[AttackUse]) -> Sequence[AttackUse]:
    """End the attacker's aiming and record it on an attack, unless a later part makes the roll."""
    who, attack = editor[uses[0].attacker], uses[0].attack
    aim = conditions.find_stored(who, RaldamainCondition.AIMING)
    if aim is None or (attack.parts and not attack.rolls_to_hit):
        return uses
    conditions.remove(editor, who, RaldamainCondition.AIMING, quietly=True)
    return [with_details(use, aim=aim.number) for use in uses]


def leave_hiding(editor: FightEditor, uses: Sequence[AttackUse]) -> Sequence[AttackUse]:
    """End the attacker's hiding, which makes the attack a surprise unless that was declared either way."""
    first = uses[0]
    who = editor[first.attacker]
    was_hiding = conditions.remove(editor, who, RaldamainCondition.HIDING, quietly=True)
    if not (was_hiding or who.id in editor.ambushers):
        return uses
    can_be_defended = any(part.save or strikes.attacks(editor, part) for part in first.attack.all_parts())
    if RaldamainSituation.SURPRISE in first.situation or not can_be_defended:
        return uses
    editor.require_approval(msg("strike from hiding as a surprise (or declare “no surprise”)"))
    return [_as_surprise(use) for use in uses]


def _as_surprise(use: AttackUse) -> AttackUse:
    """Make a use a surprise, with the later parts of its ability, just as declaring one would."""
    progress = use.progress and replace(use.progress, situation=use.progress.situation | _SURPRISE)
    return replace(use, situation=use.situation | _SURPRISE, progress=progress)
