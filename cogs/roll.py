"""`/roll` and `/macro`."""

from typing import Literal

from discord import app_commands

from bot.dice import escape
from bot.engine.refusals import Refusal
from bot.ui import suggestions
from bot.ui.call import Call
from bot.ui.card import Card, Colour, Reply, button, control, paged, rows, tell, text
from bot.ui.gate import Cog, pressed, replies

ANYWHERE = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True)


class Rolling(Cog):
    """Dice that need no fight."""

    macro = app_commands.Group(name="macro", description="Saved rolls", allowed_contexts=ANYWHERE)

    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @app_commands.describe(
        dice="Such as 1d20+5, 4d6kh3, 1d20+str adv, or a macro's name",
        visibility="Who sees it. gm: you and the GMs. blind: only the GMs",
    )
    @app_commands.autocomplete(dice=suggestions.dice)
    @replies
    async def roll(
        self, call: Call, dice: str, visibility: Literal["public", "private", "gm", "blind"] = "public"
    ) -> Reply:
        """Roll dice."""
        if visibility in ("gm", "blind") and not call.caller.guild:
            raise Refusal("There is no GM outside a server. Roll it in public or in private.")
        result = Card(content=await call.app.rolls.roll(call.caller, dice), nameless=True)
        if visibility in ("public", "private"):
            return Reply(result) if visibility == "public" else Reply(private=result)
        blind = visibility == "blind"
        roll = await call.app.rolls.seal(call.caller, result.content, blind=blind)
        made = text(f"🎲 <@{call.caller.user}> makes {'a blind roll' if blind else 'a roll for the GM'}")
        sealed = Card([made, *rows([button("Reveal", control("reveal", roll))])], Colour.QUIET)
        return Reply(sealed, Card(content="Rolled. Only a GM can see the result.") if blind else result)

    @pressed("reveal")
    async def reveal(self, call: Call, roll: int) -> Reply:
        """Show a secret roll to a GM."""
        return Reply(private=Card(content=await call.app.rolls.unseal(call.caller, roll)))

    @macro.command(name="save")
    @app_commands.describe(name="What you will type into /roll", dice="The roll to save")
    @replies
    async def save_macro(self, call: Call, name: str, dice: str) -> Reply:
        """Save a roll under a name."""
        macro = await call.app.rolls.save_macro(call.caller, name, dice)
        return tell(f"Saved. /roll {macro.name} now rolls {macro.dice}")

    @macro.command(name="delete")
    @app_commands.describe(name="The macro to delete")
    @app_commands.autocomplete(name=suggestions.macros)
    @replies
    async def delete_macro(self, call: Call, name: str) -> Reply:
        """Delete a saved roll."""
        macro = await call.app.rolls.delete_macro(call.caller, name)
        return tell(f"Deleted {macro.name}, which was {macro.dice}")

    @macro.command(name="list")
    @replies
    async def list_macros(self, call: Call) -> Reply:
        """List your saved rolls."""
        return await self.macro_page(call, 0)

    @pressed("macros")
    async def macro_page(self, call: Call, page: int) -> Reply:
        """Show a page of the list."""
        saved = (await call.app.rolls.macros(call.caller)).values()
        lines = [f"**{escape(macro.name)}** {escape(macro.dice)}" for macro in saved]
        return call.panel(
            paged("Your macros", lines or ["None yet. Make one with /macro save."], page, "macros")
        )
