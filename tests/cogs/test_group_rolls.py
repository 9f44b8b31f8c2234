"""An area save or a called check: one card that fills in, with one button for whoever presses it."""

from random import Random

import pytest

from tests.drivers.discord import SeenMessage


@pytest.fixture
async def blast(driver):
    """The card of a mage's area attack on Ana and Ben."""
    await driver.roll_freely(Random(1))
    await driver.slash(driver.gm, "init start")
    for member in (driver.ana, driver.ben):
        await driver.slash(member, "init join", character="Knight")
    mage = {"name": "Mage", "stats": "hp 30", "attacks": "Blast save dc 12 1d4 half area", "initiative": 99}
    await driver.slash(driver.gm, "init add", **mage)
    await driver.slash(driver.gm, "init next")
    cast = await driver.slash(driver.gm, "attack", target="Ana, Ben")
    assert cast.pinged == {driver.ana.id, driver.ben.id}
    return cast.public


async def press(driver, member, card, label="Save"):
    """Press the button even if it has since gone, as from a phone that shows an older copy."""
    return await driver.send_control(member, card, card.button_ids[label])


def rolled(card: SeenMessage):
    lines = (line.removeprefix(">>> ") for line in card.text.splitlines())
    return [line.split()[1].strip("*") for line in lines if line.startswith(("✅", "❌"))]


async def test_each_press_fills_in_the_same_card_even_across_a_restart(driver, blast):
    assert blast.buttons == ["Save", "End turn"]
    [card] = (await press(driver, driver.ben, blast)).messages
    assert (card.message.id, rolled(card)) == (blast.message.id, ["Ben"])
    assert f"⏳ <@{driver.ana.id}> Ana, save against Blast" in card
    await driver.restart()
    [card] = (await press(driver, driver.ana, blast)).messages
    assert (rolled(card), card.buttons) == (["Ben", "Ana"], ["End turn"])
    assert "Mage uses Blast" in card
    assert "⏳" not in card


async def test_a_second_press_or_an_onlookers_rolls_nothing(driver, blast):
    await press(driver, driver.ana, blast)
    again = await press(driver, driver.ana, blast)
    assert "You have no roll to make here" in again.private
    assert rolled(again.public) == ["Ana"]
    assert (await press(driver, driver.bystander, blast)).refused("You have no roll to make here")


async def test_one_press_rolls_for_all_of_a_members_characters(driver, blast):
    await driver.slash(driver.gm, "gm assign", target="Ben", member=driver.ana)
    assert rolled((await press(driver, driver.ana, blast)).public) == ["Ana", "Ben"]


@pytest.mark.parametrize(("choice", "names"), [("Ben", ["Ben"]), ("Everyone left", ["Ana", "Ben"])])
async def test_a_gm_is_asked_which_absentees_to_roll_for(driver, blast, choice, names):
    panel = (await press(driver, driver.gm, blast)).private
    assert len((await driver.fight()).questions) == 2
    answered = (await driver.click(driver.gm, panel, choice)).public
    assert rolled(answered) == names
    assert f"A GM answers for {' and '.join(names)}" in answered


async def test_a_roll_made_by_command_leaves_the_waiting_list_at_the_next_press(driver, blast):
    assert rolled((await driver.slash(driver.ana, "defend", always=True)).public) == ["Ana"]
    card = (await press(driver, driver.ben, blast)).public
    assert (rolled(card), card.buttons) == (["Ben"], ["End turn"])


async def test_an_undone_roll_is_asked_for_again(driver, blast):
    await press(driver, driver.ana, blast)
    await press(driver, driver.ben, blast)
    again = (await driver.slash(driver.gm, "undo")).public
    second = (await press(driver, driver.ben, again)).public
    assert rolled(second) == ["Ben"]
    assert second.message.id == again.message.id


async def test_an_old_card_never_answers_a_later_call(driver, blast):
    await driver.slash(driver.gm, "gm check", target="Ana", stat="str")
    await press(driver, driver.ana, blast)
    await press(driver, driver.ben, blast)
    assert "already settled" in (await press(driver, driver.ana, blast)).private
    assert len((await driver.fight()).questions) == 1


async def test_a_button_for_one_question_from_an_earlier_release_still_answers_it(driver, blast):
    fight, question = blast.button_ids["Save"].split(":")[1], (await driver.fight()).questions[0]
    answered = await driver.send_control(driver.ana, blast, f"answer:{fight}:{question.token}:save")
    assert rolled(answered.public) == ["Ana"]


async def test_more_rolls_than_a_card_holds_run_on_to_another(driver):
    await driver.roll_freely(Random(1))
    await driver.slash(driver.gm, "init start")
    members = [driver.member(f"{'Longname' * 3}{number}") for number in range(20)]
    for member in members:
        await driver.slash(member, "init join", character="Knight")
    card = (await driver.slash(driver.gm, "gm check", target="all", stat="str", dc=10)).public
    assert card.buttons.count("Roll") == 1
    cards = {}
    for member in members:
        seen = await press(driver, member, card, "Roll")
        cards |= {each.message.id: each for each in seen.messages}
        card = seen.public
    assert len(cards) > 1
    assert sum(len(rolled(each)) for each in cards.values()) == len(members)
    assert not any("Roll" in each.buttons or "⏳" in each for each in cards.values())


async def test_automatic_npcs_play_on_after_the_last_roll(driver, blast):
    await driver.slash(driver.gm, "gm auto", target="Mage")
    await press(driver, driver.ana, blast)
    filled, following = (await press(driver, driver.ben, blast)).messages
    assert rolled(filled) == ["Ana", "Ben"]
    assert "End turn" in following.buttons
    assert (await driver.combatant("Mage")).id not in (await driver.fight()).acting
