"""Attacks as stat blocks and players write them: each is played as it was meant, or refused with advice."""

import re

import pytest

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Damage
from bot.engine.parsing.attack_line import read_damage, write_attacks
from bot.engine.parsing.sheets import (
    is_stored_form,
    label_notes,
    read_sheet,
    read_stored_sheet,
    require_playable,
)
from bot.engine.parsing.stat_line import MAX_TEXT, write_stats
from bot.rulesets.registry import RULESETS
from tests.drivers.engine import refused

every_system = pytest.mark.parametrize("system", RULESETS)


def attacks(system, text):
    rules = RULESETS[system]
    return require_playable(rules, read_sheet(rules, "hp 9", text)).attacks


def literally(system, text):
    return read_stored_sheet(RULESETS[system], "", text).attacks


def refusal(system, text):
    with pytest.raises(Refusal) as caught:
        attacks(system, text)
    return str(caught.value)


@every_system
@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Bite 1d20+4 1d6+2", "Bite +4 1d6+2"),
        ("Bite: d20 - 1 to hit, 1d6 damage", "Bite -1 1d6"),
        ("Bite 1d6+2 piercing, 1d20+4 to hit", "Bite +4 1d6+2 piercing"),
        ("Bite +4 to hit, 5 (1d6+2) piercing", "Bite +4 1d6+2 piercing"),
        (
            "Bite +4 to hit, 1 (1d4 − 2) piercing damage plus 7 (2d6) fire damage.",
            "Bite +4 1d4-2 piercing 2d6 fire",
        ),
        ("Bite +4 (1d6+2)", "Bite +4 1d6+2"),
        ("Brand +4 1d8 slashing +1d6 fire", "Brand +4 1d8 slashing 1d6 fire"),
        ("Maul +4 1d12 - (1d4+1)", "Maul +4 1d12-(1d4+1)"),
        ("Boulder +4 1d20", "Boulder +4 1d20"),
        ("Duel +4 1d6-1d6", "Duel +4 1d6-1d6"),
        ("Salve heal 7 (2d4+2)", "Salve heal 2d4+2"),
        ("Bow +4 ranged 10 (3d6)", "Bow +4 3d6 ranged 10"),
        ("Jab inflicts Marked +3 1d4", "Jab +3 1d4 inflicts Marked"),
        ("Jab +3 1d4 inflicts Marked for 2 rounds", "Jab +3 1d4 inflicts Marked rounds 2"),
        ("+1 longsword +9 1d8+4", '"+1 longsword" +9 1d8+4'),
    ],
)
def test_an_idiom_with_one_meaning_is_played_that_way(system, text, meant):
    assert attacks(system, text) == literally(system, meant)


@pytest.mark.parametrize(
    ("system", "text", "meant"),
    [
        ("encounters", "Sword +4 (1d8+3/19–20/×2)", "Sword +4 1d8+3 crit 19"),
        ("encounters", "Bite 1d20+dex 1d6", "Bite dex 1d6"),
        ("encounters", "Bow ranged thrown 20 +3 1d6", "Bow +3 1d6 ranged 20"),
        (
            "encounters",
            "Spit DC 13 Dexterity saving throw 7 (2d6) fire half",
            "Spit save dex dc 13 2d6 fire half",
        ),
        ("raldamain", "Spit dex save dc 13 2d6", "Spit save dex dc 13 2d6"),
        ("raldamain", "Bow ranged +3 1d8", "Bow +3 1d8 ranged"),
        ("raldamain", "Ranged dart +5, Damage 1d4 piercing", '"Ranged dart" +5 1d4 piercing ranged'),
        ("runes", "Glaive reach +7 1d8", "Glaive +7 1d8 reach"),
        (
            "vadratha",
            "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) fire damage.",
            "Bite +4 1d6+2 fire melee",
        ),
        (
            "encounters",
            "Ray. Ranged Spell Attack: +5 to hit, range 60 ft., one creature. Hit: 7 (2d6) fire damage.",
            "Ray +5 2d6 fire ranged 60 spell",
        ),
    ],
)
def test_an_idiom_is_put_into_the_systems_own_words(system, text, meant):
    assert attacks(system, text) == literally(system, meant)


