"""Time working out the **Attack** and **Act** menus, in each system: `python -m benchmarks.menus`."""

from functools import partial
from time import process_time
from timeit import repeat

from benchmarks.rig import print_table
from bot.engine import menus
from bot.engine.commands.joining import AddNpcs
from bot.engine.commands.lifecycle import NextTurn, OpenFight
from bot.engine.flow.decide import decide, stand_in_die
from bot.engine.flow.editor import CommandInput
from bot.engine.flow.reader import Member
from bot.engine.model.state import Fight
from bot.engine.rules.ruleset import Ruleset
from bot.rulesets.registry import RULESETS

GM = CommandInput(Member(1, staff=True), stand_in_die)
FIVE_ABILITIES = (
    "Drain: +5 2d6, on hit self heal dealt/2",
    "Ward: ally temp 1d6+2, uses 2",
    "Spines: when hit by melee, attacker auto 2",
    "Bloodrage: passive, if hp < maxhp/2, gives deals +2",
    "Thick hide: passive, gives takes -1",
)


def fight_of_ten(rules: Ruleset, abilities: tuple[str, ...]) -> Fight:
    """Begin a fight between two sides of five typical foes, who each have these abilities too."""
    foe, fight = rules.sheet.foe, Fight(rules.key, salt=1)
    attacks = "; ".join([foe.attacks, *abilities])
    sides = [AddNpcs(side, foe.stats, attacks, 5, side, initiative=10) for side in ("red", "blue")]
    for command in (OpenFight(), *sides, NextTurn()):
        fight = decide(fight, rules, command, GM).fight
    return fight


def milliseconds(rules: Ruleset, abilities: tuple[str, ...]) -> list[str]:
    """Time both menus for whoever acts first, taking the best of several runs."""
    fight = fight_of_ten(rules, abilities)
    work_out = partial(menus.work_out, fight, rules, GM, fight.acting[0])
    runs = (
        repeat(partial(work_out, menu), timer=process_time, number=5, repeat=20)
        for menu in (menus.attack_menu, menus.action_menu)
    )
    return [f"{min(seconds) / 5 * 1000:.2f}" for seconds in runs]


def main() -> None:
    """Print the table."""
    rows = [
        [rules.title, *milliseconds(rules, ()), *milliseconds(rules, FIVE_ABILITIES)]
        for rules in RULESETS.values()
    ]
    headings = [
        "System",
        "**Attack**",
        "**Act**",
        "**Attack**, five abilities each",
        "**Act**, five abilities each",
    ]
    print_table("Milliseconds to work out a menu among ten combatants", headings, rows)


if __name__ == "__main__":
    main()
