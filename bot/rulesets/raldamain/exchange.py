"""What comes between declaring an attack and rolling it: saved actions, and the choice of defence.

A saved action comes before the attack that it interrupts. Anyone who may use one is asked before the attack
enters the pipeline, except that its only target is asked along with the defences, to save a question.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.engine.abilities import prices, strikes, triggers, values
from bot.engine.flow import declaring, steps
from bot.engine.flow.attack_pipeline import AttackInProgress, AttackQuestion
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import Question, Step
from bot.engine.model.attacks import AttackUse
from bot.engine.model.condition_rules import DEAD
from bot.engine.model.messages import Message, Text, joined, msg, series
from bot.engine.model.parts import Recipient, Targets
from bot.engine.model.rolls import RollModifier
from bot.engine.model.sheet import Attack
from bot.engine.model.state import AnswerOption, Combatant, Prompt
from bot.engine.model.tags import Tag
from bot.engine.rules import abilities, conditions
from bot.rulesets.raldamain import defences, reactions, rolls, turns, weapons
from bot.rulesets.raldamain.state import (
    DefenceRoll,
    RaldamainActionKind,
    RaldamainCondition,
    RaldamainSituation,
    RaldamainTrait,
    Watching,
    attack_details,
    state_of,
    with_details,
)

_MOST_INTERRUPTS_OFFERED = 5
_ONE_FRIEND = (Targets(Recipient.SELF), Targets(Recipient.ALLY))
_DEFENCE_OPTIONS = {defence: AnswerOption(defence.value, defence.title()) for defence in DefenceRoll}
_TAKE_IT = AnswerOption("take", "Take it")
_KEEP_IT = AnswerOption("wait", "Keep it")


def plan(editor: FightEditor, declared: Sequence[AttackUse]) -> list[Step]:
    """Prepare one attack on all its targets, and list the steps that play it out.

    Uses by several attackers make one joint attack.
    """
    first = declared[0]
    joint = any(use.attacker != first.attacker for use in declared)
    uses = _prepare(editor, declared, joint=joint)
    holders = _who_may_interrupt(editor, declared)
    asked: list[Step] = []
    if holders:
        # A joint attack goes on whatever becomes of one attacker.
        token = 0 if joint else editor.new_token()
        only_target = uses[0].target if len(uses) == 1 and first.attack.rolls_to_hit else None
        uses = [with_details(use, token=token, target_may_interrupt=only_target in holders) for use in uses]
        asked = [
            ChooseInterrupt(holder, with_details(seen, token=token))
            for holder, seen in holders.items()
            if holder != only_target
        ]
    # An attack that is settled at once is told by its outcome alone.
    if not joint and (asked or any(_waits_for_defence(editor, use) for use in uses)):
        editor.say(_warning(editor, uses))
    return [*asked, LaunchAttack(tuple(uses))]


def _prepare(editor: FightEditor, declared: Sequence[AttackUse], *, joint: bool) -> Sequence[AttackUse]:
    if not declared[0].attack.rolls_to_hit:
        return declared
    if not joint:
        return [defences.prepare_single_attack(editor, use) for use in declared]
    attackers = [editor[each] for each in dict.fromkeys(use.attacker for use in declared)]
    targets = [editor[each] for each in dict.fromkeys(use.target for use in declared)]
    editor.require(len(targets) == 1, msg("A joint attack has one target."))
    template = "{attackers} make a joint attack on {targets}"
    editor.say(msg(template, attackers=series(attackers), targets=series(targets)))
    groups = [[use for use in declared if use.target == target.id] for target in targets]
    return [defences.prepare_joint_attack(editor, group) for group in groups]


def _warning(reader: FightReader, uses: Sequence[AttackUse]) -> Message:
    attacker, attack = reader[uses[0].attacker], uses[0].attack
    if not attack.rolls_to_hit:
        return msg("{attacker} is about to use {attack}", attacker=attacker, attack=attack)
    targets = series(reader[use.target] for use in uses)
    return msg(
        "{attacker} attacks {targets} with {attack}", attacker=attacker, targets=targets, attack=attack
    )


def _who_may_interrupt(reader: FightReader, declared: Sequence[AttackUse]) -> dict[int, AttackUse]:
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


def _interrupts(reader: FightReader, who: Combatant, incoming: AttackUse) -> dict[str, AttackUse]:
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


def _interrupt_options(reader: FightReader, who: Combatant, incoming: AttackUse) -> list[AnswerOption]:
    ways = _interrupts(reader, who, incoming)
    if len(ways) == 1:
        return [AnswerOption(key, "Interrupt") for key in ways]
    return [AnswerOption(key, msg("Interrupt with {attack}", attack=use.attack)) for key, use in ways.items()]


def _interrupt(editor: FightEditor, who: Combatant, incoming: AttackUse, choice: str) -> list[Step]:
    """Spend a saved action ahead of an attack, in the way chosen."""
    declared = declaring.declare(editor, [_interrupts(editor, who, incoming)[choice]])
    return [*plan(editor, declared), AfterInterrupt(incoming.attacker, attack_details(incoming).token)]


def was_stopped(reader: FightReader, use: AttackUse) -> bool:
    """Tell whether an interrupt has made an attack void."""
    return state_of(reader[use.attacker]).stopped_attack == attack_details(use).token


class ChooseInterrupt(Question, frozen=True, tag="raldamain interrupt"):
    """The chance to use a saved action before an attack of which its holder is not the only target."""

    incoming: AttackUse

    def parties(self) -> Iterable[int]:
        """Name the holder and the attacker."""
        return self.who, self.incoming.attacker

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask while there is something that the holder could do."""
        who, attacker = editor[self.who], editor[self.incoming.attacker]
        if not (options := _interrupt_options(editor, who, self.incoming)):
            return None
        text = msg("{who}, use your saved action before {attacker} attacks?", who=who, attacker=attacker)
        return Prompt(text, (*options, _KEEP_IT), _KEEP_IT.key)

    def answer(self, editor: FightEditor, choice: str) -> Iterable[Step]:
        """Go first, or let the attack through."""
        who = editor[self.who]
        if choice != _KEEP_IT.key:
            return _interrupt(editor, who, self.incoming, choice)
        editor.say(msg("{who} keeps their saved action", who=who))
        return ()


