"""Short ways to make Ana's character, Mira, and take her through fights. `admin` is staff and `gm` is not."""

from random import Random

STATS = "str 4, agi 1, vit 3"
FULL_HP = 26


async def with_mira(driver, **settings):
    await driver.roll_freely(Random(1))
    for name, value in settings.items():
        await driver.slash(driver.admin, "settings set", name=name, value=value)
    await driver.slash(driver.ana, "character create", name="Mira", stats=STATS, attacks="Axe moderate melee")


async def saved(driver, name="Mira"):
    owned = await driver.bot.app.characters.owned(driver.guild.id, driver.ana.id)
    return next(each for each in owned if each.name == name)


async def enter(driver, gm, channel=None):
    await driver.slash(gm, "init start", channel=channel)
    return await driver.slash(driver.ana, "init join", channel=channel)


async def end(driver, gm, channel=None):
    asked = await driver.slash(gm, "init end", channel=channel)
    return (await driver.click(gm, asked.private, "End fight", channel=channel)).public


async def fight(driver, gm, command, **options):
    """Play a whole fight in which its GM gives one command about Mira."""
    await enter(driver, gm)
    await driver.slash(gm, command, target="Mira", **options)
    return await end(driver, gm)


async def give(driver, what, member=None):
    return await driver.slash(driver.admin, "gm give", member=member or driver.ana, what=what)


async def define(driver, name, effect, **options):
    return await driver.slash(driver.admin, "item define", name=name, effect=effect, **options)


async def bag(driver, member=None):
    return (await driver.slash(member or driver.ana, "item list")).private.text


async def delete(driver, name="Mira"):
    asked = await driver.slash(driver.ana, "character delete", name=name)
    await driver.click(driver.ana, asked.private, "Delete")


async def retype(driver, stats, **fields):
    """Type new stats into the builder and save them, or give the builder's refusal."""
    panel = (await driver.slash(driver.ana, "character edit")).private
    form = await driver.click(driver.ana, panel, "Type it")
    typed = {"name": "Mira", "attacks": "Axe moderate melee", **fields}
    panel = (await driver.fill(driver.ana, form, panel, stats=stats, **typed)).private
    return panel if "🔒" in panel else (await driver.click(driver.ana, panel, "Save")).private
