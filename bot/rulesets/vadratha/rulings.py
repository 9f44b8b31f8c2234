"""Situations, house rules and the rest of what `/rules` explains."""

from bot.engine.model.attacks import OPPORTUNITY
from bot.engine.model.condition_rules import RuleBasis
from bot.engine.rules.tables import HouseRule, RuleEntry, Situation
from bot.rulesets.common.vocabulary import WALLS
from bot.rulesets.vadratha.state import VadrathaSituation

SITUATIONS = {
    VadrathaSituation.MOVED: Situation(
        "Blocks moved this turn in all, which limits ranged weapons.", numbered=True
    ),
    OPPORTUNITY: Situation(
        "An opportunity attack, though you are holding an action. With no move on record to provoke it, a "
        "player must ask."
    ),
    **WALLS,
}

HOUSE_RULES = {
    "defence_roll": HouseRule(
        "On a hit the defender rolls d20 + VIT, and avoids it by meeting the attack.", ("off", "on")
    ),
    "naturals": HouseRule(
        "A natural 20 hits and rolls its damage dice twice; a natural 1 misses.", ("off", "on")
    ),
    "heavy_ranged_standing": HouseRule(
        "How a heavy ranged weapon shoots without moving.", ("disadvantage", "normal")
    ),
    "contest_ties": HouseRule("Who wins a tied Grapple, Escape or Shove.", ("initiator", "nothing")),
}