class AfterInterrupt(Step, frozen=True, tag="raldamain after interrupt"):
    """The check, once an interrupt is over, on whether it stopped the attack with this token."""

    attacker: int
    token: int

    def parties(self) -> Iterable[int]:
        """Name the attacker who was interrupted."""
        return (self.attacker,)

    def run(self, editor: FightEditor) -> None:
        """Void the attack if its attacker can no longer make it."""
        who = editor[self.attacker]
        if self.token and (editor.is_out(who) or editor.forbidding_condition(who, Tag.ACT, Tag.ATTACK)):
            state_of(who).stopped_attack = self.token
            editor.say(msg("The attack of {who} never lands", who=who))


class LaunchAttack(Step, frozen=True, tag="raldamain launch"):
    """An attack entering the pipeline, once everyone who was asked first has answered."""

    # One for each target.
    uses: tuple[AttackUse, ...]

    def parties(self) -> Iterable[int]:
        """Name the attacker."""
        return (self.uses[0].attacker,)

    def run(self, editor: FightEditor) -> Iterable[Step]:
        """Send it on. Several targets each answer in their own time; a single one holds up what follows."""
        uses = [use for use in self.uses if use.target in editor.present]
        if not uses or was_stopped(editor, self.uses[0]):
            return ()
        if not uses[0].attack.rolls_to_hit:
            abilities.announce_use(editor, uses)
        if len(self.uses) == 1:
            return [AttackInProgress(uses[0])]
        for use in uses:
            steps.run(editor, AttackInProgress(use))
        return ()


