"""Chooses what stands in for each of an erased member's words."""

from collections.abc import Container, Iterator, Mapping
from itertools import count, product
from string import ascii_lowercase

from msgspec.structs import replace

from bot.engine.abilities.requirements import BLOODIED
from bot.engine.model.condition_rules import ConditionRules
from bot.engine.model.messages import Words
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Condition
from bot.engine.parsing.names import MAX_NAME, appearance, fold
from bot.engine.rules import conditions
from bot.engine.rules.ruleset import Ruleset
from bot.services.privacy.typed_words import TypedWords


def _pool_names(in_use: Container[str]) -> Iterator[str]:
    """Give names that a pool may have, which are letters alone."""
    endings = ("".join(letters) for size in count(1) for letters in product(ascii_lowercase, repeat=size))
    return (name for ending in endings if (name := f"erased{ending}") not in in_use)


class StandIns:
    """Words that the rules take as the same get one stand-in. Others get different ones, not yet in use.

    A pool or a label by which the member's abilities and someone else's work together was typed by both.
    It stays, as the other's word, so that their abilities go on working.
    """

    def __init__(self, typed: TypedWords, rules: Ruleset, defined: Mapping[str, ConditionRules]) -> None:
        self._member = typed.member
        self._rules = rules
        self._defined = defined
        self._in_use = {appearance(text) for text in (*typed.others, *defined) if len(text) <= MAX_NAME}
        self._for_words = self._unused("Erased")
        self._chosen: dict[str, str] = {}
        # Names that players know come first, so that a gap in the numbers gives away nobody hidden.
        names = sorted(typed.own_names, key=lambda name: not typed.own_names[name])
        self._chosen.update(zip(dict.fromkeys(map(fold, names)), self._unused("Anonymous"), strict=False))
        others = set(map(fold, typed.others))
        self._shared = (typed.others_sought | (typed.own_sought & others)) - self._chosen.keys()
        own_pools = [pool for pool in typed.own_pools if pool not in typed.others_pools]
        self.pools = dict(zip(own_pools, _pool_names(typed.others_pools), strict=False))
        # This settles the names of conditions before any of them is written.
        for text, value in typed.own_conditions:
            self.for_condition(text, value)

    def _unused(self, stem: str) -> Iterator[str]:
        numbered = (f"{stem} {number}" for number in count(1))
        return (name for name in numbered if appearance(name) not in self._in_use)

    def for_words(self, text: str) -> str:
        """Give the stand-in for a name, a label or a note."""
        if fold(text) in self._shared:
            return text
        if text and fold(text) not in self._chosen:
            self._chosen[fold(text)] = next(self._for_words)
        return text and self._chosen[fold(text)]

    def for_condition(self, text: str, value: str) -> str:
        """Give the stand-in for a condition that an attack brings, keeping what the rules read in it.

        `prone` is the system's word, and stays. `Nightshade poison dc 15` becomes `Erased 1 poison dc 15`.
        """
        if (meant := self._read(text, value)) is None:
            return self.for_words(text)
        if meant.author != self._member or fold(meant.name) in self._shared:
            return text
        stand_in, words = self.for_words(meant.name), text.split()
        for first_kept in range(len(words), 0, -1):
            candidate = " ".join([stand_in, *words[first_kept:]])
            if (read := self._read(candidate, value)) and replace(read, name=meant.name) == meant:
                self._chosen[fold(meant.name)] = read.name
                return candidate
        return stand_in

    def for_sought(self, text: str) -> str:
        """Give the stand-in for a condition that an ability looks for."""
        known = {fold(text), self._rules.conditions.proper_name(text)}
        if any(
            name in (BLOODIED, *self._defined) or conditions.is_built_in(self._rules, name) for name in known
        ):
            return text
        return self.for_words(text)

    def for_pool(self, name: str) -> str:
        """Give the stand-in for a name in a price or a formula, if the member alone made it up."""
        return self.pools.get(name, name)

    def _read(self, text: str, value: str) -> Condition | None:
        try:
            return conditions.read_name(self._rules, self._defined, Words(text, self._member), value)
        except Refusal:
            return None
