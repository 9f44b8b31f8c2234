"""**Recover**, the way out of a fight whose record is damaged."""

from bot.ui.components import Card, Colour, Reply, notice, text
from bot.ui.controls.fights import RecoverButton
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component
from bot.ui.dispatch.fight_cards import tracker_card

_RECOVERED = "⚠️ This fight's latest records were damaged. It carries on from here, with fresh dice."
_CLOSED = "⚠️ This fight's record was damaged beyond repair, so it is closed. /init start opens another."


class RecoveryCog(Cog):
    """Makes a channel usable again when its fight cannot be read."""

    @on_component(RecoverButton)
    async def recover(self, context: InteractionContext, pressed: RecoverButton) -> Reply:
        """Go back to the newest readable state, or close the fight."""
        snapshot = (await context.app.fights.recover(context.caller)).snapshot
        if snapshot.fight.ended:
            return Reply(Card([text(_CLOSED)], Colour.BAD), update=notice("Closed."))
        return Reply(await tracker_card(context.app, snapshot, lead=_RECOVERED), update=notice("Recovered."))
