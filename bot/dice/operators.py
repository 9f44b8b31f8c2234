"""Read the operators that touch a dice term, such as `kh3` or `!>=5`."""

import re

from bot.dice.errors import MAX_TOTAL, pointing
from bot.dice.pools import Pool

OPERATOR = re.compile(
    r"(?P<select>k[hl]?|[dp][hl]|d(?=[0-9]))(?P<count>[0-9]*)"
    r"|(?P<clamp>min?|max?)(?P<bound>[0-9]+)"
    r"|(?P<test>!|e|r[or]?|cs|t)(?:(?P<relation>[<>]=?|[=≥≤])?(?P<face>[0-9]+))?"
)
_SELECTIONS = {"k": "kh", "d": "dl", "pl": "dl", "ph": "dh"}
_RELATIONS = {"≥": ">=", "≤": "<=", "=": ""}
_ORDER = ("reroll", "explosion", "minimum", "maximum", "selection", "count")


class _Unusable(Exception):
    """An operator makes no sense on its dice."""


def read_operators(pool: Pool, text: str, folded: str, place: int) -> int:
    """Give the pool the operators that start at the place, and return where they end."""
    spelt: dict[str, str] = {}
    while match := OPERATOR.match(folded, place):
        try:
            kind, spelling = (_select if match["select"] else _clamp if match["clamp"] else _test)(
                pool, match
            )
            if kind in spelt and kind != "selection":
                raise _Unusable(f"these dice already have a {kind}, and can take only one.")
            if pool.rerolls or pool.explodes:
                _ensure_end(pool)
        except _Unusable as problem:
            raise pointing(text, place, str(problem)) from None
        spelt[kind] = spelt.get(kind, "") + spelling
        place = match.end()
    for kind in _ORDER:
        if kind in spelt:
            pool.suffix += spelt[kind]
    return place


def _select(pool: Pool, match: re.Match[str]) -> tuple[str, str]:
    kind = _SELECTIONS.get(match["select"], match["select"])
    number = int(match["count"] or 1)
    if number > pool.count and not pool.explodes:
        raise _Unusable(f"that keeps or drops more dice than the {pool.count} rolled.")
    pool.select(kind, number)
    return "selection", f"{kind}{number}"


def _clamp(pool: Pool, match: re.Match[str]) -> tuple[str, str]:
    bound = int(match["bound"])
    low, high = pool.clamp or (-MAX_TOTAL, MAX_TOTAL)
    raises = match["clamp"].startswith("mi")
    pool.clamp = (bound, high) if raises else (low, bound)
    if pool.clamp[0] > pool.clamp[1]:
        raise _Unusable("the minimum is above the maximum.")
    pool.reach = pool.count * max(pool.sides, pool.clamp[0])
    return ("minimum", f"mi{bound}") if raises else ("maximum", f"ma{bound}")


def _test(pool: Pool, match: re.Match[str]) -> tuple[str, str]:
    name, faces = match["test"], pool.faces
    if match["face"] is None:
        if name not in ("!", "e"):
            raise _Unusable("that is not an operator. Try r1, kh3 or cs>=7, or put a space before a label.")
        pool.explodes = faces[-1:]
        return "explosion", "!"
    face = int(match["face"])
    relation = match["relation"] or (">=" if name == "t" else "")
    relation = _RELATIONS.get(relation, relation)
    matching = _matching(relation, face)
    if name in ("cs", "t"):
        pool.successes = matching
        return "count", f"cs{relation}{face}"
    matching = overlap(matching, faces)
    if not matching:
        raise _Unusable("no face of these dice matches that.")
    if name in ("!", "e"):
        pool.explodes = matching
        return "explosion", f"!{relation}{face}"
    pool.rerolls, pool.persistent = matching, name == "rr"
    return "reroll", f"{'rr' if pool.persistent else 'r'}{relation}{face}"


def _matching(relation: str, face: int) -> range:
    if ">" in relation:
        return range(face + (relation == ">"), MAX_TOTAL + 1)
    if "<" in relation:
        return range(-MAX_TOTAL, face + (relation == "<="))
    return range(face, face + 1)


def overlap(first: range, second: range) -> range:
    """Return the numbers that are in both ranges."""
    return range(max(first.start, second.start), min(first.stop, second.stop))


def _ensure_end(pool: Pool) -> None:
    """Refuse a die with no face to stop on."""
    again = len(pool.explodes)
    if pool.persistent:
        again += len(pool.rerolls) - len(overlap(pool.rerolls, pool.explodes))
    if again == pool.sides:
        raise _Unusable("every face would roll again, so the dice would never stop.")
