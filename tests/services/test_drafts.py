"""Characters under construction."""

from sqlalchemy import select

from bot.rulesets.vadratha import VADRATHA
from bot.services.characters import MAX_CHARACTERS
from bot.storage.tables import drafts
from tests.services.recorded import ANA, BEN, caller, running_app


async def test_abandoned_builders_do_not_pile_up_or_close_another_members():
    async with running_app() as app:
        bens = await app.drafts.begin(caller(BEN), "Ben", VADRATHA)
        for number in range(2 * MAX_CHARACTERS + 2):
            newest = await app.drafts.begin(caller(ANA), f"Ana {number}", VADRATHA)
        assert len(await app.db.rows(select(drafts.c.id).filter_by(user_id=ANA))) <= MAX_CHARACTERS
        assert await app.drafts.get(caller(ANA), newest.id) == newest
        assert await app.drafts.get(caller(BEN), bens.id) == bens
