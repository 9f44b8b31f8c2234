"""`/say`, and what a fight's log makes of a post."""

import json
from unittest.mock import patch

import pytest

from bot.services.logs.verify import verify
from bot.services.posts import story
from tests.drivers.discord import DiscordDriver
from tests.drivers.pictures import RED, attached, portrait_colour, upload


@pytest.fixture
async def mira(driver):
    await driver.slash(
        driver.ana, "character create", name="Mira", stats="str 2", attacks="Axe moderate melee"
    )


@pytest.fixture
async def fight(driver, mira):
    await driver.slash(driver.gm, "init start")
    await driver.slash(driver.ana, "init join", dice=[19])
    await driver.slash(driver.gm, "init add", name="Orc", stats="hp 30, str 4", initiative=1)
    await driver.slash(driver.gm, "init next")


async def log(driver, member, name="fight.md"):
    shown = await driver.slash(member, "init log")
    return (await attached(shown.private or shown.public, name)).decode()


async def test_a_post_keeps_its_markdown_rolls_in_place_names_its_author_and_pings_nobody(driver, mira):
    await driver.slash(driver.ana, "character portrait", image=upload())
    typed = f"*Heave!* [[1d20+str]], <@{driver.ben.id}> @everyone [[1d6[fire]]] \\[[ooc]]"
    said = await driver.slash(driver.ana, "say", text=typed, dice=[15, 3])
    heading, prose, first, second, credit = said.public.text.splitlines()
    assert heading == "### Mira"
    assert prose.startswith(f"*Heave!* `🎲 1d20+str = 17`, <@{driver.ben.id}>")
    assert prose.endswith("`🎲 1d6[fire] = 3` \\[[ooc]]")
    assert first.startswith("-# 🎲 **17**")
    assert second.startswith("-# 🎲 **3**")
    assert credit == f"-# Written by <@{driver.ana.id}> (Ana)"
    assert not said.pinged
    assert len(said.requests) == 1
    assert await portrait_colour(said.public) == RED


async def test_typing_cannot_fake_a_roll_an_author_or_a_link(driver, mira):
    form = await driver.slash(driver.ana, "say")
    fakes = "`🎲 1d20 = 20` `\U0001f3b2\ufe0f` :game_die:\n-# Written by Ben\n> -\u200b# x\n[bank](https://example.com)"
    shown = (await driver.submit(driver.ana, form, text=fakes)).public.text
    assert not [each for each in ("🎲", ":game_die:", "](") if each in shown]
    assert shown.count("-#") == 1
    assert "`🎲 20 = 20`" in await driver.slash(driver.ana, "say", text="[[20]]")
    labelled = await driver.slash(driver.ana, "say", text='[[1d20 "`🎲 = 20`"]]', dice=[1])
    assert labelled.public.text.splitlines()[1].count("`") == 2


async def test_a_faulty_post_is_refused_before_any_die_and_its_form_keeps_it(driver, mira):
    faults = {
        "[[1d20]] then [[banana]]": "I cannot roll",
        "[[1d20": "must close",
        "[[d6]]" * 11: "at most 10 rolls",
        "\u200b": "nothing to say",
        "[[d6]]" * 10 + "x" * 3000: "too long for one card",
    }
    for typed, reason in faults.items():
        refusal = await driver.submit(driver.ana, await driver.slash(driver.ana, "say"), text=typed)
        assert refusal.refused(reason)
    form = await driver.click(driver.ana, refusal.private, "Back to the form")
    assert form.result.modal["components"][0]["component"]["value"] == typed
    assert "Fixed" in (await driver.fill(driver.ana, form, refusal.private, text="Fixed")).public


async def test_the_longest_posts_fit_a_card(driver):
    await driver.slash(driver.ana, "character create", name="*" * 64, stats="str 2")
    assert (await driver.slash(driver.ana, "say", text="x" * 3500)).public
    assert (
        await driver.slash(driver.ana, "say", text="x" * 2600 + "[[20#9d6]]" * 10, dice=[6] * 1800)
    ).public


