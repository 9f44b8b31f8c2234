"""The same thing asked for twice, and many things asked for at once."""

import asyncio

import pytest

from bot.ui.dispatch.dispatcher import FLOOD_LIMIT
from tests.drivers.process import announced, card_of, settled

pytestmark = pytest.mark.asyncio(loop_scope="package")


async def only_one(fight, clicks):
    """Assert that, of clicks sent together, one is stored and announced and the rest are told privately."""
    before = len(await fight.applied())
    sent = await asyncio.gather(*(seat.click(dict(message), label) for seat, message, label in clicks))
    assert len(await fight.applied()) == before + 1
    (winner,) = [each for each in sent if each.callback.body["type"] == 7 or not each.private]
    await card_of(winner)
    assert sum(len(announced(each)) for each in sent) == 1
    assert not any("went wrong" in each.text for each in sent)


async def test_twenty_clicks_on_end_turn_end_one_turn(process_driver):
    channel_fight = await process_driver.fight()
    await only_one(
        channel_fight,
        [(seat, channel_fight.card, "End turn") for seat in (channel_fight.player, channel_fight.gm) * 10],
    )
    fight = (await channel_fight.snapshot()).fight
    assert (fight.round, fight.acting) == (1, [fight.combatants[1].id])


async def test_twenty_clicks_on_an_answer_roll_once(process_driver):
    fight = await process_driver.fight()
    knight = (await fight.snapshot()).fight.combatants[0]
    asked = await card_of(fight.gm.slash("hp", target=knight.name, change=f"-{knight.hp}"))
    await only_one(fight, [(seat, asked, "Resolve") for seat in (fight.player, fight.gm) * 10])


async def test_rolls_pressed_at_the_same_moment_all_end_up_on_their_card(process_driver):
    fight = await process_driver.fight()
    await fight.staff.slash("init join", character="Knight")
    asked = await card_of(fight.gm.slash("gm check", target="all party", stat="str"))
    sent = [seat.click(dict(asked), "Roll") for seat in (fight.player, fight.staff) * 3]
    await asyncio.gather(*sent)
    await process_driver.discord.rest.until(lambda: asked["content"].count("on the STR check") == 2)
    assert not (await fight.snapshot()).fight.questions
    assert "⏳" not in asked["content"]


async def test_twenty_clicks_on_a_private_panel_attack_once(process_driver):
    fight = await process_driver.fight()
    panel = (await fight.player.click(fight.card, "Attack")).message
    await only_one(fight, [(fight.player, panel, "Ogre")] * 20)


async def test_twenty_clicks_on_do_it_anyway_do_it_once(process_driver):
    fight = await process_driver.fight()
    await fight.player.slash("attack", target="Ogre")
    refusal = await fight.player.slash("attack", target="Ogre")
    request = await card_of(fight.player.click(refusal.message, "Ask the GM"))
    seats = (fight.player, fight.gm, fight.staff, fight.gm) * 5
    await only_one(fight, [(seat, request, "Do it anyway") for seat in seats])


async def test_twenty_starts_at_once_open_one_fight(process_driver):
    fight = process_driver.new_channel()
    sent = await asyncio.gather(*(seat.slash("init start") for seat in (fight.gm, fight.player) * 10))
    assert [each.id for each in sent if not each.private] == await fight.applied()
    assert len(await fight.applied()) == 1


async def test_a_replayed_command_click_or_roll_is_neither_applied_nor_answered_again(process_driver):
    fight = await process_driver.fight()
    panel = (await fight.player.click(fight.card, "Attack")).message
    sent = [fight.wound(), fight.player.click(dict(panel), "Ogre"), fight.player.slash("roll", dice="d20")]
    for each in sent:
        process_driver.discord.replay(each)
    await asyncio.gather(*map(card_of, sent), settled(sent[1], 3))
    applied = await fight.applied()
    for each in sent:
        process_driver.discord.replay(each)
    await fight.gm.slash("init show")
    assert [len(each.requests) for each in sent] == [1, 3, 1]
    assert await fight.applied() == applied
    assert len(applied) == 6


async def test_commands_sent_while_the_gateway_is_down_are_applied_once_on_resuming(process_driver):
    fight, gateway = await process_driver.fight(), process_driver.discord.gateway
    resumes, identifies = gateway.resumes[0], gateway.identifies[0]
    sent = [fight.wound() for _ in range(10)]
    await sent[0]
    gateway.drop()
    sent += [fight.wound() for _ in range(10)]
    await asyncio.gather(*sent)
    assert await fight.check(sent) == 20
    assert (gateway.resumes[0], gateway.identifies[0]) == (resumes + 1, identifies)


async def test_a_flood_is_refused_without_waiting_and_others_do_not_queue_behind_it(process_driver):
    flooded, quiet = await process_driver.fight(), await process_driver.fight()
    process_driver.stall.touch()
    sent = [flooded.wound() for _ in range(FLOOD_LIMIT + 20)]
    other = quiet.wound()
    # Nothing can be written yet, so these answers waited for nothing.
    assert "Slow down" in (await sent[-1]).text
    assert not (await flooded.player.slash("roll", dice="d20")).private
    process_driver.stall.unlink()
    await asyncio.gather(other, *sent)
    assert await flooded.check(sent) <= FLOOD_LIMIT
    assert await quiet.check([other]) == 1
    assert sum(bool(announced(each)) and each.answered.at < other.answered.at for each in sent) < 20
