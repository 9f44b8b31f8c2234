"""Strikes and abilities: their cost, their range, the roll against AC, and what they provoke."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from bot.engine import health, strikes
from bot.engine.arena import Arena
from bot.engine.events import Kind
from bot.engine.names import fold
from bot.engine.rolls import Term, signed
from bot.engine.ruleset import Strike
from bot.engine.scene import Scene
from bot.engine.sheet import Attack
from bot.engine.stat_line import stat_label
from bot.engine.state import Combatant
from bot.rulesets.parts import abilities
from bot.rulesets.parts.damage import roll_damage
from bot.rulesets.runes import gear, movement, pool, rolling, threat, upkeep
from bot.rulesets.runes.movement import hexes
from bot.rulesets.runes.rolling import Degree

_MOST_STEPS = 2


def attacks(arena: Arena, who: Combatant) -> list[Attack]:
    """List what a combatant can attack with. Off-turn, a Strike that can take an opening comes first."""
    own = who.sheet.attacks
    fist = [gear.FIST] if all(fold(attack.name) != "fist" for attack in own) else []
    reacting = [] if arena.on_turn(who) else threat.ready_weapons(arena, who)
    return sorted([*own, *fist], key=lambda attack: (attack not in reacting, attack.benign))


def can_attack(arena: Arena, who: Combatant) -> bool:
    """Tell whether a combatant has an action on its turn, or an Attack of Opportunity off it."""
    if arena.on_turn(who):
        return pool.able(arena, who, pool.ACTION, "attack")
    return threat.may_react(arena, who) and bool(threat.lethal(arena, who))


def armour_class(arena: Arena, who: Combatant) -> int:
    """Give a combatant's AC as things stand."""
    return who.sheet["ac"] + sum(term.flat for term in arena.terms(who, "defence"))


def declare(scene: Scene, volley: Sequence[Strike]) -> list[Strike]:
    """Check and pay for one use of an attack, and fix its modifiers."""
    first = volley[0]
    who, attack = scene[first.attacker], first.attack
    off_turn = not scene.on_turn(who) and "action" in gear.cost(attack) and gear.rolls_to_hit(attack)
    opportunity = bool(first.facts.get(strikes.OPPORTUNITY, off_turn))
    tags = [*["attack"] * (not attack.benign), *["strike"] * gear.is_strike(attack), *gear.provoking(attack)]
    tags += [f"{part} casting" for part in gear.has(attack, *gear.CASTING)]
    cost = gear.cost(attack)
    if opportunity:
        seized, cost = threat.seize(scene, first)
        volley = [seized, *volley[1:]]
    pool.charge(scene, who, cost, *tags)
    penalties = [_range_penalty(scene, strike) for strike in volley]
    if not gear.rolls_to_hit(attack):
        abilities.check_unrolled(scene, first)
        return list(volley)
    scene.require(len(volley) == 1 or gear.has(attack, "area"), f"{attack} strikes one target at a time.")
    repeated = Term("multiple attacks", 0 if opportunity else _repeat_penalty(scene, who, attack))
    return [_aim(scene, strike, repeated, far) for strike, far in zip(volley, penalties, strict=True)]


def _repeat_penalty(scene: Scene, who: Combatant, attack: Attack) -> int:
    """Count an attack made on its user's turn, and give what the earlier ones take off it."""
    if not scene.on_turn(who):
        return 0
    earlier = who.tally.get("attacks", 0)
    who.tally["attacks"] = earlier + 1
    step = max(int(scene.house("multiple_attack_penalty")) - len(gear.has(attack, "agile")), 0)
    return -step * min(earlier, _MOST_STEPS)


