"""Events as a card tells them: each outcome, with its arithmetic small beneath it."""

from collections.abc import Sequence

from bot.dice import escape
from bot.engine.model.events import EventKind
from bot.engine.view import EventText
from bot.services.posts.prose import with_italics
from bot.ui.components import Colour, clip, fitted, size

_ICONS = {
    EventKind.HIT: "⚔️ ",
    EventKind.MISS: "💨 ",
    EventKind.PASS: "✅ ",
    EventKind.FAIL: "❌ ",
    EventKind.HARM: "🩸 ",
    EventKind.HEAL: "💚 ",
    EventKind.DOWN: "💀 ",
    EventKind.CONDITION: "🔸 ",
    EventKind.OVERRULE: "⚖️ ",
    EventKind.UNDO: "↩️ ",
    EventKind.QUOTE: "> ",
}
_DECISIVE = (EventKind.HIT, EventKind.MISS, EventKind.PASS, EventKind.FAIL, EventKind.DOWN)
_COLOURS = {
    EventKind.HIT: Colour.BAD,
    EventKind.HARM: Colour.BAD,
    EventKind.FAIL: Colour.BAD,
    EventKind.MISS: Colour.QUIET,
    EventKind.PASS: Colour.GOOD,
    EventKind.HEAL: Colour.GOOD,
}
_LONGEST_LINE = 600


def worth_telling(lines: Sequence[EventText]) -> list[EventText]:
    """Leave out what the tracker already shows."""
    return [line for line in lines if line.kind not in (EventKind.ROUND, EventKind.TURN)]


def colour_of(lines: Sequence[EventText]) -> Colour:
    """Colour a card by its first hit, miss, save, damage or healing."""
    return next((_COLOURS[line.kind] for line in lines if line.kind in _COLOURS), Colour.NEUTRAL)


def _outcome(line: EventText) -> str:
    written = with_italics(line.text, escape) if line.kind is EventKind.QUOTE else escape(line.text)
    words = clip(written, _LONGEST_LINE)
    return _ICONS.get(line.kind, "") + (f"**{words}**" if line.kind in _DECISIVE else words)


def events_text(lines: Sequence[EventText], room: int) -> str:
    """Write events in at most `room` characters. If they do not fit, the arithmetic is left out first."""
    told = "\n".join(
        f"{_outcome(line)}\n-# {clip(escape(line.breakdown), _LONGEST_LINE)}"
        if line.breakdown
        else _outcome(line)
        for line in sorted(lines, key=lambda line: line.kind is EventKind.OVERRULE)
    )
    if size(told) <= room:
        return told
    # Here an override keeps its place at the top, where it cannot be cut.
    pointer = "\n-# Every roll is in /init log."
    return fitted([_outcome(line) for line in lines], room - len(pointer)) + pointer
