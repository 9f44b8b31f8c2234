"""Portraits on profiles, cards and the map."""

import base64
import json
from random import Random
from unittest.mock import patch

import pytest

from bot.rulesets.registry import RULESETS
from bot.services.profiles import portraits
from bot.storage import tables
from bot.storage.backup import back_up, restore_from
from bot.storage.database import Database
from tests.drivers.pictures import BLUE, RED, attached, is_near, opened, portrait_colour, upload


@pytest.fixture
async def mira(driver):
    await driver.slash(
        driver.ana, "character create", name="Mira", stats="str 2", attacks="Axe moderate melee"
    )
    assert "Mira** has a new portrait" in await driver.slash(driver.ana, "character portrait", image=upload())


async def begin(driver):
    await driver.slash(driver.gm, "init start")
    await driver.slash(driver.ana, "init join", dice=[19])
    await driver.slash(driver.gm, "init add", name="Bandit", stats="hp 30", count=2, initiative=1)
    return await driver.slash(driver.gm, "init next")


async def test_a_portrait_is_on_its_characters_cards_and_on_nobody_elses(driver, mira):
    turn = await begin(driver)
    assert turn.pinged == {driver.ana.id}
    assert turn.public.message.embeds[0].thumbnail
    assert await portrait_colour(turn.public) == RED
    await driver.restart()
    with patch.object(driver.bot.app.db, "rows", wraps=driver.bot.app.db.rows) as queries:
        attack = await driver.slash(driver.ana, "attack", target="Bandit 1", dice=[1])
        queries.reset_mock()
        again = await driver.slash(driver.ana, "hp", target="Mira", change="-1")
        bandits = await driver.slash(driver.ana, "init next")
    assert not queries.called
    assert [await portrait_colour(each.public) for each in (attack, again, bandits)] == [RED, RED, None]

    doomed = (await driver.slash(driver.ana, "character delete", name="Mira")).private
    await driver.click(driver.ana, doomed, "Delete")
    assert (
        await portrait_colour((await driver.slash(driver.gm, "hp", target="Mira", change="-1")).public)
        is None
    )


async def test_answering_a_question_retires_its_buttons_and_keeps_its_portrait(driver):
    await driver.slash(driver.gm, "character portrait", image=upload(), npc="Orc")
    await driver.slash(driver.gm, "init start", system="raldamain")
    await driver.roll_freely(Random(1))
    await driver.slash(driver.ana, "init join", character="Guardian")
    foe = RULESETS["raldamain"].sheet.foe
    await driver.slash(driver.gm, "init add", name="Orc", stats=foe.stats, attacks=foe.attacks, initiative=99)
    await driver.slash(driver.gm, "init next")
    asked = (await driver.slash(driver.gm, "attack", target="Ana")).public
    assert await portrait_colour(asked) == RED
    retired = (await driver.click(driver.ana, asked, asked.buttons[0])).messages[0]
    assert asked.buttons[0] not in retired.buttons
    assert retired.text == asked.text
    assert retired.message.embeds[0].thumbnail
    assert await portrait_colour(retired) == RED


async def test_the_map_shows_the_portraits_of_those_in_view_under_their_present_names(driver, mira):
    async def colours():
        shown = (await driver.slash(driver.ben, "map show")).public
        pixels = opened(await attached(shown, "map.png")).convert("RGB").getcolors(10**6)
        return {
            each for each in (RED, BLUE) for count, pixel in pixels if count > 50 and is_near(pixel, each)
        }

    await begin(driver)
    await driver.slash(driver.gm, "map start", size="4")
    await driver.slash(driver.gm, "map place", who="Mira", to="A1")
    await driver.slash(driver.gm, "map place", who="Bandit 1", to="C3")
    await driver.slash(driver.ben, "character portrait", image=upload(BLUE), npc="Bandit")
    assert await colours() == {RED}
    await driver.slash(driver.gm, "character portrait", image=upload(BLUE), npc="bandit")
    assert await colours() == {RED, BLUE}
    hiding = await driver.slash(driver.gm, "gm hide", target="all Bandit")
    assert hiding.public is None or await portrait_colour(hiding.public) != BLUE
    assert await colours() == {RED}
    await driver.slash(driver.gm, "gm set", target="Bandit 1", stats='name "Old man"')
    await driver.slash(driver.gm, "gm reveal", target="Old man")
    assert await colours() == {RED}
    await driver.slash(driver.admin, "gm ban", member=driver.ana, reason="Rude")
    assert await colours() == set()