RULING = RuleBasis.RULING
RULINGS = (
    RuleEntry(
        "Stats",
        "Spread 8 points over STR, AGI, VIT, INT and WIS. One stat may reach 4 or 5. One may be dumped "
        "as far as -3, for as many extra points.",
    ),
    RuleEntry(
        "Stats",
        "Points may be left unspent. The limits bind only players' new characters, not NPCs or a GM's edits.",
        RULING,
    ),
    RuleEntry("HP and AC", "HP is 20 + 2 × VIT. Unarmoured AC is 5 + AGI."),
    RuleEntry(
        "HP and AC", "When VIT changes in a fight the maximum follows, and nobody is healed by it.", RULING
    ),
    RuleEntry(
        "Armour",
        "Light armour adds 2 AC. Moderate sets it to 10 and needs STR 2; heavy sets it to 14 and needs "
        "STR 4.",
    ),
    RuleEntry(
        "Shields",
        "With a hand free, a light shield adds 1 AC and a heavy one adds 2. The heavy one needs STR 4.",
    ),
    RuleEntry("Shields", "A shield adds to armour that sets AC, and is not itself armour.", RULING),
    RuleEntry(
        "Weapons",
        "Light weapons deal 1d6, moderate 1d8, heavy 1d12; fists 1d4 and improvised weapons 1d6. You "
        "carry a primary of any mold, a secondary up to moderate, and a light backup.",
    ),
    RuleEntry(
        "Weapons",
        "Ranged weapons use AGI and heavy melee uses STR; other melee uses either. Heavy weapons and "
        "moderate ranged ones take both hands.",
    ),
    RuleEntry(
        "Weapons",
        "Attacking with a stowed weapon swaps to it for a Free Action. The last stat you chose is "
        "remembered; until then the higher is used. Thrown weapons count as light ranged.",
        RULING,
    ),
    RuleEntry("Attack", "Roll d20 + the stat. Meeting the target's AC hits."),
    RuleEntry(
        "Attack",
        "There is no defence roll, and natural 20s and 1s are ordinary numbers. House rules can change both.",
        RULING,
    ),
    RuleEntry(
        "Damage floor",
        "A melee attack by STR raises the lowest damage by STR, up to half the die, and keeps the "
        "highest: STR 2 turns 1d12 into 1d10+2.",
    ),
    RuleEntry(
        "Damage floor",
        "Fists and improvised weapons get the floor too. Negative STR does not lower damage.",
        RULING,
    ),
    RuleEntry(
        "Armour piercing", "A light melee attack by AGI lowers an armoured target's AC by the attacker's AGI."
    ),
    RuleEntry(
        "Armour piercing",
        "AGI still adds to the roll. Piercing can take AC below its unarmoured value, and negative AGI "
        "never raises it.",
        RULING,
    ),
    RuleEntry(
        "Range",
        "Melee reaches 2 blocks. Light, moderate and heavy ranged weapons reach 10, 15 and 20, and "
        "cannot shoot after moving more than 6, 4 and 4. Heavy ones shoot with disadvantage.",
    ),
    RuleEntry(
        "Range", "The limit on moving covers the whole turn, Leap included, even after the shot.", RULING
    ),
    RuleEntry(
        "Advantage", "Roll two d20 and keep the better, or the worse for disadvantage.", RuleBasis.AUTHOR
    ),
    RuleEntry("Advantage", "It never stacks, and any advantage cancels any disadvantage.", RULING),
    RuleEntry("Initiative", "Roll d20 + AGI, highest first. Ties go to the higher AGI, then to rerolls."),
    RuleEntry(
        "Initiative",
        "A late arrival slots in, and waits for the next round if their place has passed.",
        RULING,
    ),
    RuleEntry(
        "Turn", "Each turn has one Main, Bonus, Movement and Free Action. You have one Reaction a cycle."
    ),
    RuleEntry(
        "Turn",
        "Movement can be split. The Reaction returns as your turn starts, and you have it before your first.",
        RULING,
    ),
    RuleEntry("Opportunity attack", "Spend your Reaction to attack an enemy who leaves your melee range."),
    RuleEntry(
        "Opportunity attack",
        "It is one melee attack with what is in hand, and has no other price. With no map, attack off-turn "
        "an enemy who has moved or fled since your turn began. A map offers it instead. Being shoved "
        "provokes none.",
        RULING,
    ),
    RuleEntry(
        "Hold Action",
        "You pay the action at once and the Reaction on the trigger. It resolves after the trigger, and "
        "lapses as your next turn starts.",
        RULING,
    ),
    RuleEntry(
        "Brace",
        "The first attack roll spends it, hit or miss. A shot stopped by the heavy shield does not. The "
        "shield stops any ranged attack that is not marked “magical”, even one that calls for a save.",
        RULING,
    ),
    RuleEntry(
        "Grapple",
        "Whoever starts a contest wins a tie, and the target resists with their better stat. Grappling "
        "takes a free hand, and ends on release, a downing or a shove.",
        RULING,
    ),
    RuleEntry("Saving throw", "Roll d20 + the stat that the ability names. Meeting its DC passes."),
    RuleEntry(
        "Saving throw",
        "The stat is VIT unless one is named. Passing avoids it all, unless the ability says “half”.",
        RULING,
    ),
    RuleEntry("Duration", "A duration of N rounds ends as its user's turn ends, N rounds later."),
    RuleEntry(
        "Duration",
        "It runs on even if the user is downed. The same effect twice keeps the longer time.",
        RULING,
    ),
    RuleEntry("Cooldown", "An ability with cooldown N, used in round 1, is ready in round N + 2.", RULING),
    RuleEntry(
        "Resolve",
        "At 0 HP you are out of the fight, and roll d20 + VIT against DC 15. Pass: stable, regaining 1 + "
        "VIT HP (at least 1). Fail: unstable. A second downing is unstable with no roll.",
    ),
    RuleEntry(
        "Resolve",
        "HP stops at 0 and nobody dies automatically. NPCs roll Resolve only if marked “named”. Kept wounds "
        "keep the count of downings.",
        RULING,
    ),
    RuleEntry(
        "Resolve",
        "Only “revive” brings back the downed, and the downing still counts. One that a “when downed” "
        "ability prevents does not. Going down ends Burning, Bleeding and Poisoned.",
        RULING,
    ),
    RuleEntry(
        "Stats",
        "What an ability adds to a stat counts for rolls, AC, the damage floor, piercing and Shove, but not "
        "for HP.",
        RULING,
    ),
    RuleEntry(
        "Map",
        "A cell is a block, and so is a diagonal. Difficult ground costs 2 blocks, like a slope. Walls "
        "stop attacks; cover does nothing.",
        RULING,
    ),
)
