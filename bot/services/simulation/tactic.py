"""What everyone does with a turn: the hardest-hitting attacks that the rules allow, on random enemies."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from time import monotonic
from typing import NamedTuple

from bot.engine import menus
from bot.engine.commands.attack import MakeAttack
from bot.engine.commands.lifecycle import NextTurn
from bot.engine.flow.editor import FightEditor
from bot.engine.model.state import Combatant, Fight, pack
from bot.engine.rules import roster
from bot.services.simulation.simulated_fight import SimulatedFight, unsealed_dice

TRIALS_PER_ATTACK = 24
# Some attacks cost nothing, so the rules alone would never end the turn.
MOST_USES = 10
_PRACTICE_TARGETS = 4
_ENDLESS_HP = 10**9


class AttackChoice(NamedTuple):
    """An attack that a combatant may pick."""

    name: str
    # It can still be made once the ordinary attacks are spent, as with a bonus action.
    spare: bool = False
    # It can be made more than once in a turn.
    repeats: bool = True
    # False for an ability that finds its own targets, for which its user is named.
    is_aimed: bool = True

    def command(self, attacker: int, enemy: int) -> MakeAttack:
        """Make the command that uses it."""
        return MakeAttack(enemy if self.is_aimed else attacker, self.name, attacker)


class Rankings:
    """Ranks attacks once for each sheet on each side, until a deadline after which it only lists them."""

    def __init__(self, until: float) -> None:
        self._until = until
        self._by_sheet: dict[bytes, list[AttackChoice]] = {}
        self._by_id: dict[int, list[AttackChoice]] = {}

    def of(self, editor: FightEditor, who: Combatant) -> list[AttackChoice]:
        """Give a combatant's attacks, the best first."""
        # From one run to the next, the same id may be another creature, or have another form.
        if who.summoning or who.form:
            return self._of_sheet(editor, who)
        if who.id not in self._by_id:
            self._by_id[who.id] = self._of_sheet(editor, who)
        return self._by_id[who.id]

    def _of_sheet(self, editor: FightEditor, who: Combatant) -> list[AttackChoice]:
        # Two players with one preset differ only in who is the author of its attacks.
        if (kind := pack((who.side, roster.as_written(who.sheet)))) not in self._by_sheet:
            has_time = monotonic() < self._until and editor.enemies(who)
            self._by_sheet[kind] = ranked_attacks(editor, who) if has_time else listed_attacks(editor, who)
        return self._by_sheet[kind]


def attack(simulated: SimulatedFight, who: int, choices: Sequence[AttackChoice], chance: Random) -> None:
    """Use each attack in order, for as long as the rules allow and the fight lasts."""
    for choice in choices:
        for _ in range(MOST_USES if choice.repeats else 1):
            editor = simulated.editor
            if who not in editor.fight.acting:
                return
            attacker = editor[who]
            if not (choice.spare or editor.rules.attacks.has_attack_left(editor, attacker)):
                break
            if not simulated.attempt(choice.command(who, _target(editor, attacker, chance))):
                break
            if editor.victors() is not None:
                return


def _target(editor: FightEditor, attacker: Combatant, chance: Random) -> int:
    others = [who for who in editor.fight.combatants if who.side != attacker.side]
    # Drawing again is quicker than asking after everyone, and a fight that lasts has an enemy standing.
    while editor.is_out(target := chance.choice(others)):
        others.remove(target)
    return target.id


def listed_attacks(editor: FightEditor, who: Combatant) -> list[AttackChoice]:
    """List a combatant's attacks in the system's own order, leaving out healing and other aid."""
    harmful = (each for each in editor.rules.attacks.known(editor, who) if not each.benign)
    return [AttackChoice(each.name, is_aimed=menus.most_targets(editor, who, each) > 0) for each in harmful]


def ranked_attacks(editor: FightEditor, who: Combatant) -> list[AttackChoice]:
    """Order a combatant's attacks by trying each, since only the system knows what its keywords are worth."""
    practice = _practice_fight(editor, [who, *editor.enemies(who)[:_PRACTICE_TARGETS]])
    attacker, *targets = (each.id for each in practice.editor.present.values() if not each.summoning)
    choices = listed_attacks(editor, who)
    choices.sort(key=lambda each: -_damage(practice.editor, attacker, each, targets))
    fresh = pack(practice.editor.fight)
    attack(practice, attacker, choices, Random(0))
    spent = pack(practice.editor.fight)

    def allowed(fight: bytes, choice: AttackChoice, times: int) -> bool:
        simulated = SimulatedFight(fight, editor.rules, editor.inputs)
        return all(simulated.attempt(choice.command(attacker, targets[0])) for _ in range(times))

    return [each._replace(spare=allowed(spent, each, 1), repeats=allowed(fresh, each, 2)) for each in choices]


def _practice_fight(editor: FightEditor, fighters: Sequence[Combatant]) -> SimulatedFight:
    """Begin a fight between fresh copies of these combatants, with the first to act."""
    practice = SimulatedFight(
        pack(Fight(editor.fight.system, 0, editor.fight.house)), editor.rules, editor.inputs
    )
    for place, each in enumerate(fighters):
        stand_in = roster.new_combatant(practice.editor, str(place), each.side, each.sheet, each.owner)
        stand_in.npc, stand_in.hp = each.npc, _ENDLESS_HP
        roster.enter(practice.editor, [stand_in], initiative=len(fighters) - place)
    practice.do(NextTurn())
    return practice


def _damage(practice: FightEditor, attacker: int, choice: AttackChoice, targets: Sequence[int]) -> int:
    packed, damage = pack(practice.fight), 0
    for trial in range(TRIALS_PER_ATTACK):
        # Every attack meets the same luck, so a few trials tell the better from the worse.
        simulated = SimulatedFight(
            packed, practice.rules, replace(practice.inputs, dice=unsealed_dice(Random(trial)))
        )
        simulated.attempt(choice.command(attacker, targets[trial % len(targets)]))
        damage += simulated.editor[attacker].dealt
    return damage
