"""Write the reply to a roll in Discord markdown, shortened until it fits."""

from bot.dice.errors import clip
from bot.dice.markdown import escape
from bot.dice.spelling import list_faces, literal, template
from bot.dice.tree import COMPARISONS, Number, Roll, Tray

MAX_REPLY = 1800

Outcome = tuple[Roll, int, Tray, int | None]
"""One roll as it fell: what was asked, the total, the dice, and the number it was compared with."""


def write_reply(total: int, outcomes: list[Outcome]) -> str:
    """Return the fullest reply that fits."""
    heading = f"**{total}** in all\n" if len(outcomes) > 1 else ""
    for most in (None, 200, 50, 20, 8, 3, 1):
        lines, previous = [], None
        for outcome in outcomes:
            lines.append(write_line(outcome, most, labelled=outcome[0] is not previous))
            previous = outcome[0]
        if fits(text := heading + "\n".join(lines)):
            return text
    return _totals_only(heading, outcomes)


def fits(text: str) -> bool:
    """Say whether the text fits, even if an emoji is counted as two characters."""
    return len(text) <= MAX_REPLY // 2 or _length(text) <= MAX_REPLY


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def write_line(outcome: Outcome, most: int | None = None, labelled: bool = True) -> str:
    """Write one roll, showing at most so many dice for each term."""
    roll, total, tray, target = outcome
    if roll.layout is None:
        roll.layout = _layout(roll)
    lists = (
        (list_faces(tray[0], most=most),)
        if len(tray) == 1
        else tuple([list_faces(t, most=most) for t in tray])
    )
    detail = roll.layout[labelled] % lists
    if target is None:
        return f"**{total}** · {detail}"
    verdict = "Success" if _succeeded(outcome) else "Failure"
    return f"**{total}** · **{verdict}** (needs {roll.comparison} {target}) · {detail}"


def _layout(roll: Roll) -> tuple[str, str]:
    """Return the roll's template without its label, and with it."""
    detail = template(roll.tree)
    if roll.target and not isinstance(roll.target, Number):
        detail += f" against {template(roll.target)}"
    return detail, f"{detail} · {literal(roll.label)}" if roll.label else detail


def _succeeded(outcome: Outcome) -> bool:
    roll, total, _, target = outcome
    return target is not None and COMPARISONS[roll.comparison](total, target)


def _totals_only(heading: str, outcomes: list[Outcome]) -> str:
    """Give every total and verdict, then as much of the labels as there is room for."""
    totals = [f"{o[1]}{'' if o[3] is None else ' ✓' if _succeeded(o) else ' ✗'}" for o in outcomes]
    text = heading + ", ".join(totals) if heading else f"**{totals[0]}**"
    text += " · too many dice to show"
    labels = "; ".join(dict.fromkeys(roll.label for roll, *_ in outcomes if roll.label))
    # Escaping or an emoji can double the length of a character.
    room = (MAX_REPLY - len(text) - 4) // 2
    return f"{text} · {escape(clip(labels, room))}" if labels else text
