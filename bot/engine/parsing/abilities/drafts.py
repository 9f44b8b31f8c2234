"""One part of an ability as it was typed, built up a phrase at a time."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from bot.engine.model import effects as fx
from bot.engine.model.amounts import HP, has_dice
from bot.engine.model.condition_rules import DEAD
from bot.engine.model.parts import (
    Chance,
    Comparison,
    ConditionTest,
    Joiner,
    PartTest,
    Period,
    PoolCost,
    Recipient,
    TableQuestion,
    Targets,
    Uses,
)
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Damage, SheetKey, ValueKind
from bot.engine.model.tags import WEAPON_TRAITS
from bot.engine.model.timing import Ending, TriggerEvent, When
from bot.engine.parsing.abilities.formulas import LOOSE_SIGN, limit_value, read_amount, read_formula
from bot.engine.parsing.abilities.modifiers import quoted_words, read_filter, read_rules
from bot.engine.parsing.abilities.phrases import EFFECT_KINDS, Phrase
from bot.engine.parsing.abilities.phrases import PhraseKind as Kind
from bot.engine.parsing.abilities.vocabulary import PRICE_TRAITS, Vocabulary
from bot.engine.parsing.names import fold, valid_name
from bot.engine.parsing.stat_line import MP, take_number

MAX_DAMAGE_PARTS = 5
MAX_STACKS = 99
_OPERATORS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_LASTING = (fx.Gives, fx.Summon, fx.Become)
_NO_ATTACK = (TriggerEvent.TURN_STARTS, TriggerEvent.TURN_ENDS, TriggerEvent.FIGHT_STARTS)

# Takes a creature's name and what was typed in braces after it.
CreatureReader = Callable[[str, str], fx.Creature]


def read_condition(text: str, *, stored: bool = False) -> str:
    """Tidy the name of a condition to be put on someone."""
    name = valid_name(text, "condition's name", stored=stored)
    if fold(name) == DEAD:
        raise Refusal("A death is never a mere condition. A GM records one with /gm kill.")
    return name


def limit_damage_parts(parts: list[Damage]) -> tuple[Damage, ...]:
    """Refuse damage that has too many parts."""
    if len(parts) > MAX_DAMAGE_PARTS:
        raise Refusal(f"Damage has at most {MAX_DAMAGE_PARTS} parts, each being dice and a type.")
    return tuple(parts)


def has_other_party(when: When) -> bool:
    """Tell whether an event is someone's doing, as an attack is and the start of a turn is not."""
    return when.event not in _NO_ATTACK


def _count(text: str, name: str, high: int = 99) -> int:
    return take_number(deque([text]), SheetKey(name, low=1, high=high))


