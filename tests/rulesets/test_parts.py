"""What the shared parts make true of every system."""

import pytest

from bot.rulesets.registry import RULESETS
from tests.table import Table


def _fight(system, foe_attacks):
    table = Table(RULESETS[system])
    table.add("Orc", "hp 20", foe_attacks, initiative=40)
    for name, face in (("Ana", 9), ("Bo", 2)):
        table.join(name, "hp 20", dice=[face])
    table.next()
    return table


@pytest.mark.parametrize("system", RULESETS)
def test_overruling_an_npcs_range_does_not_tell_players_the_range(system):
    table = _fight(system, "Bow +1 1d4 range 7")
    table.source = lambda *_: 2
    told = table.attack("Orc", "Ana", "Bow", distance=50, overruled=True)
    assert "too far for Bow." in told
    assert "too far for Bow, which has a range of 7" in table.told_gm


@pytest.mark.parametrize("system", RULESETS)
def test_an_ability_on_several_targets_is_announced_once(system):
    told = _fight(system, "Spit dc 10 inflicts sticky area").attack("Orc", "Ana, Bo", "Spit")
    assert told.count("uses Spit") == 1
    assert "Orc uses Spit on Ana and Bo" in told
