"""Zero HP, Resolve, and what comes after."""

import pytest

from bot.engine.commands.hp_and_conditions import RemoveCondition
from bot.engine.commands.lifecycle import EndFight
from bot.engine.model.messages import Renderer
from bot.engine.model.state import Wounds
from tests.drivers.engine import broken, refused
from tests.rulesets.vadratha.fights import fight

STABLE, UNSTABLE = {"downed", "stable"}, {"downed", "unstable"}


def downed(face=None, stats="vit 3"):
    engine = fight(stats)
    engine.next()
    engine.hp("Ana", "-99")
    if face:
        engine.defend("Ana", "resolve", dice=[face])
    return engine


def test_at_zero_the_owner_is_asked_for_resolve_while_play_goes_on():
    engine = downed()
    assert (engine["Ana"].hp, engine.questions) == (0, [("Ana", ["resolve"])])
    assert "You need 12 or more" in Renderer({}).render(engine.fight.questions[0].prompt.text)
    engine.until("Bo", 2)
    assert engine.questions


@pytest.mark.parametrize(
    ("stats", "face", "hp", "state"),
    [("vit 3", 12, 4, STABLE), ("vit 3", 11, 0, UNSTABLE), ("vit -3", 18, 1, STABLE)],
)
def test_resolve_meets_fifteen_to_be_stable_on_one_plus_vitality(stats, face, hp, state):
    engine = downed(face, stats)
    assert (engine["Ana"].hp, engine.conditions("Ana")) == (hp, state)


@pytest.mark.parametrize(("face", "hp"), [(12, 14), (1, 10)])
def test_healing_leaves_the_downed_stable_and_out_of_the_fight(face, hp):
    engine = downed(face)
    engine.hp("Ana", "+10")
    assert (engine["Ana"].hp, engine.conditions("Ana")) == (hp, STABLE)
    with broken("while Downed"):
        engine.attack("Ana", "Orc")


def test_a_second_downing_is_unstable_with_no_roll():
    engine = downed(12)
    engine.hp("Ana", "-3")
    assert (engine["Ana"].hp, engine.conditions("Ana")) == (1, STABLE)
    engine.hp("Ana", "-1")
    assert (engine.conditions("Ana"), engine.questions) == (UNSTABLE, [])


def test_an_unanswered_resolve_check_is_rolled_before_hp_changes_or_the_fight_ends():
    healed, ended = downed(), downed()
    healed.hp("Ana", "+5", dice=[12])
    ended.do(EndFight(), dice=[1])
    assert (healed["Ana"].hp, ended.conditions("Ana")) == (9, UNSTABLE)


def test_the_stable_may_use_an_item_or_flee_once_a_round():
    engine = downed(12)
    engine.act("Ana", "Use Consumable", amount=2, by="Ana")
    with broken("only one thing a round"):
        engine.act("Ana", "Flee")
    engine.until("Bo", 2)
    engine.act("Ana", "Flee", by="Ana")
    assert "fled" in engine.conditions("Ana")
    with broken("has fled"):
        engine.attack("Orc", "Ana")


@pytest.mark.parametrize("action", ["Flee", "Use Consumable"])
def test_the_unstable_can_do_nothing(action):
    with broken("while Downed"):
        downed(1).act("Ana", action)


def test_only_a_confirmed_choice_kills():
    engine = downed(1)
    engine.hp("Ana", "-50")
    engine.act("Ana", "Succumb", by="Ana")
    engine.defend("Ana")
    assert engine.conditions("Ana") == UNSTABLE
    engine.act("Ana", "Succumb", by="Ana")
    engine.defend("Ana", "Succumb")
    assert engine.conditions("Ana") == {"dead"}


def test_only_the_unstable_can_succumb():
    with refused("not unstable"):
        downed(12).act("Ana", "Succumb")


def test_a_player_cannot_edit_their_way_back_into_the_fight():
    with broken("GM's approval"):
        downed(12).do(RemoveCondition("Ana", "stable"), by="Ana")
    with broken("GM's approval"):
        downed(1).add_condition("Ana", "stable", by="Ana")


@pytest.mark.parametrize(("foe", "dice", "state"), [("hp 5", [], {"downed"}), ("hp 5, named", [15], STABLE)])
def test_only_named_npcs_roll_resolve(foe, dice, state):
    engine = fight(foe=foe)
    engine.hp("Orc", "-5", dice=dice)
    assert engine.conditions("Orc") == state
    assert [who.name for who in engine.reader.victors()] == ["Ana", "Bo"]


def test_kept_wounds_carry_the_downing_into_the_next_fight():
    engine = fight()
    engine.join("Cy", dice=[9], wounds=Wounds(3, {"downings": 1}))
    engine.hp("Cy", "-3")
    assert engine.conditions("Cy") == UNSTABLE


@pytest.mark.parametrize("action", ["Surrender", "Flee"])
def test_giving_up_passes_the_turn_and_takes_no_more(action):
    engine = fight()
    engine.act("Ana", action, by="Ana")
    engine.next()
    engine.next()
    assert (engine.acting, engine.fight.round) == (["Bo"], 2)


def test_someone_a_gm_made_stable_gets_no_resolve_check_on_reaching_0():
    engine = fight()
    engine.add_condition("Ana", "stable")
    engine.hp("Ana", "-20")
    assert (engine.conditions("Ana"), engine.questions) == (UNSTABLE, [])
