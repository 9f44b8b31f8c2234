"""The ability language, where it meets Vadratha's own rules."""

import pytest

from bot.engine.commands.battle_map import MoveOnMap
from bot.engine.commands.gm_edit import EditCombatant
from bot.engine.parsing.sheets import read_sheet, require_playable
from bot.rulesets.vadratha import VADRATHA
from tests.drivers.engine import broken, refused
from tests.rulesets.vadratha.fights import fight

SWORD = "Sword moderate melee"
BOW = "Bow moderate ranged"


def orcs_turn(*sheet, **options):
    engine = fight(*sheet, **options)
    engine.until("Orc", 1)
    return engine


def test_auto_damage_makes_no_roll_and_leaves_a_brace():
    engine = fight("int 3", "Dart: auto 1d4+int force, ranged 10")
    engine.add_condition("Orc", "braced")
    engine.attack("Ana", "Orc", "Dart", dice=[(4, 2)])
    assert (engine["Orc"].hp, engine.conditions("Orc")) == (94, {"braced"})


def test_plus_enchants_a_mold_on_top_of_its_stat_and_floor():
    engine = fight("str 2", "Ember: moderate melee, plus 1, plus 1d4 fire")
    engine.attack("Ana", "Orc", dice=[7, (6, 1), (4, 3)])
    assert engine["Orc"].hp == 99 - (1 + 2 + 1 + 3)


@pytest.mark.parametrize(("face", "temporary"), [(8, 3), (7, 0)])
def test_a_molds_later_parts_follow_its_attack_roll(face, temporary):
    engine = fight("str 2", "Bulwark: moderate melee, on hit self temp 3")
    engine.attack("Ana", "Orc", dice=[face, 1][: 2 if temporary else 1])
    assert engine["Ana"].temp_hp == temporary


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ("Riposte: when missed, reaction, light melee, plus 1", "write “strike”"),
        ("Surge: self temp 2, then light melee, plus 1", "write “strike”"),
        ("Sure: light melee, auto 1d6", "rolls to hit"),
    ],
)
def test_a_mold_is_only_ever_a_weapon(entry, why):
    with refused(why):
        require_playable(VADRATHA, read_sheet(VADRATHA, "", entry))


@pytest.mark.parametrize(
    ("attacks", "using", "dice", "damage"),
    [
        (f"{SWORD}; Smash: strike 1d4", "Smash", [(5, 1), (4, 2)], 1 + 3 + 2),
        (f"{SWORD}; Smash: strike weapon+2*str", "Smash", [(5, 1)], 1 + 3 + 6),
        (f"{SWORD}; Smash: strike weapon+1", "Smash agi", [(8, 1)], 1 + 1),
        ("Smash: strike 1d4", "Smash", [(2, 1), (4, 2)], 1 + 2 + 2),
        ("Zap: int 1d6, magic, ranged 5; Smash: strike 2", "Smash", [(2, 1)], 1 + 2 + 2),
    ],
)
def test_a_strike_has_the_die_and_floor_of_what_is_in_hand(attacks, using, dice, damage):
    engine = fight("str 3", attacks)
    engine.attack("Ana", "Orc", using, dice=[15, *dice])
    assert engine["Orc"].hp == 99 - damage


def test_a_strike_pierces_armour_as_its_weapon_does():
    engine = fight("agi 3", "Knife light melee; Stab: strike 2", "hp 99, ac 10, armoured")
    assert "hits Orc with Stab" in engine.attack("Ana", "Orc", "Stab", dice=[4, 1])


def test_a_given_stat_changes_the_roll_the_floor_and_ac():
    engine = fight("str 1", f"{SWORD}; Surge: bonus, self gives str +2, agi +3")
    engine.act("Ana", "Surge")
    engine.attack("Ana", "Orc", "Sword str", dice=[7, (5, 1)])
    engine.until("Orc", 1)
    assert "misses" in engine.attack("Orc", "Ana", dice=[7])
    assert engine["Orc"].hp == 95


