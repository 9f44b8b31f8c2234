"""What `/rules` can explain, gathered from the tables that the rules run on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.engine.effects import UNIVERSAL, Basis, Effect
from bot.engine.names import fold, pick
from bot.engine.refusals import Refusal
from bot.engine.ruleset import HouseRule, Ruleset
from bot.engine.state import Fight
from bot.engine.text import listed
from bot.services.servers import Settings

ACTION, CONDITION, FACT, HOUSE_RULE, RULE = KINDS = ("Action", "Condition", "Situation", "House rule", "Rule")


class Passage(NamedTuple):
    """One thing that is said about a topic, in plain text."""

    topic: str
    kind: str
    text: str
    # None for what the server itself defined.
    basis: Basis | None
    aliases: tuple[str, ...] = ()


def _key(topic: str) -> str:
    return fold(topic.replace("_", " "))


class Rulebook:
    """One system's topics, with a server's own conditions and house rules."""

    def __init__(self, rules: Ruleset, settings: Settings, fight: Fight | None = None) -> None:
        self.rules = rules
        self.passages = [*_fixed(rules), *_chosen(rules, settings, fight)]
        self._topics: dict[str, list[Passage]] = defaultdict(list)
        for passage in self.passages:
            self._topics[_key(passage.topic)].append(passage)

    @property
    def titles(self) -> list[str]:
        """The name of every topic."""
        return sorted((passages[0].topic for passages in self._topics.values()), key=fold)

    def look_up(self, typed: str) -> list[Passage]:
        """Give all that is said about a topic, found by its name, another name or a beginning."""
        wanted = _key(typed)
        aliases = {alias: _key(each.topic) for each in self.passages for alias in each.aliases}
        if wanted not in self._topics and wanted in aliases:
            return self._topics[aliases[wanted]]
        begun = any(topic.startswith(wanted) for topic in self._topics)
        if not begun and (near := self.mentioning(wanted)):
            raise Refusal(f"No topic has that name, but it comes up under {listed(near)}.")
        return self._topics[pick(wanted, self._topics, f"{self.rules.title} topic")]

    def mentioning(self, words: str) -> list[str]:
        """List the other topics that hold these words, starting with those that have them in the name."""
        wanted = _key(words)
        others = {topic: passages for topic, passages in self._topics.items() if topic != wanted}
        named = [topic for topic in others if wanted in topic]
        told = [
            topic
            for topic, passages in others.items()
            if any(wanted in each.text.casefold() for each in passages)
        ]
        return [others[topic][0].topic for topic in dict.fromkeys([*named, *told])]


def _fixed(rules: Ruleset) -> Iterator[Passage]:
    for action in rules.actions:
        yield Passage(action.name, ACTION, action.summary, action.basis, action.aliases)
    for name, effect in _conditions(rules).items():
        basis = effect.basis if name in rules.conditions else Basis.RULING
        yield Passage(name.title(), CONDITION, effect.summary, basis)
    for name, fact in rules.facts.items():
        how = f" Declare it on /attack with situation: {name}{' N' * fact.numbered}."
        leave = " A player needs the GM's leave." * fact.needs_leave
        yield Passage(name.title(), FACT, fact.summary + how + leave, fact.basis, fact.aliases)
    for rule in rules.rules:
        yield Passage(rule.topic, RULE, rule.text, rule.basis)


def _conditions(rules: Ruleset) -> Mapping[str, Effect]:
    return {**UNIVERSAL, **rules.conditions}


def _chosen(rules: Ruleset, settings: Settings, fight: Fight | None) -> Iterator[Passage]:
    for name, effect in settings.conditions.items():
        # A system's own condition of the same name is the one that applies.
        if name not in _conditions(rules):
            yield Passage(name.title(), CONDITION, effect.summary, None)
    frozen = fight.house if fight and fight.system == rules.key else {}
    for name, value in settings.house_rules(rules).items():
        rule = rules.house_rules[name]
        text = f"{rule.summary} {_setting(rule, value, frozen.get(name, value))}"
        yield Passage(name, HOUSE_RULE, text, Basis.RULING)


def _setting(rule: HouseRule, value: str, in_fight: str) -> str:
    kept = f", but this fight opened with “{in_fight}”" * (in_fight != value)
    values = "a number from 0 to 99" if rule.numeric else listed(rule.values, "or")
    return f"It is set to “{value}”{kept}. /settings set takes {values}, and the default is {rule.values[0]}."
