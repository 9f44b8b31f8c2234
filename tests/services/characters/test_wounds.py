"""What a character carries out of a fight belongs to no fight."""

from bot.engine.commands.hp_and_conditions import AddCondition
from bot.engine.model.state import Condition, Wounds
from bot.engine.rules.wounds import with_change, worse_of
from bot.rulesets.raldamain import RALDAMAIN
from bot.rulesets.raldamain.state import Injury, InjurySeverity
from bot.services.characters.health.wounds import keep
from bot.services.characters.saved import join_as_preset
from tests.drivers.services import BYSTANDER, GM, caller, do, finish, running_app, skirmish


async def test_an_injury_keeps_its_severity_but_not_its_source_or_duration():
    injury = RALDAMAIN.health.lasting[-1]
    sheet = join_as_preset(RALDAMAIN, RALDAMAIN.sheet.presets[0].name, "Cy").sheet
    async with running_app() as app:
        await app.characters.create(caller(BYSTANDER), ("Cy", RALDAMAIN, sheet))
        borne = []
        for _ in range(2):
            await skirmish(app, RALDAMAIN)
            await do(app, BYSTANDER, await app.characters.joining(caller(GM).guild, BYSTANDER, RALDAMAIN))
            await do(app, GM, AddCondition("Cy", injury, rounds=9, source="Foe"))
            await finish(app)
            [character] = (await keep(app, caller(BYSTANDER))).characters
            borne += character.wounds.conditions
    assert [(each.detail, each.source, each.duration) for each in borne] == [
        ("mild", None, None),
        ("medium", None, None),
    ]


def test_wounds_from_two_fights_add_up_and_keep_the_worse_injury():
    sheet = join_as_preset(RALDAMAIN, "Guardian", "Cy").sheet
    mild, severe = (
        [Condition("head injury", system=Injury(each))]
        for each in (InjurySeverity.MILD, InjurySeverity.SEVERE)
    )
    # A Guardian has 5 HP and 5 Vitality.
    both = Wounds(4, {"vitality": 1}, severe), Wounds(3, {"vitality": 3}, mild)
    for kept, new in (both, both[::-1]):
        assert with_change(RALDAMAIN.sheet, sheet, kept, None, new) == Wounds(2, {"vitality": 0}, severe)
        assert worse_of(RALDAMAIN.sheet, sheet, kept, new) == Wounds(3, {"vitality": 1}, severe)