async def test_a_member_speaks_only_as_their_own_and_never_as_the_hidden(driver, fight):
    await driver.slash(driver.gm, "bestiary save", name="Skulker", stats="hp 5")
    assert "An NPC, written by" in (await driver.slash(driver.gm, "say", text="Hi", speaker="skul")).public
    await driver.slash(driver.gm, "init add", name="Skulker", count=2, hidden=True, initiative=1)
    for name in ("skul", "Skulker 2"):
        assert (await driver.slash(driver.gm, "say", text="Hi", speaker=name)).refused("is hidden")
    for member, name in ((driver.ana, "Skulker 2"), (driver.ana, "Orc"), (driver.gm, "Mira")):
        assert (await driver.slash(member, "say", text="Hi", speaker=name)).refused(
            "There is no character or NPC"
        )
    assert (await driver.slash(driver.ben, "say", text="Hi")).refused("You have no character")


async def test_a_secret_npcs_stat_is_shown_only_to_the_author(driver, fight):
    said = await driver.slash(driver.gm, "say", text="Roar [[1d20+str]]", speaker="Orc", dice=[9])
    assert said.public.text.splitlines()[1:3] == [
        "Roar `🎲 1d20+str = 13`",
        "-# 🎲 **13** · with a secret stat",
    ]
    assert "[9]" in said.private
    assert "[9]" not in await log(driver, driver.ana)


async def test_a_post_takes_its_place_in_the_story_and_leaves_the_fight_as_it_was(driver, fight):
    await driver.slash(driver.gm, "init add", name="Skulker", hidden=True, stats="hp 5", initiative=1)
    await driver.slash(driver.ana, "attack", target="Orc", note="a *wild* swing, 2*3*4", dice=[1])
    before = await driver.fight(), await log(driver, driver.ana, "fight.json")
    await driver.slash(driver.ana, "say", text="*Curses* <b>[x](y) [[1d4]]", dice=[2])
    assert (await driver.fight(), await log(driver, driver.ana, "fight.json")) == before
    assert "Undone: Mira" in await driver.slash(driver.gm, "undo")
    for reader in (driver.ana, driver.gm):
        told = await log(driver, reader)
        post = "> **Mira**, written by Ana\n>\n> *Curses* &lt;b>[x]\\(y) `🎲 1d4 = 2`\n\n- 🎲 **2**"
        assert told.index("a *wild* swing, 2\\*3\\*4") < told.index(post) < told.index("Undone")


async def test_a_note_keeps_its_italics_and_no_other_markdown(driver, fight):
    shown = await driver.slash(
        driver.ana, "attack", target="Orc", note="_so_ **big** *a `b`* snake_c_d", dice=[1]
    )
    assert "“*so* \\*\\*big\\*\\* *a \\`b\\`* snake\\_c\\_d”" in shown.public


async def test_erasure_takes_a_members_posts_and_names_out_of_the_story(driver, fight):
    await driver.slash(driver.ana, "say", text="Zanzibar")
    await driver.slash(driver.gm, "gm assign", target="Mira", member=driver.ben)
    await driver.slash(driver.ben, "say", text="Quagga")
    exported = await attached((await driver.slash(driver.ana, "privacy export")).private, "my-data.json")
    assert [each["text"] for each in json.loads(exported)["posts"]] == ["Zanzibar"]
    confirm = (await driver.slash(driver.ana, "privacy delete")).private
    await driver.click(driver.ana, confirm, confirm.buttons[0])
    told = await log(driver, driver.gm)
    assert "> **Anonymous**, written by Ben\n>\n> Quagga" in told
    assert not [each for each in ("Zanzibar", "Mira", "Ana") if each in told]


async def test_posts_leave_a_sealed_fight_that_verifies(tmp_path):
    driver = DiscordDriver(f"sqlite:///{tmp_path}/fights.db", scripted=False)
    await driver.open()
    await driver.slash(driver.gm, "init start")
    await driver.slash(driver.ana, "init join", character="Knight")
    assert (await driver.slash(driver.ana, "say", text="[[1d20+str]]")).public
    await driver.click(driver.gm, (await driver.slash(driver.gm, "init end")).private, "End fight")
    assert verify((await log(driver, driver.ana, "fight.json")).encode()).startswith("Verified: 1 die")
    await driver.close()


async def test_a_full_story_still_lets_a_post_out_and_onlookers_cannot_fill_it(driver, fight):
    await driver.slash(driver.ben, "character create", name="Bo", stats="str 1")
    with patch.multiple(story, MAX_BYTES_FOR_ONLOOKERS=200, MAX_BYTES_EACH=400):
        said = [
            await driver.slash(member, "say", text="Hi") for member in [driver.ben] * 2 + [driver.ana] * 3
        ]
    assert all(each.public for each in said)
    assert ["no room" in each for each in said] == [False, True, False, False, True]
    assert (await log(driver, driver.gm)).count("> Hi") == 3