def _range_penalty(scene: Scene, strike: Strike) -> Term:
    """Require that the target is within reach or range, and give what the distance takes off."""
    who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
    scene.require(not strike.facts.get("blocked"), f"A wall stands between {who} and {target}.")
    distance, kind = strike.distance or 0, next(iter(gear.has(attack, *gear.RANGES)), "")
    away = f"{target} is {hexes(distance)} away"
    reach = threat.reach(scene, who, attack)
    if gear.is_melee(attack) and (distance <= reach or not kind or strike.facts.get(strikes.OPPORTUNITY)):
        scene.require(distance <= reach, f"{attack} reaches {hexes(reach)}, and {away}.")
    elif kind:
        increment, ignored = attack.traits[kind], gear.volley(attack)
        furthest = increment * (gear.INCREMENTS.get(kind, 1) + ignored)
        scene.require(distance <= furthest, f"{attack} carries {hexes(furthest)} at most, and {away}.")
        if kind in gear.INCREMENTS:
            beyond = max(ceil(distance / increment) - ignored - 1, 0)
            return Term(f"range ({hexes(distance)}{', volley' if ignored else ''})", -beyond)
    return Term("range")


def _aim(scene: Scene, strike: Strike, *penalties: Term) -> Strike:
    who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
    scene.require(who is not target, f"{who} cannot attack themselves.")
    stat = attack.stat if attack.to_hit is None else ""
    base = Term(stat_label(stat), who.sheet[stat]) if stat else Term("to hit", attack.to_hit or 0)
    conditioned = scene.terms(who, "attack", stat) + scene.terms(target, "attacked")
    return replace(strike, terms=(base, *penalties, *strike.terms, *conditioned))


def resolve(scene: Scene, declared: Sequence[Strike]) -> None:
    """Play out each strike, and only then whatever reactions they provoke."""
    for strike in declared:
        if gear.has(strike.attack, *gear.RECURRING):
            upkeep.begin_recurring(scene, strike)
        elif gear.rolls_to_hit(strike.attack):
            _roll(scene, strike)
            abilities.begin(scene, strike)
        else:
            abilities.cast(scene, [strike])
    for attacker in dict.fromkeys(strike.attacker for strike in declared):
        _provoke(scene, [strike for strike in declared if strike.attacker == attacker])


def _provoke(scene: Scene, volley: Sequence[Strike]) -> None:
    first = volley[0]
    who, traits, said = scene[first.attacker], gear.provoking(first.attack), first.facts.get("threatened")
    if not traits or said == 0:
        return
    if risk := movement.provokes(scene, *traits):
        scene.say(f"{who} is open to reactions", risk)
    near = [
        (scene[strike.target], 0 if said else strike.distance or 0)
        for strike in volley
        if said or strike.distance not in (None, scene.distance(who, scene[strike.target]))
    ]
    threat.provoke(scene, who, declared=near)


def _roll(scene: Scene, strike: Strike) -> None:
    who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
    roll, ac = rolling.d20(scene, who, strike.terms), armour_class(scene, target)
    notes = [f"AC {signed(term.flat)} {term.label}" for term in scene.terms(target, "defence") if term.flat]
    if shift := rolling.shift(scene, roll):
        notes.append(f"natural {roll.natural}: one degree {'better' if shift > 0 else 'worse'}")
    working = f"{roll}{scene.discreet(target, f' against AC {ac}')}" + "".join(f" ({each})" for each in notes)
    degree = rolling.degree(scene, roll, ac)
    means = f"{attack}, as an Attack of Opportunity" if strike.facts.get(strikes.OPPORTUNITY) else attack
    if degree < Degree.SUCCESS:
        scene.say(f"{who} misses {target} with {means}", working, Kind.MISS)
        return
    critical = degree is Degree.CRITICAL_SUCCESS
    scene.say(f"{who} {'critically ' * critical}hits {target} with {means}", working, Kind.HIT)
    if gear.passes_through(attack, target.sheet):
        scene.say(
            f"{target} is unharmed", scene.discreet(target, "Incorporeal, and the attack is not magical")
        )
        return
    harms = roll_damage(scene, strike)
    if critical:
        harms = [each._replace(amount=2 * each.amount, working=f"{each.working}, doubled") for each in harms]
    health.harm(scene, target, *harms)
    abilities.land(scene, strike)
