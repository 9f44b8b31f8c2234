"""How the parts of an ability follow one another, and whom each is for."""

import pytest

from tests.drivers.engine import broken, refused


def hp(table):
    return [who.hp for who in table.fight.combatants]


def test_a_formula_adds_the_stat_and_names_it(fight):
    table = fight("Bolt: int 2d6+int fire, ranged 10")
    told = table.attack("Mira", "Orc", "Bolt", dice=[7, 1, 2])
    assert table["Orc"].hp == 24
    assert "+ 3 INT" in told.splitlines()[-1]


def test_a_to_hit_and_a_dc_can_be_formulas(fight):
    table = fight("Thrust: +str+int 1; Wave: free, save vit dc 8+int, 2")
    table.attack("Mira", "Orc", "Thrust", dice=[5])
    assert "DC 11" in table.attack("Mira", "Wolf", "Wave", dice=[10])
    assert hp(table) == [30, 30, 29, 28]


@pytest.mark.parametrize(("dice", "left"), [([15, 4], 25), ([14, 4], 26), ([5, 4], 26), ([2], 28)])
def test_each_joiner_follows_its_own_result(fight, dice, left):
    table = fight("Blade: +5 1d6, on roll 15+ auto 1, on miss auto 2")
    table.attack("Mira", "Orc", "Blade", dice=dice)
    assert table["Orc"].hp == left


def test_dealt_is_what_the_target_really_lost(fight):
    table = fight("Drain: +5 2d6, on hit self heal dealt/2")
    table.hp("Mira", "-20")
    table.hp("Orc", "-25")
    table.attack("Mira", "Orc", "Drain", dice=[10, 6, 6])
    assert table["Mira"].hp == 12


def test_each_hit_has_its_own_riders_and_then_happens_once(fight):
    table = fight("Flurry: +5 1d4, hits 3, on hit auto 1, then self temp dealt")
    table.attack("Mira", "Orc", "Flurry", dice=[10, 4, 1, 10, 2])
    assert (table["Orc"].hp, table["Mira"].temp_hp) == (22, 8)


def test_further_hits_stop_once_the_target_is_down(fight):
    table = fight("Flurry: +5 30, hits 3")
    table.attack("Mira", "Orc", "Flurry", dice=[10])
    assert table["Orc"].taken == 30


def test_after_an_area_a_part_for_the_user_happens_once(fight):
    table = fight("Nova: enemies save vit dc 15, 4 half, on hit inflicts prone, then self heal 3")
    table.hp("Mira", "-10")
    table.act("Mira", "Nova", dice=[1, 20])
    assert hp(table) == [23, 30, 26, 28]
    assert (table.conditions("Orc"), table.conditions("Wolf")) == ({"prone"}, set())


def test_each_target_of_an_area_is_settled_as_it_answers(fight):
    table = fight(orc="Roar: enemies save vit dc 15, 4, on hit gives attack -2")
    table.until("Orc", 1)
    table.act("Orc", "Roar")
    table.defend("Mira", dice=[1])
    assert table.conditions("Mira") == {"Roar"}
    assert table.questions == [("Bram", ["save"])]


def test_strike_and_plus_add_to_the_weapon(fight):
    table = fight("Smash: strike str*5/2, plus 1, on hit inflicts prone")
    assert "with Smash" in table.attack("Mira", "Orc", "Smash", dice=[9, 3])
    assert (table["Orc"].hp, table.conditions("Orc")) == (21, {"prone"})


def test_a_strike_that_names_the_weapon_replaces_its_damage(fight):
    table = fight("Smash: strike weapon*2")
    table.attack("Mira", "Orc", "Smash", dice=[10, 4])
    assert table["Orc"].hp == 22


def test_or_is_picked_after_one_price(fight):
    table = fight("Tonic: uses 1, self gives takes -3 or self gives deals +3")
    table.act("Mira", "Tonic")
    assert table.questions == [("Mira", ["1", "2"])]
    assert "+3" in table.defend("Mira", "2")
    table.until("Mira", 2)
    with broken("no uses of Tonic"):
        table.act("Mira", "Tonic")


def test_an_alternative_for_the_other_side_asks_whom(fight):
    table = fight("Touch: heal 5 or auto 5")
    table.act("Mira", "Touch")
    table.defend("Mira", "2")
    table.defend("Mira", "Wolf")
    assert hp(table) == [30, 30, 30, 25]