# Each is a line, and what the first piece of advice makes of it.
DOUBTED = [
    ("vadratha", "Ember moderate melee +1", "Ember +4 1d8+1 moderate melee"),
    ("vadratha", "Sword moderate melee 2", "Sword moderate melee"),
    ("vadratha", "Knife thrown 10", "Knife thrown"),
    ("vadratha", "Renew heal 1d4 duration 3", "Renew heal 1d4"),
    ("runes", "Renew heal 1d4 duration 3", "Renew heal 1d4 duration 3 each start"),
    ("runes", "Scorch +3 1d4 duration 3", "Scorch 1d4 duration 3 each start"),
    ("raldamain", "Axe 3 1d8", "Axe +3 1d8"),
    ("raldamain", "Axe +3 9 (1d8)", "Axe +3 1d8"),
    ("raldamain", "Bite 1d6+2 1d20+4", "Bite +4 1d6+2"),
    ("raldamain", "Sword +5 1d8+3 (1d10+3)", "Sword +5 1d8+3"),
    ("raldamain", "Bite 1d20+4", "Bite +4 1d6"),
    ("raldamain", "Axe +3 2-7", "Axe +3 1d6+1"),
    ("raldamain", "Axe +3 1d4-4", "Axe +3 1d6"),
    ("raldamain", "Axe str +3 1d8", "Axe +3 1d8"),
    ("raldamain", "Heal 2d4", "Heal heal 2d4"),
    ("raldamain", "Salve heal 0", "Salve heal 1d6"),
    ("raldamain", "Salve heal 2d4 dc 12", "Salve heal 2d4"),
    ("raldamain", "Salve heal 2d4 light", "Salve heal 2d4"),
    ("raldamain", "Gaze dc 12 half inflicts prone", "Gaze dc 12 inflicts prone"),
    ("encounters", "Trip +3 inflicts prone 2 duration 3", "Trip +3 inflicts prone 2"),
    ("encounters", "Trip +3 inflicts prone value 3", "Trip +3 inflicts prone"),
    ("encounters", "Axe +3 1d8 crit 3", "Axe +3 1d8 crit 19"),
    ("encounters", "Blast dc 12 2d6 vs will", "Blast dc 12 2d6"),
    ("runes", "Blast dc 12 2d6 agile", "Blast dc 12 2d6"),
]


@pytest.mark.parametrize(("system", "text", "likelier"), DOUBTED)
def test_a_doubtful_attack_is_refused_with_a_spelling_for_each_meaning(system, text, likelier):
    name = text.split()[0]
    first, second = re.findall("put “(.*?)”", refusal(system, text))
    assert attacks(system, f"{name} {first}") == literally(system, likelier)
    assert second.endswith(" as written")
    assert attacks(system, f"{name} {second}") == literally(
        system, f"{name} {second.removesuffix(' as written')}"
    )


@pytest.mark.parametrize(
    ("system", "text", "advice"),
    [
        ("vadratha", "Sword +4 (1d8+3/19-20)", "Sword +4 1d8+3"),
        ("encounters", "short sword +11/+6 (1d8+3/19-20/x3 plus grab)", '"short sword" +11 1d8+3'),
        ("encounters", "2 claws +9 (2d6+4/18-20)", "claws +9 2d6+4 crit 18"),
        (
            "raldamain",
            "Bow +4 to hit, range 80/320 ft. Hit: 5 (1d6+2) piercing",
            "Bow +4 1d6+2 piercing ranged 80",
        ),
        (
            "vadratha",
            "Bow +4 to hit, range 80 ft. Hit: 5 (1d6+2) piercing",
            "Bow +4 1d6+2 piercing ranged 16",
        ),
        ("runes", "dart +5 (finesse, thrown 20 feet), Damage 1d4 piercing", "dart +5 1d4 piercing thrown 4"),
    ],
)
def test_a_stat_block_that_cannot_be_played_whole_is_offered_in_part(system, text, advice):
    assert refusal(system, text).endswith(f"write “{advice}”.")
    assert attacks(system, advice) == literally(system, advice)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("+3 1d8", "begins with its name"),
        ("1d20+4 1d6", "begins with its name"),
        ("Axe+3 1d8", "only a part of the name"),
        ("Claws x2 +3 1d4", "Call it “Claws”"),
        ("Bolt fire 2d6", "as in “2d6 fire”"),
        ("Holy Light +3 1d8", '“"Holy Light"”'),
        ("Bow +3 1d8 ranged 10 ranged 20", "given twice"),
        ("Bow +3 1d8 ranged 30 ft", "write “ranged 6”"),
        ("Torch +3 inflicts burning 1d6", "write “inflicts burning value 1d6”"),
        ("\u3164 +3 1d8", "can be seen"),
        ("Doom dc 5 inflicts de\u200dad", "never a mere condition"),
    ],
)
def test_a_word_that_would_land_in_the_wrong_place_is_refused(text, why):
    assert why in refusal("vadratha", text)


