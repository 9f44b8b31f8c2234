"""`/bestiary`: a member's saved NPCs."""

import asyncio

import discord
from discord import app_commands

from bot.dice import escape
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Ruleset
from bot.engine.text import counted, listed
from bot.rulesets.registry import RULESETS
from bot.services.files import transfer
from bot.services.files.entries import Entry, as_npc
from bot.ui.attachments import importing, offer
from bot.ui.call import Call
from bot.ui.card import MAX_CHOICES, Card, Reply, clip, page_turners, rows, tell, text
from bot.ui.gate import Cog, pressed, replies
from bot.ui.options import ATTACKS_HELP, SYSTEM_HELP, SYSTEMS
from bot.ui.sheet_cards import sheet_text
from bot.ui.suggestions import filled, suggest

_PAGE = 10
_LAYOUTS = [
    app_commands.Choice(name="JSON", value="json"),
    app_commands.Choice(name="CSV, with the stats in one column", value="csv"),
    app_commands.Choice(name="CSV, with a column for each stat", value="columns"),
]


async def _rules(call: Call, system: str) -> Ruleset:
    return RULESETS.get(system) or await call.app.fights.rules_here(call.caller)


async def saved_npcs(call: Call) -> list[str]:
    """Suggest the member's own NPCs for the option `name`."""
    rules = await _rules(call, filled(call, "system"))
    return await call.app.bestiary.search(call.caller, rules.key, filled(call, "name"), MAX_CHOICES)


def _empty(rules: Ruleset) -> Refusal:
    return Refusal(f"Your {rules.title} bestiary here is empty. Use /bestiary save or /bestiary import.")


def _show(lead: str, entry: Entry) -> Reply:
    return Reply(private=Card([text(f"{lead}\n{sheet_text(entry.name, entry.rules, entry.sheet())}")]))


def _line(entry: Entry) -> str:
    details = " · ".join(filter(None, (entry.stats, entry.attacks)))
    return f"**{escape(entry.name)}**\n-# {clip(escape(details), 200)}"


class Bestiaries(Cog):
    """NPCs that only the member who saved them can see or use."""

    bestiary = app_commands.Group(name="bestiary", description="Your saved NPCs")

    @bestiary.command()
    @app_commands.describe(
        name="A new name, or one to replace",
        stats="Such as: hp 12, ac 12",
        attacks=ATTACKS_HELP,
        system=SYSTEM_HELP,
    )
    @app_commands.autocomplete(name=suggest(saved_npcs, free=True))
    @app_commands.choices(system=SYSTEMS)
    @replies
    async def save(self, call: Call, name: str, stats: str, attacks: str = "", system: str = "") -> Reply:
        """Save an NPC, to add to fights by name."""
        rules = await _rules(call, system)
        entry = as_npc(Entry(name, rules.key, stats, attacks))
        verb = "Replaced" if await call.app.bestiary.save(call.caller, [entry]) else "Saved"
        return _show(f"{verb} in your {rules.title} bestiary. /init add takes its name.", entry)

    @bestiary.command(name="list")
    @app_commands.describe(system=SYSTEM_HELP)
    @app_commands.choices(system=SYSTEMS)
    @replies
    async def list_npcs(self, call: Call, system: str = "") -> Reply:
        """List your saved NPCs."""
        return await self.page(call, system, 0)

    @pressed("bestiary")
    async def page(self, call: Call, system: str, page: int) -> Reply:
        """Show a page of the list."""
        rules = await _rules(call, system)
        if not (total := len(await call.app.bestiary.names(call.caller, rules.key))):
            raise _empty(rules)
        pages = -(-total // _PAGE)
        page = min(page, pages - 1)
        entries = await call.app.bestiary.entries(call.caller, rules.key, page * _PAGE, _PAGE)
        heading = f"### {rules.title} bestiary · {counted(total, 'NPC')}"
        if pages > 1:
            heading += f" · {page + 1}/{pages}"
        turners = rows(page_turners(page, pages, "bestiary", rules.key))
        return call.panel(Card([text("\n".join([heading, *map(_line, entries)])), *turners]))

    @bestiary.command()
    @app_commands.describe(name="The NPC's whole name", system=SYSTEM_HELP)
    @app_commands.autocomplete(name=suggest(saved_npcs))
    @app_commands.choices(system=SYSTEMS)
    @replies
    async def delete(self, call: Call, name: str, system: str = "") -> Reply:
        """Delete a saved NPC. Fights keep their own copy."""
        deleted = await call.app.bestiary.delete(call.caller, await _rules(call, system), name)
        return _show("Deleted. This is what it was:", deleted)

    @bestiary.command(name="import")
    @app_commands.describe(
        file="JSON, or CSV with the columns name, stats and attacks, or a column for each stat",
        system="For NPCs whose system the file does not give; this channel's if left out",
    )
    @app_commands.choices(system=SYSTEMS)
    @replies
    async def import_npcs(self, call: Call, file: discord.Attachment, system: str = "") -> Reply:
        """Add every NPC in a file, or none if any is wrong. They replace any of the same name."""
        async with importing(file) as data:
            entries = await asyncio.to_thread(transfer.read_npcs, data, await _rules(call, system))
            replaced = await call.app.bestiary.save(call.caller, entries)
        systems = listed(dict.fromkeys(each.rules.title for each in entries))
        note = f" Replaced: {listed(replaced)}." if replaced else ""
        return tell(f"Imported {counted(len(entries), 'NPC')} for {systems}.{note}")

    @bestiary.command()
    @app_commands.rename(layout="format")
    @app_commands.describe(layout="JSON if left out", system=SYSTEM_HELP)
    @app_commands.choices(layout=_LAYOUTS, system=SYSTEMS)
    @replies
    async def export(self, call: Call, layout: str = "json", system: str = "") -> Reply:
        """Download your saved NPCs."""
        rules = await _rules(call, system)
        if not (entries := await call.app.bestiary.entries(call.caller, rules.key)):
            raise _empty(rules)
        files = await asyncio.to_thread(transfer.export, f"bestiary-{rules.key}", layout, entries)
        return offer(f"{counted(len(entries), 'NPC')} for {rules.title}, for /bestiary import.", files)
