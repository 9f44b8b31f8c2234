"""What `/init log` holds for each viewer."""

import io
import json
import zipfile

import pytest
from markdown_it import MarkdownIt

from bot.engine.commands import gm_combatants, hp_and_conditions, joining, lifecycle, undo
from bot.engine.commands.attack import MakeAttack
from bot.engine.commands.gm_roles import SetCoGm
from bot.engine.commands.gm_turns import Pause
from bot.engine.model.digests import compact
from bot.rulesets.registry import RULESETS
from bot.services.logs import fight_log
from bot.services.logs.verify import verify
from tests.drivers.services import ANA, GM, caller, do, files, log_of, running_app, skirmish

VADRATHA = RULESETS["vadratha"]
each_system = pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)


async def _players_files(rules, *, haunted):
    async with running_app() as app:

        async def in_secret(*commands):
            for command in commands if haunted else ():
                await do(app, GM, command)

        foe = rules.sheet.foe
        await skirmish(app, rules)
        await in_secret(joining.AddNpcs("Lurker", foe.stats, foe.attacks, hidden=True))
        await do(app, GM, hp_and_conditions.ChangeHp("Foe", "-1d2"))
        await do(app, GM, undo.Undo())
        await in_secret(
            hp_and_conditions.ChangeHp("Lurker", "-1d2"),
            undo.Undo(),
            hp_and_conditions.AddCondition("Lurker", "Hex"),
        )
        await do(app, GM, hp_and_conditions.ChangeHp("Ben", "-1d2"))
        await do(app, GM, undo.Undo(fresh_dice=True))
        await in_secret(hp_and_conditions.ChangeHp("Lurker", "-1d2"))
        await do(app, GM, lifecycle.NextTurn())
        await in_secret(gm_combatants.Kill("Lurker"))
        return await files(app, ANA), await files(app, GM)


@each_system
async def test_a_hidden_combatant_changes_not_one_byte_of_the_players_files(rules):
    haunted, for_gm = await _players_files(rules, haunted=True)
    assert haunted == (await _players_files(rules, haunted=False))[0]
    assert all(b"Lurker" in content for content in for_gm.values())


@each_system
async def test_the_summary_withholds_an_npcs_numbers_from_players(rules):
    async with running_app() as app:
        await skirmish(app, rules)
        await do(app, GM, hp_and_conditions.AddCondition("Foe", "Hexed"))
        fight = (await app.fights.running(caller(GM))).fight
        public, full = await log_of(app, ANA), await log_of(app, GM)
    assert (public["format"], public["system"], public["round"]) == (1, rules.key, 1)
    assert [who["name"] for who in public["combatants"]] == [who.name for who in fight.combatants]
    assert public["turn"] == next(who.name for who in fight.combatants if who.id == fight.acting[0])
    for who, shown, known in zip(fight.combatants, public["combatants"], full["combatants"], strict=True):
        assert (shown["hp"], known["hp"]) == (None if who.npc else who.hp, who.hp)
        assert (shown["max_hp"] is None, "hexed" in shown["conditions"]) == (who.npc, who.npc)


async def test_no_file_holds_the_salt_or_a_key_still_in_use():
    async with running_app() as app:
        await skirmish(app, VADRATHA)
        first = (await do(app, GM, lifecycle.EndFight())).snapshot
        second = (await app.fights.reopen(caller(GM))).snapshot
        for user in (GM, ANA):
            for content in (await files(app, user)).values():
                assert first.key.hex().encode() in content
                assert second.key.hex().encode() not in content
                assert compact(second.key.hex()).encode() not in content
                assert str(second.fight.salt).encode() not in content


async def test_the_story_has_rounds_rolls_overrides_and_undos():
    async with running_app() as app:
        await skirmish(app, VADRATHA)
        hurt = await do(app, GM, hp_and_conditions.ChangeHp("Ana", "-1d4"))
        await do(app, GM, undo.Undo())
        await do(app, GM, Pause(True))
        story = (await files(app, ANA))["fight.md"].decode()
    assert "\n## Round 1\n" in story
    assert f"1d4 [{hurt.entry.dice[0].face}]" in story
    for words in ("~~ (undone)", "↩️ Undone: ", "⚖️ The fight is paused", "## As it stands"):
        assert words in story


async def test_a_change_of_gms_outlasts_an_undo_and_is_not_struck_out():
    async with running_app() as app:
        await skirmish(app, VADRATHA)
        await do(app, GM, Pause(True))
        await do(app, GM, SetCoGm(77))
        await do(app, GM, undo.Undo(2))
        story = (await files(app, ANA))["fight.md"].decode()
    assert "- ⚖️ ~~The fight is paused~~ (undone)\n- ⚖️ The fight gains a GM\n" in story


@pytest.mark.parametrize(
    "words",
    ["<img src=x> &amp;", "[1](//a.bc) ![2](b)", "# **a** _b_ `c` ~~d~~", "1. a", "- a", "[1]: a", "\\*a\\*"],
)
async def test_a_members_words_show_as_typed(words):
    async with running_app() as app:
        await skirmish(app, VADRATHA, ana=words)
        attack = MakeAttack("Foe", attacker=words, note=words)
        await app.fights.submit(caller(GM), attack, allowed_for=caller(ANA).member)
        story = (await files(app, ANA))["fight.md"].decode()
    blocks = MarkdownIt().enable("strikethrough").parse(story)
    shown = [part.content for block in blocks for part in block.children or () if part.type == "text"]
    # A note keeps its italics, whose words the parser gives apart.
    assert f"{words}: “{words.replace('_b_', 'b')}”" in "".join(shown)


async def test_a_log_too_large_to_upload_is_zipped(monkeypatch):
    async with running_app() as app:
        await skirmish(app, VADRATHA)
        await do(app, GM, lifecycle.EndFight())
        plain = await files(app, ANA)
        monkeypatch.setattr(fight_log, "MAX_UPLOAD", len(plain["fight.json"]))
        bundle = zipfile.ZipFile(io.BytesIO((await files(app, ANA))["fight.zip"]))
    assert {name: bundle.read(name) for name in bundle.namelist()} == plain
    assert json.loads(plain["fight.json"])["proof"]["seal"] in verify(bundle.read("fight.json"))
