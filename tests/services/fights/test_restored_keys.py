"""A fight that comes back from a backup rolls under a key that no end card has shown."""

import asyncio
import json
import lzma
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from bot import cli
from bot.engine.commands import gm_combatants, hp_and_conditions, joining, lifecycle, undo
from bot.engine.flow.sealed_dice import fingerprint, sealed_source
from bot.engine.model.digests import short_digest
from bot.engine.model.refusals import Refusal
from bot.rulesets.registry import RULESETS
from bot.services.fights import views
from bot.services.logs.verify import verify
from bot.services.privacy.erasure import erase
from bot.storage.backup import back_up, restore_from
from bot.storage.tables import fights
from bot.ui.cards.fights import public_card
from tests.drivers.services import ANA, BEN, BYSTANDER, GM, caller, do, files, finish, running_app, skirmish

ROLL = hp_and_conditions.ChangeHp("Foe", "+6d100")


def on_a_card(key):
    """Write a key's fingerprint as `card_text` has it in a sentence, where an underscore is escaped."""
    return short_digest(fingerprint(key)).replace("_", r"\\_")


async def card_text(outcome):
    return json.dumps(
        await public_card(views.public_result(outcome, GM)), default=lambda part: part.to_component_dict()
    )


@pytest.fixture
async def shown_key(tmp_path):
    """Back a fight up as `backup.db`, play it to its end, and give the key on its end card."""
    url = f"sqlite:///{tmp_path}/first.db"
    async with running_app(url) as app:
        await skirmish(app, RULESETS["vadratha"])
        await do(app, GM, ROLL)
        await back_up(url, tmp_path / "backup.db")
        return bytes.fromhex((await do(app, GM, lifecycle.EndFight())).entry.key)


@pytest.fixture(params=["restore", "rename"])
async def app(request, shown_key, tmp_path):
    """The services on that backup, restored by the command or just put in the database's place."""
    url = f"sqlite:///{tmp_path}/second.db"
    if request.param == "restore":
        await restore_from(tmp_path / "backup.db", url)
    else:
        (tmp_path / "backup.db").rename(tmp_path / "second.db")
    async with running_app(url, seed=1) as app:
        yield app


async def test_the_end_card_foretells_nothing_and_the_first_card_has_the_new_fingerprint(app, shown_key):
    first, second = await do(app, GM, ROLL), await do(app, GM, ROLL)
    foretold = [sealed_source(shown_key)(*die[:4]) for die in first.entry.dice]
    assert foretold != [die.face for die in first.entry.dice]
    assert on_a_card(first.snapshot.key) in await card_text(first)
    assert "backup" not in await card_text(second)


async def test_undo_stops_at_the_restore_and_both_logs_verify(app, shown_key):
    with pytest.raises(Refusal, match="nothing to undo"):
        await do(app, GM, undo.Undo())
    rolled = await do(app, GM, ROLL)
    assert "backup" not in await card_text(await do(app, GM, undo.Undo()))
    with pytest.raises(Refusal, match="nothing to undo"):
        await do(app, GM, undo.Undo())
    assert (await do(app, GM, ROLL)).entry.dice == rolled.entry.dice
    assert not any(shown_key.hex().encode() in file for file in (await files(app, GM)).values())

    seal = (await do(app, GM, lifecycle.EndFight())).entry.seal
    await erase(app, caller(ANA))
    for reader in (GM, BYSTANDER):
        verdict = verify((await files(app, reader))["fight.json"])
        assert all(
            each in verdict for each in (fingerprint(shown_key), fingerprint(rolled.snapshot.key), seal)
        )


async def test_the_fingerprint_waits_through_refusals_hidden_commands_and_a_restart(app):
    with pytest.raises(Refusal):
        await do(app, BYSTANDER, lifecycle.EndFight())
    hidden = await do(app, GM, joining.AddNpcs("Lurker", "hp 5", hidden=True))
    assert views.public_result(hidden, GM) is None
    app.clear_caches()
    assert on_a_card(hidden.snapshot.key) in await card_text(await do(app, GM, lifecycle.EndFight()))
    assert "backup" not in await card_text(await app.fights.reopen(caller(GM)))
    await finish(app)
    assert verify((await files(app, BEN))["fight.json"]).count("Fingerprint") == 2 * 3


async def test_a_question_asked_after_the_backup_is_not_mistaken_for_a_new_one(tmp_path):
    check = gm_combatants.CallCheck("Ana", RULESETS["vadratha"].sheet.default_save, 12, save=True)
    async with running_app(f"sqlite:///{tmp_path}/first.db") as app:
        await skirmish(app, RULESETS["vadratha"])
        await back_up(f"sqlite:///{tmp_path}/first.db", tmp_path / "backup.db")
        (lost,) = (await do(app, GM, check)).snapshot.fight.questions
    async with running_app(f"sqlite:///{tmp_path}/backup.db", seed=1) as app:
        (asked,) = (await do(app, GM, check)).snapshot.fight.questions
    assert asked.token != lost.token


async def statuses(file):
    async with running_app(f"sqlite:///{file}") as app:
        return {row.key_status for row in await app.db.rows(select(fights))}


@pytest.fixture
def released(tmp_path):
    """The database of the first release, with running fights."""
    file = tmp_path / "stored.db"
    file.write_bytes(lzma.decompress((Path(__file__).parents[2] / "stored/first.db.xz").read_bytes()))
    return file


async def test_an_upgrade_keeps_the_keys_and_going_back_to_its_copy_replaces_them(released, tmp_path):
    assert await statuses(released) == await statuses(released) == {"safe"}
    (copy,) = tmp_path.glob("stored-0001-*.db")
    assert await statuses(copy.replace(released)) == {"exposed"}


def test_new_keys_covers_a_database_that_was_restored_by_other_means(released, tmp_path):
    settings = {"DATABASE_URL": f"sqlite:///{released}", "ROUNDKEEPER_ENV_FILE": str(tmp_path / "none")}
    assert "new key: 8" in CliRunner().invoke(cli.main, ["new-keys"], env=settings).output
    assert asyncio.run(statuses(released)) == {"exposed"}
