"""Filling in a part from the phrases that were typed for it."""

import re
from collections import deque

from msgspec.structs import replace

from bot.engine.model import effects as fx
from bot.engine.model.amounts import HP, MAX_HP, OF_TARGET, has_dice
from bot.engine.model.parts import (
    Chance,
    Comparison,
    ConditionTest,
    Period,
    PoolCost,
    Recipient,
    TableQuestion,
    Uses,
)
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Damage, SheetKey, ValueKind
from bot.engine.model.timing import Ending, TriggerEvent, When
from bot.engine.parsing.abilities.drafts import (
    MAX_STACKS,
    Draft,
    is_undecided,
    limit_damage_parts,
    read_condition,
)
from bot.engine.parsing.abilities.formulas import LOOSE_SIGN, limit_value, read_amount, read_formula
from bot.engine.parsing.abilities.modifiers import quoted_words, read_filter, read_rules
from bot.engine.parsing.abilities.phrases import EFFECT_KINDS, Phrase
from bot.engine.parsing.abilities.phrases import PhraseKind as Kind
from bot.engine.parsing.abilities.scanning import did_you_mean, nearest
from bot.engine.parsing.names import fold, valid_name
from bot.engine.parsing.stat_line import MP, take_number

_OPERATORS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_LASTING = (fx.Gives, fx.Summon, fx.Become)


def add(draft: Draft, phrase: Phrase) -> None:
    """Take in a phrase."""
    if is_undecided(phrase):
        draft.undecided.append((phrase, draft.has_effect))
    else:
        for take in _TAKERS:
            take(draft, phrase)
    draft.has_effect |= phrase.kind in EFFECT_KINDS
    draft.latest = phrase.kind


def add_price_or_trait(draft: Draft, phrase: Phrase) -> None:
    """Take in a phrase that was undecided, in this part or in another."""
    match phrase.pattern:
        case Kind.COOLDOWN, number:
            draft.set("cooldown", _count(number, "cooldown"))
        case (Kind.SUSTAIN,):
            draft.fields["sustained"] = True
        case (Kind.ONCE_A_TURN,):
            draft.fields["once_a_turn"] = True
        case (Kind.MAIN_ACTION,):
            draft.takes_main_action = True
        case Kind.USES, Period() as period:
            draft.set("uses", Uses("1", period))
        case Kind.USES, amount, *period:
            draft.set("uses", Uses(_quantity(draft, amount), *period))
        case Kind.COST, amount, *pool:
            name = fold(valid_name(pool[0].strip('"'), "pool's name")) if pool else MP
            if phrase.text[0].isdigit() and nearest(name, draft.vocabulary) in draft.vocabulary.damage_types:
                raise Refusal(f"“{name}” is not a damage type.{did_you_mean(name, draft.vocabulary)}")
            if any(cost.pool == name for cost in draft.costs):
                raise Refusal(f"The cost in {name} is given twice.")
            draft.costs.append(PoolCost(_quantity(draft, amount), name))
        case (Kind.TRAIT, str() as number, key):
            add_trait(draft, key, number)
        case Kind.TRAIT, key, *rating:
            add_trait(draft, key, *rating)


def add_trait(draft: Draft, key: SheetKey, number: str = "", unit: str = "") -> None:
    """Take in one of the system's own words."""
    rating = _distance(number, unit, key) if number else int(key.value_kind is ValueKind.FLAG)
    earlier = draft.traits.get(key.name)
    if earlier and rating and earlier != rating:
        raise Refusal(f"“{key.name}” is given twice, as {earlier} and as {rating}. Keep one.")
    draft.traits[key.name] = earlier or rating


def _amount(draft: Draft, text: str) -> str:
    """Read what is dealt or healed, which a to-hit could be mistaken for the end of."""
    loose = re.search(rf"{LOOSE_SIGN.pattern}\d+(?!\S)", text)
    if loose and not (draft.is_aimed and draft.read_creature) and "to_hit" not in draft.fields:
        before, bonus = text[: loose.start()].replace(" ", ""), loose[0].strip()
        raise Refusal(
            f"“{before} {bonus}” could be damage or a to-hit. "
            f"Write “{before}{bonus}” for damage, or put the to-hit first."
        )
    return read_amount(text, draft.vocabulary) if draft.read_creature else read_formula(text.replace(" ", ""))


