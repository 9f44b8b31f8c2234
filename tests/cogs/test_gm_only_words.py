"""No way of making or changing a character lets its player take a boss's words."""

BEAST = 'uses 1, become "Beast" {hp 5, actions 9 | Claw +1 1}'


async def test_an_edit_cannot_add_them_but_staff_can_give_them(driver):
    await driver.slash(driver.ana, "character create", name="Mira", stats="str 1")
    shift = await driver.slash(driver.ana, "character ability", name="Shift", effect=BEAST)
    assert shift.refused("Only a GM's NPC can have “actions 9”")
    await driver.slash(driver.admin, "gm edit", member=driver.ana, stats="actions 2")
    assert "Zap" in await driver.slash(driver.ana, "character ability", name="Zap", effect="+1 1d4")
    assert "actions 2" in await driver.slash(driver.ana, "character show")


async def test_an_import_that_has_them_waits_for_staff(driver):
    await driver.slash(driver.ana, "character import", file=("c.csv", b"name,stats\nMira,actions 9\n"))
    await driver.slash(driver.gm, "init start")
    assert (await driver.slash(driver.ana, "init join", character="Mira")).refused("Staff must approve")