@dataclass(eq=False)
class Draft:
    """What has been said of one part. `fields` are those of `Attack`."""

    vocabulary: Vocabulary
    # None in the short form, which has neither creatures nor names in its formulas.
    read_creature: CreatureReader | None
    joiner: Joiner = Joiner.THEN
    least_roll: int = 0
    is_alternative: bool = False
    # The part that it was split from, if no joiner was typed, and the words at which it was.
    split_from: Draft | None = None
    split_at: str = ""
    parts: list[Draft] = field(default_factory=list)
    alternatives: list[Draft] = field(default_factory=list)

    fields: dict[str, Any] = field(default_factory=dict)
    traits: dict[str, int] = field(default_factory=dict)
    damage: list[Damage] = field(default_factory=list)
    effects: list[fx.Effect] = field(default_factory=list)
    tests: list[PartTest] = field(default_factory=list)
    costs: list[PoolCost] = field(default_factory=list)
    # The fields of `Targets`.
    targets: dict[str, Any] = field(default_factory=dict)
    # The price and traits, left until it is known which part they belong to, and whether an effect came first.
    undecided: list[tuple[Phrase, bool]] = field(default_factory=list)
    has_effect: bool = False
    takes_main_action: bool = False
    # The places in `tests` of the conditions that do not say whose they are.
    unowned: list[int] = field(default_factory=list)
    # A stat that is also a word for the trait `magical`, as “magic” is in one system.
    magic_stat: str = ""
    # The modifiers that were typed with no “gives”, by their place in `effects`.
    bare: dict[int, Phrase] = field(default_factory=dict)
    # The place in `effects` of what an ending would be for, or None for the condition that it inflicts.
    _lasting: int | None = None
    _latest: Kind | None = None

    @property
    def is_aimed(self) -> bool:
        """Whether it says what its attack roll adds."""
        return bool(self.fields.keys() & {"to_hit", "stat", "to_hit_formula"})

    @property
    def has_save(self) -> bool:
        """Whether it calls for a save."""
        return bool(self.fields.keys() & {"save", "dc", "dc_formula"})

    @property
    def uses_weapon(self) -> bool:
        """Whether it attacks with dice that it does not state."""
        traits = {*self.traits, *(trait_in(phrase) for phrase, _ in self.undecided)}
        return bool(traits & WEAPON_TRAITS) or any(isinstance(each, fx.Strike) for each in self.effects)

    @property
    def states_roll(self) -> bool:
        """Whether it has an attack roll or a save whatever its joiner is."""
        return self.is_aimed or self.has_save or self.uses_weapon or "hits" in self.fields

    @property
    def rolls(self) -> bool:
        """Whether it has an attack roll or a save."""
        unrolled = "auto" in self.fields or self.joiner is not Joiner.THEN or self.is_friendly
        return self.states_roll or (bool(self.damage) and not unrolled)

    @property
    def who(self) -> Recipient | None:
        """Whom it names, if anyone."""
        return self.targets.get("who")

    @property
    def is_friendly(self) -> bool:
        """Whether it names only the user's own side."""
        return self.who is not None and Targets(self.who).is_friendly

    @property
    def harms(self) -> bool:
        """Whether what it does is for an enemy, whomever it names."""
        harmful = self.damage or "inflicts" in self.fields or any(map(fx.is_harmful, self.effects))
        return bool(harmful) or self.states_roll

    def next_part(self, split_at: str = "") -> Draft:
        """Begin the part after this one. `split_at` is given if no joiner was typed."""
        split_from = self if split_at else None
        return Draft(self.vocabulary, self.read_creature, split_from=split_from, split_at=split_at)

    def finished(self, name: str) -> Attack:
        """Give the part and all that follow it, refusing a keyword that lacks another."""
        fields = dict(self.fields)
        if self.has_save:
            if not fields.keys() & {"dc", "dc_formula"}:
                raise Refusal("A save needs its difficulty, as in “dc 13”.")
            if fields.keys() >= {"dc", "dc_formula"}:
                raise Refusal("“dc” is given twice.")
            fields["save"] = fields.get("save") or self.vocabulary.default_save
        for word, needed in (("half", "save"), ("rounds", "inflicts"), ("value", "inflicts")):
            if word in fields and needed not in fields:
                raise Refusal(f"“{word}” means something only with “{needed.replace('save', 'dc')}”.")
        return Attack(
            name,
            damage=tuple(self.damage),
            traits=self.traits,
            costs=tuple(self.costs),
            targets=Targets(**self.targets) if self.targets else None,
            tests=tuple(self.tests),
            effects=tuple(self.effects),
            joiner=self.joiner,
            least_roll=self.least_roll,
            parts=tuple(part.finished("") for part in self.parts),
            alternatives=tuple(part.finished("") for part in self.alternatives),
            **fields,
        )

    def set(self, name: str, value: object, into: dict[str, Any] | None = None) -> None:
        """Fill in a field, which may be given only once."""
        into = self.fields if into is None else into
        if name in into:
            word = {"most": "targets", "who": "the target", "to_hit_formula": "to-hit", "dc_formula": "dc"}
            raise Refusal(f"“{word.get(name, name).replace('_', '-')}” is given twice.")
        into[name] = value

    def add(self, phrase: Phrase) -> None:
        """Take in a phrase."""
        if is_undecided(phrase):
            self.undecided.append((phrase, self.has_effect))
        else:
            for take in (self._take_test, self._take_attack, self._take_effect, self._take_ending):
                take(phrase)
        self.has_effect |= phrase.kind in EFFECT_KINDS
        self._latest = phrase.kind

    def add_price_or_trait(self, phrase: Phrase) -> None:
        """Take in a phrase that was undecided, in this part or in another."""
        match phrase.pattern:
            case Kind.COOLDOWN, number:
                self.set("cooldown", _count(number, "cooldown"))
            case (Kind.SUSTAIN,):
                self.fields["sustained"] = True
            case (Kind.MAIN_ACTION,):
                self.takes_main_action = True
            case Kind.USES, Period() as period:
                self.set("uses", Uses("1", period))
            case Kind.USES, amount, *period:
                self.set("uses", Uses(self._quantity(amount), *period))
            case Kind.COST, amount, *pool:
                name = fold(valid_name(pool[0].strip('"'), "pool's name")) if pool else MP
                if any(cost.pool == name for cost in self.costs):
                    raise Refusal(f"The cost in {name} is given twice.")
                self.costs.append(PoolCost(self._quantity(amount), name))
            case (Kind.TRAIT, str() as number, key):
                self.add_trait(key, number)
            case Kind.TRAIT, key, *rating:
                self.add_trait(key, *rating)

    def add_trait(self, key: SheetKey, number: str = "", unit: str = "") -> None:
        """Take in one of the system's own words."""
        rating = _distance(number, unit, key) if number else int(key.value_kind is ValueKind.FLAG)
        earlier = self.traits.get(key.name)
        if earlier and rating and earlier != rating:
            raise Refusal(f"“{key.name}” is given twice, as {earlier} and as {rating}. Keep one.")
        self.traits[key.name] = earlier or rating

    def _amount(self, text: str) -> str:
        """Read what is dealt or healed, which a to-hit could be mistaken for the end of."""
        loose = re.search(rf"{LOOSE_SIGN.pattern}\d+(?!\S)", text)
        if loose and not (self.is_aimed and self.read_creature) and "to_hit" not in self.fields:
            before, bonus = text[: loose.start()].replace(" ", ""), loose[0].strip()
            raise Refusal(
                f"“{before} {bonus}” could be damage or a to-hit. "
                f"Write “{before}{bonus}” for damage, or put the to-hit first."
            )
        return (
            read_amount(text, self.vocabulary) if self.read_creature else read_formula(text.replace(" ", ""))
        )

    def _quantity(self, text: str) -> str:
        if loose := LOOSE_SIGN.search(text):
            before, after = text[: loose.start()], text[loose.start() + 1 :]
            raise Refusal(
                f"“{text}” could be one number or two. Write “{before}{after}” or “{before}, {after}”."
            )
        return read_amount(text, self.vocabulary)

    def _measured(self, name: str, number: str, unit: str) -> int:
        return _distance(number, unit, SheetKey(name, low=1, unit=self.vocabulary.distance_unit))

    def _take_test(self, phrase: Phrase) -> None:
        match phrase.pattern:
            case (Kind.PASSIVE,):
                self.set("passive", True)
            case Kind.WHEN, *_:
                self.set("when", self._when(phrase))
            case Kind.WHO, who:
                if self.targets.get("who") is not who:
                    self.set("who", who, self.targets)
            case Kind.MOST, number, *who:
                self.set("most", _count(number, "targets"), self.targets)
                if who:
                    self.set("who", who[0], self.targets)
            case Kind.BURST, number, unit:
                self.set("burst", self._measured("burst", number, unit), self.targets)
            case Kind.WITHIN, number, unit:
                ranged = self.vocabulary.trait_words.get("ranged")
                if self.targets.get("who") in (Recipient.ALLIES, Recipient.ENEMIES) or not ranged:
                    self.set("burst", self._measured("burst", number, unit), self.targets)
                else:
                    self.add(phrase._replace(kind=Kind.TRAIT, values=(ranged, number, unit)))
            case Kind.CHANCE, number:
                self.tests.append(Chance(_count(number, "chance", 100)))
            case Kind.IF_QUESTION, words:
                self.tests.append(TableQuestion(quoted_words(words, "if")))
            case Kind.IF_COMPARISON, left, operator, right:
                left = read_amount(left, self.vocabulary)
                self.tests.append(Comparison(left, _OPERATORS.get(operator, operator), self._quantity(right)))
            case Kind.IF_CONDITION, whose, negated, name:
                name = valid_name(name.strip('"'), "condition's name")
                self.tests.append(ConditionTest(name, whose is Recipient.SELF, negated))
                if whose is None:
                    self.unowned.append(len(self.tests) - 1)

    def _when(self, phrase: Phrase) -> When:
        event = next(each for each in phrase.values if isinstance(each, TriggerEvent))
        choices, unless = read_filter(
            (each for each in phrase.values if isinstance(each, Phrase)), self.vocabulary
        )
        if len(choices) > 1:
            raise Refusal(f"“{phrase.text}” names more than one kind of attack. Give each its own “when”.")
        return When(event, phrase.values[0] is True, choices[0], unless)

    def _take_attack(self, phrase: Phrase) -> None:
        match phrase.pattern:
            case Kind.TO_HIT, bonus:
                self._aim(bonus)
            case Kind.STAT, stat if self.read_creature and fold(phrase.text) == "magic":
                self.magic_stat = stat
            case Kind.STAT, stat:
                self.set("stat", stat)
            case Kind.SAVE, stat:
                # “agi save” and “save dc 13” may be said of one save.
                if stat and self.fields.get("save") == "" and self.read_creature:
                    del self.fields["save"]
                self.set("save", stat)
            case Kind.DC, dc if re.fullmatch(r"[+-]?\d+", dc):
                self.set("dc", _count(dc, "dc"))
            case Kind.DC, dc:
                loose_number = re.search(rf"{LOOSE_SIGN.pattern}\d", dc)
                self.set(
                    "dc_formula", self._quantity(dc) if loose_number else read_amount(dc, self.vocabulary)
                )
            case (Kind.HALF,):
                self.set("half", True)
            case Kind.HITS, number:
                self.set("hits", _count(number, "hits"))
            case (Kind.AUTO,):
                self.set("auto", True)
            case Kind.MORE_DAMAGE, *_ if not self.damage:
                typed = phrase.text.lstrip("+ ")
                raise Refusal(
                    f"“{phrase.text}” adds to no other damage. For damage of its own, write “{typed}”. "
                    f"To add it to a weapon's or a hit's, write “plus {typed}”."
                )
            case Kind.DAMAGE | Kind.MORE_DAMAGE, dice, kind, *bonus:
                self.damage.append(Damage(self._amount(dice + "".join(bonus).replace(" ", "")), kind))
                limit_damage_parts(self.damage)

    def _aim(self, bonus: str) -> None:
        if "to_hit" in self.fields or "to_hit_formula" in self.fields:
            raise Refusal("“to-hit” is given twice.")
        if re.fullmatch(r"[+-] ?\d+", bonus):
            self.set("to_hit", take_number(deque([bonus.replace(" ", "")]), SheetKey("to-hit", high=99)))
        elif (amount := read_amount(bonus, self.vocabulary)) in self.vocabulary.stat_words:
            self.set("stat", amount)
        else:
            self.set("to_hit_formula", amount)

    def _take_effect(self, phrase: Phrase) -> None:
        match phrase.pattern:
            case (Kind.HEAL, amount):
                self.set("heal", self._amount(amount))
            case Kind.RESTORE, amount, pool if fold(pool) in (HP, "health"):
                self.set("heal", self._amount(amount))
            case Kind.INFLICTS, name, rounds:
                self.set("inflicts", read_condition(name.strip('"'), stored=True))
                self._lasting = None
                if rounds:
                    self.set("rounds", _count(rounds, "rounds"))
            case Kind.DURATION, number:
                self.set("duration", _count(number, "duration"))
            case Kind.PLUS, amount, kind if self._latest in (Kind.DAMAGE, Kind.MORE_DAMAGE) and (
                kind or has_dice(self._amount(amount))
            ):
                # Stat blocks join two kinds of damage with “plus”.
                self._take_attack(phrase._replace(kind=Kind.DAMAGE))
            case _ if effect := self._effect(phrase):
                if isinstance(effect, _LASTING):
                    self._lasting = len(self.effects)
                if phrase.kind is Kind.BARE_GIVES:
                    self.bare[len(self.effects)] = phrase
                self.effects.append(effect)

    def _effect(self, phrase: Phrase) -> fx.Effect | None:
        match phrase.pattern:
            case (Kind.STRIKE,):
                return fx.Strike()
            case Kind.STRIKE, amount, kind:
                return fx.Strike(self._amount(amount), kind)
            case Kind.PLUS, amount, kind:
                return fx.Plus(self._amount(amount), kind)
            case Kind.TEMP, amount:
                return fx.TempHp(self._amount(amount))
            case Kind.REVIVE, amount:
                return fx.Revive(self._amount(amount))
            case Kind.RESTORE, amount, pool:
                return fx.Restore(self._amount(amount), fold(valid_name(pool.strip('"'), "pool's name")))
            case Kind.GIVES | Kind.BARE_GIVES, *modifiers:
                return fx.Gives(read_rules(modifiers, self.vocabulary))
            case Kind.CLEANSE, *name:
                return fx.Cleanse(valid_name(name[0].strip('"'), "condition's name") if name else "")
            case Kind.FORCED_MOVE, pulls, number, unit:
                return fx.ForcedMove(self._measured("pull" if pulls else "push", number, unit), pulls)
            case Kind.EXTRA, kind:
                return fx.Extra(kind)
            case (Kind.REROLL,):
                return fx.Reroll()
            case (Kind.CANCEL,):
                return fx.Cancel()
            case Kind.CREATURE, change, name, sheet if self.read_creature:
                creature = self.read_creature(name.strip('"'), sheet[1:-1])
                return fx.Summon(creature) if change is fx.Summon else fx.Become(creature)
            case Kind.NOTE, words:
                return fx.Note(quoted_words(words, "note"))
        return None

    def _take_ending(self, phrase: Phrase) -> None:
        match phrase.pattern:
            case Kind.VALUE, amount:
                self.set("value", limit_value(self._amount(amount)))
            case Kind.ROUNDS, number if self._lasting is None:
                self.set("rounds", _count(number, "rounds"))
            case Kind.ROUNDS | Kind.FOR, number:
                self._change_lasting(phrase, "rounds", _count(number, "for"))
            case (Kind.FOR,):
                if self._lasting is None:
                    raise Refusal(
                        f"“{phrase.text}” goes after “gives”. For a condition, give a number of rounds."
                    )
            case Kind.UNTIL, "used" | "saved" as word:
                self._change_ending(phrase, f"until_{word}", True)
            case Kind.UNTIL, *_:
                if (when := self._when(phrase)).ally:
                    raise Refusal(
                        f"“{phrase.text}” cannot be tracked. An effect ends on what happens to its bearer."
                    )
                self._change_ending(phrase, "until", when)
            case Kind.STACKS, *number:
                self._change_ending(phrase, "stacks", _count(number[0], "stacks") if number else MAX_STACKS)

    def _lasting_field(self, phrase: Phrase, name: str) -> Any:
        if self._lasting is not None:
            return getattr(self.effects[self._lasting], name)
        if "inflicts" not in self.fields:
            raise Refusal(
                f"“{phrase.text}” has nothing to end. Put it after “gives”, “inflicts”, “summon” or “become”, "
                "as in “gives attack +2 for 3”."
            )
        return self.fields.get(name)

    def _change_lasting(self, phrase: Phrase, name: str, value: object) -> None:
        if self._lasting_field(phrase, name) and name == "rounds":
            raise Refusal(f"“{phrase.text}” gives the rounds twice.")
        if self._lasting is None:
            self.fields[name] = value
        else:
            self.effects[self._lasting] = replace(self.effects[self._lasting], **{name: value})

    def _change_ending(self, phrase: Phrase, name: str, value: object) -> None:
        ending = self._lasting_field(phrase, "ending") or Ending()
        if getattr(ending, name):
            raise Refusal(f"“{phrase.text}” is a second ending of its kind. Keep one.")
        self._change_lasting(phrase, "ending", replace(ending, **{name: value}))


def trait_in(phrase: Phrase) -> str:
    """Give the name of the trait that a phrase is, if it is one."""
    return next((each.name for each in phrase.values if isinstance(each, SheetKey)), "")


def is_price(phrase: Phrase) -> bool:
    """Tell whether a phrase is a part of a price."""
    prices = (Kind.COOLDOWN, Kind.SUSTAIN, Kind.MAIN_ACTION, Kind.USES, Kind.COST)
    return phrase.kind in prices or trait_in(phrase) in PRICE_TRAITS


def is_undecided(phrase: Phrase) -> bool:
    """Tell whether a phrase could belong to the whole ability, and not only to the part that it is in."""
    return phrase.kind is Kind.TRAIT or is_price(phrase)


def _distance(number: str, unit: str, key: SheetKey) -> int:
    if unit == "cells":
        # A square or a space is whatever the map is drawn in.
        unit = "blocks" if key.unit == "feet" else ""
    return take_number(deque([number, unit] if unit else [number]), key)
