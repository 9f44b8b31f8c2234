"""`/character show`."""

from discord import app_commands

from bot.ui import suggestions
from bot.ui.components import Reply
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, slash_handler
from bot.ui.options import CHARACTER_HELP
from cogs.character.sheets import show_character


class ProfileCog(Cog):
    """Shows characters."""

    extends = "character"

    @app_commands.command()
    @app_commands.describe(name=CHARACTER_HELP)
    @app_commands.autocomplete(name=suggestions.characters)
    @slash_handler
    async def show(self, context: InteractionContext, name: str = "") -> Reply:
        """Show a character's sheet."""
        return show_character(context, await context.app.characters.get(context.caller, name))
