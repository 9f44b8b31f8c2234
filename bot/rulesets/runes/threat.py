"""Who threatens whom, and the Attacks of Opportunity that follow."""

from collections.abc import Container, Mapping, Sequence

from msgspec.structs import replace

from bot.engine.flow import offered_attacks
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.map import positions
from bot.engine.map.grid import Cell
from bot.engine.model.attacks import BLOCKED, OPPORTUNITY, AttackUse, Offer
from bot.engine.model.messages import Text, msg
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant, QuestionKind
from bot.engine.model.tags import Tag
from bot.engine.model.text import listed
from bot.engine.rules import budget
from bot.engine.rules.budget import Cost
from bot.engine.rules.tables import ActionUse
from bot.rulesets.common import opportunity
from bot.rulesets.runes import mounts, weapons
from bot.rulesets.runes.state import (
    ONE_REACTION,
    RunesActionKind,
    RunesCombatant,
    RunesSituation,
    RunesTag,
    RunesTrait,
    sheet_number,
    state_of,
    update_state,
)

# Threatening.


def reach(reader: FightReader, who: Combatant, attack: Attack) -> int:
    """Count the hexes that a melee attack reaches. A rider has the mount's natural reach."""
    return sheet_number(mounts.mount_or_self(reader, who).sheet, "reach") + weapons.extra_reach(attack)


def lethal_strikes(reader: FightReader, who: Combatant, distance: int = 0) -> list[Attack]:
    """List the melee Strikes with which a combatant could now deal lethal damage, this far away."""
    if reader.forbidding_condition(who, Tag.ACT, Tag.ATTACK, RunesTag.STRIKE):
        return []
    return [
        attack
        for attack in who.sheet.attacks
        if weapons.is_lethal_melee_strike(attack) and (not distance or distance <= reach(reader, who, attack))
    ]


def threatened_reach(reader: FightReader, who: Combatant) -> int:
    """Count the hexes that a combatant threatens."""
    return max((reach(reader, who, attack) for attack in lethal_strikes(reader, who)), default=0)


def _threatening_strikes(
    reader: FightReader, who: Combatant, target: Combatant, distance: int
) -> list[Attack]:
    strikes = lethal_strikes(reader, who, distance)
    return [attack for attack in strikes if weapons.can_hurt(attack, target.sheet)]


def can_attack_off_turn(reader: FightReader, who: Combatant) -> bool:
    """Tell whether a combatant has Attack of Opportunity, with a reaction and a weapon for it."""
    if not sheet_number(who.sheet, "opportunity"):
        return False
    has_reaction = budget.can_pay(reader, who, ONE_REACTION, Tag.ATTACK, RunesTag.STRIKE)
    return has_reaction and bool(lethal_strikes(reader, who))


# Provoking.


def warning(reader: FightReader, *traits: RunesTrait) -> Text:
    """Say that an activity with these traits provokes, unless a map will show whom."""
    if reader.fight.board:
        return ""
    return msg("{traits}: provokes anyone threatening", traits=listed(traits).capitalize())


def provoke_by_action(editor: FightEditor, use: ActionUse) -> None:
    """Let an action provoke. Its targets, if any, are enemies declared to be threatening."""
    declared = {enemy.id: use.distance or 0 for enemy in use.targets}
    if declared and editor.fight.board:
        if use.distance == editor.distance(use.actor, use.target):
            # On a map a name alone declares nothing: it is as likely to be whom a spell is aimed at.
            declared = {}
        else:
            editor.require_consent()
            message = msg(
                "Declared for {who}: distance {distance}", who=use.actor, distance=use.distance or 0
            )
            editor.say(message)
    provoke(editor, use.actor, declared=declared)


def provoke_by_attack(editor: FightEditor, uses: Sequence[AttackUse]) -> None:
    """Let one attacker's use of an attack or ability provoke, as its traits say that it does."""
    who, threatened = editor[uses[0].attacker], uses[0].situation.get(RunesSituation.THREATENED)
    if threatened == 0:
        # “no threatened” was declared.
        return
    if why := warning(editor, *weapons.provoking_traits(uses[0].attack)):
        editor.say(msg("{who} is open to reactions", who=who), why)
    declared = {}
    for use in uses:
        if threatened:
            declared[use.target] = 0
        elif use.attack.targets and use.attack.targets.burst:
            # A burst's distance is that of its centre, which says nothing of who stands near its user.
            continue
        elif use.distance is not None and use.distance != editor.distance(who, editor[use.target]):
            declared[use.target] = use.distance
    provoke(editor, who, declared=declared)


def provoke(
    editor: FightEditor,
    who: Combatant,
    *,
    cells: Sequence[Cell] | None = None,
    declared: Mapping[int, int] | None = None,
    among: Container[int] | None = None,
) -> None:
    """Give one opening to each enemy who threatens an activity, and offer it to those known to be in reach.

    `cells` are where it happened, if not where the actor stands. `declared` holds distances by the enemy's
    id, and overrides the map. `among` saves measuring to enemies who are known to be out of reach.
    """
    if cells is None:
        cells = [who.cell] if who.cell else []
    for enemy in editor.enemies_who_see(who):
        if among is not None and enemy.id not in among:
            continue
        if declared and enemy.id in declared:
            _give_opening(editor, enemy, who, declared[enemy.id], offered=True)
        elif editor.fight.board is None:
            _give_opening(editor, enemy, who, 0, offered=False)
        elif (distance := _nearest_in_reach(editor, enemy, cells)) is not None:
            _give_opening(editor, enemy, who, distance, offered=True)


