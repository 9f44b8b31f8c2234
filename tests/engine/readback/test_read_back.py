"""The sentences in which an ability is read back."""

import re

import pytest

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet_rules import ValueKind
from bot.engine.parsing.sheets import read_sheet, require_playable
from bot.engine.readback import price_of, read_back, short_label
from bot.engine.readback.labels import MAX_LABEL
from bot.rulesets.registry import RULESETS

VADRATHA = RULESETS["vadratha"]
every_system = pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)


def sheet_with(line, rules=VADRATHA):
    """Give the first preset some mana and one more entry, which is its last."""
    preset = rules.sheet.presets[0]
    sheet = read_sheet(rules, f"{preset.stats}, pool mana 10", f"{preset.attacks}; {line}")
    return require_playable(rules, sheet, allow_unfilled=True)


def said(effect, rules=VADRATHA):
    sheet = sheet_with(f"Trick: {effect}", rules)
    return read_back(rules, sheet, sheet.attacks[-1])


def test_a_heal_says_its_average_that_it_happens_once_and_the_action_assumed():
    assert said("ally heal 1d4, ranged 3") == (
        "Heals an ally within 3 blocks for 1d4 (about 2), once. Main Action."
    )


def test_the_three_kinds_of_hit_read_differently():
    assert said("when hit, temp 2").startswith("When the user is hit by an attack (before the damage), gives")
    assert said("when I hit, temp 2").startswith("When the user hits someone with an attack, gives")
    assert "If this attack hits, gives the user 2 temporary HP." in said("+5 1d6, on hit self temp 2")


def test_a_weapon_mold_shows_the_stat_dice_and_range_that_it_supplies():
    sheet = read_sheet(VADRATHA, "str 4, agi 1", "Sword moderate melee; Bow moderate ranged")
    sword, bow = (read_back(VADRATHA, sheet, each) for each in sheet.attacks)
    assert "within 2 blocks, at +4 to hit (STR). On a hit, deals 1d4+4 damage (about 6)." in sword
    assert "within 15 blocks, at +1 to hit (AGI). On a hit, deals 1d8 damage (about 4)." in bow


@pytest.mark.parametrize(
    ("system", "reach", "action"),
    [
        ("vadratha", "2 blocks", "Main Action"),
        ("raldamain", "5 feet", "Standard action"),
        ("encounters", "5 feet", "Standard Action"),
        ("runes", "1 hex", "1 action"),
    ],
)
def test_each_system_supplies_its_own_reach_and_action(system, reach, action):
    words = said("+5 1d6", RULESETS[system])
    assert f"within {reach}," in words
    assert words.endswith(f". {action}.")


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ("+5 2d6+str fire", "2d6 + STR fire damage (about 11)"),
        ("+str+vit 1d6", "at +STR + VIT to hit (now 7)"),
        ("save agi dc 8+str 2d6 half", "saves with AGI against DC 8 + STR (now 12)"),
        ("save dc 13 2d6 half", "A pass takes half the damage."),
        ("save dc 13 2d6, on miss push 1", "If that save is passed, pushes the target 1 block away."),
        ("+5 1d6, on crit pull 2", "If this attack is a critical hit, pulls the target 2 blocks closer."),
        ("+5 1d6, on roll 16+ push 2", "If this attack's die shows 16 or more"),
        ("heal 1, on roll 11+ heal 1, on roll 20+ heal 2", "If that d20 shows 20 or more"),
        ("+5 2d6, heal dealt/2", "heals the user for damage dealt ÷ 2."),
        ("strike, heal 2", "heals the user for 2"),
        ("strike 1d6", "deals weapon damage (about 6) plus 1d6 damage (about 3)"),
        ("strike weapon*2", "deals damage equal to weapon damage × 2 (about 13)"),
        ("+5 1d4, hits 3", "Makes 3 melee attacks"),
        ("auto 1d4, hits 3", "with no roll to hit, 3 times"),
        ("+5 1d8, plus 1", "adds 1 damage, with as much again added to the roll to hit"),
        ("when I hit, plus 1d4 fire", "adds 1d4 fire damage (about 2) to that attack. Automatic."),
        ("ally revive target.maxhp/2", "back from 0 HP with HP equal to the target's max HP ÷ 2."),
        ("self temp 3, then +5 1d8", "Then makes a melee attack on a target within 2 blocks"),
        ("+5 1d8, then +5, on hit push 2", "Then makes a melee attack on the target (if within 2 blocks)"),
        ("ally temp 3, then heal 2", "Then heals that ally for 2."),
        ("burst 2, save dc 12 1d6", "Everyone within 2 blocks of the user (allies too, but not the user)"),
        ("enemies, ranged 9, burst 2, auto 3", "every enemy within 2 blocks of a target within 9 blocks"),
        ("burst 2, heal 3", "every ally within 2 blocks of the user"),
        ("ally, targets 3, heal 3", "each of up to 3 allies"),
        (
            "when ally hit by ranged, reaction, temp 2",
            "gives that ally 2 temporary HP. Asks first. Reaction.",
        ),
        ("when hit by melee, attacker auto 2", "deals 2 damage to the attacker"),
        ("when hit, if target prone, self temp 2", "if the attacker is “prone”, gives the user"),
        ("when hit, ranged 9, burst 2, auto 1", "within 2 blocks of the attacker (if within 9 blocks)"),
        ("when healed, attacker temp 2", "gives the healer 2 temporary HP"),
        ("self gives attack +2", "+2 to attacks, for the rest of the fight"),
        ("self gives attack +str for 2", "+STR (now 4) to attacks, for 2 rounds"),
        ("self gives takes half from not magic", "takes half damage from attacks that are not magic"),
        ("self gives defence +3 until missed", "until the user is missed by an attack"),
        ("enemy gives takes +1 stacks 3", "(stacking up to 3 times)"),
        ("+5 1d4, inflicts prone until saved", "saves with VIT against DC 10 as a turn of theirs ends"),
        ("save agi dc 14, inflicts prone until saved", "until the target saves with AGI against DC 14"),
        ("passive, if hp < maxhp/2, gives deals +2", "if the user's HP is less than the user's max HP ÷ 2"),
        ("passive, if target prone, gives deals +2", "if the opponent is “prone”"),
        ("passive, gives save +1, when I kill, self temp 5", "Also: When the user downs someone"),
        ("+5 1d6, on hit chance 25, push 1", "25% of the time, pushes"),
        ("+5 1d6, on hit cost 2 mana, self heal 3", "if the user chooses to (2 mana), heals the user"),
        ("+5 1d6, on hit push 1 or pull 1", "the user picks one of 2. Option 1: pushes"),
        ("free, self temp 1", "Free Action, once a turn."),
        ("uses 2/day, self temp 1", "2 uses a day. A saved character's day ends when it rests."),
        ("sustain, self gives save +1", "+1 to saves, for as long as it is sustained."),
        ("sustain, self gives save +1", "Its effects end if the user goes down or sustains another."),
        ('summon "Wolf" {hp 7 | Bite +3 1d4} for 5', "“Wolf” has hp 7; Bite +3 1d4."),
        ('note "Opens any lock."', "Leaves this to the table: “Opens any lock.” Main Action."),
    ],
)
def test_each_word_is_said(effect, words):
    assert words in said(effect)


