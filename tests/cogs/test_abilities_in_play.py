"""Abilities under the turn's buttons, on the tracker, in suggestions and in `/defend`."""

from random import Random

import pytest

ABILITIES = (
    "Sword moderate melee",
    "Firebolt: auto 3 fire, ranged 10, cost 2 mana",
    "Ward: bonus, ally temp 4, uses 2",
    "Focus: self gives attack +1 for 2, uses 1",
    "Volley: targets 2, auto 1",
    "Stance: self gives attack +1 or self gives defence +1",
    'Call: summon "Wolf" {hp 7, ac 11 | Bite +3 1d4}',
    "Parry: when attacked, reaction, cancel",
    "Bloodrage: passive, if hp < maxhp/2, gives deals +2",
)


async def begin(driver, abilities=ABILITIES, foes=3):
    """Begin a fight in which Ana goes first, and give its card."""
    await driver.roll_freely(Random(1))
    await driver.slash(driver.gm, "init start")
    sheet = {"stats": "str 2, pool mana 10", "attacks": "; ".join(abilities)}
    await driver.slash(driver.ana, "character create", name="Ana", **sheet)
    await driver.slash(driver.ana, "init join")
    foe = {"stats": "hp 12, pool spite 77", "attacks": "Axe +3 1d8; Thick hide: passive, gives defence +1"}
    await driver.slash(driver.gm, "init add", name="Bandit", count=foes, initiative=-20, **foe)
    return (await driver.slash(driver.gm, "init next")).public


@pytest.fixture
async def card(driver):
    return await begin(driver)


def labels(panel, placeholder):
    return [option["label"] for option in panel.menus[placeholder]["options"]]


async def test_attack_lists_what_harms_with_its_price_ahead_of_bare_hands(driver, card):
    panel = (await driver.click(driver.ana, card, "Attack")).private
    named = [label for label in labels(panel, "Attack with") if " by " not in label]
    assert named == ["Sword", "Firebolt", "Volley", "Unarmed", "Improvised"]
    assert "**Firebolt** · Main Action, 2 mana · 10 mana left" in panel


async def test_act_has_a_button_for_each_ability_and_names_those_that_cannot_be_used(driver, card):
    panel = (await driver.click(driver.ana, card, "Act")).private
    assert panel.buttons[1:4] == ["Firebolt", "Ward", "Focus"]
    assert {"Volley", "Stance", "Call"} <= {*await driver.choices(driver.ana, panel)}
    panel = (await driver.click(driver.ana, card, "Act")).private
    assert "Ana uses Focus" in (await driver.click(driver.ana, panel, "Focus")).public
    panel = (await driver.click(driver.ana, card, "Act")).private
    assert "Focus" not in panel.buttons
    assert "**Focus** · not now · Main Action, 1 use a fight · 0 uses left" in panel
    targets = (await driver.click(driver.ana, panel, "Ward")).private
    assert targets.buttons == ["Ana", "More options"]
    assert "4 temporary HP · 10/10 mana" in (await driver.click(driver.ana, targets, "Ana")).public


async def test_several_targets_are_picked_from_one_menu(driver, card):
    panel = (await driver.click(driver.ana, card, "Act")).private
    targets = (await driver.click(driver.ana, panel, "Volley")).private
    menu = targets.menus["Pick up to 2"]
    values = [option["value"] for option in menu["options"][1:3]]
    await driver.ana.select(targets.message, values, custom_id=menu["custom_id"])
    assert [(await driver.combatant(f"Bandit {n}")).hp for n in (1, 2, 3)] == [12, 11, 11]


async def test_pools_and_passives_are_shown_but_an_npcs_only_to_its_gm(driver, card):
    assert "10/10 mana" in card
    assert "spite" not in card
    listed = await driver.slash(driver.ana, "condition list")
    assert "Bloodrage (passive)" in listed
    assert "Thick hide" not in listed
    assert "Thick hide (passive)" in await driver.slash(driver.gm, "condition list")


async def test_suggestions_show_prices_and_a_whole_suggestion_is_understood(driver, card):
    assert (await driver.suggest(driver.ana, "act", "action"))[:3] == ["Firebolt", "Ward", "Focus"]
    assert not {"Parry", "Bloodrage"} & {*await driver.suggest(driver.ana, "attack", "using")}
    (choice,) = await driver.ana.autocomplete(driver.channel, "attack", "using", "fire")
    assert choice["name"] == "Firebolt ‹Main Action, 2 mana · 10 mana left›"
    assert "8/10 mana" in await driver.slash(driver.ana, "attack", target="Bandit 1", using=choice["name"])


async def test_a_triggers_standing_order_is_set_under_react(driver, card):
    card = (await driver.slash(driver.ana, "init next")).public
    panel = (await driver.click(driver.ana, card, "Act")).private
    orders = (await driver.click(driver.ana, panel, "Parry: ask me")).private
    assert "Ana will always use Parry" in await driver.click(driver.ana, orders, "Always")
    assert "Parry: always" in (await driver.click(driver.ana, card, "Act")).private.buttons
    assert "Ana uses Parry" in await driver.slash(driver.gm, "attack", target="Ana")


async def test_defend_gives_and_takes_back_a_triggers_standing_order(driver, card):
    await driver.slash(driver.ana, "init next")
    assert "Parry" in (await driver.slash(driver.gm, "attack", target="Ana")).public.buttons
    assert await driver.suggest(driver.ana, "defend", "method") == ["Parry", "pass"]
    passed = await driver.slash(driver.ana, "defend", method="pass parry", always=True)
    assert "Ana will never use Parry" in passed
    await driver.slash(driver.gm, "init next")
    await driver.slash(driver.gm, "attack", target="Ana")
    assert not (await driver.fight()).questions
    await driver.slash(driver.ana, "defend", method="Parry", always=False)
    await driver.slash(driver.gm, "init next")
    await driver.slash(driver.gm, "attack", target="Ana")
    assert "Ana uses Parry" in await driver.slash(driver.ana, "defend", method="par")


async def test_defend_picks_an_alternative_by_its_label(driver, card):
    asked = (await driver.slash(driver.ana, "act", action="Stance")).public
    assert await driver.suggest(driver.ana, "defend", "method") == asked.buttons[:2]
    await driver.slash(driver.ana, "defend", method=asked.buttons[1])
    (stance,) = (await driver.combatant("Ana")).conditions
    assert stance.rules.modifiers[0].tags == ("defence",)


async def test_a_question_with_many_answers_is_a_menu_on_a_card_that_still_pings(driver):
    await begin(driver, ["Arc: when turn ends, targets 30 auto 1"], foes=23)
    asked = await driver.slash(driver.gm, "init next")
    assert asked.pinged == {driver.ana.id}, asked
    assert len(labels(asked.public, "Choose an answer")) == 25
    await driver.select(driver.ana, asked.public, "Choose an answer", "Bandit 7")
    await driver.slash(driver.ana, "defend", method="bandit 2")
    await driver.slash(driver.ana, "defend", method="Nobody else")
    assert {who.name for who in (await driver.fight()).combatants if who.taken} == {"Bandit 2", "Bandit 7"}


async def test_a_summoned_creature_is_played_with_its_summoners_buttons(driver, card):
    await driver.slash(driver.ana, "act", action="Call")
    turn = await driver.slash(driver.gm, "init next")
    assert turn.pinged == {driver.ana.id}
    assert "**Wolf** uses **Bite**" in (await driver.click(driver.ana, turn.public, "Attack")).private
