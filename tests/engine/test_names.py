"""Naming combatants, and finding the ones that were meant."""

import pytest

from bot.engine.commands.editing import Edit
from bot.engine.names import pick, valid_name
from tests.rulesets.vadratha.fights import fight
from tests.table import refused

NAMES = ("Al", "Alba", "Albert", "D'Arcy", "Zoë")


@pytest.mark.parametrize(
    ("text", "name"), [("al", "Al"), ("albe", "Albert"), (" d’arcy ", "D'Arcy"), ("ZOE\u0308", "Zoë")]
)
def test_a_name_matches_exactly_before_it_matches_by_prefix(text, name):
    assert pick(text, NAMES, "thing") == name


@pytest.mark.parametrize(
    ("text", "why"), [("alb", "Alba or Albert"), ("Albret", "Did you mean Albert"), ("", "Choose from")]
)
def test_a_doubtful_name_is_never_guessed(text, why):
    with refused(why):
        pick(text, NAMES, "thing")


@pytest.mark.parametrize(("text", "why"), [("\u200b ", "empty"), ("x" * 65, "64"), ("A，B", "comma")])
def test_a_name_must_be_usable_in_a_list(text, why):
    with refused(why):
        valid_name(text)


def test_a_name_cannot_forge_the_marks_of_a_line():
    assert valid_name("\x011\x02 \x05Ana") == "1 Ana"


def test_groups_are_numbered_on_from_their_highest_and_names_stay_unique_and_short():
    table = fight()
    table.add("Wolf", count=2, initiative=-1)
    table.add("wolf", initiative=-2)
    table.add("Ana", initiative=-3)
    table.add("W" * 64, count=2, initiative=-4)
    assert table.order[3:7] == ["Wolf 1", "Wolf 2", "wolf 3", "Ana 2"]
    assert len(set(table.order)) == 9
    assert max(map(len, table.order)) <= 64


@pytest.mark.parametrize(
    ("wanted", "hurt"),
    [
        ("all Wolves, ana, Ana", None),
        ("all wolfs, ana, Ana,", {"Wolf 1", "Wolf 2", "Ana"}),
        ("all party", {"Ana", "Bo"}),
        ("all", {"Ana", "Bo", "Orc", "Wolf 1", "Wolf 2"}),
    ],
)
def test_a_list_names_each_combatant_once_or_does_nothing(wanted, hurt):
    table = fight()
    table.add("Wolf", count=2, initiative=-1)
    if hurt is None:
        with refused("no group called"):
            table.hp(wanted, "-1")
    else:
        table.hp(wanted, "-1")
    assert {who.name: who.taken for who in table.fight.combatants if who.taken} == dict.fromkeys(
        hurt or (), 1
    )


def test_a_gm_renames_without_making_a_twin():
    table = fight()
    table.do(Edit("Orc", "name Old Grim"))
    table.do(Edit("Bo", "name old grim"))
    assert table.order == ["Ana", "old grim 2", "Old Grim"]
