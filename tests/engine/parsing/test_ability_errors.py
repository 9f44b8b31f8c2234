"""Nothing is accepted that would do nothing, and each refusal says what to write instead."""

import re

import pytest

from bot.engine.model.refusals import Refusal
from bot.engine.parsing.sheets import label_notes, read_sheet, read_stored_sheet, require_playable
from bot.rulesets.registry import RULESETS

every_system = pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)

USELESS = {
    "cancel": "Begin with “when attacked”",
    "when I hit, cancel": "Begin with “when attacked”",
    "when attacked, reroll": "Begin with “when I miss”",
    "plus 1d4": "Write “strike, plus 1d4”",
    "when hit, plus 1d4": "Write “strike, plus 1d4”",
    "heal 2, on hit temp 2": "begin with “when I hit”",
    "auto 2, on miss push 5": "begin with “when I miss”",
    "save dc 13 2d6, on crit push 5": "A save has no critical hit",
    "heal dealt": "Deal some first",
    "+5 dealt": "Deal some first",
    "when I hit, plus dealt": "Deal some first",
    "attacker auto 2": "Write “enemy”",
    "when turn starts, attacker auto 2": "Write “enemy”",
    "self +5 1d4": "write “self auto 1d4”",
    "when I kill, target strike": "Write “enemy”",
    "self revive 5": "Begin with “when downed”",
    "self push 5": "move someone else",
    "when turn starts by melee, heal 1": "“melee” cannot narrow it",
    "self gives attack +1 until healed by fire": "“fire” cannot narrow it",
    "self gives speed +5 from fire": "“fire” cannot narrow it",
    "self gives speed +5 until used": "Write “for 1”",
    "self gives attack +1 until fight starts": "leave out “until fight starts”",
    "enemy gives no move stacks 3": "leave out “stacks”",
    'summon "Wolf" until used': "as in “for 3”",
    "passive, heal 2": "holds only “gives” and “note”",
    "passive, uses 1, gives attack +1": "has no price",
    "passive, reaction, gives attack +1": "has no price",
    "passive, gives defence +1d4": "no moment at which to roll",
    "passive, gives attack +1 for 3": "never ends",
    "passive, chance 50, gives attack +1": "neither rolls nor asks",
    "passive, ally gives attack +1": "for an aura",
    "passive, gives attack +1 or gives save +1": "write “when fight starts”",
    "heal 2, cost 2 mnaa": "Did you mean “mana”?",
    "heal 2, cost 2 grit": "“pool grit 10”",
    "restore 2 grit": "“pool grit 10”",
    "heal 2, cost 11 mana": "could never be used",
    "heal 1d6+mnaa": "Did you mean “mana”?",
    "+5 1d6, on hit gives attack -target.grit": "“pool grit 10”",
    "heal 2, cost 1d4 mana": "Give a number or a stat",
    "heal 2, uses target.hp": "Give a number or a stat",
    "save dc 1d4+mana 1d6": "no dice",
    "temp 0": "never comes to more than 0",
    "+5 1d6, on hit heal mana-mana": "never comes to more than 0",
    "if 1 < 2, heal 2": "always comes out the same",
    "heal 2, hits 2": "“hits” repeats an attack",
    "uses 2": "does nothing",
    "when hit, reaction": "does nothing",
    "+5 1d6, then +5": "does nothing",
    "+5 2d6 half": "only with “dc”",
    "uses 1, heal 2, then uses 2, temp 2": "given twice",
    "cooldown 1, heal 2, then cooldown 2, temp 2": "given twice",
    'summon "Wolf"': "Save it with /bestiary save",
    'summon "Wolf" {hp 5 | Howl: cancel}': "“Wolf” cannot be played",
    'summon "Wolf" {hp 5 | Howl: summon "Pup"}': "cannot itself summon",
}
TOO_MUCH = {
    ", then ".join(["heal 1"] * 11): "the limit is 10",
    "+5 1d4, hits 11": "goes up to 10",
    "+5 1d4, hits 5, on hit +5 1d4, hits 4": "at most 20 attacks",
    "+5 1d4, hits 10, then +5 1d4, hits 10, then +5 1d4": "at most 20 attacks",
    "enemies save dc 12 1d4, on hit enemies auto 1": "Write “then”",
    "+5 1d4 area, on hit burst 5, auto 1": "Write “then”",
}
NEAR_MISSES = (
    ", then ".join(["heal 1"] * 10),
    "+5 1d4, hits 10, on hit +5 1d4",
    "+5 1d4, hits 10, on hit push 5 or pull 5",
    "+5 1d4, on hit enemies auto 1",
    "enemies save dc 12 1d4, then allies heal 1",
    "auto 2, on hit push 5",
    "+5 1d6, then +5, on hit push 5",
    "+5 2d6, heal dealt/2",
    "when damaged, cost dealt mana, heal dealt",
    "self heal maxhp-hp",
    "self heal maxhp/200",
    "heal 2, cost 10 mana",
    "passive, gives deals +1d4",
    "strike, plus 1",
    "when I kill, enemy strike",
    "when ally damaged, revive 1",
)


def playable(rules, effect):
    return require_playable(rules, read_sheet(rules, "hp 20, pool mana 10", f"Trick: {effect}"))


@every_system
def test_what_would_do_nothing_or_too_much_is_refused_with_advice(rules):
    for effect, advice in (USELESS | TOO_MUCH).items():
        with pytest.raises(Refusal, match=re.escape(advice)):
            playable(rules, effect)


@every_system
def test_what_only_resembles_a_mistake_is_accepted(rules):
    assert [len(playable(rules, effect).attacks) for effect in NEAR_MISSES] == [1] * len(NEAR_MISSES)


@every_system
def test_a_stored_entry_of_the_plain_form_stays_playable_however_pointless(rules):
    stored = read_stored_sheet(rules, "hp 20", "Tickle +3 2-7; Placebo heal 0; Stare save dc 12 half")
    assert require_playable(rules, stored) is stored


def test_a_label_is_pointed_out_in_any_part():
    rules = RULESETS["vadratha"]
    sheet = playable(rules, "+5 1d6, on crit inflicts Dizzy or inflicts Giddy")
    assert "“Dizzy” and “Giddy” are only labels" in label_notes(rules, sheet.attacks, ())[0]
