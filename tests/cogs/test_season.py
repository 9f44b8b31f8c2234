"""A season of ten fights, played through the real bot with a restart and a restored backup on the way."""

from random import Random

from bot.storage.backup import back_up, restore_from
from tests.drivers.campaign import STATS, end, retype, saved

AXE = "Axe moderate melee"


async def adventure(driver, *party):
    """Have staff begin a fight against one rat, and give the card of its first turn."""
    lobby = (await driver.slash(driver.admin, "init start")).public
    for member in party:
        assert (await driver.click(member, lobby, "Join")).public
    await driver.slash(driver.admin, "init add", name="Rat", stats="hp 1, ac 1", initiative=-9)
    return (await driver.click(driver.admin, lobby, "Begin")).public


async def win(driver, member, name, reward):
    if (await driver.fight()).acting != [(await driver.combatant(name)).id]:
        await driver.slash(driver.admin, "gm turn", target=name)
    assert (await driver.slash(member, "attack", target="Rat")).public
    summary = await end(driver, driver.admin)
    form = await driver.click(driver.admin, summary, "Reward")
    assert (await driver.fill(driver.admin, form, summary, what=reward)).public


async def duel(driver, winner, loser):
    challenge = (await driver.slash(winner, "duel", opponent=loser)).public
    await driver.click(loser, challenge, "Accept")
    assert (await driver.slash(loser, "act", action="Surrender")).public
    await end(driver, winner)


async def restore_a_backup(driver, folder):
    await back_up(driver.url, folder / "backup.db")
    driver.url = f"sqlite:///{folder}/restored.db"
    await restore_from(folder / "backup.db", driver.url)
    await driver.restart()


async def test_a_season_needs_no_spreadsheet(driver, tmp_path):
    ana, ben, cy, admin = driver.ana, driver.ben, driver.bystander, driver.admin
    await driver.roll_freely(Random(2))
    for name, value in {"wounds": "carry", "resting": "staff", "approval": "on"}.items():
        await driver.slash(admin, "settings set", name=name, value=value)
    await driver.slash(admin, "item define", name="Potion", effect="heal 4")
    for member, name in ((ana, "Mira"), (ben, "Bo"), (cy, "Cy")):
        await driver.slash(member, "character create", name=name, stats=STATS, attacks=AXE)
        await driver.slash(admin, "gm approve", member=member, character=name)

    await adventure(driver, ana, ben, cy)
    await driver.slash(admin, "hp", target="Mira", change="-10")
    await win(driver, ana, "Mira", "100 xp, 10 gold, 2 Potion")
    assert "healed for 4" in await driver.slash(ben, "act", action="Potion", target="Mira")

    await adventure(driver, ana, ben)
    assert (await driver.combatant("Mira")).hp == 20
    assert "1 left" in await driver.slash(ana, "act", action="Potion")
    await restore_a_backup(driver, tmp_path)
    await win(driver, ben, "Bo", "100 xp, 1 point")
    assert (await saved(driver)).wounds.hp == 24
    assert "Saved" in await retype(driver, "str 5, agi 1, vit 3")
    assert "Approved" in await driver.slash(admin, "gm approve", member=ana, character="Mira")
    assert "restored 1 character" in await driver.slash(admin, "character rest", everyone=True)

    for winner, loser in ((ana, ben), (ana, cy), (ben, cy)):
        await duel(driver, winner, loser)
    await driver.restart()

    await adventure(driver, ana, ben)
    await driver.slash(admin, "gm kill", target="Bo")
    await win(driver, ana, "Mira", "100 xp")
    assert "**Dead**" in await driver.slash(ana, "character show", member=ben)
    await driver.slash(ben, "character create", name="Heir", stats=STATS, attacks=AXE)
    await driver.slash(admin, "gm approve", member=ben, character="Heir")
    await driver.slash(ben, "item give", member=ben, giver="Bo", what="10 gold, 1 Potion")

    for winner, loser in ((ana, ben), (cy, ben)):
        await duel(driver, winner, loser)
    for _ in range(2):
        await adventure(driver, ana, ben)
        await win(driver, ben, "Heir", "50 xp")

    mira = await driver.slash(cy, "character show", member=ana)
    assert all(words in mira for words in ("Fights: 5 won", "Duels: 3 won", "10 gold, 1 Potion, 400 xp"))
    assert "10 gold, 1 Potion, 100 xp" in await driver.slash(ben, "item list")
    ladder = (await driver.slash(cy, "ladder")).messages[0].text
    assert ladder.index(str(ana.id)) < min(ladder.index(str(ben.id)), ladder.index(str(cy.id)))