def _quantity(draft: Draft, text: str) -> str:
    if loose := LOOSE_SIGN.search(text):
        before, after = text[: loose.start()], text[loose.start() + 1 :]
        raise Refusal(f"“{text}” could be one number or two. Write “{before}{after}” or “{before}, {after}”.")
    return read_amount(text, draft.vocabulary)


def _measured(draft: Draft, name: str, number: str, unit: str) -> int:
    return _distance(number, unit, SheetKey(name, low=1, unit=draft.vocabulary.distance_unit))


def _take_trigger(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case (Kind.PASSIVE,):
            draft.set("passive", True)
        case Kind.WHEN, *_:
            draft.set("when", _when(draft, phrase))


def _take_target(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case Kind.WHO, who:
            if draft.targets.get("who") is not who:
                draft.set("who", who, draft.targets)
            if "other " in fold(phrase.text):
                draft.targets["others"] = True
        case Kind.MOST, number, *who:
            draft.set("most", _count(number, "targets"), draft.targets)
            if who:
                draft.set("who", who[0], draft.targets)
        case Kind.BURST, number, unit:
            draft.set("burst", _measured(draft, "burst", number, unit), draft.targets)
        case Kind.WITHIN | Kind.RANGE, number, unit:
            ranged = draft.vocabulary.trait_words.get("ranged")
            is_group = draft.who in (Recipient.ALLIES, Recipient.ENEMIES) and phrase.kind is Kind.WITHIN
            if is_group or not ranged:
                draft.set("burst", _measured(draft, "burst", number, unit), draft.targets)
            else:
                add(draft, phrase._replace(kind=Kind.TRAIT, values=(ranged, number, unit)))


def _take_test(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case Kind.CHANCE, number:
            draft.tests.append(Chance(_count(number, "chance", 100)))
        case Kind.IF_QUESTION, words:
            draft.tests.append(TableQuestion(quoted_words(words, "if")))
        case Kind.IF_COMPARISON, left, operator, right:
            left = read_amount(left, draft.vocabulary)
            draft.tests.append(Comparison(left, _OPERATORS.get(operator, operator), _quantity(draft, right)))
        case Kind.IF_HALF_HP, whose, operator:
            of = OF_TARGET if whose is Recipient.TARGET else ""
            draft.tests.append(Comparison(f"{of}{HP}*2", operator, f"{of}{MAX_HP}"))
        case Kind.IF_SHARE_OF_HP, whose, operator, percent:
            of, share = OF_TARGET if whose is Recipient.TARGET else "", _count(percent, "percent", 100)
            operator = _OPERATORS.get(operator, operator)
            draft.tests.append(Comparison(f"{of}{HP}*100", operator, f"{of}{MAX_HP}*{share}"))
        case Kind.IF_CONDITION, whose, negated, name:
            name = valid_name(name.strip('"'), "condition's name")
            draft.tests.append(ConditionTest(name, whose is Recipient.SELF, negated))
            if whose is None:
                draft.unowned.append(len(draft.tests) - 1)


def _when(draft: Draft, phrase: Phrase) -> When:
    event = next(each for each in phrase.values if isinstance(each, TriggerEvent))
    choices, unless = read_filter(
        (each for each in phrase.values if isinstance(each, Phrase)), draft.vocabulary
    )
    if len(choices) > 1:
        raise Refusal(f"“{phrase.text}” names more than one kind of attack. Give each its own “when”.")
    return When(event, phrase.values[0] is True, choices[0], unless)


def _take_attack(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case Kind.TO_HIT, bonus:
            _aim(draft, bonus)
        case Kind.STAT, stat if draft.read_creature and fold(phrase.text) == "magic":
            draft.magic_stat = stat
        case Kind.STAT, stat:
            draft.set("stat", stat)
        case Kind.SAVE, stat:
            # “agi save” and “save dc 13” may be said of one save.
            if stat and draft.fields.get("save") == "" and draft.read_creature:
                del draft.fields["save"]
            draft.set("save", stat)
        case Kind.DC, dc if re.fullmatch(r"[+-]?\d+", dc):
            draft.set("dc", _count(dc, "dc"))
        case Kind.DC, dc:
            loose_number = re.search(rf"{LOOSE_SIGN.pattern}\d", dc)
            draft.set(
                "dc_formula", _quantity(draft, dc) if loose_number else read_amount(dc, draft.vocabulary)
            )
        case (Kind.HALF,):
            draft.set("half", True)
        case Kind.HITS, number:
            draft.set("hits", _count(number, "hits"))
        case (Kind.AUTO,):
            draft.set("auto", True)
        case Kind.IGNORES, protection:
            draft.fields["ignores"] = tuple(sorted({*draft.fields.get("ignores", ()), protection}))


def _is_on_own_hit(draft: Draft) -> bool:
    when = draft.fields.get("when")
    return when is not None and when.event in (TriggerEvent.I_HIT, TriggerEvent.I_CRIT)


def _take_damage(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case Kind.MORE_DAMAGE, dice, kind, "" if not draft.damage and _is_on_own_hit(draft):
            draft.effects.append(fx.Plus(_amount(draft, dice), kind))
        case Kind.MORE_DAMAGE, *_ if not draft.damage:
            typed = phrase.text.lstrip("+ ")
            raise Refusal(
                f"“{phrase.text}” adds to no other damage. For damage of its own, write “{typed}”. "
                f"To add it to a weapon's or a hit's, write “plus {typed}”."
            )
        case Kind.DAMAGE | Kind.MORE_DAMAGE, dice, kind, *bonus:
            draft.damage.append(Damage(_amount(draft, dice + "".join(bonus).replace(" ", "")), kind))
            limit_damage_parts(draft.damage)


def _aim(draft: Draft, bonus: str) -> None:
    if "to_hit" in draft.fields or "to_hit_formula" in draft.fields:
        raise Refusal("“to-hit” is given twice.")
    if re.fullmatch(r"[+-] ?\d+", bonus):
        draft.set("to_hit", take_number(deque([bonus.replace(" ", "")]), SheetKey("to-hit", high=99)))
    elif (amount := read_amount(bonus, draft.vocabulary)) in draft.vocabulary.stat_words:
        draft.set("stat", amount)
    else:
        draft.set("to_hit_formula", amount)


def _take_effect(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case (Kind.HEAL, amount):
            draft.set("heal", _amount(draft, amount))
        case Kind.RESTORE, amount, pool if fold(pool) in (HP, "health"):
            draft.set("heal", _amount(draft, amount))
        case Kind.INFLICTS, name, rounds:
            draft.set("inflicts", read_condition(name.strip('"'), stored=True))
            draft.lasting = None
            if rounds:
                draft.set("rounds", _count(rounds, "rounds"))
        case Kind.DURATION, number:
            draft.set("duration", _count(number, "duration"))
        case Kind.PLUS, amount, kind if draft.latest in (Kind.DAMAGE, Kind.MORE_DAMAGE) and (
            kind or has_dice(_amount(draft, amount))
        ):
            # Stat blocks join two kinds of damage with “plus”.
            _take_damage(draft, phrase._replace(kind=Kind.DAMAGE))
        case _ if effect := _effect_with_amount(draft, phrase) or _other_effect(draft, phrase):
            if isinstance(effect, _LASTING):
                draft.lasting = len(draft.effects)
            if phrase.kind is Kind.BARE_GIVES:
                draft.bare[len(draft.effects)] = phrase
            draft.effects.append(effect)


def _effect_with_amount(draft: Draft, phrase: Phrase) -> fx.Effect | None:
    match phrase.pattern:
        case (Kind.STRIKE,):
            return fx.Strike()
        case Kind.STRIKE, amount, kind:
            return fx.Strike(_amount(draft, amount), kind)
        case Kind.PLUS, amount, kind:
            return fx.Plus(_amount(draft, amount), kind)
        case Kind.TEMP, amount:
            return fx.TempHp(_amount(draft, amount))
        case Kind.REVIVE, amount:
            return fx.Revive(_amount(draft, amount))
        case Kind.RESTORE, amount, pool:
            return fx.Restore(_amount(draft, amount), fold(valid_name(pool.strip('"'), "pool's name")))
    return None


def _other_effect(draft: Draft, phrase: Phrase) -> fx.Effect | None:
    match phrase.pattern:
        case Kind.GIVES | Kind.BARE_GIVES, *modifiers:
            ending = Ending(until_used=True) if any(map(_is_for_next_attack, modifiers)) else None
            return fx.Gives(read_rules(modifiers, draft.vocabulary), ending=ending)
        case Kind.CLEANSE, *name:
            return fx.Cleanse(valid_name(name[0].strip('"'), "condition's name") if name else "")
        case Kind.FORCED_MOVE, pulls, number, unit:
            return fx.ForcedMove(_measured(draft, "pull" if pulls else "push", number, unit), pulls)
        case Kind.FREE_MOVE, number, unit:
            return fx.FreeMove(_measured(draft, "step", number, unit))
        case (Kind.INTERCEPT,):
            return fx.Intercept()
        case Kind.EXTRA, kind:
            return fx.Extra(kind)
        case (Kind.REROLL,):
            return fx.Reroll()
        case (Kind.CANCEL,):
            return fx.Cancel()
        case Kind.CREATURE, change, name, sheet if draft.read_creature:
            creature = draft.read_creature(name.strip('"'), sheet[1:-1])
            return fx.Summon(creature) if change is fx.Summon else fx.Become(creature)
        case Kind.NOTE, words:
            return fx.Note(quoted_words(words, "note"))
    return None


def _is_for_next_attack(modifier: Phrase) -> bool:
    return modifier.kind is Kind.MODIFIER and "next attack" in fold(modifier.text)


def _take_ending(draft: Draft, phrase: Phrase) -> None:
    match phrase.pattern:
        case Kind.VALUE, amount:
            draft.set("value", limit_value(_amount(draft, amount)))
        case Kind.ROUNDS, number if draft.lasting is None:
            draft.set("rounds", _count(number, "rounds"))
        case Kind.ROUNDS | Kind.FOR, number:
            if _lasting(draft, phrase)[0]:
                raise Refusal(f"“{phrase.text}” gives the rounds twice.")
            _change_lasting(draft, rounds=_count(number, "for"))
        case (Kind.FOR,) if draft.lasting is None:
            raise Refusal(f"“{phrase.text}” goes after “gives”. For a condition, give a number of rounds.")
        case Kind.UNTIL, "used" | "saved" as word:
            _change_ending(draft, phrase, f"until_{word}", True)
        case Kind.UNTIL_SAVED, stat, dc:
            _change_ending(draft, phrase, "until_saved", True)
            _change_ending(draft, phrase, "save", stat)
            _change_ending(
                draft, phrase, "dc", str(_count(dc, "dc")) if dc.isdecimal() else _quantity(draft, dc)
            )
        case (Kind.WHILE_TEMP_HP,):
            _change_ending(draft, phrase, "while_temp_hp", True)
        case Kind.UNTIL, *_:
            if (when := _when(draft, phrase)).ally:
                raise Refusal(
                    f"“{phrase.text}” cannot be tracked. An effect ends on what happens to its bearer."
                )
            _change_ending(draft, phrase, "until", when)
        case Kind.STACKS, *number:
            _change_ending(draft, phrase, "stacks", _count(number[0], "stacks") if number else MAX_STACKS)


def _lasting(draft: Draft, phrase: Phrase) -> tuple[int, Ending]:
    """Give the rounds and the ending so far of what an ending is for."""
    if draft.lasting is not None:
        effect = draft.effects[draft.lasting]
        assert isinstance(effect, _LASTING)
        return effect.rounds, effect.ending or Ending()
    if "inflicts" not in draft.fields:
        raise Refusal(
            f"“{phrase.text}” has nothing to end. "
            "Put it after “gives”, “inflicts”, “summon” or “become”, as in “gives attack +2 for 3”."
        )
    return draft.fields.get("rounds", 0), draft.fields.get("ending", Ending())


def _change_lasting(draft: Draft, **changes: object) -> None:
    if draft.lasting is None:
        draft.fields |= changes
    else:
        draft.effects[draft.lasting] = replace(draft.effects[draft.lasting], **changes)


def _change_ending(draft: Draft, phrase: Phrase, name: str, value: object) -> None:
    _, ending = _lasting(draft, phrase)
    if getattr(ending, name):
        raise Refusal(f"“{phrase.text}” is a second ending of its kind. Keep one.")
    _change_lasting(draft, ending=replace(ending, **{name: value}))


def _count(text: str, name: str, high: int = 99) -> int:
    return take_number(deque([text]), SheetKey(name, low=1, high=high))


def _distance(number: str, unit: str, key: SheetKey) -> int:
    if unit == "cells":
        # A square or a space is whatever the map is drawn in.
        unit = "blocks" if key.unit == "feet" else ""
    return take_number(deque([number, unit] if unit else [number]), key)


_TAKERS = (_take_trigger, _take_target, _take_test, _take_attack, _take_damage, _take_effect, _take_ending)
