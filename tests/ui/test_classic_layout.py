"""Cards that ping are classic messages. They lose nothing, and can be edited as the boxed ones can."""

from unittest.mock import patch

import pytest

from bot.engine.flow import decide
from bot.ui import classic_layout
from bot.ui.components import Card, button, rows, text
from bot.ui.controls.fights import JoinButton
from tests.drivers import discord_limits
from tests.drivers.discord import SeenMessage


def numbered_buttons(message):
    parts = discord_limits.walk([row.to_dict() for row in message.message.components])
    return [(part["emoji"]["name"][0], part["custom_id"]) for part in parts if part.get("emoji")]


async def test_answering_one_of_many_questions_leaves_the_others_numbered_buttons(driver):
    await driver.begin_sample_fight()
    await driver.slash(driver.gm, "init join", character="Knight", dice=[2])
    await driver.slash(driver.bystander, "init join", character="Knight", dice=[1])
    # As in a fight that an earlier release stored, where each roll is a question by itself.
    with patch.object(decide, "_group_rolls"):
        await driver.slash(driver.gm, "gm check", target="Ana, Ben, Gm, Bystander", stat="str")
    await driver.slash(driver.admin, "settings set", name="reminder", value="1 hour")
    await driver.env.advance_time(3660)
    card = SeenMessage(driver.channel.history()[-1])
    first, *others = numbered_buttons(card)
    assert [number for number, _ in others] == ["2", "3", "4"]
    assert f"2\ufe0f\u20e3 {driver.ben.mention}" in card
    driver.script.faces = [10]
    await driver.ana.click(card.message, custom_id=first[1])
    edited = SeenMessage(next(each for each in driver.channel.history() if each.id == card.message.id))
    assert numbered_buttons(edited) == others
    assert (edited.text, edited.buttons) == (card.text, card.buttons[1:])


@pytest.mark.parametrize("boxed", [False, True], ids=["classic", "as first released"])
async def test_a_challenge_keeps_its_layout_and_sheets_through_its_edits(driver, boxed):
    with (
        patch.object(classic_layout, "lay_out", (lambda *_, **__: None) if boxed else classic_layout.lay_out),
        patch.object(discord_limits, "check_notification"),
    ):
        card = (await driver.slash(driver.ana, "duel", opponent=driver.ben)).public
    card = (await driver.select(driver.ben, card, "Fight as a preset", "Knight")).public
    card = (await driver.click(driver.ben, card, "Decline")).public
    assert card.message.flags.components_v2 == boxed
    assert all(words in card for words in ("to a duel", "Sword", "declines"))
    assert "Waiting for" not in card
    assert not card.buttons
    assert not card.menus


def test_a_long_card_keeps_its_ping_in_the_text_and_the_rest_in_an_embed():
    story = "\n".join(["A long line of the story"] * 150)
    card = Card(
        [text(story), text("### Round 2 · Mira <@7>\nThe order"), *rows([button("Go", JoinButton(1))])],
        pings=[7],
    )
    laid_out = classic_layout.lay_out(card)
    assert laid_out.content == "**Round 2 · Mira** <@7>"
    assert laid_out.embed.description == f"{story}\nThe order"
    assert classic_layout.lay_out(card, may_embed=False) is None


def test_a_member_named_only_in_small_print_is_pinged_with_the_first_line():
    card = Card([text("Mira changes hands"), text("-# That is <@7>.")], pings=[7])
    assert classic_layout.lay_out(card).content == "Mira changes hands <@7>\n-# That is <@7>."
