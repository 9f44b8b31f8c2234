"""What `gives` and passives change, temporary HP, and the endings."""

from bot.engine.parsing.custom_conditions import read_effect
from tests.drivers.engine import refused


def test_damage_takes_flat_changes_then_multipliers_then_temporary_hp(fight):
    table = fight("Hide: passive, gives takes -2, takes half; Ward: self temp 3")
    table.act("Mira", "Ward")
    told = table.hp("Mira", "-12")
    assert (table["Mira"].hp, table["Mira"].temp_hp) == (28, 0)
    assert "− 2 Hide, halved (Hide)" in told


def test_a_larger_temp_replaces_a_smaller(fight):
    table = fight("Big: self temp 5; Small: bonus, self temp 3")
    table.act("Mira", "Big")
    table.act("Mira", "Small")
    assert table["Mira"].temp_hp == 5


def test_an_npcs_temporary_hp_is_secret(fight):
    table = fight(orc="Ward: self temp 17")
    table.until("Orc", 1)
    assert "17" not in table.act("Orc", "Ward")
    assert "temporary" not in table.hp("Orc", "-4")
    assert table["Orc"].temp_hp == 13


def test_filters_combine(fight):
    table = fight("Ghost: passive, gives takes half from not magic, not radiant")
    table.hp("Mira", "-8", type="fire")
    table.hp("Mira", "-8", type="radiant")
    assert table["Mira"].hp == 18


def test_a_passive_holds_only_while_its_test_does(fight):
    table = fight("Rage: passive, if hp < maxhp/2, gives deals +2")
    table.attack("Mira", "Orc", dice=[10, 1])
    table.hp("Mira", "-20")
    table.until("Mira", 2)
    assert "+ 2 Rage" in table.attack("Mira", "Orc", dice=[10, 1])
    assert table["Orc"].hp == 26
    with refused("always at work"):
        table.act("Mira", "Rage")


def test_a_passive_can_look_at_the_target(fight):
    table = fight("Bully: passive, if target prone, gives deals +1d4 fire")
    table.add_condition("Orc", "prone")
    table.attack("Mira", "Orc", dice=[10, 10, 1, (4, 3)])
    assert table["Orc"].hp == 26


def test_an_aura_helps_allies_while_its_holder_stands(fight):
    table = fight("Banner: passive, allies gives attack +2")
    table.next()
    assert "+ 2 Banner" in table.attack("Bram", "Orc", dice=[1])
    table.hp("Mira", "-30")
    table.until("Bram", 2)
    assert "Banner" not in table.attack("Bram", "Orc", dice=[1])


def test_until_used_covers_one_whole_attack(fight):
    table = fight("Aim: bonus, self gives attack +2, deals +3 until used")
    table.act("Mira", "Aim")
    table.attack("Mira", "Orc", dice=[8, 1])
    assert (table["Orc"].hp, table.conditions("Mira")) == (26, set())


def test_dice_on_a_roll_are_rolled_each_time(fight):
    table = fight("Bless: bonus, self gives attack +1d4")
    table.act("Mira", "Bless")
    table.attack("Mira", "Orc", dice=[(4, 3), 7, 1])
    assert table["Orc"].hp == 29


def test_a_repeat_refreshes_unless_it_stacks(fight):
    table = fight("Mark: gives takes +1 stacks 2; Hex: bonus, gives takes +10")
    for round_ in (1, 2, 3):
        table.until("Mira", round_)
        table.act("Mira", "Mark", "Orc")
        table.act("Mira", "Hex", "Orc")
    table.hp("Orc", "-1")
    assert table["Orc"].hp == 17


def test_until_saved_repeats_the_abilitys_own_save(fight):
    table = fight("Hex: save agi dc 15, gives attack -2 until saved")
    table.act("Mira", "Hex", "Orc", dice=[1])
    table.until("Orc", 1)
    table.next(dice=[14])
    assert table.conditions("Orc") == {"Hex"}
    table.until("Orc", 2)
    table.next(dice=[15])
    assert table.conditions("Orc") == set()


def test_until_an_event_ends_after_that_event_and_not_its_own_attack(fight):
    table = fight("Lull: +5 2, inflicts rooted until damaged")
    table.attack("Mira", "Orc", "Lull", dice=[10])
    assert table.conditions("Orc") == {"rooted"}
    table.hp("Orc", "-1")
    assert table.conditions("Orc") == set()


def test_healing_each_turn_uses_the_givers_stat(fight):
    table = fight("Renew: ally gives heal 1d4+int start for 3")
    table.hp("Bram", "-10")
    table.act("Mira", "Renew", "Bram")
    table.next(dice=[2])
    assert table["Bram"].hp == 25


def test_healing_can_be_barred(fight):
    table = fight(orc="Rot: gives healing none")
    table.hp("Mira", "-10")
    table.until("Orc", 1)
    table.act("Orc", "Rot", "Mira")
    assert "stopped (Rot)" in table.hp("Mira", "+5")
    assert table["Mira"].hp == 20


def test_the_taunted_have_disadvantage_against_all_but_the_source(fight):
    table = fight("Jeer: enemies gives taunted")
    table.act("Mira", "Jeer")
    table.until("Orc", 1)
    assert "disadvantage" in table.attack("Orc", "Bram", dice=[1, 1])
    table.next()
    assert "disadvantage" not in table.attack("Wolf", "Mira", dice=[1])


def test_an_ability_does_not_become_the_condition_whose_name_it_shares(fight):
    table = fight("Braced duration 2; Hexed: bonus, self gives speed +1")
    table.defined["hexed"] = read_effect("attack -2", [table.rules])
    table.act("Mira", "Braced")
    table.act("Mira", "Hexed")
    assert table.conditions("Mira") == {"Braced (ability)", "Hexed (ability)"}
    assert table.reader.modifiers(table["Mira"], "attack", "attacked") == []


def test_a_namesake_cannot_overwrite_or_shorten_an_enemys_curse(fight):
    table = fight(
        "Curse: self gives speed +1; Shrug: bonus, self inflicts rooted until turn ends",
        orc="Curse: gives attack -5, inflicts rooted 3",
    )
    table.until("Orc", 1)
    table.act("Orc", "Curse", "Mira")
    table.until("Mira", 2)
    table.act("Mira", "Curse")
    table.act("Mira", "Shrug")
    table.next()
    assert table.conditions("Mira") == {"Curse", "Curse 2", "rooted"}


def test_cleanse_spares_what_a_gm_put_on_and_ones_own_drawbacks(fight):
    table = fight("Pure: bonus, self cleanse; Reckless: self gives defence -2", orc="Hex: gives attack -1")
    table.act("Mira", "Reckless")
    table.until("Orc", 1)
    table.act("Orc", "Hex", "Mira")
    table.add_condition("Mira", "rooted")
    table.until("Mira", 2)
    table.act("Mira", "Pure")
    assert table.conditions("Mira") == {"Reckless", "rooted"}


def test_revive_brings_back_the_downed_and_never_the_dead(fight):
    table = fight("Raise: ally revive target.maxhp/2")
    table.hp("Bram", "-30")
    table.act("Mira", "Raise", "Bram", dice=[])
    assert (table["Bram"].hp, table.conditions("Bram"), table.questions) == (15, set(), [])


def test_a_passive_heals_each_turn_only_while_its_holder_stands(fight):
    table = fight(orc="Regrow: passive, gives heal 2 start")
    table.hp("Orc", "-10")
    table.until("Wolf", 1)
    assert table["Orc"].hp == 22
    table.hp("Orc", "-30")
    table.until("Wolf", 2)
    assert table["Orc"].hp == 0
