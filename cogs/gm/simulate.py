"""`/gm simulate`."""

from discord import app_commands

from bot.engine.model.refusals import Refusal
from bot.engine.viewer import Viewer
from bot.services.simulation.jobs import simulate_in_halves
from bot.ui.cards.simulation import forecast_card
from bot.ui.components import Reply
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, slash_handler


class SimulateCog(Cog):
    """The likely outcome of a fight."""

    extends = "gm"

    @app_commands.command()
    @slash_handler
    async def simulate(self, context: InteractionContext) -> Reply:
        """Play this fight hundreds of times in private, to see who is likely to win."""
        snapshot = await context.app.fights.running(context.caller)
        if not snapshot.reader.is_gm(context.caller.member):
            raise Refusal("Only a GM of this fight can simulate it. /odds gives the chances of any roll.")
        forecast = await simulate_in_halves(
            context.app.workers, context.caller.user, snapshot, context.server.settings.conditions
        )
        return Reply(private=forecast_card(Viewer(snapshot.reader, secrets=True).combatants(), forecast))
