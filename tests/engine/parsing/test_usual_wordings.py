"""Lines as people really type them mean the same as their plain spelling, or are told what to write."""

import pytest

from bot.engine.parsing.attack_line import write_attacks
from bot.engine.parsing.sheets import read_entries
from bot.rulesets.vadratha import VADRATHA
from tests.drivers.engine import refused

SAME = {
    "+5 1d8, mana cost 2": "+5 1d8, cost 2 mana",
    "+5 1d8, cost 2 mana and 1 hp": "+5 1d8, cost 2 mana, cost 1 hp",
    "when bloodied, heal 5": "when hp <= 50%, heal 5",
    "passive, when hp < 50%, deals +2": "passive, if hp < 50%, gives deals +2",
    "passive, unless prone, +1 AC": "passive, if not prone, gives defence +1",
    "wis save dc 14 or stunned, save ends": "save wis dc 14, inflicts stunned until saved",
    "+5 1d6, inflicts prone and stunned for 2": "+5 1d6, inflicts prone for 2, inflicts stunned for 2",
    "+5 1d6, ongoing 5 fire (save ends)": "+5 1d6, gives damage 5 fire start until saved",
    "20 ft radius, agi save dc 15, 8d6, save for half": "burst 4, save agi dc 15 half, 8d6",
    "save agi dc 13, 2d6 on a failed save, half on a success": "save agi dc 13 half, 2d6",
    "+5 2d6, half on a miss": "+5 2d6, on miss (2d6)/2",
    "+5 1d8, on a failure 2": "+5 1d8, on miss 2",
    "+5 1d8, if crit 2": "+5 1d8, on crit 2",
    "+5 1d8, on crit plus 1d6": "+5 1d8, on crit 1d6",
    "+5 1d8, stuns on a crit": "+5 1d8, on crit inflicts stunned",
    "+5 1d8, stuns if prone": "+5 1d8, on hit if prone inflicts stunned",
    "+5 1d8, +2d8 if the target is prone": "+5 1d8, if prone plus 2d8",
    "strike, double damage": "strike weapon*2",
    "moderate melee, plus 1 or plus 1d4": "moderate melee, plus 1 or moderate melee, plus 1d4",
    "3 darts, auto hit, 1d4+1 force each": "hits 3, auto 1d4+1 force",
    "when hit by fire or cold, heal 2": "when hit by fire, heal 2, then when hit by cold, heal 2",
    "when I hit or miss, uses 2, gives attack +1": "when I hit, uses 2, gives attack +1, "
    "then when I miss, uses 2, gives attack +1, shared",
    "+5 1d8 on a hit, 2 on a miss": "+5 1d8, on miss 2",
    "+5 1d8, self heal 2 if prone": "+5 1d8, on hit if self prone, self heal 2",
    "when hit, if bloodied, heal 2": "when hit, if self bloodied, heal 2",
    "when attacked, reaction, +2 AC": "when attacked, reaction, gives defence +2 until used",
    "when I hit, +2 damage": "when I hit, gives deals +2 until used",
    "when I kill, strike": "when I kill, enemy strike",
    "when hit, reaction, reduce the damage by 1d10": "when hit, reaction, gives takes -1d10 until used",
    "when ally hit, self temp 2 or target gives defence +1": "when ally hit, self temp 2, "
    "or target gives defence +1",
}


@pytest.mark.parametrize(("typed", "plain"), SAME.items())
def test_a_usual_wording_means_its_plain_spelling_and_is_written_back_whole(typed, plain):
    read = read_entries(VADRATHA, f"Knack: {typed}")
    assert read == read_entries(VADRATHA, f"Knack: {plain}")
    assert read_entries(VADRATHA, write_attacks(read, VADRATHA.sheet)) == read


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("when an enemy casts a spell, cancel", "when attacked by magic"),
        ("bonus, teleport 6", "step 6"),
        ("+5 2d6, lifesteal", "heal dealt/2"),
        ("+5 1d8, inflicts stunned, 50% chance", "just before"),
        ("+5 1d6, inflicts burning 1d4 for 3", "value 1d4"),
        ("wis save dc 14 or bewitched", "inflicts bewitched"),
        ("enemy gives no opportunity attacks", "gives no reaction"),
        ("random, auto 3", "a random enemy"),
    ],
)
def test_what_is_not_understood_is_told_what_to_write(typed, advice):
    with refused(advice):
        read_entries(VADRATHA, f"Knack: {typed}")
