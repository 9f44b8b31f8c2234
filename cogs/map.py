"""`/map`."""

from typing import Literal

from discord import app_commands

from bot.engine.commands import battle_map
from bot.engine.map import positions
from bot.ui import suggestions
from bot.ui.components import Reply
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, slash_handler
from bot.ui.dispatch.fight_cards import tracker_card
from bot.ui.dispatch.play import play


class MapCog(Cog):
    """The optional map."""

    board = app_commands.Group(name="map", description="The optional battle map")

    @board.command()
    @app_commands.describe(size="Cells on a side, such as 12, or 20x12; at most 52")
    @slash_handler
    async def start(self, context: InteractionContext, size: str = "12") -> Reply:
        """GM: put the fight on a map."""
        return await play(context, battle_map.StartMap(size))

    @board.command()
    @slash_handler
    async def show(self, context: InteractionContext) -> Reply:
        """Show the map."""
        snapshot = await context.app.fights.running(context.caller)
        positions.board_of(snapshot.reader)
        return Reply(await tracker_card(context.app, snapshot))

    @board.command()
    @app_commands.describe(who="A name, several with commas, or a group", to="A cell, such as C7")
    @app_commands.autocomplete(who=suggestions.gm_targets)
    @slash_handler
    async def place(self, context: InteractionContext, who: str, to: str) -> Reply:
        """GM: put combatants on a cell, at no cost."""
        return await play(context, battle_map.PlaceCombatants(who, to))

    @board.command()
    @app_commands.describe(to="Cells and rectangles, such as: C7, E2:E9", kind="What is there")
    @slash_handler
    async def terrain(
        self, context: InteractionContext, to: str, kind: Literal["wall", "cover", "difficult", "open"]
    ) -> Reply:
        """GM: draw walls, cover and difficult ground."""
        return await play(context, battle_map.PaintTerrain(to, kind))

    @board.command()
    @slash_handler
    async def off(self, context: InteractionContext) -> Reply:
        """GM: put the map away."""
        return await play(context, battle_map.StopMap())
