"""The ability language, where it meets the rules of Realm of Runes."""

import pytest

from bot.engine.commands.gm_edit import EditCombatant
from bot.engine.parsing.sheets import read_sheet, require_playable
from bot.rulesets.runes import RUNES
from tests.drivers.engine import broken, refused
from tests.rulesets.runes.fights import SWORD, fight, left, on_map

PARRY = "Parry: when hit by melee, reaction, self gives defence +3 until used"


@pytest.mark.parametrize(
    ("price", "remaining"), [("bonus", (2, 1)), ("bonus, somatic, verbal", (2, 1)), ("free", (3, 1))]
)
def test_a_bonus_action_is_one_ordinary_action(price, remaining):
    engine = fight(attacks=f"Ward: {price}, self temp 3")
    engine.act("Mira", "Ward")
    assert left(engine) == remaining


def test_a_range_with_no_number_has_no_limit():
    engine = fight(attacks="Bolt: +8 3, ranged")
    assert "hits" in engine.attack("Mira", "Orc", distance=90, dice=[10])


@pytest.mark.parametrize(
    ("to_hit", "face", "hp"),
    [
        (0, 18, 20),
        (0, 19, 16),
        (10, 18, 16),
        (10, 19, 12),
        (-11, 20, 20),
        (-10, 20, 16),
        (27, 1, 20),
        (28, 1, 16),
    ],
)
def test_a_parry_can_lower_a_hit_by_one_degree(to_hit, face, hp):
    # A natural 20 hits while it is less than 10 under, and a natural 1 while it is at least 10 over.
    engine = fight(attacks=f"{SWORD}; {PARRY}", foe_attacks=f"Axe {to_hit:+} 4")
    engine.next()
    engine.attack("Orc", "Mira", dice=[face])
    engine.defend("Mira", "take")
    assert (engine["Mira"].hp, left(engine)) == (hp, (0, 3))


@pytest.mark.parametrize(("distance", "asked"), [(None, True), (1, True), (2, False)])
def test_a_dagger_is_melee_until_it_is_thrown(distance, asked):
    engine = fight(attacks=f"{SWORD}; {PARRY}", foe_attacks="Dagger +8 1 melee thrown 2")
    engine.next()
    engine.attack("Orc", "Mira", distance=distance, dice=[10])
    assert bool(engine.questions) == asked


def test_each_of_several_hits_takes_and_adds_to_the_multiple_attack_penalty():
    engine = fight(attacks=f"{SWORD}; Twin: hits 2, strike")
    told = engine.attack("Mira", "Orc", "Twin", dice=[2, 2])
    assert told.count("multiple attacks") == told.count("− 5 multiple attacks") == 1
    assert "− 10 multiple attacks" in engine.attack("Mira", "Orc", "Sword", dice=[2])
    assert left(engine) == (1, 1)


def test_an_attack_behind_a_test_is_counted_once():
    engine = fight(attacks=f"{SWORD}; Gamble: chance 50, +8 1")
    assert "multiple" not in engine.attack("Mira", "Orc", "Gamble", dice=[(100, 1), 2])
    assert "− 5 multiple" in engine.attack("Mira", "Orc", "Sword", dice=[2])


def test_a_triggered_strike_off_turn_takes_no_penalty():
    engine = fight(attacks=f"{SWORD}; Riposte: when missed, reaction, strike")
    engine.attack("Mira", "Orc", dice=[2])
    engine.next()
    engine.attack("Orc", "Mira", dice=[2])
    assert "multiple" not in engine.defend("Mira", "take", dice=[8, 5])
    assert engine["Orc"].hp == 45


def test_a_critical_strike_doubles_what_the_ability_adds():
    engine = fight("athletics 3", f"{SWORD}; Smash: actions 2, strike athletics+1")
    engine.attack("Mira", "Orc", "Smash", dice=[18, (8, 1)])
    assert (engine["Orc"].hp, left(engine)) == (40, (1, 1))


def test_an_ability_provokes_once_however_many_attacks_it_makes():
    engine = on_map(attacks="Rays: hits 2, +8 1, range 6, somatic")
    engine.attack("Mira", "Orc", dice=[2, 2])
    assert engine.questions == [("Orc", ["attack", "pass"])]