def test_a_weapon_that_can_be_thrown_or_held_says_both():
    assert "a melee or ranged attack" in said("+5 1d4 melee thrown 2", RULESETS["runes"])


def test_only_a_few_averages_that_take_many_rolls_to_find_are_given():
    words = said("temp 4d6kh3, then temp 2d20kh1, then temp 3d6!, then temp 4d6kh3, then temp 2d6")
    assert re.findall(r"about (\d+)", words) == ["12", "13", "12", "7"]


@every_system
def test_every_trait_of_a_system_changes_what_is_said(rules):
    silent = []
    for trait in rules.sheet.traits:
        word = trait.name if trait.value_kind is ValueKind.FLAG else f"{trait.name} 15"
        for entry in ("+5 1d6", "+5 1d6 projectile 5", "heal 2 duration 3"):
            try:
                if said(f"{entry} {word} as written", rules) != said(f"{entry} as written", rules):
                    break
            except Refusal:
                continue
        else:
            silent.append(trait.name)
    assert silent == []


@pytest.mark.parametrize(
    ("effect", "price"),
    [
        ("+5 1d6", "Main Action"),
        ("bonus, cost 2 mana, self temp 3", "Bonus Action, 2 mana"),
        ("uses 1/round, cooldown 2, self temp 3", "Main Action, 1 use a round, cooldown 2 rounds"),
        ("when hit, reaction, cancel", "Reaction"),
        ("when hit, uses 2, temp 1", "Automatic, 2 uses a fight"),
        ("passive, gives save +1", "Passive"),
    ],
)
def test_a_price_is_a_few_words(effect, price):
    assert price_of(VADRATHA, sheet_with(f"Trick: {effect}").attacks[-1]) == price


@pytest.mark.parametrize(
    ("effect", "label"),
    [
        ("+5 1d8 fire, inflicts prone", "1d8 fire, inflict prone"),
        ("self gives attack +2", "Self: +2 to attacks"),
        ("save dc 12 1d6+mana, inflicts Mira", "1d6 + pool damage, inflict a condition, VIT save"),
        (
            'restore 2 mana, summon "Mira", cleanse Mira, note "Mira"',
            "Self: restore 2, summon, cleanse, a note",
        ),
        ('gives reminder "Mira"', "A reminder"),
    ],
)
def test_a_label_holds_none_of_a_members_own_words(effect, label):
    assert short_label(VADRATHA, sheet_with(f"Mira: {effect}").attacks[-1]) == label


def test_a_long_label_is_shortened_to_fit_a_button():
    entry = sheet_with("Trick: gives attack +1, save +2, check +3, deals +4, takes -5, speed +6").attacks[-1]
    label = short_label(VADRATHA, entry)
    assert label.endswith("…")
    assert len(label) <= MAX_LABEL
