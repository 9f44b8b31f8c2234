"""How an automatic NPC uses the map."""

import pytest

from bot.engine.commands.battle_map import MoveOnMap, PaintTerrain
from bot.rulesets.registry import RULESETS
from tests.drivers.auto import AutoDriver

every_system = pytest.mark.parametrize("system", RULESETS)


def cells_between(engine, one, other):
    return engine.fight.board.distance(engine[one].cell, engine[other].cell)


def bow(system):
    cells = 8 * RULESETS[system].map.per_cell
    return f"Bow +5 1d6 {'range' if system == 'runes' else 'ranged'} {cells}"


@every_system
def test_it_walks_round_a_wall_to_attack(system):
    engine = AutoDriver(system).npc("Orc", "Axe +30 1d4").player("Ana")
    engine.start_map("12", Orc="E1", Ana="G1")
    engine.do(PaintTerrain("F1:F10", "wall"))
    told = [engine.round() for _ in range(5)]
    assert "Axe" not in told[0]
    assert "Axe" in told[-1]


@every_system
def test_it_moves_and_attacks_in_one_turn(system):
    engine = AutoDriver(system).npc("Orc", "Axe +30 1d4").player("Ana")
    engine.start_map("12", Orc="A1", Ana="F1")
    assert "Axe" in engine.round()


@every_system
def test_one_that_is_walled_in_ends_its_turn(system):
    engine = AutoDriver(system).npc("Orc", "Axe +30 1d4").player("Ana")
    engine.start_map("12", Orc="A1", Ana="F1")
    engine.do(PaintTerrain("C1:C12", "wall"))
    assert "Orc ends their turn" in engine.round()
    assert engine.acting == ["Ana"]


@every_system
@pytest.mark.parametrize("start", ["E10", "T10"])
def test_an_archer_keeps_to_the_edge_of_its_range(system, start):
    engine = AutoDriver(system).npc("Archer", bow(system))
    engine.player("Ana", "hp 900" if system == "raldamain" else "hp 900, ac 15")
    engine.start_map("20", Archer=start, Ana="A10")
    told = [engine.round() for _ in range(4)]
    assert "Bow" in told[-1]
    assert cells_between(engine, "Archer", "Ana") == 8


@every_system
def test_a_crowd_finds_room_to_attack(system):
    engine = AutoDriver(system).npc("Rat", "Bite +30 5", count=5).player("Ana", "hp 900")
    engine.start_map("12", Ana="B6")
    for _ in range(3):
        engine.round()
    assert all(engine[f"Rat {number}"].dealt for number in range(1, 6))


def test_a_burst_is_aimed_to_spare_its_allies():
    engine = (
        AutoDriver().npc("Mage", "Blast: ranged 15, burst 1, auto 9").npc("Imp", "Claw +9 3d6", auto=False)
    )
    engine.player("Ana", "hp 20").player("Ben")
    engine.start_map("15", Mage="A1", Imp="H2", Ana="H1", Ben="H9")
    engine.round()
    assert [engine[name].taken for name in ("Imp", "Ana", "Ben")] == [0, 0, 9]


@every_system
def test_it_takes_the_attack_that_a_move_offers(system):
    reaction = ", reactions 1" if system == "runes" else ""
    engine = AutoDriver(system).player("Ana").npc("Orc", "Axe +30 1d4", f"hp 60{reaction}")
    engine.start_map("12", Orc="A1", Ana="B1")
    engine.next()
    engine.do(MoveOnMap("E1", "Ana"), by="Ana")
    assert "Axe" in engine.play_on()
    assert engine.acting == ["Ana"]


def test_a_coward_with_no_way_to_flee_runs_until_it_is_cornered():
    engine = AutoDriver("encounters").npc("Rat", "Bite +1 1", "hp 60, cowardly").player("Ana")
    engine.start_map("30", Rat="D1", Ana="A1")
    engine.hp("Rat", "-50")
    engine.round()
    assert cells_between(engine, "Rat", "Ana") > 10
    assert "surrenders" in engine.round() + engine.round()


def test_an_attack_that_it_provokes_is_told_without_the_bots_own_commands():
    engine = AutoDriver("runes").player("Ana", attacks="Sword +30 9")
    engine.npc("Orc", "Axe +3 1d4", "hp 10, cowardly")
    engine.start_map("12", Orc="D4", Ana="D5")
    engine.hp("Orc", "-6")
    told = engine.round()
    assert "Attack of Opportunity" in told
    assert "comes first" not in told
    assert "does not go ahead" not in told
