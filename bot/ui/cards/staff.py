"""What staff see: sheets waiting for approval, bans, and the audit trail."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from discord import ButtonStyle

from bot.dice import escape
from bot.services.characters.saved import Character
from bot.services.servers.audit import AuditRecord
from bot.services.servers.moderation import PendingSheet, edition
from bot.ui.cards.sheets import sheet_lines
from bot.ui.components import (
    MAX_TEXT,
    Card,
    Colour,
    button,
    choice,
    clip,
    fitted,
    menu,
    page_buttons,
    paged,
    rows,
    size,
    text,
)
from bot.ui.controls.servers import (
    ApproveSheetButton,
    AuditPage,
    BansPage,
    PendingSheetsPage,
    ReviewSheetMenu,
    ReviewSheetPage,
)
from bot.ui.dispatch.member_names import named

_PENDING_PER_PAGE = 15
_BANS_PER_PAGE = 7
_AUDIT_LINE_ROOM = 470

T = TypeVar("T")


class ListPage(NamedTuple, Generic[T]):
    """One page of a list. It is chosen first, so that only the usernames on it need be fetched."""

    shown: Sequence[T]
    number: int
    pages: int
    total: int


def _page_of(items: Sequence[T], number: int, length: int) -> ListPage[T]:
    pages = max(math.ceil(len(items) / length), 1)
    number = min(number, pages - 1)
    start = number * length
    return ListPage(items[start : start + length], number, pages, len(items))


def pending_page(waiting: Sequence[PendingSheet], number: int) -> ListPage[PendingSheet]:
    """Select a page of unapproved sheets."""
    return _page_of(waiting, number, _PENDING_PER_PAGE)


def bans_page(bans: Mapping[int, str], number: int) -> ListPage[tuple[int, str]]:
    """Select a page of banned members, with the reasons."""
    return _page_of(list(bans.items()), number, _BANS_PER_PAGE)


def pending_card(
    page: ListPage[PendingSheet], member: int, usernames: Mapping[int, str], *, required: bool
) -> Card:
    """List unapproved sheets, with a menu to open one."""
    shown = page.shown
    lines = [f"### Sheets waiting for approval: {page.total}"]
    lines += [f"**{escape(each.name)}** · {each.system} · {named(each.member, usernames)}" for each in shown]
    if not required:
        lines.append("-# Approval is off, so any sheet can fight. /settings set approval turns it on.")
    choices = [choice(each.name, f"{each.member} {each.id}", each.system) for each in shown]
    opener = [menu(ReviewSheetMenu(), "Read a sheet", choices)] if shown else []
    turners = page_buttons(page.number, page.pages, partial(PendingSheetsPage, member))
    return Card([text(fitted(lines, MAX_TEXT)), *opener, *rows(turners)])


def review_card(
    member: int, character: Character, usernames: Mapping[int, str], page: int = 0, lead: str = ""
) -> Card:
    """Show a whole sheet, with the button that approves this version of it."""
    lines = sheet_lines(character.name, character.rules, character.sheet)
    footer = f"{lead}\n-# {character.rules.title} · {named(member, usernames)}".strip()
    title = "Approved" if character.approved else "For approval"
    sheet = paged(title, lines, page, partial(ReviewSheetPage, member, character.id))
    buttons = [button("What is waiting", PendingSheetsPage(0, 0))]
    if not character.approved:
        grant = ApproveSheetButton(member, character.id, edition(character))
        buttons.insert(0, button("Approve", grant, ButtonStyle.success))
    colour = Colour.GOOD if character.approved else Colour.WAITING
    return Card([*sheet.blocks, text(footer), *rows(buttons)], colour)


def bans_card(page: ListPage[tuple[int, str]], usernames: Mapping[int, str]) -> Card:
    """List who is banned, and why."""
    heading = "### Bans" + (f" · {page.number + 1}/{page.pages}" if page.pages > 1 else "")
    lines = [f"{named(member, usernames)} · {clip(escape(reason), 420)}" for member, reason in page.shown]
    body = "\n".join(lines) or "Nobody is banned."
    return Card([text(f"{heading}\n{body}"), *rows(page_buttons(page.number, page.pages, BansPage))])


def _line(record: AuditRecord, usernames: Mapping[int, str]) -> str:
    who = f"{named(record.user, usernames)} " if record.user else ""
    subject = f" {named(record.subject, usernames)}" if record.subject else ""
    where = f" in <#{record.channel}>" if record.channel else ""
    when = f"\n-# <t:{record.at}:f>{where}"
    room = _AUDIT_LINE_ROOM - size(who + subject + when)
    return f"{who}{clip(escape(record.text), room)}{subject}{when}"


def audit_card(
    records: Sequence[AuditRecord], member: int, page: int, usernames: Mapping[int, str], *, more: bool
) -> Card:
    """Show one page of the audit trail. `more` says whether another follows."""
    heading = f"### Audit trail{f' of {named(member, usernames)}' if member else ''} · page {page + 1}"
    body = "\n".join(_line(record, usernames) for record in records) or "Nothing is recorded."
    known_pages = page + 2 if more else page + 1
    buttons = page_buttons(page, known_pages, partial(AuditPage, member))
    return Card([text(f"{heading}\n{body}"), *rows(buttons)])
