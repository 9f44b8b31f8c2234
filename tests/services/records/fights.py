"""Fights and duels of saved characters, played through the services."""

from bot.engine.commands import act, joining, lifecycle
from bot.engine.commands.duels import BeginDuel, Duellist
from bot.engine.model.state import Fight, Stakes
from bot.engine.parsing.sheets import read_sheet
from bot.rulesets.registry import RULESETS
from tests.drivers.services import ANA, BEN, GM, caller, do

RULES = RULESETS["vadratha"]
SHEET = read_sheet(RULES, RULES.sheet.presets[0].stats, RULES.sheet.presets[0].attacks)


async def saved(app, member, name):
    return (await app.characters.create(caller(member), (name, RULES, SHEET)))[0].id


async def begin_duel(app, first=ANA, second=BEN, characters=(None, None), honour=False, sheet=SHEET):
    duellists = Duellist(first, "Ana", sheet, characters[0]), Duellist(second, "Ben", sheet, characters[1])
    await app.fights.open(caller(second), Fight(RULES.key, 1), BeginDuel(duellists, Stakes.SPAR, honour))


async def concede(app, loser):
    await do(app, loser, act.Act("Surrender"))
    await do(app, loser, lifecycle.EndFight())


async def begin_fight(app, character, staff):
    await app.fights.start(caller(GM, staff=staff), RULES)
    await do(app, ANA, joining.Join("Ana", SHEET, character))
    await do(app, GM, joining.AddNpcs("Foe", RULES.sheet.foe.stats, RULES.sheet.foe.attacks))
    await do(app, GM, lifecycle.NextTurn())
