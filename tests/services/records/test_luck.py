"""Which dice `/luck` counts."""

from collections import Counter

from bot.engine.commands import joining
from bot.engine.commands.gm_combatants import Assign
from bot.engine.commands.hp_and_conditions import ChangeHp
from bot.engine.commands.undo import Undo
from bot.services.records.luck import luck_of
from tests.drivers.services import ANA, BEN, GM, GUILD, caller, do, finish, running_app
from tests.services.records.fights import begin_fight


async def d6s(app, member=ANA, **where):
    return (await luck_of(app, caller(member, **where), 6)).chosen


async def test_each_die_that_was_seen_counts_once_through_undos_and_reopening():
    async with running_app() as app:
        await begin_fight(app, None, staff=False)
        seen = (await do(app, ANA, ChangeHp("Ana", "+9d6"))).entry.dice
        await do(app, GM, Undo())
        await do(app, ANA, ChangeHp("Ana", "+4d6"))
        await do(app, GM, Undo(fresh_dice=True))
        seen += (await do(app, ANA, ChangeHp("Ana", "+2d6"))).entry.dice
        await finish(app)
        await app.fights.reopen(caller(GM))
        seen += (await do(app, ANA, ChangeHp("Ana", "+1d6"))).entry.dice
        faces = Counter(die.face for die in seen)
        assert (await d6s(app)).counts == [faces[face] for face in range(1, 7)]
        assert (await d6s(app)).number == 12


async def test_no_npcs_dice_count_nor_another_members_nor_another_servers():
    async with running_app() as app:
        await begin_fight(app, None, staff=False)
        await do(app, GM, joining.AddNpcs("Lurker", "hp 9", hidden=True))
        await do(app, GM, Assign("Ana, Foe, Lurker", BEN))
        await do(app, GM, ChangeHp("Ana, Foe, Lurker", "+3d6"))
        assert [(await d6s(app, member)).number for member in (ANA, BEN, GM)] == [3, 0, 0]
        assert (await d6s(app, guild=GUILD + 1)).number == 0
