"""A new rule system needs one line in the registry, and no change to the engine or the cogs."""

import re
from pathlib import Path

import bot.engine
from bot.rulesets.registry import RULESETS
from tests.rulesets.brawl import BRAWL


async def test_a_fifth_system_is_built_joined_and_played_through_the_same_cogs(driver, monkeypatch):
    monkeypatch.setitem(RULESETS, BRAWL.key, BRAWL)
    gm, ana = driver.gm, driver.ana
    await driver.slash(driver.admin, "settings set", name="system", value="brawl")
    panel = (await driver.slash(ana, "character create", name="Mira")).private
    assert "Grit is at most 3" in await driver.select(ana, panel, "Grit", "+4")
    await driver.click(ana, (await driver.select(ana, panel, "Grit", "+2")).private, "Save")
    lobby = (await driver.slash(gm, "init start")).public
    await driver.click(ana, lobby, "Join", dice=[15])
    await driver.slash(gm, "init add", name="Lout", stats="grit 1", dice=[18])
    await driver.click(gm, lobby, "Begin")
    assert "Lout is now Ducking" in await driver.slash(gm, "defend")
    turn = (await driver.slash(gm, "init next")).public
    assert "-# 2 beats" in turn

    await driver.restart()
    targets = (await driver.click(ana, turn, "Attack")).private
    floored = (await driver.click(ana, targets, "Lout", dice=[17, 9, 6])).public
    assert "Lout is now Floored" in floored
    assert "End fight" in floored.buttons
    assert "over 10 deals 1d6" in await driver.slash(ana, "rules", topic="punch")


def test_the_engine_names_no_system():
    names = "|".join(rules.title for rules in RULESETS.values())
    sources = Path(bot.engine.__file__).parent.rglob("*.py")
    assert not [path.name for path in sources if re.search(names, path.read_text("utf-8"), re.IGNORECASE)]
