"""Keeping wounds after a fight, and resting them off."""

import discord
from discord import ButtonStyle, app_commands

from bot.dice import escape
from bot.engine.model.refusals import Refusal
from bot.engine.model.text import counted, listed
from bot.services.caller import Caller
from bot.services.characters.character import Character
from bot.services.characters.health import rest, wounds
from bot.ui.components import Card, Colour, Reply, button, notice, ping, private_reply, rows, text
from bot.ui.controls.fights import ConfirmDeathButton, KeepWoundsButton
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component, slash_handler
from bot.ui.options import CHARACTER_HELP
from cogs.character.profile import member_characters


def _describe_wounds(character: Character) -> str:
    if not character.is_active:
        return f"{character.name} is {character.status}."
    if (kept := character.wounds) is None:
        return f"{character.name} is unhurt, and will join the next fight at full health."
    marks = [
        f"{kept.hp} HP",
        *(f"{pool} {left}" for pool, left in kept.pools.items()),
        *(f"{each.detail} {each.name}".strip() for each in kept.conditions),
    ]
    return f"{character.name} will join fights with {listed(marks)}, until they rest."


async def _keep(context: InteractionContext, fight: int | None) -> Reply:
    kept = await wounds.keep(context.app, context.caller, fight)
    told = "\n".join(map(_describe_wounds, kept.characters))
    if not kept.fallen:
        return private_reply(told)
    ask = "A death in that fight lasts only if you confirm it. Only staff can undo that."
    buttons = [
        button(f"{each.name} is dead", ConfirmDeathButton(kept.fight, each.id), ButtonStyle.danger)
        for each in kept.fallen
    ]
    return Reply(private=Card([text(f"{escape(told)}\n{ask}"), *rows(buttons)], Colour.WAITING))


def _announcement(words: str, caller: Caller) -> Reply:
    return Reply(Card([text(f"🏕️ {words}\n-# Rest called by {ping(caller.user)}")], Colour.GOOD))


class WoundsCog(Cog):
    """Wounds between fights."""

    extends = "character"

    @app_commands.command(name="wounds")
    @slash_handler
    async def keep(self, context: InteractionContext) -> Reply:
        """Keep your wounds from the fight that has just ended here."""
        return await _keep(context, None)

    @on_component(KeepWoundsButton)
    async def press_keep(self, context: InteractionContext, pressed: KeepWoundsButton) -> Reply:
        """Keep the member's wounds from the fight whose summary was clicked."""
        return await _keep(context, pressed.fight)

    @on_component(ConfirmDeathButton)
    async def confirm_death(self, context: InteractionContext, pressed: ConfirmDeathButton) -> Reply:
        """Let a death last, and tell the channel."""
        dead = await wounds.confirm_death(context.app, context.caller, pressed.fight, pressed.character)
        news = f"**{escape(dead.name)}** is dead for good.\n-# Confirmed by {ping(context.caller.user)}"
        return Reply(Card([text(news)], Colour.BAD), update=notice(f"{dead.name} is dead."))

    @app_commands.command(name="rest")
    @app_commands.describe(
        name=CHARACTER_HELP,
        member="Staff: whose character; yours if left out",
        everyone="Staff: rest every character in the server that is not in a fight",
    )
    @app_commands.autocomplete(name=member_characters)
    @slash_handler
    async def take_rest(
        self,
        context: InteractionContext,
        name: str = "",
        member: discord.Member | discord.User | None = None,
        everyone: bool = False,
    ) -> Reply:
        """Rest in view of the channel: kept wounds heal, and daily uses return."""
        app, caller = context.app, context.caller
        if not everyone:
            rested = await rest.rest(app, caller, member.id if member else caller.user, name)
            news = f"**{escape(rested.name)}** has rested, and has full health and every daily use."
            return _announcement(news, caller)
        if name or member:
            raise Refusal("To rest everyone, leave out “name” and “member”.")
        done = await rest.rest_everyone(app, caller)
        news = "**Everyone has rested.**"
        if done.rested:
            news += f" It restored {counted(done.rested, 'character')}."
        if done.fighting:
            news += f" It passed over {counted(done.fighting, 'character')} still in a fight."
        return _announcement(news, caller)
