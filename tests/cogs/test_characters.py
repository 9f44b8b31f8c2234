"""The guided builder, and keeping several characters."""

import pytest

from bot.rulesets.registry import RULESETS


def option(panel, menu, value):
    return next(each for each in panel.menus[menu]["options"] if each["value"] == value)


async def test_the_builder_shows_points_hp_and_ac_and_survives_a_restart(driver):
    ana = driver.ana
    panel = (await driver.slash(ana, "character create", name="Mira")).private
    assert "20 HP · AC 5" in panel
    assert "8 points left" in panel
    for stat, value in (("Wisdom", "-3"), ("Strength", "+5"), ("Agility", "+3"), ("Vitality", "+3")):
        panel = (await driver.select(ana, panel, stat, value)).private
    assert "26 HP · AC 8" in panel
    assert "0 points left" in panel

    await driver.restart()
    panel = (await driver.click(ana, panel, "Gear ▶")).private
    for menu, value in (("Armour", "heavy"), ("Shield", "heavy"), ("Primary weapon", "moderate melee")):
        panel = (await driver.select(ana, panel, menu, value)).private
    assert "AC 16" in panel
    saved = await driver.click(ana, panel, "Save")
    assert saved.refused("Saved")
    assert "**Sword** moderate melee" in await driver.slash(ana, "character show")


async def test_the_builder_says_why_a_choice_is_locked_and_refuses_it(driver):
    ana = driver.ana
    panel = (await driver.slash(ana, "character create", name="Mira")).private
    panel = (await driver.select(ana, panel, "Agility", "+4")).private
    assert "Only one stat may be 4 or more" in option(panel, "Strength", "+4")["description"]
    panel = (await driver.select(ana, panel, "Strength", "+4")).private
    assert "🔒 Only one stat" in panel
    assert option(panel, "Strength", "+0")["default"]
    panel = (await driver.click(ana, panel, "Gear ▶")).private
    assert "needs STR 2" in option(panel, "Armour", "moderate")["description"]


async def test_lowering_a_stat_cannot_leave_gear_that_needs_it(driver):
    panel = (await driver.slash(driver.ana, "character create", name="Mira")).private
    panel = (await driver.select(driver.ana, panel, "Or start from a preset", "Knight")).private
    assert "needs STR 4" in await driver.select(driver.ana, panel, "Strength", "+3")


async def test_the_builder_takes_the_sheet_as_text_even_across_a_restart(driver):
    panel = (await driver.slash(driver.ana, "character create", name="Mira")).private
    form = await driver.click(driver.ana, panel, "Type it")
    await driver.restart()
    typed = await driver.fill(
        driver.ana, form, panel, name="Myra", stats="VIT=3", attacks="Bow moderate ranged"
    )
    assert "Myra\n**26 HP" in typed.private


@pytest.mark.parametrize("system", RULESETS)
async def test_every_page_of_every_builder_fits_and_a_preset_saves(driver, system):
    sheet = RULESETS[system].sheet
    panel = (await driver.slash(driver.ana, "character create", name="Mira", system=system)).private
    panel = (await driver.select(driver.ana, panel, "Or start from a preset", sheet.presets[0].name)).private
    for page in sheet.pages[1:]:
        panel = (await driver.click(driver.ana, panel, f"{page.title} ▶")).private
    assert "Saved" in await driver.click(driver.ana, panel, "Save")


async def test_an_illegal_typed_character_is_refused_and_not_kept(driver):
    refused = await driver.slash(driver.ana, "character create", name="Mira", stats="str 3 agi 3 vit 3")
    assert refused.refused("spends 9 points")
    assert (await driver.slash(driver.ana, "character create", name="Mira", stats="dex 2")).refused(
        "“dex” is not"
    )
    assert "no characters" in await driver.slash(driver.ana, "character list")


async def test_characters_are_switched_edited_and_deleted(driver):
    ana = driver.ana
    await driver.slash(ana, "character create", name="Mira", stats="str 1")
    await driver.slash(ana, "character create", name="D’Arcy", stats="agi 2")
    assert (await driver.slash(ana, "character create", name="MIRA", stats="str 2")).refused("already have")
    assert "**D’Arcy** · Vadratha · in use" in await driver.slash(ana, "character list")
    await driver.slash(ana, "character use", name="mi")
    panel = (await driver.slash(ana, "character edit")).private
    panel = (await driver.select(ana, panel, "Vitality", "+2")).private
    assert "Mira\n**24 HP" in await driver.click(ana, panel, "Save")
    asked = await driver.slash(ana, "character delete", name="d'arcy")
    await driver.click(ana, asked.private, "Delete")
    assert await driver.suggest(ana, "character show", "name") == ["Mira"]
    assert await driver.suggest(driver.ben, "character show", "name") == []