async def test_staff_remove_a_portrait_and_it_is_audited(driver, mira):
    removal = {"remove": True, "member": driver.ana}
    assert (await driver.slash(driver.ben, "character portrait", **removal)).refused("Only staff")
    setting = await driver.slash(driver.admin, "character portrait", image=upload(), member=driver.ana)
    assert setting.refused("Only its owner")
    await driver.slash(driver.ana, "character portrait", image=upload(), npc="Rat")
    assert "Rat has no portrait" in await driver.slash(
        driver.admin, "character portrait", npc="rat", **removal
    )
    shown = (await driver.slash(driver.admin, "character show", member=driver.ana)).private
    await driver.click(driver.admin, shown, "Remove portrait")
    assert await portrait_colour((await driver.slash(driver.ana, "character show")).private) is None
    trail = await driver.slash(driver.admin, "gm audit")
    assert "removed the portrait of Mira" in trail
    assert "removed the portrait of Rat" in trail


async def test_a_refused_upload_leaves_the_old_portrait(driver, mira):
    for image, reason in ((("a.png", bytes(10 * 2**20 + 1)), "10 MiB"), (("a.heic", b"ftypheic"), "HEIC")):
        assert (await driver.slash(driver.ana, "character portrait", image=image)).refused(reason)
    assert (await driver.slash(driver.ana, "character portrait")).refused("attach an “image”")
    with patch.object(portraits, "MAX_NPC_PORTRAITS", 0):
        full = await driver.slash(driver.ana, "character portrait", image=upload(), npc="Rat")
    assert full.refused("You can keep 0")
    assert await portrait_colour((await driver.slash(driver.ana, "character show")).private) == RED


async def test_an_export_carries_the_portrait_and_biography_and_a_faulty_one_is_left_out(driver, mira):
    await driver.slash(driver.ana, "character biography", text="Raised by *wolves*.")
    data = await attached((await driver.slash(driver.ana, "character export")).private, "characters.json")
    assert "Imported Mira" in await driver.slash(driver.ben, "character import", file=("c.json", data))
    shown = (await driver.slash(driver.ben, "character show")).private
    assert "Raised by *wolves*." in shown
    assert await portrait_colour(shown) == RED
    as_npcs = await driver.slash(driver.gm, "bestiary import", file=("c.json", data))
    assert "keeps no biography or portrait" in as_npcs

    edited = json.loads(data)
    edited["sheets"][0]["portrait"] = "https://example.com/é.png"
    file = "c.json", json.dumps(edited).encode()
    review = (await driver.slash(driver.gm, "character import", file=file)).private
    assert "“portrait” is not as an export writes it" in review
    await driver.click(driver.gm, review, "Import 1 character")
    assert "wolves" in await driver.slash(driver.gm, "character show")


async def test_a_backup_restores_portraits_biographies_and_posts(driver, mira, tmp_path):
    await begin(driver)
    await driver.slash(driver.ana, "character biography", text="A smith")
    await driver.slash(driver.ana, "say", text="Hello")
    await back_up(driver.bot.app.db.url.render_as_string(hide_password=False), tmp_path / "copy.db")
    database_url = f"sqlite:///{tmp_path}/restored.db"
    await restore_from(tmp_path / "copy.db", database_url)
    async with Database(database_url) as restored:
        for table in (tables.portraits, tables.biographies, tables.posts, tables.channel_characters):
            [row] = await restored.rows(table.select())
            assert [row] == await driver.bot.app.db.rows(table.select())


async def test_a_members_data_includes_their_portraits_and_erasure_takes_them_off_cards(driver, mira):
    await driver.slash(driver.gm, "character portrait", image=upload(BLUE), npc="Bandit")
    await begin(driver)
    data = await attached((await driver.slash(driver.ana, "privacy export")).private, "my-data.json")
    [row] = json.loads(data)["portraits"]
    assert is_near(opened(base64.b64decode(row["image"])).getpixel((5, 5)), RED)
    confirm = (await driver.slash(driver.ana, "privacy delete")).private
    await driver.click(driver.ana, confirm, confirm.buttons[0])
    assert await portrait_colour((await driver.slash(driver.gm, "init show")).public) is None
    assert await portrait_colour((await driver.slash(driver.gm, "init next")).public) == BLUE


async def test_a_duels_opening_card_has_the_portrait_of_whoever_goes_first(driver, mira):
    await driver.slash(driver.ben, "character create", name="Bo", stats="str 1")
    challenge = (await driver.slash(driver.ana, "duel", opponent=driver.ben)).public
    opening = await driver.click(driver.ben, challenge, "Accept", dice=[18, 2])
    assert await portrait_colour(opening.public) == RED
