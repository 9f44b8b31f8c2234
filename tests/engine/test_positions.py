"""Standing and moving on the map, in any system."""

import pytest

from bot.engine import positions
from bot.engine.commands.mapping import Paint, Place, StartMap, StopMap, Walk
from tests.rulesets.vadratha.fights import fight
from tests.table import refused


def test_everyone_starts_with_their_side_late_arrivals_too():
    table = fight()
    table.do(StartMap("12"))
    table.add("Imp", initiative=1)
    apart = table.arena.distance
    assert apart(table["Ana"], table["Bo"]) == apart(table["Orc"], table["Imp"]) == 1
    assert apart(table["Ana"], table["Orc"]) > 5
    table.do(StopMap())
    assert table.arena.distance(table["Ana"], table["Orc"]) is None


def corridor(blocker):
    table = fight()
    table.lay_out(**{"Ana": "C1", "Bo": "J9", "Orc": "T20", blocker: "D1"})
    table.do(Paint("A2:T2", "wall"))
    return table


def test_a_route_passes_allies_and_the_fallen_but_not_enemies():
    assert "moves 2 blocks to E1" in corridor("Bo").do(Walk("E1", "Ana"))
    table = corridor("Orc")
    with refused("no way through"):
        table.do(Walk("E1", "Ana"))
    table.hp("Orc", "-99")
    assert "moves 2 blocks to E1" in table.do(Walk("E1", "Ana"))


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (Walk("D1", "Ana"), "Bo is standing at D1"),
        (Walk("C1", "Ana"), "already at C1"),
        (Walk("Z99", "Ana"), "A1 to T20"),
        (Place("Ana", "A2"), "is a wall"),
        (Paint("C1", "wall"), "Move them first"),
        (StartMap(), "already has a map"),
    ],
)
def test_nobody_ends_up_where_they_cannot_stand(command, why):
    with refused(why):
        corridor("Bo").do(command)


@pytest.mark.parametrize(("bo", "flanked"), [("F5", True), ("E4", False)])
def test_flanking_takes_enemies_on_opposite_sides(bo, flanked):
    table = fight()
    table.lay_out(Ana="D5", Orc="E5", Bo=bo)
    assert len(positions.threatening(table.arena, table["Orc"])) == 2
    assert positions.flanked(table.arena, table["Orc"]) == flanked
