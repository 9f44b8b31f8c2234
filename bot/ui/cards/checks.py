"""The cards of a check, of a GM's call for one, and of a contest."""

from discord import ButtonStyle

from bot.dice import escape
from bot.engine.model.events import EventKind
from bot.engine.model.text import listed
from bot.engine.parsing.stat_line import stat_label
from bot.engine.view import EventText
from bot.services.checks.calls import MAX_ROLLERS, RollCall
from bot.ui.cards.events import colour_of, events_text
from bot.ui.components import MAX_TEXT, Card, Colour, button, clip, ping, rows, text
from bot.ui.controls.servers import AcceptContestButton, CalledRollButton, DeclineContestButton

# Leaves room for the heading, and for a mention of each member.
_ROLLS_ROOM = MAX_TEXT - 200 - 30 * MAX_ROLLERS


def check_card(told: EventText) -> Card:
    """Show one check."""
    return Card([text(events_text([told], MAX_TEXT))], colour_of([told]), nameless=True)


def _roll_lines(call: RollCall) -> list[str]:
    rolled = {member: told for member, told in call.rolls.items() if told}
    return [
        f"{clip(events_text([told], MAX_TEXT), _ROLLS_ROOM // len(rolled))} · {ping(member)}"
        for member, told in rolled.items()
    ]


def call_card(call: RollCall) -> Card:
    """Show a call for a check with the rolls so far, and a button while there can be more."""
    dc = "" if call.terms.dc is None else f", DC {call.terms.dc}"
    lines = [f"### 🎲 {call.terms.title}{dc}", f"-# Called by {ping(call.caller)}", *_roll_lines(call)]
    if call.awaited:
        lines.append(f"Roll your {call.terms.title}: {listed(map(ping, call.awaited), most=MAX_ROLLERS)}")
    elif call.open and len(call.rolls) < MAX_ROLLERS:
        lines.append("Anyone can roll, once.")
    else:
        return Card([text("\n".join(lines))])
    roll = button("Roll", CalledRollButton(call.id), ButtonStyle.primary)
    return Card([text("\n".join(lines)), *rows([roll])], Colour.WAITING, call.awaited)


def _challenge(call: RollCall) -> str:
    assert call.contest is not None
    opponent = "".join(ping(member) for member in call.rolls if member != call.caller)
    stats = f"{stat_label(call.terms.stat)} against {stat_label(call.contest.opponents_stat)}"
    return f"🎲 {ping(call.caller)} ({escape(call.contest.character)}) challenges {opponent}: {stats}"


def contest_card(call: RollCall) -> Card:
    """Show a contest that waits to be accepted, or how it went."""
    if call.awaited:
        buttons = [
            button("Accept", AcceptContestButton(call.id), ButtonStyle.success),
            button("Decline", DeclineContestButton(call.id), ButtonStyle.danger),
        ]
        return Card([text(_challenge(call)), *rows(buttons)], Colour.WAITING, call.awaited[1:])
    winners = [member for member, told in call.rolls.items() if told and told.kind is EventKind.PASS]
    verdict = f"🏁 {ping(winners[0])} wins." if winners else "🏁 It is a tie."
    return Card([text("\n".join([_challenge(call), *_roll_lines(call), verdict]))])


def declined_contest_card(call: RollCall, member: int) -> Card:
    """Show a contest that one of its two members has called off."""
    action = "withdraws" if member == call.caller else "declines"
    return Card([text(f"{_challenge(call)}\n**{ping(member)} {action}.**")], Colour.QUIET)
