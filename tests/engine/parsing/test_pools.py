"""Pools among a sheet's stats, as they are typed, written and carried in files."""

import pytest

from bot.engine.parsing.sheets import read_sheet
from bot.engine.parsing.stat_line import write_stats
from bot.rulesets.registry import RULESETS
from bot.services.characters.files import transfer
from bot.services.characters.files.entries import SheetEntry, as_npc
from tests.drivers.engine import EngineDriver, refused
from tests.drivers.uploads import objections, report_on, workbook

VADRATHA = RULESETS["vadratha"]
MAGE = as_npc(
    SheetEntry("Mage", VADRATHA, "hp 9, pool mana 10, mp 3", 'Bolt: cost 2 mana, +3 1d6, note "a; -b"')
)


@pytest.mark.parametrize("text", ["hp 9, pool mana 10, mp 3", "Pool: Mana = 10 | HP 9 | 3 MP"])
def test_a_pool_is_declared_among_the_stats_and_written_after_them(text):
    assert write_stats(read_sheet(VADRATHA, text), VADRATHA.sheet) == "hp 9, pool mana 10, pool mp 3"


def test_mp_is_a_systems_own_where_it_has_one():
    sheet = read_sheet(RULESETS["encounters"], "mp 3")
    assert (sheet.numbers, sheet.pools) == ({"mp": 3}, {})


@pytest.mark.parametrize(
    ("text", "why"),
    [
        *((f"pool {name} 3", "cannot be called") for name in ("str", "hp", "dealt", "fire", "uses", "light")),
        ("pool 3", "one word"),
        ("pool mana", "needs a whole number"),
        ("pool mana -1", "from 0 to"),
        ("mp 1, pool mp 2", "given twice"),
        ("mana 10", "write “pool mana 10”"),
        (", ".join(f"pool {letter * 4} 1" for letter in "abcdefghi"), "at most 8"),
    ],
)
def test_a_pool_that_could_not_be_used_is_refused(text, why):
    with refused(why):
        read_sheet(VADRATHA, text)


def test_an_npc_joins_with_its_pools_full():
    engine = EngineDriver(VADRATHA)
    engine.add("Mage", MAGE.stats, MAGE.attacks, initiative=7)
    assert engine["Mage"].pools == {"mana": 10, "mp": 3}


@pytest.mark.parametrize("layout", ["json", "csv", "columns"])
def test_pools_and_abilities_survive_an_export(layout):
    (data,) = transfer.export("npcs", layout, [MAGE]).values()
    assert report_on(data).choices[0].entries == [MAGE]


def test_a_spreadsheet_may_give_pools_their_own_columns():
    rows = [["name", "hp", "Pools", "MP", "attacks"], ["Mage", 9, "Mana: 10", "3.0", MAGE.attacks]]
    assert report_on(workbook(A=rows)).choices[0].entries[0].sheet() == MAGE.sheet()
    assert "such as “mana 10, rage 3”" in objections("name,hp,pool\nMage,9,lots\n")
