"""Choosing what a combatant does next.

The tactic is given a `FightReader`, which has no dice, and gives back the commands that a person could have
typed. Whoever plays them takes the first that the rules accept, and then asks again.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from random import Random

from bot.engine.abilities import strikes, targets
from bot.engine.commands.act import Act
from bot.engine.commands.base import Command
from bot.engine.flow import steps
from bot.engine.flow.reader import FightReader
from bot.engine.model.condition_rules import ConditionRules
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.state import Combatant, PendingQuestion, QuestionKind
from bot.engine.model.tags import Tag
from bot.engine.tactics import options, tempers
from bot.engine.tactics.answering import answer_about_ability
from bot.engine.tactics.expectations import Expectations, reaches_several
from bot.engine.tactics.ground import Ground
from bot.engine.tactics.options import Option
from bot.engine.tactics.outlook import Outlook

# Some things cost nothing, so the rules alone would never end a turn.
MOST_COMMANDS = 30
# How many commands are tried at one moment, before it is taken that nothing can be done.
MOST_TRIES = 12
# What an option keeps of its worth if it takes a move, and if that move leaves an enemy's reach.
_AFTER_MOVING = 0.9
_AFTER_BREAKING_AWAY = 0.4
# What it is worth to close in or back off, as a share of a turn's damage: more than a feeble attack.
_TAKING_POSITION = 0.15
# With no map, an attack that only deals damage is weighed against so many enemies, the first to bring down.
_PLAIN_TARGETS = 2


class Tactic:
    """Plays any combatant. What it remembers only saves time, so the same fight gives the same choice."""

    def __init__(self, defined: Mapping[str, ConditionRules]) -> None:
        self._expectations = Expectations(defined)
        self._abilities: dict[int, tuple[Sheet, list[Attack]]] = {}
        # Varies whom the erratic pick, for a caller who plays one fight many times.
        self.whim = 0

    def commands(self, reader: FightReader, who: Combatant) -> Iterator[Command]:
        """List what a combatant would do next, the best first. With nothing left, its turn is over."""
        if who.conditions and reader.forbidding_condition(who, Tag.ACT):
            return
        chores = list(reader.rules.tactics.chores(reader, who))
        yield from (Act(chore.action, actor=who.id) for chore in chores if chore.worth == inf)
        ready = options.affordable(reader, who, self._known(reader, who))
        ground = Ground(reader, who, who.cell) if reader.fight.board and who.cell else None
        is_afraid = who.sheet[tempers.COWARDLY] and not who.is_hazard and 2 * who.hp <= reader.max_hp(who)
        if not (ready or ground or is_afraid) or (outlook := self._outlook(reader, who)) is None:
            return
        if is_afraid:
            yield from _run(outlook, ground)
        foes = self._foes(outlook)
        if ground:
            choices = list(_choices_on_map(outlook, ready, foes, None if is_afraid else ground, ground))
        else:
            choices = list(_choices_without_map(outlook, ready, foes))
        threat = outlook.prospect(who).threat
        for chore in chores:
            if chore.worth < inf:
                choices.append((chore.worth * threat, [Act(chore.action, actor=who.id)]))
        if ground and not is_afraid:
            choices.append((_TAKING_POSITION * threat, self._take_position(outlook, foes, ground)))
        choices.sort(key=lambda choice: -choice[0])
        for _, commands in choices:
            yield from [commands.command(who)] if isinstance(commands, Option) else commands

    def answer(self, reader: FightReader, pending: PendingQuestion) -> str:
        """Choose the answer to a question. The default is the best defence, and never kills."""
        prompt = pending.prompt
        if prompt.kind is QuestionKind.OFFER:
            return prompt.options[0].key
        if prompt.topic.startswith(steps.ABILITY_TOPIC) or prompt.options[0].key.isdecimal():
            if outlook := self._outlook(reader, reader[pending.who]):
                return answer_about_ability(outlook, pending)
            return prompt.options[0].key
        return prompt.default

    def _known(self, reader: FightReader, who: Combatant) -> list[Attack]:
        if id(who.sheet) not in self._abilities:
            known = reader.rules.attacks.with_unarmed(who.sheet.attacks)
            if who.is_hazard:
                # A rockfall has no fists to fall back on.
                known = [each for each in known if each in who.sheet.attacks]
            self._abilities[id(who.sheet)] = who.sheet, known
        return self._abilities[id(who.sheet)][1]

    def _outlook(self, reader: FightReader, who: Combatant) -> Outlook | None:
        standing = reader.standing()
        sides = {each.side for each in standing}
        if len(sides if who.is_hazard else sides | {who.side}) < 2 or reader.is_out(who):
            return None
        return Outlook(reader, who, standing, self._expectations)

    def _foes(self, outlook: Outlook) -> Sequence[Combatant]:
        """List the enemies in the order that a combatant's temper puts them."""
        reader, who = outlook.reader, outlook.who
        if who.sheet[tempers.RUTHLESS]:
            return sorted(outlook.enemies, key=outlook.health)
        if who.sheet[tempers.BRUTISH]:
            # With no map, the nearest is whoever comes next in the order.
            places = {each.id: place for place, each in enumerate(reader.fight.combatants)}
            return sorted(
                outlook.enemies,
                key=lambda each: (
                    reader.distance(who, each) or 0,
                    (places[each.id] - places[who.id]) % len(places),
                ),
            )
        if who.sheet[tempers.ERRATIC]:
            chance = Random(f"{self.whim} {who.id} {reader.fight.round}")
            return chance.sample(outlook.enemies, len(outlook.enemies))
        return outlook.targets

    def _take_position(
        self, outlook: Outlook, foes: Sequence[Combatant], ground: Ground
    ) -> Iterator[Command]:
        """Close with the enemy, or keep its distance if its best attack is made from afar."""
        reader, who = outlook.reader, outlook.who
        harmful = [each for each in self._known(reader, who) if not (each.benign or each.cooldown)]
        if not (harmful and ground.can_move):
            return
        best = max(harmful, key=lambda each: options.worth_of(outlook, each, foes[:1]))
        furthest = _range_of(reader, who, best)
        nearest = sorted(outlook.targets, key=lambda each: reader.distance(who, each) or 0)
        in_range = next((each for each in nearest if ground.reaches(each, furthest)), None)
        if in_range is None:
            if foes is not outlook.targets:
                yield from ground.towards(foes[:1], furthest)
            yield from ground.towards(nearest, furthest)
        elif reader.rules.abilities.is_ranged(best) and not reader.rules.abilities.is_melee(best):
            yield from ground.back_off(outlook.targets, in_range, furthest)


