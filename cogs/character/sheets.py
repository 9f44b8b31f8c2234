"""`/character`: making and keeping characters."""

import asyncio

from discord import ButtonStyle, app_commands

from bot.dice import escape
from bot.engine.parsing.sheets import read_sheet, with_attacks
from bot.services.characters.saved import Character
from bot.services.characters.sheet_changes import outdated_sheets
from bot.ui import suggestions
from bot.ui.cards.sheets import builder_card, character_card, outdated_note
from bot.ui.components import (
    Card,
    Colour,
    Reply,
    button,
    fitted,
    notice,
    private_reply,
    rows,
    text,
)
from bot.ui.controls.characters import DeleteCharacterButton
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component, slash_handler
from bot.ui.options import ATTACKS_HELP, CHARACTER_HELP, STATS_HELP, SYSTEM_HELP, SYSTEMS

_FIGHTS_NAMED = 2


def show_character(context: InteractionContext, character: Character, lead: str = "") -> Reply:
    """Show a sheet to its owner."""
    settings = context.server.settings
    card = character_card(character, lead, approval=settings.approval == "on", defined=settings.conditions)
    return context.panel(card)


async def show_saved(context: InteractionContext, character: Character) -> Reply:
    """Show a sheet that has just been saved, and name the running fights that keep the old one."""
    outdated = await outdated_sheets(context.app, context.caller, character)
    notes = [outdated_note(each) for each in outdated[:_FIGHTS_NAMED]]
    if len(outdated) > _FIGHTS_NAMED:
        notes.append("Your other fights keep it too.")
    return show_character(context, character, "\n".join(["Saved.", *notes]))


class CharacterCog(Cog):
    """A member's own characters."""

    character = app_commands.Group(name="character", description="Your characters")

    @character.command()
    @app_commands.describe(
        name="The character's name",
        system=SYSTEM_HELP,
        stats=f"Leave out for the guided builder. {STATS_HELP}",
        attacks=ATTACKS_HELP,
    )
    @app_commands.choices(system=SYSTEMS)
    @slash_handler
    async def create(
        self, context: InteractionContext, name: str, system: str = "", stats: str = "", attacks: str = ""
    ) -> Reply:
        """Make a character, with the guided builder or in one line."""
        app, caller = context.app, context.caller
        rules = context.server.system(system) if system else await app.fights.rules_here(caller)
        # A sheet full of exploding dice takes too long to check on the event loop.
        if not stats:
            sheet = await asyncio.to_thread(with_attacks, rules, rules.sheet.blank, attacks)
            draft = await app.drafts.begin(caller, name, rules, sheet)
            return Reply(private=builder_card(draft, 0, defined=context.server.settings.conditions))
        sheet = await asyncio.to_thread(read_sheet, rules, stats, attacks)
        [made] = await app.characters.create(caller, (name, rules, sheet))
        return show_character(context, made, "Saved, and in use.")

    @character.command()
    @app_commands.describe(name=CHARACTER_HELP)
    @app_commands.autocomplete(name=suggestions.characters)
    @slash_handler
    async def edit(self, context: InteractionContext, name: str = "") -> Reply:
        """Change a character in the builder. A fight under way keeps the old sheet."""
        character = await context.app.characters.get(context.caller, name)
        draft = await context.app.drafts.revise(context.caller, character)
        return Reply(private=builder_card(draft, 0, defined=context.server.settings.conditions))

    @character.command(name="list")
    @slash_handler
    async def list_characters(self, context: InteractionContext) -> Reply:
        """List your characters."""
        owned = await context.app.characters.owned(context.caller.guild, context.caller.user)
        if not owned:
            return private_reply("You have no characters here yet. Make one with /character create.")
        lines = [f"**{escape(each.name)}** · {each.rules.title}" for each in owned]
        lines[0] += " · in use"
        return Reply(private=Card([text(fitted(["### Your characters", *lines], 3800))]))

    @character.command()
    @app_commands.describe(name="The character that Join and /roll should use")
    @app_commands.autocomplete(name=suggestions.characters)
    @slash_handler
    async def use(self, context: InteractionContext, name: str) -> Reply:
        """Switch to another of your characters."""
        character = await context.app.characters.use(context.caller, name)
        return private_reply(f"You are now using {character.name}.")

    @character.command()
    @app_commands.describe(name="The character to delete")
    @app_commands.autocomplete(name=suggestions.characters)
    @slash_handler
    async def delete(self, context: InteractionContext, name: str) -> Reply:
        """Delete a character, after you confirm."""
        character = await context.app.characters.get(context.caller, name)
        confirm = button("Delete", DeleteCharacterButton(character.id), ButtonStyle.danger)
        return Reply(
            private=Card(
                [text(f"Delete **{escape(character.name)}** for good?"), *rows([confirm])], Colour.BAD
            )
        )

    @on_component(DeleteCharacterButton)
    async def confirm_delete(self, context: InteractionContext, pressed: DeleteCharacterButton) -> Reply:
        """Delete the character, now that the member has confirmed."""
        deleted = await context.app.characters.delete(context.caller, pressed.character)
        return Reply(update=notice(f"{deleted.name} is deleted."))

    @character.command()
    @app_commands.describe(
        name="The ability's name",
        effect="Such as: save agi dc 13 2d6 fire half cooldown 3",
        character=CHARACTER_HELP,
    )
    @app_commands.autocomplete(character=suggestions.characters)
    @slash_handler
    async def ability(
        self, context: InteractionContext, name: str, effect: str, character: str = ""
    ) -> Reply:
        """Add or replace a homebrew attack or ability."""
        return await show_saved(
            context, await context.app.characters.add_ability(context.caller, character, name, effect)
        )
