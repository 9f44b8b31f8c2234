"""`/check` and `/contest`, and the button of a `/gm check` outside a fight."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.engine.model.refusals import Refusal
from bot.engine.parsing.stat_line import find_stat
from bot.engine.standalone_checks import CheckTerms
from bot.services.checks import calls
from bot.ui import suggestions
from bot.ui.cards.checks import call_card, check_card, contest_card, declined_contest_card
from bot.ui.components import Reply, notice
from bot.ui.controls.servers import AcceptContestButton, CalledRollButton, DeclineContestButton
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component, slash_handler
from bot.ui.options import Difficulty


class ChecksCog(Cog):
    """Rolls of a character's stats that need no fight."""

    @app_commands.command()
    @app_commands.describe(
        stat="The stat or skill to roll",
        dc="The number to meet",
        advantage="Net advantage; negative for disadvantage",
        save="A saving throw, not a check",
        character="One of your characters; the one that you play here if left out",
    )
    @app_commands.autocomplete(stat=suggestions.stats, character=suggestions.characters)
    @slash_handler
    async def check(
        self,
        context: InteractionContext,
        stat: str,
        dc: Difficulty | None = None,
        advantage: Range[int, -20, 20] = 0,
        save: bool = False,
        character: str = "",
    ) -> Reply:
        """Roll one of your character's stats, by this channel's rules."""
        app, caller = context.app, context.caller
        rules = await app.fights.rules_here(caller)
        roller = await app.rollers.ready(caller, caller.user, rules, character)
        terms = CheckTerms(find_stat(stat, rules.sheet), dc, save, advantage)
        return Reply(check_card(roller.roll(terms).told))

    @on_component(CalledRollButton)
    async def roll(self, context: InteractionContext, pressed: CalledRollButton) -> Reply:
        """Fill in the member's roll. A second press brings the card up to date, in case an edit was lost."""
        call, is_new = await calls.answer_call(context.app, context.caller, pressed.call)
        already = None if is_new else notice("You have already rolled, and that roll stands.")
        clicked = context.interaction.message
        assert clicked is not None
        return self.dispatcher.shared_cards.update(clicked, call_card(call))._replace(private=already)

    @app_commands.command()
    @app_commands.describe(
        opponent="Who to challenge",
        stat="The stat or skill that you roll",
        against="The one that they roll; the same if left out",
    )
    @app_commands.autocomplete(stat=suggestions.stats, against=suggestions.stats)
    @slash_handler
    async def contest(
        self, context: InteractionContext, opponent: discord.Member, stat: str, against: str = ""
    ) -> Reply:
        """Challenge someone to an opposed roll."""
        if opponent.bot:
            raise Refusal("A bot cannot roll. Name a member as the opponent.")
        call = await calls.offer_contest(context.app, context.caller, opponent.id, stat, against)
        return Reply(contest_card(call))

    @on_component(AcceptContestButton)
    async def accept(self, context: InteractionContext, pressed: AcceptContestButton) -> Reply:
        """Roll both sides."""
        call = await calls.accept_contest(context.app, context.caller, pressed.call)
        return Reply(update=contest_card(call))

    @on_component(DeclineContestButton)
    async def decline(self, context: InteractionContext, pressed: DeclineContestButton) -> Reply:
        """Decline a contest, or withdraw one's own. One that has been rolled stands."""
        call = await calls.decline_contest(context.app, context.caller, pressed.call)
        card = declined_contest_card(call, context.caller.user) if call.awaited else contest_card(call)
        return Reply(update=card)
