"""What a system keeps under a member's words is erased with them, and still works."""

import pytest

from bot.engine import conditions
from bot.engine.commands import answers, deeds, flow, status
from bot.engine.refusals import Refusal
from bot.rulesets.registry import RULESETS
from bot.services.erasure import erase
from tests.services.recorded import ANA, GM, caller, do, running_app, skirmish, traces


async def _head(app):
    return (await app.fights.running(caller(GM))).fight


async def _until_turn_of(app, name):
    while True:
        fight = await _head(app)
        if any(who.name == name and who.id in fight.acting for who in fight.combatants):
            return
        await do(app, GM, flow.Next())


async def _erased_player(app):
    await erase(app, caller(ANA))
    assert await traces(app, ANA, "Zan") == {}
    return next(who for who in (await _head(app)).combatants if who.name == "Anonymous 1")


async def test_a_weapon_stays_unloaded_and_dropped_under_its_new_name():
    async with running_app() as app:
        await skirmish(app, RULESETS["encounters"], "Zanzibar", "Zanbow +0 1d2 ranged 30 reload")
        await _until_turn_of(app, "Zanzibar")
        await do(app, ANA, deeds.MakeAttack("Foe", "Zanbow"))
        await do(app, GM, status.AddCondition("Zanzibar", "disarmed"))
        ana = await _erased_player(app)
        bow = ana.sheet.attacks[-1].name
        with pytest.raises(Refusal, match="no attack called"):
            await do(app, GM, deeds.MakeAttack("Foe", bow, ana.id))
        await do(app, GM, deeds.Act("Pick Up", None, ana.id))
        with pytest.raises(Refusal, match="needs a Reload"):
            await do(app, GM, deeds.MakeAttack("Foe", bow, ana.id))


async def test_the_ruling_on_a_poison_can_be_given_under_its_new_name():
    async with running_app() as app:
        await skirmish(app, RULESETS["runes"], "Zanzibar")
        await _until_turn_of(app, "Zanzibar")
        await do(app, ANA, status.AddCondition("Zanzibar", "Zanweed poison dc 40"))
        await do(app, GM, flow.Next())
        ana = await _erased_player(app)
        await do(app, GM, answers.Defend("worse", ana.id))
        after = next(who for who in (await _head(app)).combatants if who.id == ana.id)
        assert conditions.stored(after, ana.conditions[0].name).value == "2"
