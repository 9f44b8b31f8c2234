"""Standing and moving on the map, in any system."""

import pytest

from bot.engine.commands.battle_map import MoveOnMap, PaintTerrain, PlaceCombatants, StartMap, StopMap
from bot.engine.commands.hp_and_conditions import RemoveCondition
from bot.engine.map import positions
from bot.rulesets.encounters.state import this_turn
from bot.rulesets.registry import RULESETS
from tests.drivers.engine import EngineDriver, refused
from tests.rulesets.encounters import fights as encounters
from tests.rulesets.runes import fights as runes
from tests.rulesets.vadratha.fights import fight


def test_everyone_starts_with_their_side_late_arrivals_too():
    engine = fight()
    engine.do(StartMap("12"))
    engine.add("Imp", initiative=1)
    apart = engine.reader.distance
    assert apart(engine["Ana"], engine["Bo"]) == apart(engine["Orc"], engine["Imp"]) == 1
    assert apart(engine["Ana"], engine["Orc"]) > 5
    engine.do(StopMap())
    assert engine.reader.distance(engine["Ana"], engine["Orc"]) is None


def test_a_map_made_before_the_players_join_keeps_their_edge_free():
    engine = EngineDriver(RULESETS["vadratha"])
    engine.add("Orc", initiative=1)
    engine.do(StartMap("12"))
    engine.join("Ana", dice=[10])
    assert engine.reader.distance(engine["Ana"], engine["Orc"]) > 5


def corridor(blocker):
    engine = fight()
    engine.start_map(**{"Ana": "C1", "Bo": "J9", "Orc": "T20", blocker: "D1"})
    engine.do(PaintTerrain("A2:T2", "wall"))
    return engine


def test_a_route_passes_allies_and_the_fallen_but_not_enemies():
    assert "moves 2 blocks to E1" in corridor("Bo").do(MoveOnMap("E1", "Ana"))
    engine = corridor("Orc")
    with refused("no way through"):
        engine.do(MoveOnMap("E1", "Ana"))
    engine.hp("Orc", "-99")
    assert "moves 2 blocks to E1" in engine.do(MoveOnMap("E1", "Ana"))


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (MoveOnMap("D1", "Ana"), "Bo is standing at D1"),
        (MoveOnMap("C1", "Ana"), "already at C1"),
        (MoveOnMap("Z99", "Ana"), "A1 to T20"),
        (PlaceCombatants("Ana", "A2"), "is a wall"),
        (PaintTerrain("C1", "wall"), "Move them first"),
        (StartMap(), "already has a map"),
    ],
)
def test_nobody_ends_up_where_they_cannot_stand(command, why):
    with refused(why):
        corridor("Bo").do(command)


@pytest.mark.parametrize(("bo", "flanked"), [("F5", True), ("E4", False)])
def test_flanking_takes_enemies_on_opposite_sides(bo, flanked):
    engine = fight()
    engine.start_map(Ana="D5", Orc="E5", Bo=bo)
    assert len(positions.threatening(engine.reader, engine["Orc"])) == 2
    assert positions.flanked(engine.reader, engine["Orc"]) == flanked


def test_of_equally_cheap_routes_the_one_that_provokes_nobody_is_taken():
    engine = encounters.duo()
    engine.start_map(Orc="E4", Ann="B5")
    engine.do(MoveOnMap("H5", "Ann"))
    assert (engine.questions, this_turn(engine["Ann"]).feet_spent) == ([], 30)


def test_a_flier_takes_the_straight_way_over_difficult_ground():
    engine = runes.on_map(stats="fly 4", orc="T19")
    engine.do(PaintTerrain("C4:C6", "difficult"))
    assert "flies 4 hexes to C7\n1 action" in engine.do(MoveOnMap("C7", "Mira", "fly"))


@pytest.mark.parametrize(
    ("system", "cost"), [("vadratha", "2 blocks"), ("encounters", "10 ft"), ("runes", "2 hexes")]
)
def test_a_move_says_what_difficult_ground_cost(system, cost):
    engine = EngineDriver(RULESETS[system])
    engine.join("Ann", "hp 9", dice=[1])
    engine.next()
    engine.start_map(Ann="C3")
    engine.do(PaintTerrain("C4", "difficult"))
    assert f"ifficult ground makes it {cost}" in engine.do(MoveOnMap("C4", "Ann"))


def test_someone_healed_while_another_stands_on_their_cell_gets_up_beside_it():
    engine = encounters.trio()
    engine.start_map(Orc="T20", Ann="B5", Bob="C5")
    engine.hp("Bob", "-100")
    engine.do(MoveOnMap("C5", "Ann"))
    assert "Bob gets up at C4" in engine.hp("Bob", "+5")
    assert engine.reader.distance(engine["Ann"], engine["Bob"]) == 5


def test_a_rider_whom_the_gm_unseats_steps_aside():
    engine = runes.on_map(orc="T19")
    engine.add("Horse", "hp 9", side="party", initiative=0)
    engine.add_condition("Horse", "minion", source="Mira")
    engine.act("Mira", "Mount", "Horse")
    engine.do(RemoveCondition("Mira", "riding"))
    assert engine.reader.distance(engine["Mira"], engine["Horse"]) == 1
