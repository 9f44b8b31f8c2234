"""No ability reads a secret, sheds its drawbacks, burns dice or goes on for ever."""

import pytest

from bot.engine.commands.hp_and_conditions import RemoveCondition
from bot.engine.commands.joining import Join, Leave
from bot.engine.flow.sealed_dice import DiceStream, sealed_source
from bot.engine.rules.conditions import MAX_CONDITIONS
from bot.engine.rules.roster import as_written
from tests.drivers.engine import broken

RAGE = "Rage: bonus, self gives deals +2, defence -2 for 1"


def sealed(table):
    table.source = sealed_source(b"key")
    return table


@pytest.mark.parametrize("line", ["+9 target.hp/2", "heal target.hp", "+9 1 inflicts Hex value target.hp"])
def test_even_a_plain_attack_needs_approval_to_read_a_secret(fight, line):
    with broken("read a secret number"):
        fight(f"Pry: {line}").attack("Mira", "Orc", "Pry", by="Mira")


@pytest.mark.parametrize("line", ["strike", "auto weapon"])
def test_borrowing_a_weapon_that_reads_a_secret_needs_approval(fight, line):
    table = fight(begin=False)
    table.join("Spy", "hp 9", f"Probe: +0 1d4+target.hp; Pry: {line}", dice=[1])
    table.next()
    table.until("Spy", 1)
    with broken("read a secret number"):
        table.attack("Spy", "Orc", "Pry", by="Spy")


def test_a_trigger_reads_no_secret_through_the_weapon_in_hand(fight):
    table = fight(begin=False)
    table.join("Spy", "hp 9", "Probe: +0 1+target.hp; Pry: when damaged, attacker auto weapon", dice=[1])
    table.next()
    table.until("Orc", 1)
    sealed(table).attack("Orc", "Spy", "Club", bonus=50)
    while table.questions:
        table.defend("Spy")
    assert table["Spy"].taken
    assert table["Orc"].hp == 29


def test_a_form_cannot_make_an_npc_read_out_its_own_numbers(fight):
    table = fight('Hex: target become "Frog" {hp 1 | Hop +0 1; Croak: when turn starts, enemies temp maxhp}')
    assert "does not gain Croak" in table.attack("Mira", "Orc", "Hex", by="Mira")
    table.until("Orc", 1)
    assert table["Mira"].temp_hp == 0


@pytest.mark.parametrize(("line", "name"), [(RAGE, "Rage"), ("Rage: temp 9, self inflicts Spent", "Spent")])
def test_shedding_the_drawback_of_one_s_own_ability_needs_approval(fight, line, name):
    table = fight(line)
    table.act("Mira", "Rage", by="Mira")
    with broken("approval to shed"):
        table.do(RemoveCondition("Mira", name), by="Mira")


def test_a_benefit_of_one_s_own_may_be_dropped_but_not_prolonged(fight):
    table = fight("Focus: self gives attack +2 for 1")
    table.act("Mira", "Focus", by="Mira")
    with broken("approval to change"):
        table.add_condition("Mira", "Focus", by="Mira")
    table.do(RemoveCondition("Mira", "Focus"), by="Mira")
    assert table.conditions("Mira") == set()


def test_a_label_does_not_prolong_what_an_ability_of_its_name_gave(fight):
    table = fight(f"{RAGE}; Paint: self inflicts Rage")
    table.act("Mira", "Rage")
    table.act("Mira", "Paint")
    table.until("Mira", 3)
    assert [each.rules for each in table["Mira"].conditions] == [None]


def test_being_full_of_labels_is_no_defence(fight):
    table = fight(orc="Curse: target gives attack -2")
    for number in range(MAX_CONDITIONS):
        table.add_condition("Mira", f"Badge {number}", source="Orc", by="Mira")
    table.until("Orc", 1)
    table.attack("Orc", "Mira", "Curse")
    assert "Curse" in table.conditions("Mira")


def test_leaving_and_returning_to_shed_an_enemy_s_form_needs_approval(fight):
    table = fight(orc='Hex: target become "Frog" {hp 1 | Hop +0 1}')
    table.until("Orc", 1)
    table.attack("Orc", "Mira", "Hex")
    mira = table["Mira"]
    table.do(Leave(), by=mira.owner)
    with broken("approval to rejoin"):
        table.do(Join("Mira", as_written(mira.own_sheet)), by=mira.owner)


def test_summoning_again_and_again_earns_one_extra_action(fight):
    table = fight('Call: summon "Imp" {hp 1 | Urge: when fight starts, allies extra action}')
    for _ in range(2):
        table.act("Mira", "Call", by="Mira")
        table.act("Mira", "Dismiss", "Imp", by="Mira")
    with broken("Main Action"):
        table.act("Mira", "Call", by="Mira")


@pytest.mark.parametrize(
    "line", ["heal 1d20", '+0, note "Hm"', "auto 1d20", "save str dc 9, push 1", "temp 1, then +0 1d6"]
)
def test_a_free_ability_burns_no_die_of_an_attack_or_a_save(fight, line):
    table = sealed(fight(f"Fidget: free, {line}"))
    before = table.fight.rolled
    table.attack("Mira", "Orc", "Fidget", by="Mira")
    drawn = [int(key.split(":")[0]) for key, used in table.fight.rolled.items() if used != before.get(key)]
    assert drawn
    assert not {DiceStream.MAIN.roller(who.id) for who in table.fight.combatants} & set(drawn)
