"""Changing HP and conditions by hand."""

from bot.engine import conditions, health, lookup
from bot.engine.attack_line import read_condition, read_formula, read_value
from bot.engine.commands.base import Command
from bot.engine.effects import DEAD
from bot.engine.lookup import Who
from bot.engine.names import fold, pick, plain
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Harm
from bot.engine.scene import Scene
from bot.engine.state import Combatant, Condition


def _targets(scene: Scene, wanted: Who, deed: str) -> list[Combatant]:
    """Find the targets of an edit, which players make freely only on their own, and never in a duel."""
    duel = scene.fight.duel
    if not scene.by_gm and not lookup.played_by(scene, scene.context.actor):
        raise Refusal(f"Only a GM or someone in this fight can {deed}.")
    targets = lookup.find_all(scene, wanted)
    if duel or any(who.owner != scene.user for who in targets):
        scene.require_leave(deed if duel else f"{deed} of someone else")
    return targets


def _decides_fate(scene: Scene, condition: Condition) -> bool:
    """Tell whether a condition, or one that it implies, keeps its bearer out of the fight."""
    effect = scene.in_force(condition).effect
    return effect.out or any(scene.in_force(Condition(name)).effect.out for name in effect.implies)


class ChangeHp(Command, frozen=True):
    """Deal damage or heal, through resistances and the zero-HP flow."""

    title = "/hp"
    audited = True

    target: Who
    change: str
    type: str = ""

    def run(self, scene: Scene) -> None:
        """Roll once for each target."""
        targets = _targets(scene, self.target, "change the HP")
        change = plain(self.change)
        if change[:1] not in ("+", "-"):
            raise Refusal("Begin the change with a sign: -7 is damage, and +2d4 is healing.")
        dice = read_formula(change[1:])
        kind = self.type and pick(self.type, scene.rules.sheet.damage_types, "damage type")
        if kind and change[0] == "+":
            raise Refusal("Healing has no damage type. For damage, begin the change with a minus sign.")
        for who in targets:
            roll = scene.roll(who, dice)
            if change[0] == "+":
                health.heal(scene, who, roll.total, f"By hand: {roll}")
            else:
                health.harm(scene, who, Harm(roll.total, kind, f"By hand: {roll}"))


class AddCondition(Command, frozen=True):
    """Put on a built-in condition, one of the server's own, or any label."""

    title = "/condition add"

    target: Who
    name: str
    rounds: int = 0
    value: str = ""
    source: Who | None = None

    def run(self, scene: Scene) -> None:
        """Put it on each target."""
        targets = _targets(scene, self.target, "change the conditions")
        name, value = read_condition(self.name), self.value and read_value(self.value)
        named = None if self.source is None else lookup.find(scene, self.source)
        mine = [who for who in lookup.played_by(scene, scene.context.actor) if not scene.by_gm]
        acting = [scene[each] for each in scene.fight.acting]
        # A player's effect is their own even off-turn; a GM's belongs to whoever is acting.
        implied = [who for who in acting if who in mine] or mine or acting
        for who in targets:
            source = named or (implied[0] if implied else who)
            new = conditions.named(scene, name, who, source, self.rounds, value)
            if len(who.conditions) >= conditions.MAX_CONDITIONS and not conditions.stored(who, new.name):
                raise Refusal(f"{who} is at the limit of {conditions.MAX_CONDITIONS} conditions.")
            if _decides_fate(scene, new):
                scene.require_leave(f"make someone {scene.in_force(new)}")
            elif (old := conditions.stored(who, new.name)) and old.source not in (None, who.id):
                scene.require_leave(f"change {scene.in_force(old)}")
            conditions.add(scene, who, new)


class RemoveCondition(Command, frozen=True):
    """Take a condition off."""

    title = "/condition remove"

    target: Who
    name: str

    def run(self, scene: Scene) -> None:
        """Take it off each target that has it."""
        targets = _targets(scene, self.target, "change the conditions")
        borne = [active for who in targets for active in scene.conditions(who)]
        if not borne:
            raise Refusal("There are no conditions there to remove.")
        name = pick(self.name, (active.condition.name for active in borne), "condition there")
        bearers = [(who, found) for who in targets if (found := conditions.stored(who, name))]
        if not bearers:
            causes = [active for active in borne if fold(name) in active.effect.implies]
            cause = f"{causes[0]}. Remove that instead" if causes else "the state of the fight"
            raise Refusal(f"{name.title()} follows from {cause}.")
        for who, condition in bearers:
            if condition.name == DEAD:
                scene.require_gm("bring back the dead")
            elif _decides_fate(scene, condition) or condition.source not in (None, who.id):
                scene.require_leave(f"shed {scene.in_force(condition)}")
            conditions.remove(scene, who, name)
            if condition.name == DEAD and who.hp <= 0:
                health.heal(scene, who, 1 - who.hp, "Brought back")
