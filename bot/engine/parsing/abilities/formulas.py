"""Checking a typed formula, and giving the spelling in which it is stored."""

import re
from fractions import Fraction

from bot.dice import DiceError, formula
from bot.dice.formulas import MAX_LENGTH
from bot.engine.model.amounts import (
    DEALT,
    HP,
    MAX_HP,
    MAX_VALUE,
    OF_TARGET,
    WEAPON,
    filled_in,
    names_in,
    sample,
)
from bot.engine.model.refusals import Refusal
from bot.engine.parsing.abilities.vocabulary import Vocabulary
from bot.engine.parsing.names import fold

TOO_LONG = f"The limit for a formula is {MAX_LENGTH} characters."

DICE = r"(?:\d*d[\d%]\d*+|\d+df)(?:[a-z!]++(?:[<>]=?|=)?\d*+)*+"
NUMBER = r"\d++(?:\.\d++)?+(?![^\Wx]|x\S|%)"
NAME_PREFIX = r"target\.|(?:the )?target's |target (?=hp\b|max)|my |your "
NAME_WORD = r"(?:max(?:imum)?[ _]?hp\b|weapon damage\b|[^\W\d]\w*+)"
_PIECE = re.compile(rf"({DICE})|(\d+(?:\.\d+)?)|(x |\W)|({NAME_PREFIX})?(damage dealt|{NAME_WORD})")
_OTHER_NAMES = {"damage dealt": DEALT, "weapon damage": WEAPON, "health": HP}
_SHARE = re.compile(r"(?:half|(\d+)%) (?:of )?(?:the )?(.*)")
_DECIMAL_FIRST = re.compile(r"(?<![\w/])(\d+\.\d+)\*([\w.]+|\([^()]*\))")
_DECIMAL_LAST = re.compile(r"(?<=\*)\d+\.\d+")
_DIVISOR = re.compile(r"/-?(\([^)]*|[\w.]+)")
# A sign with a space before it and none after, which could as well begin a to-hit.
LOOSE_SIGN = re.compile(r"(?<![-+*/×(]) [+-](?=\S)")


def read_formula(text: str) -> str:
    """Check dice for use in a fight, and give their usual spelling."""
    try:
        return formula(text).text
    except DiceError as error:
        raise Refusal(str(error)) from error


def read_value(text: str) -> str:
    """Check the value of a condition, which some multiply dice by."""
    return limit_value(read_formula(text))


def limit_value(amount: str) -> str:
    """Refuse an amount that is too great to be a condition's value."""
    if sample(amount).mean > MAX_VALUE:
        raise Refusal(f"A condition's value is at most {MAX_VALUE}.")
    return amount


def read_amount(text: str, vocabulary: Vocabulary) -> str:
    """Check a formula that may use names, and give its usual spelling. A plus in front is dropped."""
    text = fold(text).removeprefix("+").strip()
    if text.isascii() and text.isdecimal() and len(text) < 4:
        return str(int(text))
    if share := _SHARE.fullmatch(text):
        # “half maxhp + 2” halves only the name.
        first, rest = re.findall(r"(\(.*\)|[^-+*/]*)(.*)", share[2])[0]
        text = first + (_as_fraction(Fraction(int(share[1]), 100)) if share[1] else "/2") + rest
    amount = "".join(_spelt(piece, vocabulary) for piece in _PIECE.finditer(text))
    if len(amount) <= MAX_LENGTH:
        amount = _DECIMAL_FIRST.sub(r"\2*\1", amount)
        amount = _DECIMAL_LAST.sub(lambda found: _as_fraction(Fraction(found[0]))[1:], amount)
    if len(amount) > MAX_LENGTH:
        raise Refusal(TOO_LONG)
    if not names_in(amount):
        return read_formula(amount)
    if any(names_in(divisor) for divisor in _DIVISOR.findall(amount)):
        raise Refusal(f"In “{amount}”, divide by a number. A name could be 0.")
    read_formula(filled_in(amount, lambda _: 1))
    return amount


def _as_fraction(factor: Fraction) -> str:
    return f"*{factor.numerator}" + (f"/{factor.denominator}" if factor.denominator > 1 else "")


def _spelt(piece: re.Match[str], vocabulary: Vocabulary) -> str:
    dice, number, sign, prefix, name = piece.groups("")
    if dice:
        return read_formula(dice)
    if not name:
        return number or ("*" if sign in ("×", "x ") else sign.strip())
    name = MAX_HP if re.fullmatch("max(?:imum)?[ _]?hp", name) else _OTHER_NAMES.get(name, name)
    short = vocabulary.stat_words.get(name, name)
    if " " in short:
        raise Refusal(f"A formula cannot use “{short}”, which is more than one word.")
    return (OF_TARGET if "target" in prefix else "") + short
