"""`push` and `pull`."""

import pytest

from bot.engine.commands.battle_map import PaintTerrain, PlaceCombatants
from bot.engine.map.grid import cell_name
from bot.rulesets.registry import RULESETS
from tests.drivers.engine import EngineDriver


def on_a_map(system="vadratha", **cells):
    """Begin a fight in which Ana can push or pull someone three cells."""
    engine = EngineDriver(RULESETS[system])
    engine.source = lambda epoch, roller, sides, nth: sides // 2
    cell = engine.rules.map.per_cell
    reach = f"ranged {12 * cell}"
    engine.join(
        "Ana",
        "hp 20" if system == "runes" else "hp 20, str 4",
        f"Gust: push {3 * cell}, {reach}; Hook: pull {3 * cell}, {reach}",
        dice=(),
    )
    engine.add("Ogre", "hp 50", "Club +2 1d6", initiative=-20)
    if cells:
        engine.start_map("12", **cells)
    engine.next()
    return engine


def after(engine, ability):
    engine.attack("Ana", "Ogre", ability, by="Ana")
    return cell_name(engine["Ogre"].cell)


@pytest.mark.parametrize("system", RULESETS)
@pytest.mark.parametrize(
    ("ability", "start", "end"),
    [("Gust", "C4", "C7"), ("Gust", "C11", "C12"), ("Hook", "C9", "C6"), ("Hook", "C5", "C4")],
)
def test_the_target_goes_along_the_line_as_far_as_there_is_room_and_provokes_nothing(
    system, ability, start, end
):
    engine = on_a_map(system, Ana="C3", Ogre=start)
    assert (after(engine, ability), engine.questions) == (end, [])


def test_a_wall_stops_it():
    engine = on_a_map(Ana="C3", Ogre="C4")
    engine.do(PaintTerrain("C6", "wall"))
    assert after(engine, "Gust") == "C5"


@pytest.mark.parametrize(("hidden", "end"), [(False, "C5"), (True, "C7")])
def test_someone_in_the_way_stops_it_unless_they_are_hidden(hidden, end):
    engine = on_a_map(Ana="C3", Ogre="C4")
    engine.add("Imp", "hp 5", hidden=hidden, initiative=-30)
    engine.do(PlaceCombatants("Imp", "C6"))
    assert after(engine, "Gust") == end


def test_a_push_breaks_a_grapple():
    engine = on_a_map(Ana="C3", Ogre="C4")
    engine.act("Ana", "Grapple", "Ogre")
    assert engine.conditions("Ogre") == {"grappled"}
    engine.until("Ana", 2)
    after(engine, "Gust")
    assert engine.conditions("Ogre") == engine.conditions("Ana") == set()


def test_with_no_map_it_is_a_reminder():
    assert "Ana pushes Ogre 3 blocks away\nWith no map" in on_a_map().attack("Ana", "Ogre", "Gust")
