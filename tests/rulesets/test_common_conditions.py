"""The ten conditions that mean something in every system, as Vadratha and Realm of Runes play them."""

import pytest

from bot.engine.model.condition_rules import ConditionRules
from bot.engine.model.messages import Words
from bot.engine.model.state import Condition
from bot.engine.parsing.custom_conditions import has_own
from bot.engine.rules.conditions import read_name
from bot.rulesets.common.conditions import CommonCondition
from bot.rulesets.registry import RULESETS
from tests.drivers.engine import EngineDriver, broken, refused

ATTACKS = "Club +0 1; Rock +0 1 ranged 9; Zap +0 1 ranged 9 magical; Shout heal 1 verbal"


def fight(system, attacks=ATTACKS):
    """Ana is acting, and the Orc comes next."""
    engine = EngineDriver(RULESETS[system])
    engine.add("Ana", "hp 20, ac 30, public", attacks, initiative=9, side="party")
    engine.add("Orc", "hp 20, ac 30", ATTACKS, initiative=1)
    engine.next()
    return engine


@pytest.fixture(params=["vadratha", "runes"])
def engine(request):
    return fight(request.param)


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_none_of_the_ten_is_a_mere_label(rules):
    for name in CommonCondition:
        assert read_name(rules, {}, Words(name.title(), 5), "").name in rules.conditions.table


def test_the_stunned_lose_their_turn_and_are_attacked_with_advantage(engine):
    engine.add_condition("Orc", "Stunned", 1)
    assert "advantage: Stunned" in engine.attack("Ana", "Orc", dice=[2, 3])
    engine.next()
    assert (engine.acting, engine.fight.round) == (["Ana"], 2)
    engine.next()
    assert engine.acting == ["Orc"]


@pytest.mark.parametrize("name", ["Poisoned", "Prone", "Blinded", "Frightened"])
def test_some_give_disadvantage_on_attacks(name):
    engine = fight("vadratha")
    engine.add_condition("Ana", name)
    assert f"disadvantage: {name}" in engine.attack("Ana", "Orc", dice=[2, 3])


@pytest.mark.parametrize(("attack", "result"), [("Club", "(advantage"), ("Rock", "(disadvantage")])
def test_the_prone_are_easier_to_hit_only_in_melee(engine, attack, result):
    engine.add_condition("Orc", "prone")
    assert result in engine.attack("Ana", "Orc", attack, dice=[2, 3])


@pytest.mark.parametrize(("system", "left"), [("vadratha", {"blocks": 4}), ("runes", {"action": 2})])
def test_standing_up_has_a_price(system, left):
    engine = fight(system)
    with refused("not prone"):
        engine.act("Ana", "Stand Up")
    engine.add_condition("Ana", "prone")
    engine.act("Ana", "stand")
    assert not engine.conditions("Ana")
    assert left.items() <= engine["Ana"].actions.items()


@pytest.mark.parametrize(("system", "name", "most"), [("vadratha", "slowed", 4), ("runes", "prone", 2)])
def test_some_halve_speed(system, name, most):
    engine = fight(system)
    engine.add_condition("Ana", name)
    with broken("movement left|so far"):
        engine.act("Ana", "move", amount=most + 1)
    assert str(most) in engine.act("Ana", "move", amount=most)


def test_the_rooted_cannot_move(engine):
    engine.add_condition("Ana", "rooted")
    with broken("while Rooted"):
        engine.act("Ana", "move", amount=1)


def test_the_silenced_use_neither_magic_nor_words(engine):
    engine.add_condition("Ana", "silenced")
    for ability in ("Zap", "Shout"):
        with broken("while Silenced"):
            engine.attack("Ana", "Orc", ability)
    assert "misses" in engine.attack("Ana", "Orc", "Rock", dice=[2])


@pytest.mark.parametrize(("system", "sword"), [("vadratha", "light melee"), ("runes", "+0 1")])
def test_silence_spares_a_magical_weapon_but_not_a_spell_cast_through_it(system, sword):
    ward = "Ward: when attacked, reaction, magical, self temp 3"
    engine = fight(system, f"Sword {sword} magical; Smite: magical, strike 1, uses 1; {ward}")
    engine.add_condition("Ana", "silenced")
    with broken("while Silenced"):
        engine.attack("Ana", "Orc", "Smite")
    engine.attack("Ana", "Orc", "Sword", dice=[2])
    engine.next()
    assert "misses" in engine.attack("Orc", "Ana", dice=[2])


@pytest.mark.parametrize(("name", "kind"), [("Burning", "fire"), ("Bleeding", "bleed")])
@pytest.mark.parametrize(("value", "dice"), [("", [(4, 3)]), ("3", [])])
def test_burning_and_bleeding_deal_their_value_or_else_1d4(engine, name, kind, value, dice):
    # In Realm of Runes they are persistent damage, which comes as a turn ends and brings a flat check.
    bearer, flat_check = ("Ana", [1]) if engine.rules.key == "runes" else ("Orc", [])
    engine.add_condition(bearer, name, value=value)
    assert f"{bearer} takes 3 {kind} damage" in engine.next(dice=[*dice, *flat_check])


@pytest.mark.parametrize("name", ["Stunned", "Burning", "Poisoned"])
def test_a_servers_own_definition_outranks_ours(engine, name):
    assert not has_own(engine.rules, name)
    engine.defined[name.lower()] = ConditionRules("Theirs.")
    assert "Theirs." in engine.add_condition("Ana", name.lower())
    engine.attack("Ana", "Orc", dice=[2])
    engine.until("Ana", 2)


def test_a_condition_from_the_rule_text_cannot_be_redefined():
    assert has_own(RULESETS["runes"], "Slowed")


@pytest.mark.parametrize("typed", ["Stunned", "stunned"])
def test_a_label_from_before_stays_a_label_until_the_real_thing_replaces_it(engine, typed):
    engine["Ana"].conditions.append(Condition(typed, author=5))
    engine.attack("Ana", "Orc", dice=[2])
    engine.add_condition("Ana", "Stunned", 1)
    with broken("while Stunned"):
        engine.act("Ana", "move", amount=1)
    assert len(engine["Ana"].conditions) == 1
    assert engine["Ana"].conditions[0].duration
