"""`summon` and `become`."""

from random import Random

import pytest

from bot.engine.commands.duels import BeginDuel, Duellist
from bot.engine.commands.gm_combatants import Assign, Hide, Remove
from bot.engine.commands.gm_edit import EditCombatant
from bot.engine.commands.joining import Leave
from bot.engine.commands.undo import Undo
from bot.engine.model.state import Stakes
from bot.engine.parsing.sheets import read_sheet
from bot.engine.rules import roster
from bot.engine.viewer import Viewer
from bot.rulesets.registry import RULESETS
from bot.services.simulation.simulated_fight import unsealed_dice
from tests.drivers.engine import EngineDriver, broken, refused

every_system = pytest.mark.parametrize("system", RULESETS)
WOLF = 'summon "Wolf" {hp 7 | Bite +3 1d4}'
BEAR = 'Wild shape: become "Bear" {hp 6 | Claw +3 1d6; Roar: self temp 1, uses 1}'


def begun(abilities, system="vadratha", stats="hp 20", **house):
    """Begin a fight in which Ana goes first, and an ogre second."""
    engine = EngineDriver(RULESETS[system], **house)
    engine.source = lambda epoch, roller, sides, nth: sides // 2
    engine.join("Ana", stats, abilities, dice=())
    engine.add("Ogre", "hp 50", "Club +2 1d6", initiative=-20)
    engine.next()
    return engine


def turns(engine, count):
    """End so many turns, and list who had each."""
    had = []
    for _ in range(count):
        had.append(engine.acting[0])
        engine.next()
    return had


@every_system
def test_a_creature_takes_as_many_turns_as_it_lasts_rounds_each_after_its_summoners(system):
    engine = begun(f"Call: {WOLF} for 2", system)
    assert "Ana summons Wolf" in engine.act("Ana", "Call", by="Ana")
    assert turns(engine, 9) == ["Ana", "Wolf", "Ogre"] * 2 + ["Ana", "Ogre", "Ana"]
    assert (engine.order, engine.fight.bench) == (["Ana", "Ogre"], [])


@every_system
def test_the_summoners_player_plays_it_and_sees_its_numbers(system):
    engine = begun(f"Call: {WOLF}", system)
    engine.start_map(Ana="C3", Ogre="M13")
    engine.act("Ana", "Call", by="Ana")
    ana, wolf = engine["Ana"], engine["Wolf"]
    assert (wolf.owner, wolf.side) == (ana.owner, ana.side)
    assert engine.fight.board.distance(ana.cell, wolf.cell) == 1
    assert Viewer(engine.reader).combatant(wolf).hp == 7
    engine.next(by="Ana")
    assert "Ogre" in engine.attack(None, "Ogre", by="Ana", distance=1, overruled=True)
    with refused("cannot be hidden"):
        engine.do(Hide("Wolf"))
    engine.do(Assign("Ana", 55))
    assert engine["Wolf"].owner == 55


def test_an_npcs_creature_is_as_secret_and_as_hidden_as_it_is():
    engine = begun("Jab +1 1d4")
    engine.add("Witch", "hp 9", f"Call: {WOLF}", hidden=True, initiative=1)
    assert engine.act("Witch", "Call") == ""
    assert engine["Wolf"].hidden
    assert engine.reader.has_secret_stats(engine["Wolf"])


def test_a_summoner_has_three_creatures_at_most_and_can_dismiss_one():
    engine = begun(f"Call: {WOLF}")
    for round_ in (1, 2, 3, 4):
        engine.until("Ana", round_)
        told = engine.act("Ana", "Call", by="Ana")
    assert "at most 3" in told
    assert engine.order == ["Ana", "Wolf", "Wolf 2", "Wolf 3", "Ogre"]
    with refused("did not summon Ogre"):
        engine.act("Ana", "Dismiss", "Ogre", by="Ana")
    engine.act("Ana", "Dismiss", "Wolf 2", by="Ana")
    assert engine.order == ["Ana", "Wolf", "Wolf 3", "Ogre"]


def test_only_those_in_view_fill_the_fight_for_a_player(monkeypatch):
    engine = begun(f"Call: {WOLF}")
    engine.add("Lurker", "hp 9", hidden=True, initiative=1)
    monkeypatch.setattr(roster, "MAX_COMBATANTS", 3)
    assert "summons Wolf" in engine.act("Ana", "Call", by="Ana")
    engine.until("Ana", 2)
    assert "The fight is full" in engine.act("Ana", "Call", by="Ana")


def test_a_creature_called_after_its_summoners_turn_waits_for_the_next_round():
    engine = begun(f"Call: when attacked, {WOLF}")
    engine.next()
    engine.attack("Ogre", "Ana")
    assert turns(engine, 4) == ["Ogre", "Ana", "Wolf", "Ogre"]


