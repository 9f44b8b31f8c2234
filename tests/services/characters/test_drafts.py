"""Characters under construction."""

import pytest
from sqlalchemy import select

from bot.engine.parsing.sheets import read_sheet, with_attacks
from bot.rulesets.registry import RULESETS
from bot.rulesets.vadratha import VADRATHA
from bot.services.characters.building.drafts import Draft
from bot.services.servers.settings import MAX_CHARACTERS
from bot.storage.tables import drafts
from tests.drivers.engine import refused
from tests.drivers.services import ANA, BEN, caller, running_app


async def test_abandoned_builders_do_not_pile_up_or_close_another_members():
    async with running_app() as app:
        bens = await app.drafts.begin(caller(BEN), "Ben", VADRATHA)
        for number in range(2 * MAX_CHARACTERS + 2):
            newest = await app.drafts.begin(caller(ANA), f"Ana {number}", VADRATHA)
        assert len(await app.db.rows(select(drafts.c.id).filter_by(user_id=ANA))) <= MAX_CHARACTERS
        assert await app.drafts.get(caller(ANA), newest.id) == newest
        assert await app.drafts.get(caller(BEN), bens.id) == bens


async def test_a_builder_left_open_cannot_save_over_a_newer_edit():
    async with running_app() as app:
        preset = VADRATHA.sheet.presets[0]
        sheet = read_sheet(VADRATHA, preset.stats, preset.attacks)
        [mira] = await app.characters.create(caller(ANA), ("Mira", VADRATHA, sheet))
        stale = await app.drafts.revise(caller(ANA), mira)
        await app.characters.change_sheet(
            caller(ANA), mira.id, lambda old: with_attacks(VADRATHA, old, "Spark +1 1d4")
        )
        with refused("builder is closed"):
            await app.drafts.save(caller(ANA), stale.id)
        assert (await app.characters.get(caller(ANA))).sheet.attacks[-1].name == "Spark"


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_a_preset_replaces_what_was_picked_and_keeps_what_was_typed(rules):
    first, second, *_ = rules.sheet.presets
    typed = read_sheet(rules, "", "Salve heal 3d4")
    draft = Draft(1, "Ana", rules, typed).with_preset(first).with_preset(second)
    assert draft.sheet == read_sheet(rules, second.stats, f"{second.attacks}; Salve heal 3d4")
