"""What a phone shows: notifications, forms that it has seen before, and members that it does not know."""

import pytest

from tests.drivers.process import card_of
from tests.drivers.standin import payloads, text_of

pytestmark = pytest.mark.asyncio(loop_scope="package")


async def test_a_turn_arrives_with_its_words_in_one_request_with_a_map_too(process_driver):
    fight = await process_driver.fight()
    assert fight.player.notification.startswith("**Round 1 · member")
    await fight.gm.slash("map start")
    turn = await fight.player.click(fight.card, "End turn")
    await fight.gm.slash("init show")
    assert fight.gm.notification.startswith("▶ **Ogre**")
    assert (len(turn.requests), list(turn.files)) == (1, ["map.png"])


async def test_a_question_a_request_and_a_challenge_arrive_with_their_words(process_driver):
    fight, other = await process_driver.fight(), process_driver.new_channel()
    knight = (await fight.snapshot()).fight.combatants[0]
    await card_of(fight.gm.slash("gm check", target=knight.name, stat="str"))
    assert "STR" in fight.player.notification.split("\n")[0]
    refusal = await fight.player.slash("hp", target="Ogre", change="-3")
    await card_of(fight.player.click(refusal.message, "Ask the GM"))
    assert "/hp" in fight.gm.notification.split("\n")[1]
    await other.gm.slash("duel", opponent=other.player)
    assert "to a duel" in other.player.notification.split("\n")[0]


async def test_a_form_opened_again_shows_the_preset_that_was_picked_meanwhile(process_driver):
    player = process_driver.new_channel().player
    builder = (await player.slash("character create", name="Mira")).message
    await player.submit(await player.click(builder, "Type it"), {})
    await player.click(builder, "Or start from a preset", "Duellist")
    picked = text_of(builder)
    await player.submit(await player.click(builder, "Type it"), {})
    assert text_of(builder) == picked


async def test_staff_lists_name_each_member_beside_the_mention(process_driver):
    fight = process_driver.new_channel(guild=7)
    name = f"<@{fight.player.user_id}> ({fight.player.context['member']['user']['username']})"
    await fight.player.slash("character create", name="Mira", stats="str 1")
    assert name in (await fight.staff.slash("gm approve")).text
    assert name in (await fight.staff.slash("gm approve", member=fight.player)).text
    assert name in (await fight.staff.slash("gm ban", member=fight.player, reason="Spam")).text
    assert name in (await fight.staff.slash("gm unban")).text
    assert name in (await fight.staff.slash("gm audit")).text


async def test_a_list_still_comes_if_a_name_cannot_be_fetched(process_driver):
    fight = process_driver.new_channel(guild=8)
    await fight.staff.slash("gm ban", member=fight.player, reason="Spam")
    process_driver.discord.fail(404, path="/users/", code=10013)
    assert f"<@{fight.player.user_id}> · Spam" in (await fight.staff.slash("gm unban")).text


async def test_help_links_the_operator_s_privacy_policy(process_driver):
    assert payloads.PRIVACY_POLICY in (await process_driver.new_channel().player.slash("help")).text
