"""A refused form leads back to itself, with the member's words in it."""

import pytest

from tests.drivers import discord_limits


def boxes(opened):
    parts = discord_limits.walk(opened.result.modal["components"])
    return {part["custom_id"]: part.get("value") or "" for part in parts if part["type"] == 4}


async def more_options(driver):
    return (
        await driver.click(driver.ana, await driver.begin_sample_fight(), "Attack")
    ).private, "More options"


async def move(driver):
    await driver.begin_sample_fight()
    await driver.slash(driver.gm, "map start")
    return await move_panel(driver, driver.ana), "Type a cell"


async def move_panel(driver, member):
    return (await driver.slash(member, "move", who="Ana")).private


async def action(driver):
    return (await driver.click(driver.ana, await driver.begin_sample_fight(), "Act")).private, "Move"


@pytest.mark.parametrize(
    ("find_form", "typed"),
    [
        (more_options, {"target": "Bandit 2", "bonus": "two", "advantage": "1"}),
        (more_options, {"target": "Bandit 2", "distance": "9"}),
        (move, {"to": "Z99"}),
        (action, {"amount": "far"}),
    ],
)
async def test_a_refusal_or_a_broken_rule_leads_back_to_the_form_as_it_was_typed(driver, find_form, typed):
    card, label = await find_form(driver)
    opened = await driver.click(driver.ana, card, label)
    for _ in range(2):
        card = (await driver.fill(driver.ana, opened, card, **typed)).private
        opened = await driver.click(driver.ana, card, "Back to the form")
        assert typed.items() <= boxes(opened).items()


async def test_a_corrected_form_is_carried_out_and_then_forgotten(driver):
    card, label = await move(driver)
    refusal = (
        await driver.fill(driver.ana, await driver.click(driver.ana, card, label), card, to="Z99")
    ).private
    assert boxes(await driver.click(driver.gm, await move_panel(driver, driver.gm), label))["to"] == ""
    again = await driver.click(driver.ana, refusal, "Back to the form")
    assert "D6" in (await driver.fill(driver.ana, again, refusal, to="D6")).public
    assert boxes(await driver.click(driver.ana, card, label))["to"] == ""


@pytest.mark.parametrize("restarted", [False, True])
async def test_the_builder_keeps_refused_words_until_the_sheet_changes(driver, restarted):
    typed = {"name": "Mira the Bold", "stats": "str 2, wibble 3", "attacks": "Axe moderate melee"}
    builder = (await driver.slash(driver.ana, "character create", name="Mira")).private
    opened = await driver.click(driver.ana, builder, "Type it")
    if restarted:
        await driver.restart()
    builder = (await driver.fill(driver.ana, opened, builder, **typed)).private
    assert "Press Type it" in builder
    assert boxes(await driver.click(driver.ana, builder, "Type it")) == typed
    builder = (await driver.select(driver.ana, builder, "Or start from a preset", "Duellist")).private
    assert "agi 5" in boxes(await driver.click(driver.ana, builder, "Type it"))["stats"]


async def test_erasure_forgets_refused_words(driver):
    _, label = await move(driver)
    card = await move_panel(driver, driver.gm)
    await driver.fill(driver.gm, await driver.click(driver.gm, card, label), card, to="Z99")
    driver.bot.app.forget_member(driver.gm.id)
    assert boxes(await driver.click(driver.gm, card, label))["to"] == ""