@pytest.mark.parametrize(("attack", "result"), [("Claw", "misses"), ("Rock", "hits")])
def test_a_defence_can_be_against_one_kind_of_attack(attack, result):
    engine = orcs_turn(
        "", f"{SWORD}; Fence: passive, gives defence +2 from melee", arms="Claw +0 1; Rock +0 1 ranged 9"
    )
    assert result in engine.attack("Orc", "Ana", attack, dice=[6])


def test_a_bonus_to_attacks_can_depend_on_their_kind_and_their_target():
    engine = fight("", f"{BOW}; Hunter: passive, if target marked, gives attack +5 with ranged")
    engine.add_condition("Orc", "marked")
    assert "+ 5 Hunter" in engine.attack("Ana", "Orc", dice=[5, 1])


def test_a_change_of_speed_counts_at_once_for_each_movement_action():
    engine = fight("", f"{SWORD}; Haste: bonus, self gives speed +2")
    engine.act("Ana", "Move", amount=8)
    engine.act("Ana", "Haste")
    assert "with 12 blocks to move" in engine.act("Ana", "Dash")
    engine.act("Ana", "Move", amount=12)
    with broken("0 blocks of movement left"):
        engine.act("Ana", "Move", amount=1)


@pytest.mark.parametrize(("face", "hp"), [(7, 20), (8, 19)])
def test_a_parry_takes_the_reaction_and_is_measured_against_the_roll(face, hp):
    engine = orcs_turn("", f"{SWORD}; Parry: when hit by melee, reaction, self gives defence +3 until used")
    engine.attack("Orc", "Ana", dice=[face])
    engine.defend("Ana", "take")
    assert (engine["Ana"].hp, engine["Ana"].actions["reaction"], engine.conditions("Ana")) == (hp, 0, set())


def test_no_parry_stops_a_natural_20_under_the_house_rule():
    engine = orcs_turn("", f"{SWORD}; Wall: when hit, self gives defence +50 until used", naturals="on")
    engine.attack("Orc", "Ana", dice=[20])
    assert engine["Ana"].hp == 19


@pytest.mark.parametrize("entry", ["hits 2, +5 1", "+5 1, uses 2", "strike 1, cooldown 2"])
def test_an_ability_with_a_price_or_several_hits_is_no_opportunity_attack(entry):
    engine = orcs_turn("", f"Flurry: {entry}; Spines: when hit, attacker auto 2")
    engine.act("Orc", "Move", amount=3)
    with broken("cannot be an opportunity attack"):
        engine.attack("Ana", "Orc", "Flurry")


def test_neither_a_trigger_nor_a_priced_ability_is_offered_on_a_map():
    engine = fight("", "Spines: when hit, attacker +5 2; Blast: +5 9, uses 1")
    engine.start_map(Ana="C3", Bo="T20", Orc="D3")
    engine.until("Orc", 1)
    engine.do(MoveOnMap("H3", "Orc"))
    assert "with Unarmed" in engine.defend("Ana", "attack", dice=[2])


@pytest.mark.parametrize(
    "entry",
    ["hits 2, +9 3, ranged 9", "self temp 1, then target auto 3, ranged 9", "if hp > 1, +9 3, ranged 9"],
)
def test_a_heavy_shield_stops_every_shot_of_an_ability(entry):
    engine = fight("str 4, shield heavy", arms=f"Volley: {entry}")
    engine.act("Ana", "Brace")
    engine.until("Orc", 1)
    assert "blocks the Volley" in engine.attack("Orc", "Ana", "Volley")
    assert (engine["Ana"].hp, engine.conditions("Ana")) == (20, {"braced", "shielded"})


def test_a_later_shot_is_held_to_the_limit_on_moving():
    engine = fight("", f"{BOW}; Skirmish: self temp 1, then target strike, then self temp 2")
    engine.act("Ana", "Move", amount=5)
    assert "cannot shoot after moving over 4" in engine.attack("Ana", "Orc", "Skirmish")
    assert engine["Ana"].temp_hp == 2


