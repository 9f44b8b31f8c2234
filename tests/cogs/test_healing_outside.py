"""`/act` outside a fight: choices, suggestions and luck."""

import pytest

from tests.drivers.campaign import FULL_HP, bag, define, end, fight, give, saved, with_mira

HURT = FULL_HP - 10


@pytest.fixture
async def hurt(driver):
    await with_mira(driver, wounds="carry")
    await fight(driver, driver.admin, "hp", change="-10")


async def healer(driver, attacks):
    made = await driver.slash(driver.ben, "character create", name="Bo", stats="str 1", attacks=attacks)
    assert "Saved" in made


async def test_the_note_picks_between_alternatives_and_never_a_harmful_one(driver, hurt):
    await healer(driver, "Touch: ally heal 1 or ally heal 3 or enemy auto 2d6")
    touch = {"action": "Touch", "target": "Mira"}
    assert await driver.suggest(driver.ben, "act", "note", action="Touch") == ["1", "2"]
    for note in ("", "3", "gently"):
        assert (await driver.slash(driver.ben, "act", note=note, **touch)).refused("2. Ally: heal 3")
    assert (await driver.slash(driver.ben, "act", note="2, 1", **touch)).refused("no use for “1”")
    assert "healed for 3" in (await driver.slash(driver.ben, "act", note="2", **touch)).public
    assert (await saved(driver)).wounds.hp == HURT + 3


async def test_targets_are_suggested_from_those_played_here_and_no_secret_ones(driver, hurt):
    den = driver.guild.create_text_channel("den")
    await healer(driver, "Mend: ally heal 1")
    await driver.slash(driver.ana, "character create", name="Secret", stats="str 1", channel=den)
    await driver.slash(driver.gm, "character create", name="Mira", stats="str 1", channel=den)
    assert await driver.suggest(driver.ben, "act", "target") == ["Bo", "Mira"]
    assert "healed for 1" in await driver.slash(driver.ben, "act", action="Mend", target="Mira")
    await driver.slash(driver.admin, "gm ban", member=driver.ana, reason="Rude")
    assert await driver.suggest(driver.ben, "act", "target") == ["Bo"]


async def test_healing_that_fails_by_the_dice_is_still_paid_for(driver, hurt):
    await define(driver, "Tonic", "chance 1%, heal 9")
    await give(driver, "2 Tonic")
    assert "out of luck" in (await driver.slash(driver.ana, "act", action="Tonic")).public
    assert "1 Tonic" in await bag(driver)


async def test_keeping_a_fights_wounds_again_undoes_no_healing(driver):
    await with_mira(driver)
    await define(driver, "Potion", "heal 4")
    await give(driver, "Potion")
    await fight(driver, driver.admin, "hp", change="-10")
    assert f"{HURT} HP" in await driver.slash(driver.ana, "character wounds")
    await driver.slash(driver.ana, "act", action="Potion")
    assert f"{HURT + 4} HP" in await driver.slash(driver.ana, "character wounds")
    await driver.slash(driver.admin, "gm reopen")
    await driver.slash(driver.admin, "hp", target="Mira", change="-1")
    await end(driver, driver.admin)
    assert f"{HURT - 1} HP" in await driver.slash(driver.ana, "character wounds")


async def test_a_healers_trigger_cannot_wound_another_members_character(driver, hurt):
    await healer(driver, "Mend: ally heal 1; Sting: when ally healed, allies auto 3d6")
    assert (await driver.slash(driver.ben, "act", action="Mend", target="Mira")).refused("worse off")
    assert (await saved(driver)).wounds.hp == HURT
