"""Tell a label from notation that was mistyped, so that nothing meant for the dice is ignored."""

import re

from bot.dice.errors import pointing

DICE_IN_TEXT = re.compile(r"(?<!\w)[0-9]*d(?:[0-9]|%|f\b)")

_TOUCHING = re.compile(r"[:,](?: |$)|#(?![0-9])")
_MISTAKES = {
    "operator": "an operator must touch its dice, as in 4d6kh3.",
    "number": "put + - * or / before this, or ; to start another roll.",
    "bracket": "this bracket was never opened.",
    "dice": "these dice would not be rolled. Join them with + or ; or put the label in quotes.",
    "modifier": "this would not count. Move it before the label, or put the label in quotes.",
}
_MISTAKE = re.compile(
    r"^(?P<operator>!|(?:[kd][hl]|p[hl]|k|r[or]?|e|min?|max?|cs|t)(?:[<>]=?|[=≥≤])?[0-9]|(?:[kd][hl]|k)$)"
    r"|^(?P<number>[(.,x^%] ?[-+]?[0-9]|d [0-9]|[0-9](?![0-9]*(?:st|nd|rd|th)\b))"
    r"|^(?P<bracket>[)\]])"
    rf"|(?P<dice>{DICE_IN_TEXT.pattern})"
    r"|(?P<modifier>(?:\+|(?<= )[-*/]|[<>]=?|[≥≤]) ?[0-9]+$| \+ ?[a-z]+$|\b(?:adv|dis)[0-9]*\b(?![-'’]))"
)
_QUOTED = re.compile("[\"“„«'‘](.*)[\"”“»'’]")


def read_label(text: str, folded: str, start: int, end: int) -> str:
    """Return the label between two places, refusing one that looks like notation."""
    if lead := _TOUCHING.match(folded, start, end):
        start = lead.end()
    elif folded[start - 1] not in " ]":
        if folded[start] in ".," and folded[start + 1].isdigit():
            raise pointing(text, start, "only whole numbers work, with no separators. For a half, use /2.")
        raise pointing(text, start, "that is not dice notation. If it is a label, put a space before it.")
    start += folded[start] == " "
    label = text[start:end].rstrip()
    if quoted := _QUOTED.fullmatch(label):
        return quoted[1].strip()
    if mistake := _MISTAKE.search(folded[start:end].rstrip()):
        raise pointing(text, start + mistake.start(), _MISTAKES[str(mistake.lastgroup)])
    return label