def target_has_choice(reader: FightReader, use: AttackUse) -> bool:
    """Tell whether an attack's target has a defence to roll, or a saved action to use."""
    return bool(attack_details(use).defences or _target_interrupts(reader, use))


def _target_interrupts(reader: FightReader, use: AttackUse) -> list[AnswerOption]:
    details = attack_details(use)
    if not details.target_may_interrupt or details.undefended:
        return []
    return _interrupt_options(reader, reader[use.target], use)


def _waits_for_defence(reader: FightReader, use: AttackUse) -> bool:
    target = reader[use.target]
    return steps.is_asked(target, _defence_topic(reader, target)) and target_has_choice(reader, use)


def _defence_topic(reader: FightReader, who: Combatant) -> str:
    """Give the topic of a defence question. No standing order answers for the holder of a saved action."""
    return "" if reader.has(who, RaldamainCondition.SAVED_ACTION) else rolls.DEFENCE_TOPIC


class ChooseDefence(AttackQuestion, frozen=True, tag="raldamain defence"):
    """The target's choice of how to meet an attack. Nothing is rolled until it is made."""

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Offer the legal defences, the best by default, and any interrupts."""
        who, use = editor[self.who], self.attack.use
        if editor.has(who, DEAD):
            return None
        allowed = attack_details(use).defences
        if allowed:
            options = [_DEFENCE_OPTIONS[defence] for defence in allowed]
            default = max(allowed, key=lambda defence: defences.average(allowed[defence])).value
        else:
            options, default = [_TAKE_IT], _TAKE_IT.key
        options += _target_interrupts(editor, use)
        return Prompt(self._text(editor), tuple(options), default, topic=_defence_topic(editor, who))

    def _text(self, reader: FightReader) -> Message:
        who, use = reader[self.who], self.attack.use
        details = attack_details(use)
        if details.defences:
            odds = [_describe_defence(defence, modifiers) for defence, modifiers in details.defences.items()]
            choices = reader.secret_for(who, msg(": {odds}", odds=joined(odds, "; ")))
        else:
            choices = msg(": no roll, being {why}", why=details.no_defence)
        if details.joint:
            return msg("{who}, defend against a joint attack{choices}", who=who, choices=choices)
        template = "{who}, defend against the {attack} of {attacker}{choices}"
        return msg(template, who=who, attack=use.attack, attacker=reader[use.attacker], choices=choices)

    def withdrawn(self) -> Iterable[Step]:
        """End the attack, since it has nobody left to hit."""
        return ()

    def answer(self, editor: FightEditor, choice: str) -> Iterable[Step]:
        """Roll, or let the saved action go first and then come back to the attack."""
        attack, use = self.attack, self.attack.use
        if choice == _TAKE_IT.key:
            return [attack.rolled(rolls.roll_unopposed(editor, use))]
        if choice in _DEFENCE_OPTIONS:
            return [rolls.roll_opposed(editor, attack, DefenceRoll(choice))]
        resumed = replace(attack, use=with_details(use, target_may_interrupt=False))
        who = editor[self.who]
        # A ward that is raised in time counts against this attack, as a trigger's would.
        is_ward = (chosen := _interrupts(editor, who, use)[choice].attack).benign and not chosen.is_simple
        going_on = triggers.resuming(editor, resumed) if is_ward else resumed
        return [*_interrupt(editor, who, use, choice), going_on]


def _describe_defence(defence: DefenceRoll, modifiers: Sequence[RollModifier]) -> Text:
    """Write a defence that is yet to be rolled: `Dodge +2 DEX, +1d6 cover`."""
    flat = [msg("{flat:+} {label}", flat=each.flat, label=each.label) for each in modifiers if each.flat]
    dice = [
        msg("{dice:+}d6 {label}", dice=each.advantage, label=each.label)
        for each in modifiers
        if each.advantage
    ]
    return msg("{defence} {modifiers}", defence=defence.title(), modifiers=joined(flat + dice) or "+0")
