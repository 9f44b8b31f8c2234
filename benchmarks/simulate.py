"""Time the fight simulator on four against four: `python -m benchmarks.simulate`."""

from random import Random
from time import perf_counter, process_time

from bot.engine.commands.joining import AddNpcs, Join
from bot.engine.flow.decide import play
from bot.engine.flow.editor import CommandInput, FightEditor
from bot.engine.flow.reader import Member
from bot.engine.model.state import Fight
from bot.engine.parsing.sheets import read_sheet
from bot.engine.rules.ruleset import Ruleset
from bot.rulesets.registry import RULESETS
from bot.services.simulation.forecast import FIGHTS, simulate
from bot.services.simulation.simulated_fight import unsealed_dice


def four_against_four(rules: Ruleset, *, mirrored: bool) -> Fight:
    """Set a system's presets against four of its typical foe, or against themselves."""
    editor = FightEditor(
        Fight(rules.key, 0), rules, CommandInput(Member(1, staff=True), unsealed_dice(Random(0)))
    )
    presets = rules.sheet.presets[:4]
    for each in presets:
        play(editor, Join(each.name, read_sheet(rules, each.stats, each.attacks)))
    for each in presets if mirrored else [rules.sheet.foe] * 4:
        play(editor, AddNpcs(f"Enemy {each.name}", each.stats, each.attacks))
    return editor.fight


def main() -> None:
    """Print the time that each of the two processes takes over its half of a simulation."""
    print("| System | Presets against | Fights | Median rounds | Processor time | Elapsed |")
    print("|---|---|---|---|---|---|")
    for rules in RULESETS.values():
        for mirrored in (False, True):
            fight = four_against_four(rules, mirrored=mirrored)
            elapsed, spent = perf_counter(), process_time()
            forecast = simulate(fight, rules, {}, fights=FIGHTS // 2, seconds=600, seed=0)
            elapsed, spent = perf_counter() - elapsed, process_time() - spent
            foes = "themselves" if mirrored else f"4 × {rules.sheet.foe.name}"
            played = f"{forecast.played} | {forecast.ended_by(0.5)}"
            print(f"| {rules.title} | {foes} | {played} | {spent:.1f} s | {elapsed:.1f} s |")


if __name__ == "__main__":
    main()
