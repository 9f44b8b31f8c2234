"""Points, staff's edits and imports of sheets that have grown."""

from bot.rulesets.registry import RULESETS
from bot.services.characters.files import transfer
from bot.services.characters.files.entries import SheetEntry
from tests.drivers.campaign import STATS, enter, retype, saved, with_mira


async def test_a_point_is_spent_in_the_builder_and_comes_back_when_the_stat_is_lowered(driver):
    await with_mira(driver)
    ana, admin = driver.ana, driver.admin
    assert "only 8" in await retype(driver, "str 5, agi 1, vit 3")
    await driver.slash(admin, "gm give", member=ana, what="2 points")
    panel = (await driver.slash(ana, "character edit")).private
    assert "2 points left" in panel
    panel = (await driver.select(ana, panel, "Strength", "+7")).private
    assert "🔒" in panel
    panel = (await driver.select(ana, panel, "Strength", "+6")).private
    await driver.click(ana, panel, "Save")
    assert ((await saved(driver)).sheet["str"], (await saved(driver)).points) == (6, 0)
    assert (await driver.slash(admin, "gm give", member=ana, what="-1 point")).public is None
    for stats, unspent in ((STATS, 2), ("str 4, agi 1, vit 4", 1)):
        assert "Saved" in await retype(driver, stats)
        assert (await saved(driver)).points == unspent


async def test_an_owner_keeps_what_staff_put_on_a_sheet_and_cannot_enlarge_it(driver):
    await with_mira(driver)
    ana, admin = driver.ana, driver.admin
    await driver.slash(admin, "gm give", member=ana, what="1 point")
    assert (await driver.slash(admin, "gm edit", member=ana, stats="str +1")).refused("“str = 5”")
    assert "str 4 → 8" in await driver.slash(admin, "gm edit", member=ana, stats="str 8, hp 40")
    assert (await saved(driver)).points == 1
    for more in ("str 10, agi 1, vit 3", "str 8, agi 3, vit 3", "str 8, agi 1, vit 3, hp 41", "str 8, ac 30"):
        assert "🔒" in await retype(driver, more)
    assert "40 HP" in await retype(driver, STATS)
    await driver.slash(admin, "gm edit", member=ana, attacks="Zap +1 1d4")
    assert "Saved" in await retype(driver, "str 9, agi 1, vit 3")
    assert (await saved(driver)).points == 0
    await driver.slash(admin, "gm edit", member=ana, stats="str 4", remove="hp, axe", rename="Myra")
    myra = await saved(driver, "Myra")
    assert (myra.sheet["hp"], myra.sheet.attacks, myra.points, myra.grant) == (0, (), 1, None)
    assert "removed Axe" in await driver.slash(admin, "gm audit")


async def test_an_import_past_a_legal_build_waits_for_staff_and_keeps_only_what_they_saw(driver):
    await with_mira(driver)
    entry = SheetEntry("Titan", RULESETS["vadratha"], "str 50", "")
    [file] = transfer.export("characters", "json", [entry]).items()
    assert "Staff must approve Titan" in await driver.slash(driver.ana, "character import", file=file)
    assert (await enter(driver, driver.gm)).refused("imported with more")
    await retype(driver, "str 7", name="Titan")
    approved = await driver.slash(driver.admin, "gm approve", member=driver.ana, character="Titan")
    assert "Past the limits of creation" in approved
    assert "🔒" in await retype(driver, "str 8", name="Titan")
    assert "Saved" in await retype(driver, "str 7, agi 1", name="Titan")
    assert (await driver.slash(driver.ana, "init join")).public
