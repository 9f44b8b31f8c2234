"""Read a whole request: repeats, comparisons, advantage, labels and the limits on them all."""

import re
from collections.abc import Mapping

from bot.dice.advantage import Advantage, with_advantage
from bot.dice.arithmetic import Reader
from bot.dice.errors import MAX_DICE, MAX_ROLLS, MAX_TOTAL, TOO_LARGE, TOO_MANY_DICE, DiceError
from bot.dice.labels import read_label
from bot.dice.pools import Pool
from bot.dice.tree import Dice, Node, Request, Roll, Sum

_REPEAT = re.compile(r"([0-9]+) ?#")
# A mention, emoji or timestamp also starts with "<", and belongs to the label.
_COMPARISON = re.compile(r">=|<=|==?|[≥≤>]|<(?![@#:/]|[a-z]+:)")
_SPELLINGS = {">=": "≥", "<=": "≤", "==": "="}
_STEP = re.compile(r"(?:with )?(?:(adv)(?:antage)?|dis(?:adv(?:antage)?)?)([1-9][0-9]*)?(?=[ ;<>=≥≤])")
_LAST_STEP = re.compile(r" (?:(?:with )?(?:adv|dis)(?:[1-9][0-9]*)?|with (?:dis)?advantage) ?$")


def parse(text: str, stats: Mapping[str, int] | None, advantage: Advantage) -> Request:
    """Return what the text asks for, with stats and advantage filled in."""
    reader = Reader(text, stats)
    rolls: list[Roll] = []
    repeats = dice = 0
    while True:
        roll = _roll(reader, advantage)
        rolls.append(roll)
        repeats += roll.repeats
        for term in reader.dice:
            dice += term.count * roll.repeats
        if repeats > MAX_ROLLS:
            raise DiceError(f"The limit is {MAX_ROLLS} repeats or rolls at once.")
        if dice > MAX_DICE:
            raise DiceError(TOO_MANY_DICE)
        if roll.tree.reach > MAX_TOTAL or (roll.target and roll.target.reach > MAX_TOTAL):
            raise DiceError(TOO_LARGE)
        reader.place += 1
        if reader.place >= len(reader.text):
            break
    request = Request(rolls, reader.portable)
    if repeats == 1 and not roll.target:
        _add_shortcut(request, roll.tree, reader.dice)
    return request


def _add_shortcut(request: Request, tree: Node, dice: list[Dice]) -> None:
    """Mark a single roll as simple, unless added dice could take it past a limit that no one term sees."""
    for term in dice:
        if type(term) is Pool and (term.rerolls or term.explodes) and not _is_alone(term, tree):
            return
    if type(tree) is Sum and len(tree.rolled) == 1 and tree.rolled[0][0] > 0:
        request.simple, request.flat = tree.rolled[0][1], tree.flat
    else:
        request.simple = tree


def _is_alone(term: Dice, tree: Node) -> bool:
    """Say whether the tree is just this term, give or take a modest number."""
    alone = tree is term or (type(tree) is Sum and tree.rolled == [(1, term)])
    return alone and tree.reach < MAX_TOTAL // MAX_DICE


def _roll(reader: Reader, advantage: Advantage) -> Roll:
    """Read up to the next semicolon, leaving the roll's dice terms in the reader."""
    repeats = _repeats(reader) if "#" in reader.folded else 1
    own: list[Dice] = []
    reader.dice = own
    starts_with_word = reader.peek().isalpha()
    tree = reader.sum()
    if starts_with_word and not own:
        own.append(Dice(1, 20, "d20"))
        tree = Sum([(1, own[0]), (1, tree)])
    if reader.folded[reader.place] == ";":
        return Roll(tree, repeats, "", None, "")
    reader.dice = []
    steps = _steps(reader)
    comparison, target = _comparison(reader)
    label = _label(reader, steps)
    if steps:
        reader.portable = False
        tree = with_advantage(tree, own, steps, advantage)
    reader.dice += own
    return Roll(tree, repeats, comparison, target, label)


def _repeats(reader: Reader) -> int:
    reader.peek()
    match = _REPEAT.match(reader.folded, reader.place)
    if match is None:
        return 1
    if int(match[1]) == 0:
        raise reader.error("a roll is repeated at least once.")
    reader.place = match.end()
    return int(match[1])


def _steps(reader: Reader) -> list[int]:
    """Read any words for advantage and disadvantage."""
    steps = []
    while match := _STEP.match(reader.folded, reader.place):
        steps.append(int(match[2] or 1) * (1 if match[1] else -1))
        reader.place = match.end()
        reader.peek()
    if steps and reader.folded[reader.place] in "+-*/":
        raise reader.error("arithmetic goes before adv or dis, as in 1d20+5 adv.")
    return steps


def _comparison(reader: Reader) -> tuple[str, Node | None]:
    match = _COMPARISON.match(reader.folded, reader.place)
    if match is None:
        return "", None
    reader.place = match.end()
    target = reader.sum()
    if _COMPARISON.match(reader.folded, reader.place):
        raise reader.error("a roll takes one comparison.")
    return _SPELLINGS.get(match[0], match[0]), target


def _label(reader: Reader, steps: list[int]) -> str:
    """Read the rest of the roll, adding to `steps` the advantage on either side of the label."""
    steps += _steps(reader)
    start = reader.place
    stop = end = reader.folded.index(";", start)
    while last := _LAST_STEP.search(reader.folded, start, stop):
        stop = last.start()
    if stop < end:
        reader.place = stop + 1
        steps += _steps(reader)
    reader.place = end
    return read_label(reader.text, reader.folded, start, stop) if start < stop else ""