def test_a_creature_does_not_act_at_once_in_a_turn_that_its_side_shares():
    engine = begun(f"Call: {WOLF}", "encounters", order="sides")
    engine.act("Ana", "Call", by="Ana")
    assert engine.acting == ["Ana"]
    assert turns(engine, 3) == ["Ana", "Wolf", "Ogre"]


@every_system
def test_a_creature_vanishes_at_0_hp_with_no_death_roll(system):
    engine = begun(f"Call: {WOLF}", system)
    engine.act("Ana", "Call", by="Ana")
    assert "Wolf vanishes" in engine.hp("Wolf", "-30")
    assert (engine.order, engine.questions) == (["Ana", "Ogre"], [])


def test_a_creature_leaves_with_its_summoner_and_passes_the_turn_on():
    engine = begun(f"Call: {WOLF}")
    engine.act("Ana", "Call", by="Ana")
    engine.next()
    assert "Wolf vanishes" in engine.do(Leave(), by="Ana")
    assert engine.acting == engine.order == ["Ogre"]
    assert [who.name for who in engine.fight.bench] == ["Ana"]


@pytest.mark.parametrize("stakes", [Stakes.FIRST_BLOOD, Stakes.SPAR])
def test_a_creature_neither_decides_a_duel_nor_keeps_a_lost_one_going(stakes):
    engine = EngineDriver(RULESETS["vadratha"])
    engine.source, engine.fight.gms = unsealed_dice(Random(1)), []
    sheet = read_sheet(engine.rules, "hp 5", f"Call: {WOLF}; Zap: auto 5")
    engine.do(BeginDuel((Duellist(10, "A", sheet), Duellist(11, "B", sheet)), stakes), by=10)
    first, second = engine.order
    engine.act(None, "Call", by=first)
    engine.next(by=first)
    engine.next(by=first)
    engine.attack(None, "Wolf", "Zap", by=second)
    assert not engine.reader.decided()
    engine.do(Undo(), by=second, overruled=True)
    engine.attack(None, first, "Zap", by=second)
    assert [who.name for who in engine.reader.victors()] == [second]


@every_system
def test_a_form_brings_its_attacks_and_never_heals(system):
    engine = begun(f"{BEAR} for 1", system)
    own = engine["Ana"].sheet
    engine.hp("Ana", "-9")
    hp, pools = engine["Ana"].hp, engine["Ana"].pools
    engine.act("Ana", "Wild shape", by="Ana")
    ana = engine["Ana"]
    assert [attack.name for attack in ana.sheet.attacks] == ["Claw", "Roar"]
    assert (ana.hp, ana.temp_hp, engine.reader.max_hp(ana)) == (hp, 6, 20)
    engine.until("Ana", 3)
    ana = engine["Ana"]
    assert (ana.sheet, ana.hp, ana.temp_hp, ana.pools, ana.conditions) == (own, hp, 0, pools, [])


def test_a_form_does_not_change_hp_that_follows_from_a_stat():
    engine = begun('Grow: become "Giant" {vit 9 | Fist +1 1d6}', stats="vit 1")
    engine.act("Ana", "Grow", by="Ana")
    assert engine.reader.max_hp(engine["Ana"]) == 22


def test_changing_back_and_forth_refreshes_no_uses():
    engine = begun(f"{BEAR}, uses 2")
    for round_, action in enumerate(["Wild shape", "Roar", "Drop form", "Wild shape"], 1):
        engine.until("Ana", round_)
        engine.act("Ana", action, by="Ana")
    engine.until("Ana", 5)
    with broken("no uses of Roar"):
        engine.act("Ana", "Roar", by="Ana")
    engine.act("Ana", "Drop form", by="Ana")
    with broken("no uses of Wild shape"):
        engine.act("Ana", "Wild shape", by="Ana")


@every_system
def test_a_form_ends_on_going_down(system):
    engine = begun(BEAR, system)
    engine.act("Ana", "Wild shape", by="Ana")
    assert "leaves the form of Bear" in engine.do(EditCombatant("Ana", "hp 0"))


def test_a_gms_edit_and_the_bench_get_the_true_sheet():
    engine = begun(BEAR.replace("hp 6", "hp 6, ac 15"))
    engine.act("Ana", "Wild shape", by="Ana")
    engine.do(EditCombatant("Ana", "ac 12, agi 3", "Axe +1 1d8"))
    assert (engine["Ana"].sheet["ac"], engine["Ana"].sheet["agi"]) == (15, 3)
    engine.do(Remove("Ana"))
    (ana,) = engine.fight.bench
    assert [attack.name for attack in ana.sheet.attacks] == ["Wild shape", "Axe"]
    assert (ana.sheet["ac"], ana.form, ana.temp_hp, ana.conditions) == (12, None, 0, [])
    engine.do(Undo())
    assert engine["Ana"].sheet.attacks[0].name == "Claw"
