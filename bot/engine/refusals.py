"""The two ways to say no."""

from collections.abc import Sequence


class Refusal(Exception):
    """A final no: bad input, a missing permission or a stale button. The message says what to do next."""


class RulesBroken(Refusal):
    """A no that a GM, or the opponent in a duel, may overrule."""

    def __init__(self, rules: Sequence[str]) -> None:
        super().__init__(" ".join(rules))
        self.rules = tuple(rules)