def test_only_the_first_of_two_hits_meets_a_brace():
    engine = fight("", f"{SWORD}; Twin: hits 2, strike")
    engine.add_condition("Orc", "braced")
    engine.attack("Ana", "Orc", "Twin", dice=[19, 2, 19, (8, 4)])
    assert engine["Orc"].hp == 95


def test_a_mold_can_hit_twice():
    engine = fight("str 2", "Claws: light melee, hits 2")
    engine.attack("Ana", "Orc", dice=[19, (4, 1), 19, (4, 2)])
    assert engine["Orc"].hp == 99 - 3 - 4


def test_temporary_hp_keep_someone_from_going_down():
    engine = fight("", f"{SWORD}; Ward: self temp 5")
    engine.act("Ana", "Ward")
    engine.hp("Ana", "-24")
    assert (engine["Ana"].hp, engine.conditions("Ana")) == (1, set())


@pytest.mark.parametrize("resolve", [[], [1], [20]])
def test_revive_ends_any_way_of_being_down_but_the_downing_still_counts(resolve):
    engine = fight("", "Raise: ally revive 5")
    engine.hp("Bo", "-99")
    if resolve:
        engine.defend("Bo", dice=resolve)
    engine.act("Ana", "Raise", "Bo")
    assert (engine["Bo"].hp, engine.conditions("Bo"), engine.questions) == (5, set(), [])
    assert "downed a second time" in engine.hp("Bo", "-5")


@pytest.mark.parametrize("way", ["attack", "by hand", "burning", "edit"])
def test_when_downed_comes_before_the_resolve_check_however_the_hp_were_lost(way):
    engine = orcs_turn("", f"{SWORD}; Last stand: when downed, uses 1, self revive 5", arms="Maul +20 50")
    if way == "attack":
        engine.attack("Orc", "Ana", dice=[10])
    elif way == "by hand":
        engine.hp("Ana", "-50")
    elif way == "burning":
        engine.add_condition("Ana", "burning", value="50")
        engine.next()
    else:
        engine.do(EditCombatant("Ana", "hp 0"))
    assert (engine["Ana"].hp, engine.reader.is_out(engine["Ana"]), engine.questions) == (5, False, [])
    engine.hp("Ana", "-5")
    assert engine.questions == [("Ana", ["resolve"])]


def test_a_push_on_a_map_breaks_a_grapple():
    engine = fight("str 4", "Gust: bonus, push 3")
    engine.start_map(Ana="C3", Bo="T20", Orc="D3")
    engine.act("Ana", "Grapple", "Orc", dice=[20, 1])
    engine.attack("Ana", "Orc", "Gust")
    assert engine.conditions("Orc") == engine.conditions("Ana") == set()


@pytest.mark.parametrize(("test", "dice"), [("auto", []), ("save agi dc 30", [10])])
def test_a_strike_with_no_attack_roll_still_has_the_molds_die(test, dice):
    engine = fight("str 2", f"{SWORD}; Sure: {test}, strike 1")
    engine.attack("Ana", "Orc", "Sure", dice=[*dice, (6, 1)])
    assert engine["Orc"].hp == 99 - (1 + 2 + 1)


def test_a_molds_own_damage_can_build_on_its_die():
    engine = fight("str 2", "Axe: moderate melee, weapon+3; Chop: strike weapon*2")
    engine.attack("Ana", "Orc", dice=[15, (6, 1)])
    engine.until("Ana", 2)
    engine.attack("Ana", "Orc", "Chop", dice=[15, (6, 1)])
    assert engine["Orc"].hp == 99 - 6 - 12


def test_a_melee_strike_cannot_be_made_with_a_bow():
    with refused("no weapon in hand"):
        fight("", f"{BOW}; Bash: melee, strike 1d4").attack("Ana", "Orc", "Bash")


def test_a_mold_whose_later_parts_help_its_user_still_needs_a_target():
    with refused("needs a target"):
        fight("", "Leech: light melee, on hit self heal dealt/2").act("Ana", "Leech")


def test_going_down_ends_what_would_hurt_each_turn():
    engine = fight()
    engine.add_condition("Orc", "burning")
    engine.hp("Orc", "-99")
    assert engine.conditions("Orc") == {"downed"}
