"""What `adv` and `dis` do to a roll, which depends on the rule system."""

from copy import copy
from enum import IntEnum, auto

from bot.dice.errors import DiceError
from bot.dice.pools import Pool
from bot.dice.tree import Dice, Node, Number, Sum, Wrapped, replace_dice


class Advantage(IntEnum):
    """How a rule system reads `adv` and `dis`."""

    BEST_OF_TWO = auto()
    """At most two d20, and only one if both `adv` and `dis` are asked for."""
    ADDED_D6 = auto()
    """A d6 added or subtracted for each net step."""
    FLAT_THREE = auto()
    """3 added or subtracted, however many net steps there are."""
    STACKED_THREE = auto()
    """3 added or subtracted for each net step."""


def with_advantage(tree: Node, dice: list[Dice], steps: list[int], rule: Advantage) -> Node:
    """Return the tree under these steps of advantage (negative for disadvantage); `dice` gains any added."""
    net = sum(steps)
    if rule is Advantage.BEST_OF_TWO and min(steps) < 0 < max(steps):
        net = 0
    if net == 0:
        return Wrapped(tree, "(advantage and disadvantage cancel)")
    name = "advantage" if net > 0 else "disadvantage"
    if rule is Advantage.BEST_OF_TWO:
        return _best_of_two(tree, dice, "kh" if net > 0 else "kl")
    extra: Node
    if rule is Advantage.ADDED_D6:
        extra = Dice(abs(net), 6, "d6")
        dice.append(extra)
    else:
        extra = Number(3 if rule is Advantage.FLAT_THREE else 3 * abs(net))
    return Sum([(1, tree), (1 if net > 0 else -1, Wrapped(extra, name))])


def _best_of_two(tree: Node, dice: list[Dice], keep: str) -> Node:
    """Turn the first lone d20 into the better or worse of two."""
    for place, die in enumerate(dice):
        if die.count != 1 or die.sides != 20:
            continue
        pair = copy(die) if isinstance(die, Pool) else Pool(1, 20, "d20")
        if pair.explodes or pair.selections or pair.successes is not None:
            continue
        pair.count, pair.suffix = 2, f"{pair.suffix}{keep}1"
        pair.select(keep, 1)
        dice[place] = pair
        return replace_dice(tree, {die: pair})
    raise DiceError("Here “adv” and “dis” roll a d20 twice, so they need a single d20, as in 1d20+5 adv.")
