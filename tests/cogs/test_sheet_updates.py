"""Keeping a preset, and bringing saved abilities into a fight that is under way."""

ASK = "Ask the GM to bring it in"


async def names_in_fight(driver, name):
    return [each.name for each in (await driver.combatant(name)).sheet.attacks]


async def test_a_preset_becomes_a_character_and_its_new_ability_comes_in_once_the_gm_allows(driver):
    ana = driver.ana
    await driver.begin_sample_fight()
    before = await names_in_fight(driver, "Ana")
    saved = await driver.slash(ana, "character ability", name="Salve", effect="heal 1d4")
    assert "Your preset is now your own character" in saved
    asked = await driver.click(ana, saved.private, ASK)
    assert asked.pinged == {driver.gm.id}
    assert "Adds Salve: Heals" in asked.public
    assert (await driver.click(ana, asked.public, "Do it anyway")).refused("for a GM")
    assert await names_in_fight(driver, "Ana") == before

    await driver.restart()
    assert "gains Salve" in await driver.click(driver.gm, asked.public, "Do it anyway")
    assert await names_in_fight(driver, "Ana") == [*before, "Salve"]
    assert (await driver.slash(ana, "character update")).refused("already has")


async def test_a_kept_preset_leaves_the_gm_s_edits_in_the_fight(driver):
    ana = driver.ana
    await driver.begin_sample_fight()
    await driver.slash(driver.gm, "gm set", target="Ana", stats="max_hp 50", attacks="Gift heal 1")
    assert "Gift" not in await driver.slash(ana, "character keep")
    await driver.slash(ana, "character ability", name="Hatchet", remove=True)
    asked = await driver.slash(ana, "character update")
    assert "Removes Hatchet." in asked.public
    await driver.click(driver.gm, asked.public, "Do it anyway")
    names = await names_in_fight(driver, "Ana")
    assert "Gift" in names
    assert "Hatchet" not in names
    assert (await driver.combatant("Ana")).sheet["hp"] == 50
    assert (await driver.slash(driver.bystander, "character keep")).refused("not playing a preset")


async def test_a_duellist_asks_their_opponent(driver):
    ana, ben = driver.ana, driver.ben
    for member, name in ((ana, "Mira"), (ben, "Rook")):
        await driver.slash(member, "character create", name=name, stats="str 2")
    challenge = (await driver.slash(ana, "duel", opponent=ben)).public
    await driver.click(ben, challenge, "Accept", dice=[15, 5])
    saved = await driver.slash(ana, "character ability", name="Salve", effect="heal 1d4")
    asked = await driver.click(ana, saved.private, "Ask your opponent to bring it in")
    assert (await driver.click(ana, asked.public, "Allow")).refused("the opponent")
    await driver.click(ben, asked.public, "Allow")
    assert await names_in_fight(driver, "Mira") == ["Salve"]


async def test_a_request_too_long_for_its_card_can_be_read_whole(driver):
    ana = driver.ana
    await driver.begin_sample_fight()
    await driver.slash(ana, "character keep")
    panel = (await driver.slash(ana, "character edit")).private
    form = await driver.click(ana, panel, "Type it")
    lines = "; ".join(
        f'Rite {letter}: self heal 1, note "{letter * 160}"' for letter in "ABCDEFGHIJKLMNOPQRST"
    )
    panel = (await driver.fill(ana, form, panel, name="Ana", stats="str 5", attacks=lines)).private
    asked = await driver.click(ana, (await driver.click(ana, panel, "Save")).private, ASK)
    first = (await driver.click(driver.gm, asked.public, "Read it all")).private
    assert "A" * 160 in first
    assert "T" * 160 in await driver.click(driver.gm, first, "Next ▶")