@pytest.mark.parametrize(("face", "left"), [(50, 26), (51, 30)])
def test_chance_is_a_percentage(fight, face, left):
    table = fight("Jinx: chance 50, auto 4")
    table.attack("Mira", "Orc", "Jinx", dice=[(100, face)])
    assert table["Orc"].hp == left


@pytest.mark.parametrize(("answer", "left"), [("yes", 24), ("no", 27)])
def test_a_question_for_the_table_gates_its_own_part(fight, answer, left):
    table = fight('Stab: +5 3, on hit if "From behind?" auto 3')
    table.attack("Mira", "Orc", "Stab", dice=[10])
    table.defend("Mira", answer)
    assert table["Orc"].hp == left


def test_an_ability_whose_if_cannot_hold_is_not_wasted(fight):
    table = fight("Finish: if prone, auto 9")
    with broken("does not hold"):
        table.attack("Mira", "Orc", "Finish")
    table.add_condition("Orc", "prone")
    table.attack("Mira", "Orc", "Finish")
    assert table["Orc"].hp == 21


def test_a_player_needs_approval_to_read_a_secret_number(fight):
    table = fight("Execute: if target.hp < 10, auto 9")
    with broken("secret number") as refusal:
        table.attack("Mira", "Orc", "Execute", by="Mira")
    assert "does not hold" not in str(refusal.value)


def test_a_trigger_never_reads_a_secret_number(fight):
    table = fight("Gauge: when I hit, self temp target.hp")
    table.attack("Mira", "Orc", dice=[10, 1])
    assert table["Mira"].temp_hp == 0


def test_a_later_part_can_pick_an_ally(fight):
    table = fight("Tap: +5 4, on hit ally heal 3")
    table.hp("Bram", "-10")
    table.attack("Mira", "Orc", "Tap", dice=[10])
    table.defend("Mira", "Bram")
    assert hp(table) == [30, 23, 26, 30]


def test_a_later_part_with_a_price_may_be_declined(fight):
    table = fight("Bolt: +5 4, on hit cost 3 mana self temp 5")
    table.attack("Mira", "Orc", "Bolt", dice=[10])
    table.defend("Mira", "take")
    assert (table["Mira"].pools["mana"], table["Mira"].temp_hp) == (7, 5)


def test_targets_limits_how_many_are_named(fight):
    table = fight("Darts: targets 2, auto 2; Hex: gives attack -1")
    with broken("takes 2 targets"):
        table.attack("Mira", "Orc, Wolf, Bram", "Darts")
    with broken("takes 1 target"):
        table.attack("Mira", "Orc, Wolf", "Hex")
    table.attack("Mira", "Orc, Wolf", "Darts")
    assert hp(table) == [30, 30, 28, 28]


def test_an_ability_for_allies_or_the_user_takes_nobody_else(fight):
    table = fight("Ward: ally temp 3; Rage: self temp 3")
    with broken("is for allies"):
        table.act("Mira", "Ward", "Orc")
    with refused("works on its user"):
        table.act("Mira", "Rage", "Bram")


def test_a_ranged_burst_takes_all_near_its_target_but_the_hidden(fight):
    table = fight("Fireball: ranged 10, burst 2, auto 5")
    table.add("Spy", "hp 30", "Club +0 1d6", hidden=True, initiative=1)
    table.start_map(Mira="A1", Bram="K3", Orc="K1", Wolf="N1", Spy="K2")
    told = table.attack("Mira", "Orc", "Fireball", by="Mira")
    assert hp(table) == [30, 25, 25, 30, 30]
    assert "Spy" not in told


def test_with_no_map_the_user_says_who_is_in_a_burst(fight):
    table = fight("Stomp: burst 2, auto 5")
    table.act("Mira", "Stomp")
    table.defend("Mira", "Wolf")
    table.defend("Mira", "done")
    assert hp(table) == [30, 30, 30, 25]


def test_a_part_behind_a_test_still_needs_its_range(fight):
    table = fight("Jinx: chance 50, +5 4")
    with broken("does not reach"):
        table.attack("Mira", "Orc", "Jinx", distance=9)


def test_a_weapon_that_strikes_again_does_not_strike_for_ever(fight):
    table = fight("Sword: moderate melee, then strike")
    table.attack("Mira", "Orc", "Sword", dice=[1, 1])
    assert table["Orc"].hp == 30
