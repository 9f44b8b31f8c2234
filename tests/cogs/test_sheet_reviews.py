"""Sheets posted to the approval channel, and the settings that put staff in charge."""

import pytest
from simcord.results import to_discord_message

from tests.drivers.campaign import STATS, enter, retype, saved, with_mira
from tests.drivers.discord import SeenMessage


async def newest(driver, channel):
    await driver.env.settle()
    *_, last = driver.env.backend.messages[channel.id].values()
    return SeenMessage(to_discord_message(driver.env, last))


async def test_a_sheet_and_its_edits_are_posted_and_a_button_covers_only_what_it_showed(driver):
    ana, admin, office = driver.ana, driver.admin, driver.guild.create_text_channel("office")
    await with_mira(driver, approval="on", approval_channel=f"<#{office.id}>")
    first = await newest(driver, office)
    assert (await driver.click(ana, first, "Approve", channel=office)).refused("Only staff")
    assert "Approved: Mira" in (await driver.click(admin, first, "Approve", channel=office)).public
    await retype(driver, "str 5, vit 3", attacks="Zap +1 1d4")
    second = await newest(driver, office)
    assert all(words in second for words in ("str 4 → 5", "Removed: **Axe**", "New: **Zap**", "\n> "))
    await retype(driver, "str 5, vit 3", attacks="Zap +9 9d4")
    redrawn = (await driver.click(admin, second, "Approve", channel=office)).public
    assert "read it again" in redrawn
    assert not (await saved(driver)).approved

    form = await driver.click(admin, redrawn, "Request changes", channel=office)
    await driver.fill(admin, form, redrawn, channel=office, reason="Zap is *too* strong")
    assert r"Zap is \*too\* strong" in await driver.slash(ana, "character show")
    assert (await enter(driver, driver.gm)).refused("strong")
    assert "strong" not in await retype(driver, STATS)
    assert "Unchanged since" in await newest(driver, office)


async def test_an_approval_can_be_withdrawn_even_with_approval_off(driver):
    await with_mira(driver)
    mira = {"member": driver.ana, "character": "Mira"}
    assert "Withdraw approval" in (await driver.slash(driver.admin, "gm approve", **mira)).private.buttons
    await driver.slash(driver.admin, "gm approve", withdraw="See me", **mira)
    assert (await enter(driver, driver.gm)).refused("See me")
    await retype(driver, "str 1")
    assert (await driver.slash(driver.ana, "init join")).refused("Staff must approve")


async def test_a_sheet_that_cannot_be_posted_is_still_saved_and_listed(driver):
    await with_mira(driver, approval="on")
    admin = driver.admin
    abroad = driver.env.create_guild().create_text_channel("abroad")
    refused = await driver.slash(admin, "settings set", name="approval_channel", value=f"<#{abroad.id}>")
    assert refused.refused("cannot find")
    await driver.slash(admin, "settings set", name="approval_channel", value="here")
    driver.env.inject_error("POST", f"/channels/{driver.channel.id}/messages", status=403, code=50013)
    assert "Saved" in await driver.slash(driver.ben, "character create", name="Bo", stats=STATS)
    await driver.env.settle()
    assert "I need Send Messages" in await driver.slash(admin, "gm audit")
    assert "waiting for approval: 2" in await driver.slash(admin, "gm approve")


async def test_the_cap_on_characters_covers_a_builder_that_was_already_open(driver):
    await with_mira(driver, max_characters="2")
    builder = (await driver.slash(driver.ana, "character create", name="Third")).private
    await driver.slash(driver.ana, "character create", name="Second", stats=STATS)
    assert "allows 2 characters each" in await driver.click(driver.ana, builder, "Save")


@pytest.mark.parametrize("declarations", ["free", "gm"])
async def test_a_server_can_have_the_gm_check_whatever_a_player_declares(driver, declarations):
    await with_mira(driver, declarations=declarations)
    ana, gm = driver.ana, driver.gm
    await driver.slash(ana, "character ability", name="Pray", effect='if "Is it dawn?", self heal 2')
    await enter(driver, gm)
    await driver.slash(gm, "init add", name="Ogre", stats="hp 90", initiative=-9)
    await driver.slash(gm, "init next")
    assert (await driver.slash(ana, "hp", target="Mira", change="-9")).public
    for command, options in (
        ("attack", {"target": "Ogre", "bonus": 2}),
        ("attack", {"target": "Ogre", "advantage": 1}),
        ("attack", {"target": "Ogre", "damage": "1d6"}),
        ("hp", {"target": "Mira", "change": "+2"}),
        ("act", {"action": "Use consumable", "amount": 3}),
        ("condition add", {"target": "Mira", "name": "Blessed"}),
        ("defend", {"method": "yes"}),
    ):
        if command == "defend":
            await driver.slash(ana, "act", action="Pray")
        tried = await driver.slash(ana, command, **options)
        if declarations == "gm":
            assert "Ask the GM" in tried.private.buttons, options
        else:
            assert tried.public, options
            await driver.slash(gm, "undo")


async def test_an_owner_hears_of_a_decision_once_with_their_next_command_even_after_a_restart(driver):
    await with_mira(driver, approval="on")
    mira = {"member": driver.ana, "character": "Mira"}
    await driver.slash(driver.admin, "gm approve", withdraw="Too strong", **mira)
    await driver.restart()
    assert "Mira" not in await driver.slash(driver.ben, "roll", text="1d6")
    rolled = await driver.slash(driver.ana, "roll", text="1d6")
    assert rolled.public
    assert "changes to **Mira**: Too strong" in rolled.news
    assert (await driver.slash(driver.ana, "roll", text="1d6")).news is None
    await driver.slash(driver.admin, "gm approve", **mira)
    assert "approved **Mira**" in (await driver.slash(driver.ana, "roll", text="1d6")).news
