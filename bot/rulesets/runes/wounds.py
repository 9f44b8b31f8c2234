"""Damage, healing, going down at 0 HP, and which conditions take."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import conditions, health
from bot.engine.effects import DEAD
from bot.engine.events import Kind
from bot.engine.ruleset import Harm
from bot.engine.scene import Scene
from bot.engine.state import Combatant, Condition
from bot.rulesets.parts.damage import merged
from bot.rulesets.runes import mounts, statuses


def harm(scene: Scene, who: Combatant, blow: Sequence[Harm]) -> None:
    """Deal a blow. Upkeep tests for 0 HP after persistent damage, once any healing has had its turn."""
    felt = [part for part in blow if not who.sheet[f"immune {part.type}"]]
    for part in blow:
        if part not in felt:
            scene.say(f"{who} takes no {part.type} damage", part.working + scene.discreet(who, ", immune"))
    if felt:
        health.lose(scene, who, merged(felt))
        if felt[0].condition not in statuses.PERSISTENT:
            fall_if_spent(scene, who)


def fall_if_spent(scene: Scene, who: Combatant) -> None:
    """Mark a combatant at 0 HP as down, and start the GM's dying counter."""
    if who.hp <= 0 and not scene.has(who, "down") and not scene.has(who, DEAD):
        conditions.add(scene, who, Condition("down"), quietly=True)
        conditions.add(scene, who, Condition("dying", value="1"), quietly=True)
        scene.say(
            f"{who} is down", "Dying 1. The GM keeps the count, and it never kills by itself.", Kind.DOWN
        )


def _rise_if_able(scene: Scene, who: Combatant) -> None:
    if who.hp > 0 and scene.has(who, "down"):
        for name in ("dying", "down"):
            conditions.remove(scene, who, name, quietly=True)
        scene.say(f"{who} is back in the fight", kind=Kind.HEAL)


def heal(scene: Scene, who: Combatant, amount: int, working: str) -> None:
    """Heal, which brings back someone who is down."""
    health.gain(scene, who, amount, working)
    _rise_if_able(scene, who)


def hp_edited(scene: Scene, who: Combatant, before: int) -> None:
    """Follow a GM's edit of HP down or up."""
    fall_if_spent(scene, who)
    if before <= 0:
        _rise_if_able(scene, who)


def admit(scene: Scene, who: Combatant, new: Condition) -> Condition | None:
    """Give a counted condition its number, and keep the particulars of one that is repeated."""
    if new.name == "minion" and not mounts.may_serve(scene, who, scene.present.get(new.source or 0)):
        scene.say(f"{who} does not become a minion", "The source must be its master, who is nobody's minion.")
        return None
    old = conditions.stored(who, new.name)
    if old and old.data and not new.data:
        new = replace(new, data=old.data, detail=old.detail, effect=old.effect)
    poison = statuses.is_poison(new)
    if poison and not new.detail:
        new = statuses.with_particulars(new, {})
    if poison and old:
        # A second dose does not put off the next save.
        new.data = new.data | {"turns": old.data.get("turns", 0)}
    if not (poison or new.name in statuses.COUNTED or statuses.fades(new)):
        return new
    if new.value and not new.value.isdecimal():
        roll = scene.roll(who, new.value)
        scene.say(f"{who} rolls for {scene.in_force(new)}", roll)
        new.value = str(max(roll.total, 1))
    if old and new.name == "dying":
        who.conditions.remove(old)
    return replace(new, value=new.value or "1")
