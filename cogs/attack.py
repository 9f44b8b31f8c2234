"""`/attack`."""

from typing import Any

from discord import app_commands

from bot.engine.commands.attack import MakeAttack
from bot.ui import suggestions
from bot.ui.components import Reply
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, slash_handler
from bot.ui.dispatch.play import play
from bot.ui.options import TARGETS_HELP, extra_options, options_of


class AttackCog(Cog):
    """Attacks and abilities."""

    @app_commands.command()
    @app_commands.describe(
        target=TARGETS_HELP,
        using="The weapon or ability; what is in hand if left out",
        attacker="Who attacks, if not obvious; several attack together",
    )
    @app_commands.autocomplete(
        target=suggestions.combatants,
        using=suggestions.attacks,
        attacker=suggestions.controlled,
        situation=suggestions.situations,
    )
    @extra_options(options_of(MakeAttack))
    @slash_handler
    async def attack(
        self,
        context: InteractionContext,
        /,
        target: str,
        using: str = "",
        attacker: str | None = None,
        **options: Any,  # noqa: ANN401 - each has the type of its field
    ) -> Reply:
        """Attack. Off your turn, it is your reaction or held action."""
        return await play(context, MakeAttack(target, suggestions.without_hint(using), attacker, **options))
