"""Join a saved roll and what was typed after its name into one text, such as `sneak +2 adv`."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.dice.advice import with_working_fixes
from bot.dice.arithmetic import EMPHASIS, ExpressionParser
from bot.dice.errors import DiceError, Fix
from bot.dice.expression import Expression
from bot.dice.parser import RollEnding, read_ending, read_repeats


class _FirstRoll(NamedTuple):
    """The parts of a text's first roll."""

    text: str
    repeats: int
    expression: Expression
    ending: RollEnding
    later_rolls: str


def extend_macro(saved: str, addition: str, repeats: int, stats: Mapping[str, int]) -> str:
    """Return the saved roll with more arithmetic, advantage, a comparison or a label, made so many times."""
    macro = _first_roll(saved, stats)
    if addition.startswith(tuple("<>=≥≤")):
        # Touching `3d6!`, a comparison would say which faces explode.
        addition = f" {addition}"
    text = macro.expression.spelling(macro.text) + addition
    # A stand-in for the macro lets the parser fold the signs that phones type.
    folded = ExpressionParser(f"0{addition}", stats).folded
    if folded[1:].lstrip()[0] in "*/" and not EMPHASIS.match(folded, 2):
        text = f"({macro.expression.spelling(macro.text)}){addition}"

    def joined(extended: str) -> str:
        return _joined(macro, _first_roll(extended, stats), repeats)

    try:
        return joined(text)
    except DiceError as error:
        fixes = with_working_fixes(error, joined).fixes
        raise DiceError(error.problem, [Fix(fix.meaning, joined(fix.text)) for fix in fixes]) from None


def _first_roll(text: str, stats: Mapping[str, int]) -> _FirstRoll:
    parser = ExpressionParser(text, stats)
    repeats = read_repeats(parser)
    expression = Expression(parser)
    parser.dice = []
    ending = read_ending(parser, expression)
    return _FirstRoll(parser.text, repeats, expression, ending, parser.text[parser.place :].rstrip("; "))


def _advantage_word(steps: int) -> str:
    word = "adv" if steps > 0 else "dis"
    return word if abs(steps) == 1 else f"{word}{abs(steps)}"


def _joined(macro: _FirstRoll, extended: _FirstRoll, repeats: int) -> str:
    """Write the extended arithmetic, and then the endings of both."""
    arithmetic = extended.expression.spelling(extended.text)
    saved, added = macro.ending, extended.ending
    changed = arithmetic != macro.expression.spelling(macro.text) or added.steps or added.target
    if macro.later_rolls and (changed or repeats != 1):
        raise DiceError(f"That macro holds several rolls, so type out the one to change: {macro.text}")
    if saved.target and added.target:
        raise DiceError("That macro already has a comparison, and a roll takes only one.")
    repeats *= macro.repeats
    words = [arithmetic if repeats == 1 else f"{repeats}#{arithmetic}"]
    words += map(_advantage_word, saved.steps + added.steps)
    words += [f"{ending.comparison} {ending.target_text}" for ending in (saved, added) if ending.target]
    if label := f"{saved.label} {added.label}".strip():
        words.append(f'"{label}"')
    return " ".join(words) + macro.later_rolls + extended.later_rolls