def test_a_burst_provokes_only_those_in_reach():
    engine = on_map(orc="F3", attacks="Nova: burst 4, auto 2, somatic")
    engine.act("Mira", "Nova")
    assert (engine["Orc"].hp, engine.questions) == (48, [])


@pytest.mark.parametrize("entry", ["hits 2, +5 1", "+5 1, uses 2"])
def test_only_an_unlimited_strike_threatens(entry):
    engine = fight(attacks=f"Flurry: {entry}; Spines: when hit, attacker +5 2; {SWORD}")
    engine.next()
    engine.act("Orc", "Stride")
    with broken("needs a lethal melee Strike"):
        engine.attack("Mira", "Orc", "Flurry")
    assert "with Sword" in engine.attack("Mira", "Orc", dice=[2])


def test_a_recurring_ability_has_a_price_and_names_in_its_formulas():
    engine = fight("arcana 3", "Blight: save will dc 10+arcana, 1+arcana, duration 2, each start, uses 1")
    engine.attack("Mira", "Orc", "Blight")
    assert "against DC 13" in engine.next(dice=[5])
    assert engine["Orc"].hp == 46


def test_a_recurring_ability_cannot_have_further_parts():
    with refused("repeat only plain"):
        require_playable(RUNES, read_sheet(RUNES, "hp 9", "Renew: heal 2, duration 2, each end, then temp 1"))


def test_a_passive_heals_each_turn():
    engine = fight(attacks=f"{SWORD}; Mending: passive, gives heal 2 end")
    engine.hp("Mira", "-5")
    engine.next()
    assert engine["Mira"].hp == 17


def test_more_speed_lengthens_a_stride_but_gives_no_flight():
    engine = fight(attacks=f"{SWORD}; Fleet: passive, gives speed +2")
    assert "up to 7 hexes" in engine.act("Mira", "Stride")
    with broken("no speed to fly"):
        engine.act("Mira", "Fly")


def test_persistent_damage_that_temporary_hp_take_still_brings_its_flat_check():
    engine = fight(attacks="Ward: self temp 5")
    engine.act("Mira", "Ward")
    engine.add_condition("Mira", "persistent fire 2")
    engine.next(dice=[15])
    assert (engine["Mira"].hp, engine["Mira"].temp_hp, engine.conditions("Mira")) == (20, 3, set())


def test_revive_ends_dying():
    engine = fight(attacks="Raise: revive 7")
    engine.add("Dog", "hp 9", side="party", initiative=0)
    engine.hp("Dog", "-9")
    engine.act("Mira", "Raise", "Dog")
    assert (engine["Dog"].hp, engine.conditions("Dog")) == (7, set())


@pytest.mark.parametrize("way", ["attack", "persistent", "edit"])
def test_when_downed_comes_before_dying_however_the_hp_were_lost(way):
    engine = fight(attacks="Last stand: when downed, uses 1, self revive 5", foe_attacks="Maul +8 50")
    if way == "attack":
        engine.next()
        engine.attack("Orc", "Mira", dice=[10])
    elif way == "persistent":
        engine.add_condition("Mira", "persistent fire 50")
        engine.next(dice=[15])
    else:
        engine.do(EditCombatant("Mira", "hp 0"))
    assert (engine["Mira"].hp, engine.conditions("Mira")) == (5, set())


def test_a_synonym_works_wherever_a_condition_is_named():
    engine = fight(attacks="Brand: inflicts burning, then if target burning, auto 5; Douse: cleanse burning")
    engine.attack("Mira", "Orc", "Brand")
    assert (engine["Orc"].hp, engine.conditions("Orc")) == (45, {"persistent fire"})
    engine.act("Mira", "Douse", "Orc")
    assert not engine.conditions("Orc")


def test_a_value_that_a_stat_takes_below_1_is_1():
    engine = fight("arcana -4", "Brand: inflicts persistent fire value 1d4+arcana")
    assert "Persistent Fire 1" in engine.attack("Mira", "Orc", "Brand")