async def test_a_homebrew_ability_calls_for_a_save_and_cools_down(driver):
    gm, ana, ben = driver.gm, driver.ana, driver.ben
    await driver.slash(ana, "character create", name="Mira", stats="int 3")
    await driver.slash(
        ana, "character ability", name="Firebolt", effect="save agi dc 13 2d6 fire half cooldown 3"
    )
    await driver.slash(gm, "init start")
    await driver.slash(ana, "init join", dice=[20])
    await driver.slash(ben, "init join", character="Ranger", side="rivals", dice=[1])
    await driver.slash(gm, "init next")
    cast = await driver.slash(ana, "act", action="fire", target="Ben")
    assert cast.pinged == {ben.id}
    await driver.restart()
    assert "Ben takes 4 fire damage" in await driver.click(ben, cast.public, "Save", dice=[9, 5, 4])
    await driver.slash(ana, "init next")
    await driver.slash(ben, "init next")
    assert (await driver.slash(ana, "attack", target="Ben", using="Firebolt")).refused("cooling down")


async def test_whoever_saves_a_mere_label_is_told_until_the_server_defines_it(driver):
    attacks = "Jab +3 1d4 inflicts sickened 1"
    note = "“sickened” is only a label in Vadratha"
    assert note in await driver.slash(
        driver.ana, "character create", name="Mira", stats="str 2", attacks=attacks
    )
    assert note in await driver.slash(driver.ana, "character edit")
    assert "only a label" not in await driver.slash(
        driver.ana, "character create", name="Rhea", system="raldamain", stats="str 2", attacks=attacks
    )
    await driver.slash(driver.admin, "condition define", name="Sickened", effect="no actions")
    assert "only a label" not in await driver.slash(driver.ana, "character show", name="Mira")


async def test_a_change_of_stats_during_a_fight_gives_the_command_that_brings_it_in(driver):
    await driver.slash(driver.ana, "character create", name="Mira", stats="str 2")
    await driver.slash(driver.gm, "init start")
    await driver.slash(driver.ana, "init join", dice=[10])
    panel = (await driver.slash(driver.ana, "character edit")).private
    panel = (await driver.select(driver.ana, panel, "Strength", "+3")).private
    assert "`/gm set target:Mira stats:str 3`" in await driver.click(driver.ana, panel, "Save")

    await driver.slash(driver.gm, "gm set", target="Mira", stats="str 3")
    panel = (await driver.slash(driver.ana, "character edit")).private
    assert "old sheet" not in await driver.click(driver.ana, panel, "Save")


async def test_forgetting_a_condition_takes_its_whole_name(driver):
    await driver.slash(driver.admin, "condition define", name="Burn", effect="damage 1d4 fire start")
    assert (await driver.slash(driver.admin, "condition forget", name="B")).refused("Did you mean burn?")
    assert await driver.suggest(driver.admin, "condition forget", "name") == ["burn"]


async def test_an_attack_that_is_now_questioned_survives_the_form_unchanged(driver):
    old = "Ember +1 moderate melee as written"
    await driver.slash(driver.ana, "character create", name="Mira", stats="str 5", attacks=old)
    panel = (await driver.slash(driver.ana, "character edit")).private
    form = await driver.click(driver.ana, panel, "Type it")
    panel = (await driver.fill(driver.ana, form, panel, name="Mira", stats="str 4", attacks=old)).private
    assert "**Ember** +1 moderate melee" in await driver.click(driver.ana, panel, "Save")


async def test_the_builder_shows_all_of_a_long_refusal_beside_a_full_sheet(driver):
    full = "; ".join(f"{letter * 64} +3 1d8 inflicts {letter * 16}" for letter in "ABCDEFGHIJKLMNOPQRST")
    panel = (
        await driver.slash(driver.ana, "character create", name="Mira", system="runes", attacks=full)
    ).private
    form = await driver.click(driver.ana, panel, "Type it")
    attacks = "Bite +4 (1d6+2 plus grab)"
    refused = await driver.fill(driver.ana, form, panel, name="Mira", stats="hp 9", attacks=attacks)
    assert "write “Bite +4 1d6+2”" in refused.private


async def test_attacks_typed_with_no_stats_outlast_a_preset(driver):
    panel = (
        await driver.slash(driver.ana, "character create", name="Mira", attacks="Salve heal 2d4")
    ).private
    panel = (await driver.select(driver.ana, panel, "Or start from a preset", "Knight")).private
    saved = await driver.click(driver.ana, panel, "Save")
    assert "**Sword** moderate melee" in saved
    assert "**Salve** heal 2d4" in saved


async def test_a_signed_hp_changes_nothing_and_the_advice_takes_it_off(driver):
    await driver.slash(driver.gm, "init start")
    await driver.slash(driver.gm, "init add", name="Orc", stats="hp 30", initiative=1)
    assert (await driver.slash(driver.gm, "gm set", target="Orc", stats="hp -5")).refused("write “hp = 25”")
    assert (await driver.combatant("Orc")).hp == 30
    await driver.slash(driver.gm, "gm set", target="Orc", stats="hp = 25")
    assert (await driver.combatant("Orc")).hp == 25
