"""`summon` and `become` copy an NPC from their author's bestiary, however the ability is typed."""

from bot.engine.model.effects import Creature

WOLF = {"name": "Wolf", "stats": "hp 7, ac 11", "attacks": "Bite +3 1d4"}
CALL = 'Call: uses 1, summon "wolf" for 5'


def creature_on(sheet):
    return sheet.attacks[-1].effects[0].creature


def is_the_wolf(creature):
    return creature == Creature("Wolf", WOLF["stats"], creature.attacks) and "+3 1d4" in creature.attacks


async def test_every_way_to_save_a_character_copies_the_creature(driver):
    ana = driver.ana
    await driver.slash(ana, "bestiary save", **WOLF)
    await driver.slash(ana, "character create", name="Typed", stats="wis 3", attacks=CALL)
    await driver.slash(ana, "character create", name="Added", stats="wis 3")
    await driver.slash(ana, "character ability", effect=CALL)
    panel = (await driver.slash(ana, "character create", name="Form")).private
    form = await driver.click(ana, panel, "Type it")
    panel = (await driver.fill(ana, form, panel, name="Form", stats="wis 3", attacks=CALL)).private
    await driver.click(ana, panel, "Save")
    await driver.slash(ana, "character create", name="Template", stats="wis 3")
    panel = (await driver.slash(ana, "character ability")).private
    panel = (await driver.select(ana, panel, "Add an ability", "Transform")).private
    await driver.click(ana, (await driver.click(ana, panel, "Add")).private, "Save")
    file = "a.csv", b'name,stats,attacks\nFile,wis 3,"Call: uses 1, summon ""Wolf"""\n'
    await driver.slash(ana, "character import", file=file)

    await driver.slash(ana, "bestiary delete", name="Wolf")
    owned = await driver.bot.app.characters.owned(driver.guild.id, ana.id)
    assert [is_the_wolf(creature_on(each.sheet)) for each in owned] == [True] * 5


async def test_every_way_to_arm_an_npc_copies_the_creature(driver):
    gm = driver.gm
    rows = b'Druid,hp 9,"Call: uses 1, summon ""Wolf"""\nWolf,"hp 7, ac 11",Bite +3 1d4\n'
    await driver.slash(gm, "bestiary import", file=("a.csv", b"name,stats,attacks\n" + rows))
    await driver.slash(gm, "bestiary save", name="Witch", stats="hp 9", attacks=CALL)
    await driver.slash(gm, "init start")
    for initiative, name in enumerate(("Druid", "Witch")):
        await driver.slash(gm, "init add", name=name, initiative=initiative)
    await driver.slash(gm, "init add", name="Shaman", stats="hp 9", attacks=CALL, initiative=2)
    await driver.slash(gm, "init add", name="Orc", stats="hp 9", initiative=3)
    await driver.slash(gm, "gm set", target="Orc", attacks=CALL)
    assert [is_the_wolf(creature_on(who.sheet)) for who in (await driver.fight()).combatants] == [True] * 4

    nested = await driver.slash(gm, "gm set", target="Orc", attacks='Coven: uses 1, summon "Witch"')
    assert nested.refused("can itself summon")


async def test_an_unknown_creature_is_refused_with_one_s_own_nearest_and_nobody_else_s(driver):
    await driver.slash(driver.gm, "bestiary save", **WOLF)
    typo = await driver.slash(
        driver.gm, "bestiary save", name="Hag", stats="hp 9", attacks='Call: summon "Wolff"'
    )
    assert typo.refused("Did you mean Wolf?")

    refused = await driver.slash(driver.ana, "character create", name="Mira", stats="wis 3", attacks=CALL)
    assert refused.refused("has no “wolf”")
    assert "Did you mean" not in refused
    written_out = refused.private.text.replace("\\", "").split("as in: ")[1]
    saved = await driver.slash(
        driver.ana, "character create", name="Mira", stats="wis 3", attacks=f"Call: {written_out}"
    )
    assert "Saved" in saved

    file = "a.csv", b'name,stats,attacks\nDruid,hp 9,"Call: summon ""Wolf"""\n'
    assert (await driver.slash(driver.ana, "bestiary import", file=file)).refused("has no “Wolf”")
    assert (await driver.slash(driver.ana, "bestiary list")).refused("is empty")


async def test_a_creature_written_out_with_attacks_alone_needs_no_bestiary(driver):
    shape = 'Shape: become "Stoat" {| Bite +3 1d4}'
    assert "Saved" in await driver.slash(
        driver.ana, "character create", name="Ana", stats="wis 3", attacks=shape
    )
