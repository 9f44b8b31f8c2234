"""Words that look at who did something, at what the dice showed, or at how much HP is left."""

import pytest


@pytest.mark.parametrize(("face", "left"), [(12, 25), (13, 24), (2, 27)])
def test_even_and_odd_both_look_at_the_attacks_die_hit_or_miss(fight, face, left):
    table = fight("Jab: +0 2, on even 3, on odd 4")
    table.attack("Mira", "Orc", "Jab", dice=[face])
    assert table["Orc"].hp == left


@pytest.mark.parametrize(("faces", "left"), [([3, 3], 18), ([3, 4], 23)])
def test_doubles_are_the_damage_dice_of_the_attack_that_fired_the_trigger(fight, faces, left):
    table = fight("Maul +0 2d6", orc="Soft: when hit, if doubles, self takes dealt")
    table.attack("Mira", "Orc", "Maul", dice=[12, *faces])
    assert table["Orc"].hp == left


def test_a_random_enemy_is_rolled_for_and_nobody_is_asked(fight):
    table = fight("Spark: a random enemy auto 4")
    table.act("Mira", "Spark", dice=[(2, 2)])
    assert (table["Orc"].hp, table["Wolf"].hp, table.questions) == (30, 26, [])


def test_a_mark_from_me_adds_its_own_type_to_my_blows_alone(fight):
    table = fight("Hex: bonus, enemy gives takes +1d6 fire from me", orc="Ash: passive, resist fire")
    table.act("Mira", "Hex", "Orc")
    table.attack("Mira", "Orc", dice=[12, 1, 6])
    table.next()
    table.attack("Bram", "Orc", dice=[12, 1])
    assert table["Orc"].hp == 30 - (1 + 3) - 1


def test_only_an_ally_ends_what_lasts_until_damaged_by_an_ally(fight):
    table = fight("Lull: inflicts asleep until damaged by an ally")
    table.act("Mira", "Lull", "Orc")
    table.next()
    table.attack("Bram", "Orc", dice=[12, 1])
    assert table.conditions("Orc") == {"asleep"}
    table.until("Wolf", 1)
    table.attack("Wolf", "Orc", dice=[12, 1])
    assert not table.conditions("Orc")


@pytest.mark.parametrize(("using", "temp_hp"), [("Club", 0), ("Cleave", 3)])
def test_a_plain_attack_is_no_ability(fight, using, temp_hp):
    table = fight("Cleave: strike 1; Flow: when I hit with an ability, temp 3")
    table.attack("Mira", "Orc", using, dice=[12, 1])
    assert table["Mira"].temp_hp == temp_hp


def test_bloodied_fires_once_as_hp_passes_half(fight):
    table = fight(orc="Fury: when bloodied, self gives deals +1 stacks")
    table.hp("Orc", "-14")
    assert not table.conditions("Orc")
    assert "Fury" in table.hp("Orc", "-1")
    assert "Fury" not in table.hp("Orc", "-1")


def test_the_events_of_one_trigger_share_its_uses(fight):
    table = fight("Grit: when I hit or am hit, uses 1, self temp 2")
    table.attack("Mira", "Orc", dice=[12, 1])
    table.until("Orc", 1)
    table.attack("Orc", "Mira", dice=[12, 5])
    table.next()
    table.attack("Wolf", "Mira", dice=[12, 5])
    assert table["Mira"].hp == 22


def test_an_allys_own_doing_fires_a_trigger(fight):
    table = fight("Echo: when ally heals, self temp 1", bram="Mend: ally heal 2")
    table.hp("Bram", "-5")
    table.next()
    table.act("Bram", "Mend", "Bram")
    assert table["Mira"].temp_hp == 1


def test_what_lasts_until_i_attack_helps_that_attack_and_then_ends(fight):
    table = fight("Lurk: bonus, self gives attack +5 until I attack")
    table.act("Mira", "Lurk")
    table.attack("Mira", "Orc", dice=[5, 2])
    assert (table["Orc"].hp, table.conditions("Mira")) == (28, set())


@pytest.mark.parametrize(("lost", "dice", "left"), [(14, [], 11), (15, [4], 6)])
def test_the_if_of_a_plus_is_settled_before_the_blow(fight, lost, dice, left):
    table = fight("Execute: +0 5, if bloodied plus 1d6")
    table.hp("Orc", f"-{lost}")
    table.attack("Mira", "Orc", "Execute", dice=[12, *dice])
    assert table["Orc"].hp == left


@pytest.mark.parametrize(("damage", "temp_hp"), [(29, 0), (30, 4)])
def test_on_kill_follows_only_the_blow_that_downs(fight, damage, temp_hp):
    table = fight(f"Reap: auto {damage}, on kill temp 4")
    table.attack("Mira", "Orc", "Reap")
    assert table["Mira"].temp_hp == temp_hp


def test_with_advantage_keeps_the_better_die(fight):
    table = fight("Lunge: strike with advantage")
    table.attack("Mira", "Orc", "Lunge", dice=[2, 12, 3])
    assert table["Orc"].hp == 27


def test_a_failed_save_to_end_an_effect_can_be_rolled_again(fight):
    table = fight("Jinx: gives attack -1 until saved", bram="Luck: when I fail, free, reroll")
    table.act("Mira", "Jinx", "Bram")
    table.next()
    table.next(dice=[2])
    table.defend("Bram", "take", dice=[15])
    assert not table.conditions("Bram")


@pytest.mark.parametrize(("event", "temp_hp"), [("ally hp < 20", 0), ("ally bloodied", 1)])
def test_a_player_learns_no_more_of_a_friendly_npcs_hp_than_that_it_is_bloodied(fight, event, temp_hp):
    table = fight(f"Worry: when {event}, self temp 1")
    table.add("Guide", "hp 30", side=table["Mira"].side, initiative=1)
    table.hp("Guide", "-15")
    assert table["Mira"].temp_hp == temp_hp