@pytest.mark.parametrize(
    ("line", "damage"),
    [
        ("Bite 1d20+4 1d6+2", [Damage("1d20+4"), Damage("1d6+2")]),
        ("Bite +4 5 (1d6+2) piercing", [Damage("5"), Damage("(1d6+2)", "piercing")]),
        ("Sword +4 (1d8+3/19-20)", [Damage("(1d8+3/19-20)")]),
        ("Ember +1 moderate melee", []),
        ("\u1160 +3 0", [Damage("0")]),
    ],
)
def test_a_stored_line_keeps_its_meaning_and_can_be_typed_again(line, damage):
    rules = RULESETS["vadratha"]
    stats = "str 14, agi 12, vit 10"
    sheet = require_playable(rules, read_stored_sheet(rules, stats, line))
    assert list(sheet.attacks[0].damage) == damage
    written = write_stats(sheet, rules.sheet), write_attacks(sheet.attacks, rules.sheet)
    assert written == ("str +14, agi +12, vit +10", f"{line} as written")
    assert read_sheet(rules, *written) == read_stored_sheet(rules, *written) == sheet
    assert is_stored_form(rules, stats, line)
    assert is_stored_form(rules, *written)


def test_a_full_stored_sheet_still_fits_when_every_entry_is_marked():
    rules = RULESETS["vadratha"]
    line = "; ".join(f"{letter * 64} 1d20+4 1d6+2 inflicts {'x' * 11}" for letter in "ABCDEFGHIJKLMNOPQRST")
    sheet = read_stored_sheet(rules, "", line)
    written = write_attacks(sheet.attacks, rules.sheet)
    assert len(line) <= MAX_TEXT < len(written)
    assert read_sheet(rules, "", written) == sheet


def test_extra_damage_reads_stat_blocks_and_refuses_what_would_be_a_subtraction():
    rules = RULESETS["encounters"].sheet
    assert read_damage("7 (2d6) fire damage plus 1d4 dark", rules) == (
        Damage("2d6", "fire"),
        Damage("1d4", "dark"),
    )
    for text, why in (("1d8+3/19-20", "critical"), ("2-7", "write “1d6+1”"), ("damage", "dice")):
        with refused(re.escape(why)):
            read_damage(text, rules)


@pytest.mark.parametrize(
    ("system", "condition", "is_label"),
    [
        ("vadratha", "dazed", True),
        ("vadratha", "Hexed", False),
        ("encounters", "stunned", False),
        ("encounters", "burning", False),
        ("runes", '"spider poison dc 14"', False),
        ("runes", "dazed", True),
    ],
)
def test_a_label_is_a_name_that_neither_the_system_nor_the_server_defines(system, condition, is_label):
    notes = label_notes(RULESETS[system], attacks(system, f"Jab +3 1d4 inflicts {condition}"), ["hexed"])
    assert bool(notes) == is_label


def test_a_long_unfinished_sum_is_refused_without_a_long_search():
    assert "limit" in refusal("encounters", f"Axe +1 (1d6{'+11' * 600}x")
