"""**Do it anyway**, **Ask the GM**, and consent in a duel."""

import asyncio

from bot.engine.model.refusals import Refusal
from bot.services.fights import views
from bot.services.fights.approvals import ApprovalRequest
from bot.ui.cards.approvals import details_card, refusal_card, request_card
from bot.ui.components import Card, Reply, notice, text
from bot.ui.controls.base import Control
from bot.ui.controls.fights import AllowButton, AskApprovalButton, RefuseButton, RequestDetailsPage
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component
from bot.ui.dispatch.play import announce


def _is_allow_button(control: Control) -> bool:
    return isinstance(control, AllowButton)


async def _shown_again(context: InteractionContext, request: ApprovalRequest) -> Card:
    lead = "**Not done yet.** These are the rules that it breaks now. Press again to allow them."
    if context.on_panel:
        return refusal_card(views.request(request), gm=True, lead=lead)
    return request_card(views.request(request), await context.app.approvals.would_undo(request), lead)


class ApprovalsCog(Cog):
    """The buttons that ask for, give and refuse approval to break a rule."""

    @on_component(AskApprovalButton)
    async def ask(self, context: InteractionContext, pressed: AskApprovalButton) -> Reply:
        """Put a refused command to the GM or the opponent."""
        asked = await context.app.approvals.ask(context.caller, pressed.request)
        undone = await context.app.approvals.would_undo(asked)
        return Reply(
            request_card(views.request(asked), undone),
            update=notice("Asked. It happens as soon as they allow it."),
        )

    @on_component(RequestDetailsPage)
    async def read_details(self, context: InteractionContext, pressed: RequestDetailsPage) -> Reply:
        """Show in private all that a posted request would change."""
        request = await context.app.approvals.get(context.caller, pressed.request)
        if not request.asked:
            raise Refusal("That request has not been made yet.")
        return context.panel(details_card(await asyncio.to_thread(views.request, request), pressed.page))

    @on_component(AllowButton)
    async def allow(self, context: InteractionContext, pressed: AllowButton) -> Reply:
        """Carry the command out, unless it now breaks a rule that its card did not show."""
        outcome = await context.app.approvals.allow(context.caller, pressed.request, context.server.bans)
        if isinstance(outcome, ApprovalRequest):
            return Reply(update=await _shown_again(context, outcome))
        reply = await announce(context, outcome)
        if context.on_panel:
            return reply
        verdict = text(f"✅ Allowed by <@{context.caller.user}>")
        return reply._replace(update=context.without_controls(_is_allow_button, verdict))

    @on_component(RefuseButton)
    async def refuse(self, context: InteractionContext, pressed: RefuseButton) -> Reply:
        """Turn the request down, or withdraw one's own."""
        refused = await context.app.approvals.refuse(context.caller, pressed.request)
        verdict = (
            "Withdrawn" if refused.user == context.caller.user else f"Refused by <@{context.caller.user}>"
        )
        return Reply(update=context.without_controls(_is_allow_button, text(f"🚫 {verdict}")))
