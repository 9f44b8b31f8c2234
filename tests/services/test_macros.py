"""Saved rolls."""

import asyncio

from bot.services.rolls import MAX_MACROS
from tests.services.recorded import ANA, caller, running_app


async def test_macros_saved_at_the_same_moment_do_not_pass_the_limit():
    async with running_app() as app:
        await app.rolls.macros(caller(ANA))
        saves = (app.rolls.save_macro(caller(ANA), f"swing {each}", "1d6") for each in range(MAX_MACROS + 5))
        await asyncio.gather(*saves, return_exceptions=True)
        assert len(await app.rolls.macros(caller(ANA))) == MAX_MACROS
