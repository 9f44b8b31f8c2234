"""Who may use a saved action ahead of an attack, and with what."""

from collections.abc import Sequence

from bot.engine.abilities import prices, strikes, values
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse
from bot.engine.model.messages import msg
from bot.engine.model.parts import Recipient, Targets
from bot.engine.model.sheet import Attack
from bot.engine.model.state import AnswerOption, Combatant
from bot.engine.rules import conditions
from bot.rulesets.raldamain import reactions, turns, weapons
from bot.rulesets.raldamain.state import (
    RaldamainActionKind,
    RaldamainCondition,
    RaldamainSituation,
    RaldamainTrait,
    Watching,
    attack_details,
    state_of,
)

_MOST_INTERRUPTS_OFFERED = 5
_ONE_FRIEND = (Targets(Recipient.SELF), Targets(Recipient.ALLY))


def who_may_interrupt(reader: FightReader, declared: Sequence[AttackUse]) -> dict[int, AttackUse]:
    """Find the targets and watchers whose saved action comes first, each with the attack as it sees it."""
    first, holders = declared[0], dict[int, AttackUse]()
    if first.is_rider and any(strikes.attacks(reader, part) for part in first.attack.parts):
        # It only pays for the attack that follows, which is the one to interrupt.
        return holders
    for who in reader.fight.combatants:
        saved = who.conditions and conditions.find_stored(who, RaldamainCondition.SAVED_ACTION)
        if not saved or any(use.attacker == who.id for use in declared):
            continue
        seen = next((use for use in declared if use.target == who.id), first)
        watching = isinstance(saved.system, Watching) and who.side != reader[first.attacker].side
        if (watching or seen.target == who.id) and _has_priority(reader, who, seen):
            holders[who.id] = seen
    return holders


def _has_priority(reader: FightReader, holder: Combatant, use: AttackUse) -> bool:
    """Tell whether a saved action would come before an attack."""
    if use.attack.benign or reader.has(holder, RaldamainCondition.SURPRISED):
        return False
    if use.situation.get(RaldamainSituation.FEINT) or use.situation.get(RaldamainSituation.SURPRISE):
        return False
    if attack_details(use).from_saved_action:
        order = reader.fight.combatants
        return order.index(holder) < order.index(reader[use.attacker])
    return True


def ways_to_interrupt(reader: FightReader, who: Combatant, incoming: AttackUse) -> dict[str, AttackUse]:
    """List the ways in which a combatant could spend its saved action ahead of an attack, by answer key."""
    standard = RaldamainActionKind.STANDARD
    if not turns.uses_saved_action(reader, who, {standard: 1}) or reader.forbidding_condition(who, standard):
        return {}
    if reader.is_out(reader[incoming.attacker]) or was_stopped(reader, incoming):
        return {}
    ways = [
        use
        for use in reactions.ways_to_respond(reader, who, incoming)
        if _can_interrupt(reader, who, use.attack)
    ]
    armed = [use for use in ways if use.attack.id != weapons.UNARMED.id]
    if any(weapons.is_ordinary(use.attack) for use in armed):
        ways = armed
    # Naming an NPC's abilities would give them away.
    most = 1 if reader.has_secret_stats(who) else _MOST_INTERRUPTS_OFFERED
    return {f"interrupt {n}" if n > 1 else "interrupt": use for n, use in enumerate(ways[:most], 1)}


def _can_interrupt(reader: FightReader, who: Combatant, attack: Attack) -> bool:
    """Tell whether an ability can be paid for, and used at one press with nothing left to check."""
    if reader.rules.abilities.cost_of(attack) != turns.STANDARD_ACTION:
        return False
    if attack.traits.get(RaldamainTrait.MP, 0) > who.pools["mp"] or not prices.can_pay(reader, who, attack):
        return False
    if attack.is_simple:
        return True
    if attack.tests or attack.alternatives or any(map(values.reads_target, attack.all_parts())):
        return False
    return attack.targets is None or (attack.benign and attack.targets in _ONE_FRIEND)


def answer_options(reader: FightReader, who: Combatant, incoming: AttackUse) -> list[AnswerOption]:
    ways = ways_to_interrupt(reader, who, incoming)
    if len(ways) == 1:
        return [AnswerOption(key, "Interrupt") for key in ways]
    return [AnswerOption(key, msg("Interrupt with {attack}", attack=use.attack)) for key, use in ways.items()]


def was_stopped(reader: FightReader, use: AttackUse) -> bool:
    """Tell whether an interrupt has made an attack void."""
    return state_of(reader[use.attacker]).stopped_attack == attack_details(use).token