# What something is worth, and the commands that would each begin it.
_Choice = tuple[float, Option | Iterable[Command]]


def _choices_without_map(
    outlook: Outlook, ready: Sequence[Attack], foes: Sequence[Combatant]
) -> Iterator[_Choice]:
    for ability in ready:
        if foes is not outlook.targets:
            aimed_at = foes[:1]
        else:
            aimed_at = foes if ability.inflicts or ability.effects or ability.parts else foes[:_PLAIN_TARGETS]
        found = list(options.options_for(outlook, ability, aimed_at))
        if not found and len(aimed_at) < len(foes):
            found = list(options.options_for(outlook, ability, foes[len(aimed_at) :]))
        for option in found:
            yield _per_action(outlook.reader, option), option


def _choices_on_map(
    outlook: Outlook, ready: Sequence[Attack], foes: Sequence[Combatant], paths: Ground | None, ground: Ground
) -> Iterator[_Choice]:
    reader, who = outlook.reader, outlook.who
    has_temper = foes is not outlook.targets
    choices: list[tuple[Option, _Choice]] = []
    for ability in ready:
        furthest = _range_of(reader, who, ability)
        most = reader.rules.tactics.furthest_before(reader, who, ability)
        for option in options.options_for(outlook, ability, foes[:8]):
            worth, target = _per_action(reader, option), option.named[0]
            if ground.reaches(target, furthest):
                choices.append((option, (worth, option)))
            elif paths and (moves := paths.into_range(target, furthest, most)):
                worth *= _AFTER_BREAKING_AWAY if ground.threatened else _AFTER_MOVING
                choices.append((option, (worth, moves)))
    attacked = {option.named[0].id for option, _ in choices if not option.ability.benign}
    favourite = next((each for each in foes if each.id in attacked), None)
    for option, choice in choices:
        if option.ability.benign:
            # What lasts a few rounds would be wasted on the walk.
            if attacked or option.ability.heal or ground.threatened or not ground.can_move:
                yield choice
        elif not has_temper or reaches_several(option.ability) or option.named[0] in (favourite, who):
            yield choice


def _per_action(reader: FightReader, option: Option) -> float:
    """Share an option's worth among its actions. One that leaves the main action free goes first."""
    rules = reader.rules.abilities
    cost = rules.cost_of(option.ability)
    if cost == rules.main_cost:
        return option.worth
    actions = sum(cost.get(kind, 0) for kind in rules.main_cost)
    return option.worth / actions if actions else 1000 * option.worth


def _range_of(reader: FightReader, who: Combatant, ability: Attack) -> int | None:
    """Give how near a combatant must be to use an ability on someone."""
    part = options.aimed_part(ability)
    if targets.of(part).burst and not targets.takes_named_target(part):
        return targets.of(part).burst
    return reader.rules.abilities.range_of(who.sheet, strikes.with_weapon(reader, who, part))


def _run(outlook: Outlook, ground: Ground | None) -> Iterator[Command]:
    """Leave the fight. In a system with no action for that, run until cornered and then give up."""
    rules, who = outlook.reader.rules, outlook.who
    if ways_out := [each for each in rules.actions if each.leaves_fight and not each.concedes]:
        yield Act(ways_out[0].name, actor=who.id)
        return
    if ground:
        yield from ground.run_away(outlook.targets)
    if ground is None or ground.can_move:
        yield Act(rules.concession.name, actor=who.id)
