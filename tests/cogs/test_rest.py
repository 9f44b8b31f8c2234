"""Wounds that carry over for everyone, and resting."""

from tests.drivers.campaign import FULL_HP, STATS, delete, end, enter, fight, saved, with_mira


async def lost_hp(driver):
    wounds = (await saved(driver)).wounds
    return FULL_HP - wounds.hp if wounds else 0


async def test_wounds_carry_from_the_fights_of_staff_and_of_the_owner_but_not_a_strangers(driver):
    await with_mira(driver, wounds="carry")
    for gm, lost in ((driver.gm, 0), (driver.admin, 3), (driver.ana, 6)):
        await fight(driver, gm, "hp", change="-3")
        assert await lost_hp(driver) == lost
    await driver.slash(driver.ben, "character create", name="Bo", stats=STATS)
    for stakes, begins_on, lost in (("spar", FULL_HP, 6), ("downed", FULL_HP - 6, 8)):
        challenge = await driver.slash(driver.ben, "duel", opponent=driver.ana, stakes=stakes)
        await driver.click(driver.ana, challenge.public, "Accept")
        assert (await driver.combatant("Mira")).hp == begins_on
        await driver.slash(driver.admin, "hp", target="Mira", change="-2")
        await end(driver, driver.admin)
        assert await lost_hp(driver) == lost


async def test_each_wound_counts_once_across_two_fights_a_rest_and_a_reopening(driver):
    await with_mira(driver, wounds="carry")
    admin, yard = driver.admin, driver.guild.create_text_channel("yard")
    await enter(driver, admin, yard)
    await driver.slash(admin, "hp", target="Mira", change="-2", channel=yard)
    await fight(driver, admin, "hp", change="-5")
    assert (await driver.slash(driver.ana, "character rest")).refused("is in a fight")
    await end(driver, admin, yard)
    assert await lost_hp(driver) == 7
    assert "has rested" in (await driver.slash(driver.ana, "character rest")).public
    await driver.slash(admin, "gm reopen")
    await driver.slash(admin, "hp", target="Mira", change="-1")
    await driver.click(driver.ana, await end(driver, admin), "Keep wounds")
    assert await lost_hp(driver) == 1


async def test_where_resting_is_for_staff_a_player_has_no_other_way_to_heal(driver):
    await with_mira(driver, wounds="carry", resting="staff")
    ana, admin = driver.ana, driver.admin
    await fight(driver, admin, "hp", change="-5")
    assert (await driver.slash(ana, "character rest")).refused("Only staff")
    for gm in (ana, driver.gm):
        await fight(driver, gm, "hp", change="+5")
        await driver.slash(ana, "character wounds")
        assert await lost_hp(driver) == 5
    assert (await driver.slash(admin, "character rest", member=ana)).public
    await fight(driver, admin, "hp", change="-5")
    await delete(driver)
    await driver.slash(ana, "character create", name="Mira", stats=STATS)
    assert (await enter(driver, admin)).refused("Staff must approve")


async def test_resting_everyone_returns_daily_uses_and_passes_over_those_in_a_fight(driver):
    await with_mira(driver)
    ana, admin = driver.ana, driver.admin
    await driver.slash(ana, "character ability", name="Ward", effect="self temp 3, uses 1/day")
    await enter(driver, admin)
    await driver.slash(admin, "init next")
    assert (await driver.slash(ana, "act", action="Ward")).public
    assert "passed over 1 character" in await driver.slash(admin, "character rest", everyone=True)
    await end(driver, admin)
    assert "restored 1 character" in await driver.slash(admin, "character rest", everyone=True)
    assert not (await driver.bot.app.possessions.of((await saved(driver)).id)).daily


async def test_leaving_to_rest_before_a_fight_begins_heals_the_character_in_it(driver):
    await with_mira(driver, wounds="carry")
    await fight(driver, driver.admin, "hp", change="-5")
    await enter(driver, driver.admin)
    for command in ("init leave", "character rest", "init join"):
        assert (await driver.slash(driver.ana, command)).public
    assert (await driver.combatant("Mira")).hp == FULL_HP


async def test_leaving_a_fight_to_rest_refills_no_daily_use_in_it_without_the_gm(driver):
    await with_mira(driver)
    await driver.slash(driver.ana, "character ability", name="Pray", effect="self temp 2, uses 1/day")
    await enter(driver, driver.admin)
    await driver.slash(driver.admin, "init add", name="Ogre", initiative=-9)
    await driver.slash(driver.admin, "init next")
    await driver.slash(driver.ana, "act", action="Pray")
    await driver.slash(driver.ana, "init leave")
    assert "has rested" in await driver.slash(driver.ana, "character rest")
    assert (await driver.slash(driver.ana, "init join")).refused("after a rest")
