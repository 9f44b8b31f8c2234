"""`/gm auto` and the **Auto** button."""

from discord import app_commands

from bot.engine.commands.auto import AutoTurn, SetAutomatic
from bot.ui import suggestions
from bot.ui.components import Reply
from bot.ui.controls.turns import AutoButton
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component, slash_handler
from bot.ui.dispatch.play import play


class AutoCog(Cog):
    """NPCs that play themselves."""

    extends = "gm"

    @app_commands.command()
    @app_commands.describe(
        target="A name, several with commas, a group such as: all Bandit, or: all",
        on="False hands them back to the GM",
    )
    @app_commands.autocomplete(target=suggestions.gm_npcs)
    @slash_handler
    async def auto(self, context: InteractionContext, target: str, on: bool = True) -> Reply:
        """Have NPCs play their own turns from now on."""
        return await play(context, SetAutomatic(target, on))

    @on_component(AutoButton)
    async def press_auto(self, context: InteractionContext, pressed: AutoButton) -> Reply:
        """Play the turn that the button was made for."""
        return await play(context, AutoTurn(pressed.sharing, turn=pressed.turn), pressed.fight)
