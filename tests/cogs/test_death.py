"""Deaths that outlast a fight, and retirement."""

import json

from bot.services.privacy.export import export
from tests.drivers.campaign import STATS, delete, end, enter, fight, retype, saved, with_mira
from tests.drivers.services import traces


async def test_a_death_in_a_fight_that_staff_opened_lasts_until_staff_restore_it(driver):
    await with_mira(driver, max_characters="1")
    ana, admin = driver.ana, driver.admin
    assert "Mira is dead for good" in await fight(driver, admin, "gm kill")
    assert "**Dead**" in await driver.slash(driver.ben, "character show", member=ana)
    assert "Mira" not in await driver.slash(ana, "duel", opponent=driver.ben)
    assert (await driver.slash(ana, "character use", name="Mira")).refused("is dead")
    assert (await driver.slash(ana, "check", stat="str")).public is None
    assert "only staff can rename" in await retype(driver, STATS, name="Old Mira")
    assert (await enter(driver, admin)).refused("Mira is dead")
    assert "Saved" in await driver.slash(ana, "character create", name="Heir", stats=STATS)
    assert "back in play" in await driver.slash(
        admin, "gm retire", member=ana, character="Mira", action="active"
    )
    assert (await driver.slash(ana, "init join", character="Mira")).public
    assert "restored Mira, who was dead" in await driver.slash(admin, "gm audit")


async def test_a_stranger_cannot_kill_a_character_but_its_owner_can_confirm_the_death(driver):
    await with_mira(driver)
    await enter(driver, driver.gm)
    await driver.slash(driver.gm, "gm assign", target="Mira", member=driver.gm)
    await driver.slash(driver.gm, "gm kill", target="Mira")
    summary = await end(driver, driver.gm)
    assert "lives on" in summary
    assert (await saved(driver)).is_active
    asked = (await driver.click(driver.ana, summary, "Keep wounds")).private
    assert "dead for good" in (await driver.click(driver.ana, asked, "Mira is dead")).public
    await driver.slash(driver.gm, "gm reopen")
    await driver.slash(driver.gm, "condition remove", target="Mira", name="dead")
    await end(driver, driver.gm)
    assert (await saved(driver)).status == "dead"


async def test_succumbing_lasts_only_when_the_owner_answers(driver):
    await with_mira(driver)
    for answerer, status in ((driver.gm, "active"), (driver.ana, "dead")):
        await enter(driver, driver.gm)
        await driver.slash(driver.gm, "init next")
        await driver.slash(driver.gm, "condition add", target="Mira", name="unstable")
        await driver.slash(answerer, "act", action="Succumb", actor="Mira")
        await driver.slash(answerer, "defend", method="succumb", who="Mira")
        assert [each.name for each in (await driver.combatant("Mira")).conditions] == ["dead"]
        await end(driver, driver.gm)
        assert (await saved(driver)).status == status


async def test_undo_and_reopening_take_a_death_back_and_never_record_it_twice(driver):
    await with_mira(driver)
    admin, yard = driver.admin, driver.guild.create_text_channel("yard")
    await enter(driver, admin)
    await driver.slash(admin, "gm kill", target="Mira")
    assert (await enter(driver, admin, yard)).refused("dead in another fight")
    await driver.slash(admin, "undo")
    assert (await driver.slash(driver.ana, "init join", channel=yard)).public
    await driver.slash(admin, "gm kill", target="Mira")
    await end(driver, admin)
    await end(driver, admin, yard)
    await driver.slash(admin, "gm reopen")
    assert (await saved(driver)).status == "dead"
    await driver.slash(admin, "condition remove", target="Mira", name="dead")
    await end(driver, admin)
    assert (await saved(driver)).is_active

    await fight(driver, admin, "gm kill")
    await driver.slash(admin, "gm retire", member=driver.ana, character="Mira", action="active")
    await driver.slash(admin, "gm reopen")
    await end(driver, admin)
    assert (await saved(driver)).is_active


async def test_a_copy_of_the_dead_waits_for_staff_even_if_made_before_the_fight_ended(driver):
    await with_mira(driver)
    ana, admin = driver.ana, driver.admin
    await enter(driver, admin)
    await driver.slash(admin, "gm kill", target="Mira")
    await delete(driver)
    await driver.slash(ana, "character create", name="Mira", stats=STATS)
    await end(driver, admin)
    assert (await enter(driver, admin)).refused("Staff must approve Mira")
    await driver.slash(admin, "gm approve", member=ana, character="Mira")
    await driver.slash(admin, "gm retire", member=ana, character="Mira")
    assert (await driver.slash(ana, "init join")).refused("Mira is retired")
    await delete(driver)
    await driver.slash(ana, "character create", name="MIRA", stats=STATS)
    assert (await driver.slash(ana, "init join")).refused("deleted one of this name")
    await retype(driver, STATS, name="Heir")
    assert "only staff can give that name" in await retype(driver, STATS)
    assert (await driver.slash(ana, "init join")).public


async def test_a_duellist_dies_only_with_their_consent_and_never_in_a_spar(driver):
    await with_mira(driver)
    ana, ben = driver.ana, driver.ben
    await driver.slash(ben, "character create", name="Bo", stats=STATS)
    for stakes, status in (("spar", "active"), ("downed", "dead")):
        challenge = await driver.slash(ben, "duel", opponent=ana, stakes=stakes)
        await driver.click(ana, challenge.public, "Accept")
        refusal = (await driver.slash(ben, "gm kill", target="Mira")).private
        request = (await driver.click(ben, refusal, refusal.buttons[0])).public
        assert (await driver.click(ben, request, request.buttons[0])).public is None
        await driver.click(ana, request, request.buttons[0])
        await end(driver, driver.admin)
        assert (await saved(driver)).status == status


async def test_privacy_covers_grants_reasons_and_former_names(driver):
    await with_mira(driver)
    ana, admin, app = driver.ana, driver.admin, driver.bot.app
    await driver.slash(ana, "character create", name="Quillon", stats=STATS)
    await driver.slash(admin, "gm retire", member=ana, character="Quillon")
    await delete(driver, "Quillon")
    await driver.slash(admin, "gm edit", member=ana, stats="str 9")
    for withdraw in ("", "Overmighty"):
        await driver.slash(admin, "gm approve", member=ana, character="Mira", withdraw=withdraw)
    exported = json.loads((await export(app, ana.id))["my-data.json"])
    [mira], [former] = exported["characters"], exported["former_names"]
    assert (mira["granted"]["total"], mira["staff_note"], former["folded"]) == (5, "Overmighty", "quillon")
    assert mira["approved_sheet"] == mira["sheet"]
    await driver.click(ana, (await driver.slash(ana, "privacy delete")).private, "Delete my data")
    assert not await traces(app, ana.id, "Mira", "Quillon", "Overmighty")


async def test_renaming_the_dead_before_the_fight_ends_frees_no_name_for_a_copy(driver):
    await with_mira(driver)
    await enter(driver, driver.admin)
    await driver.slash(driver.admin, "gm kill", target="Mira")
    assert "Saved" in await retype(driver, STATS, name="Husk")
    await driver.slash(driver.ana, "character create", name="Mira", stats=STATS)
    await end(driver, driver.admin)
    assert (await saved(driver, "Husk")).status == "dead"
    assert (await enter(driver, driver.admin)).refused("Staff must approve Mira")