def _nearest_in_reach(reader: FightReader, enemy: Combatant, cells: Sequence[Cell]) -> int | None:
    """Measure to the closest of some cells that an enemy threatens, if it threatens any."""
    if enemy.cell is None:
        return None
    board, furthest = positions.board_of(reader), threatened_reach(reader, enemy)
    in_reach = (cell for cell in cells if positions.reaches(reader, enemy, furthest, cell))
    return min((board.distance(enemy.cell, cell) for cell in in_reach), default=None)


def _give_opening(
    editor: FightEditor, enemy: Combatant, provoker: Combatant, distance: int, *, offered: bool
) -> None:
    strikes = _threatening_strikes(editor, enemy, provoker, distance)
    if not strikes:
        # A player may try a Strike that cannot hurt an NPC, since a refusal would give its traits away.
        may_try = editor.has_secret_stats(provoker) and threatened_reach(editor, enemy) >= max(distance, 1)
        if not may_try:
            return
    opportunity.add_opening(enemy, provoker, distance)
    if distance != state_of(enemy).provoked_at:
        update_state(enemy, provoked_at=distance)
    if strikes and offered:
        use = AttackUse(enemy.id, provoker.id, strikes[0], offer=Offer(distance=distance))
        offered_attacks.offer(editor, use)


# Taking the attack.


def hold_reactions(editor: FightEditor, who: Combatant) -> None:
    """As a turn starts, set aside last round's reactions for open offers, so that a quick turn loses none."""
    unspent, questions = who.actions[RunesActionKind.REACTION], editor.fight.questions
    if unspent and any(each.who == who.id and each.prompt.kind is QuestionKind.OFFER for each in questions):
        who.system = RunesCombatant(held_reactions=unspent)


def _is_from_last_round(reader: FightReader, use: AttackUse) -> bool:
    """Tell whether an attack was offered before its maker's turn started, which cleared their openings."""
    return use.offer is not None and use.target not in reader[use.attacker].openings


def offer_still_stands(reader: FightReader, use: AttackUse) -> bool:
    """Tell whether an offered weapon would still threaten, with a reaction of that round to pay for it."""
    holder = reader[use.attacker]
    if _is_from_last_round(reader, use) and not state_of(holder).held_reactions:
        return False
    distance = use.offer.distance if use.offer else None
    strikes = _threatening_strikes(reader, holder, reader[use.target], distance or 0)
    return any(attack.id == use.attack.id for attack in strikes)


def take_opportunity(editor: FightEditor, use: AttackUse) -> tuple[AttackUse, Cost]:
    """Check an Attack of Opportunity, and give it as it stood when provoked, with what is left to pay."""
    who = editor[use.attacker]
    _require_threat(editor, use)
    provoked_at = use.offer.distance if use.offer else None
    if _is_from_last_round(editor, use):
        update_state(who, held_reactions=state_of(who).held_reactions - 1)
        return _as_provoked(editor, use, provoked_at), {}
    recorded = _claim_opening(editor, use)
    return _as_provoked(editor, use, recorded if provoked_at is None else provoked_at), ONE_REACTION


def _require_threat(editor: FightEditor, use: AttackUse) -> None:
    who, target, attack = editor[use.attacker], editor[use.target], use.attack
    if not sheet_number(who.sheet, "opportunity"):
        why = editor.secret_for(who, ", and does not have Attack of Opportunity")
        editor.add_broken_rule(msg("{who} cannot take that opening{why}.", who=who, why=why))
    # What cannot hurt an NPC is one of its secrets, which a player learns only by striking it.
    might_hurt = editor.has_secret_stats(target) or weapons.can_hurt(attack, target.sheet)
    if not (might_hurt and use.is_unlimited and weapons.is_lethal_melee_strike(attack)):
        rule = (
            "Off their turn, {who} needs a lethal melee Strike that can hurt {target}, "
            "and {attack} is not one."
        )
        editor.add_broken_rule(msg(rule, who=who, target=target, attack=attack))


def _claim_opening(editor: FightEditor, use: AttackUse) -> int | None:
    """Use up one opening, and give the distance at which it was provoked if there was one."""
    who, target = editor[use.attacker], editor[use.target]
    is_ridden = mounts.rider_of(editor, target) is not None
    if is_ridden:
        rule = "{target} is being ridden, so a reaction to its movement targets the rider."
    else:
        rule = (
            "{target} has given {who} no opening. Each move, intricate or manipulate activity within reach "
            "gives one, and a Step gives none."
        )
    why_not = msg(rule, target=target, who=who)
    if opening := opportunity.claim(editor, use, why_not, on_any_turn=True):
        return opening.distance
    if is_ridden and not use.offer:
        # Declaring an opportunity is no way round this rule.
        editor.add_broken_rule(why_not)
    return None


def _as_provoked(reader: FightReader, use: AttackUse, provoked_at: int | None) -> AttackUse:
    """Make an attack from where its target was when it provoked, unless another distance was declared."""
    situation = use.situation | {OPPORTUNITY: 1}
    measured = reader.distance(reader[use.attacker], reader[use.target])
    if use.distance not in (None, measured):
        return replace(use, situation=situation)
    if provoked_at is None:
        return replace(use, situation=situation, distance=measured)
    return replace(use, situation=situation | {BLOCKED: 0}, distance=provoked_at)
