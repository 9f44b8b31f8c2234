"""Declaring an attack or ability: its cost, its range and its modifiers."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.engine import conditions, strikes
from bot.engine.arena import Arena
from bot.engine.rolls import Term
from bot.engine.ruleset import Strike
from bot.engine.scene import Scene
from bot.engine.stat_line import stat_label
from bot.engine.state import Combatant
from bot.rulesets.encounters import hits, mounting, occasions, spells, turn, weapons
from bot.rulesets.parts import abilities


def can_attack(arena: Arena, who: Combatant) -> bool:
    """Tell whether a combatant has an action to attack with on its turn, or the Reaction off it."""
    if not arena.on_turn(who):
        return turn.able(arena, who, turn.REACTION, "attack")
    if turn.able(arena, who, turn.STANDARD, "attack"):
        return True
    quick = any(each.traits.keys() & {"minor", "offhand"} for each in weapons.attacks(arena, who))
    return quick and turn.able(arena, who, turn.MINOR, "attack")


def declare(scene: Scene, volley: Sequence[Strike]) -> list[Strike]:
    """Check and pay for one use of an attack, and fix its modifiers."""
    volley = [occasions.classified(scene, strike) for strike in volley]
    first = volley[0]
    who, attack = scene[first.attacker], first.attack
    tags = ["ability" if attack.benign else "attack", *(attack.traits.keys() & {"verbal", "gestures"})]
    if weapons.is_spell(attack):
        tags.append("spell")
    strikes.charge(scene, who, occasions.cost(first), *tags)
    spells.cast(scene, who, attack)
    if "reload" in attack.traits:
        scene.require(
            weapons.unloaded(attack) not in who.memory, f"{attack} needs a Reload, which is a Move Action."
        )
        who.memory[weapons.unloaded(attack)] = "yes"
    for strike in volley:
        check_range(scene, strike)
    if not abilities.rolls_to_hit(attack):
        abilities.check_unrolled(scene, first)
        return volley
    scene.require(len(volley) == 1 or "area" in attack.traits, f"{attack} strikes one target at a time.")
    who.memory[weapons.LAST_USED] = attack.name
    return [aim(scene, strike) for strike in volley]


def check_range(scene: Scene, strike: Strike) -> None:
    """Require that the target is near enough, with no wall between."""
    who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
    furthest = weapons.reach(who, attack) if weapons.is_melee(attack) else attack.traits.get("ranged")
    if furthest and strike.distance is not None:
        limit = scene.discreet(who, f", which reaches {furthest} ft")
        scene.require(
            strike.distance <= furthest,
            f"{target} is {strike.distance} ft away: too far for {attack}{limit}.",
        )
    scene.require(not strike.facts.get("blocked"), f"A wall stands between {who} and {target}.")


def aim(scene: Scene, strike: Strike) -> Strike:
    """Fix everything that adds to an attack roll, but for the target's Weakness."""
    who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
    scene.require(who is not target, f"{who} cannot attack themselves.")
    by_stat = attack.to_hit is None and attack.stat
    tags = (attack.stat, "melee" if weapons.is_melee(attack) else "ranged")
    terms = [
        Term(stat_label(attack.stat), who.sheet[attack.stat])
        if by_stat
        else Term("to hit", attack.to_hit or 0),
        *strike.terms,
        *(each for each in scene.terms(who, "attack", *tags) if each.label != "Flanked"),
        *(replace(each, label=f"target {each.label}") for each in scene.terms(target, "attacked", *tags)),
        *_circumstances(scene, strike),
    ]
    conditions.remove(scene, who, "helped", quietly=True)
    if mounting.host(scene, target) is who:
        mounting.thrash(scene, who)
    return replace(strike, terms=tuple(terms))


def _circumstances(arena: Arena, strike: Strike) -> Iterator[Term]:
    """List the advantage that turns on who is attacking whom, or on a declared fact."""
    who, target = arena[strike.attacker], arena[strike.target]
    if strike.facts.get("flanked", arena.has(who, "flanked")):
        yield Term("Flanked", advantage=-1)
    if strike.facts.get("surprise") and not arena.has(target, "surprised"):
        yield Term("target Surprised", advantage=1)
    if (rage := arena.has(who, "enraged")) and rage.source != target.id:
        yield Term("Enraged", advantage=-1)
    if (creature := mounting.host(arena, who)) and arena.has(creature, "thrashing"):
        yield Term("mount Thrashing", advantage=-1)
    for each, label, advantage in ((who, "Invisible", 1), (target, "target Invisible", -1)):
        if arena.has(each, "invisible") and not (arena.has(each, "muddied") or arena.has(each, "wet")):
            yield Term(label, advantage=advantage)


def resolve(scene: Scene, declared: Sequence[Strike]) -> None:
    """Play out each strike in turn, and only then say what the spells cost."""
    for strike in declared:
        who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
        aid = attack.benign or (who.side == target.side and not attack.damage and not attack.save)
        if abilities.rolls_to_hit(attack):
            hits.play(scene, strike)
            abilities.begin(scene, strike)
        elif aid and not attack.heal and "verbal" in attack.traits and scene.has(target, "deafened"):
            scene.say(f"{target} gains nothing from {attack}", "It is verbal, and they are Deafened.")
        else:
            abilities.cast(scene, [strike])
    for caster, attack in {strike.attacker: strike.attack for strike in declared}.items():
        spells.account(scene, scene[caster], attack)
