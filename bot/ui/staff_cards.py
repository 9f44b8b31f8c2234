"""What staff see: sheets waiting for approval, bans, and the audit trail."""

import sys
from collections.abc import Mapping, Sequence

from bot.dice import escape
from bot.services.audit import Record
from bot.services.characters import Character
from bot.services.moderation import Pending, edition
from bot.ui.card import (
    Card,
    Colour,
    Style,
    button,
    choice,
    clip,
    control,
    menu,
    page_turners,
    paged,
    rows,
    text,
)
from bot.ui.sheet_cards import sheet_text

_PENDING_PAGE = 15


def pending_card(waiting: Sequence[Pending], member: int, page: int, *, required: bool) -> Card:
    """List unapproved sheets, with a menu to open one."""
    pages = max(-(-len(waiting) // _PENDING_PAGE), 1)
    page = min(page, pages - 1)
    shown = waiting[page * _PENDING_PAGE :][:_PENDING_PAGE]
    lines = [f"### Sheets waiting for approval: {len(waiting)}"]
    lines += [f"**{escape(each.name)}** · {each.system} · <@{each.member}>" for each in shown]
    if not required:
        lines.append("-# Approval is off, so any sheet can fight. /settings set approval turns it on.")
    choices = [choice(each.name, f"{each.member} {each.id}", each.system) for each in shown]
    opener = [menu(control("review"), "Read a sheet", choices)] if shown else []
    return Card([text("\n".join(lines)), *opener, *rows(page_turners(page, pages, "pending", member))])


def review_card(member: int, character: Character, page: int = 0, lead: str = "") -> Card:
    """Show a whole sheet, with the button that approves exactly it."""
    lines = sheet_text(character.name, character.rules, character.sheet, sys.maxsize).split("\n")
    footer = f"{lead}\n-# {character.rules.title} · <@{member}>".strip()
    title = "Approved" if character.approved else "For approval"
    sheet = paged(title, lines, page, "review_page", member, character.id)
    buttons = [button("What is waiting", control("pending", 0, 0))]
    if not character.approved:
        grant = control("approve", member, character.id, edition(character))
        buttons.insert(0, button("Approve", grant, Style.GO))
    colour = Colour.GOOD if character.approved else Colour.WAITING
    return Card([*sheet.blocks, text(footer), *rows(buttons)], colour)


def bans_card(bans: Mapping[int, str], page: int) -> Card:
    """List who is banned, and why."""
    lines = [f"<@{member}> · {escape(reason)}" for member, reason in bans.items()]
    return paged("Bans", lines or ["Nobody is banned."], page, "bans")


def _line(record: Record) -> str:
    who = f"<@{record.user}> " if record.user else ""
    subject = f" <@{record.subject}>" if record.subject else ""
    where = f" in <#{record.channel}>" if record.channel else ""
    return f"{who}{clip(escape(record.text), 350)}{subject}\n-# <t:{record.at}:f>{where}"


def audit_card(records: Sequence[Record], member: int, page: int, *, more: bool) -> Card:
    """Show one page of the trail."""
    heading = f"### Audit trail{f' of <@{member}>' if member else ''} · page {page + 1}"
    body = "\n".join(map(_line, records)) or "Nothing is recorded."
    return Card([text(f"{heading}\n{body}"), *rows(page_turners(page, page + 1 + more, "audit", member))])
