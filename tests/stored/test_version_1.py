"""A server's data as version 0.1.0 left it opens whole, and gives what it gave then.

That version wrote everything in `version-1.tar.xz`, so the archive must never change:

- `roundkeeper.db` has fights with every kind of step parked behind a question; duels with a request for
  every command that can wait for approval; two open challenges; ended, reopened, paused and damaged fights;
  hidden NPCs, a map and a bench; fights in which several members typed the same words; fights of Dora, who
  erased her data; and characters, kept wounds, drafts, macros, a bestiary, bans, a secret roll and server
  conditions.
- `backup.db` is what `roundkeeper backup` made of it.
- `fight-players.json` and `fight-gm.json` are the two logs of the fight that ended twice.
- `expected.json` has, for each fight, its state, cards, logs and end cards, the result of every answer, and
  the states that undo went back through. It also has what came of allowing each request and of pressing a
  control of each kind, and the text of the lists of characters, macros and the like.
"""

import json
from collections import Counter

import pytest

from bot.engine.model.refusals import RulesBroken
from bot.services.app import App
from bot.services.logs.verify import verify
from bot.services.privacy.erasure import erase
from bot.storage.backup import restore_from
from tests.drivers.services import running_app, traces
from tests.replay.adapter import state_words
from tests.replay.recording import changes
from tests.stored.archive import FILES, unpacked_into
from tests.stored.observing import (
    caller,
    current_fight,
    current_state,
    log_files,
    submit,
    try_answers,
    try_control,
    try_request,
    undo_everything,
)
from tests.stored.old_server import MEMBERS, OldServer

EXPECTED = json.loads(FILES["expected.json"])
FIGHTS = EXPECTED["fights"]
RUNNING = {name: fight for name, fight in FIGHTS.items() if not fight["state"]["ended"]}

# As version 0.1.0 called them. Its other two kinds, Question and DeathRuling, were only base classes.
STEP_KINDS = {
    *(
        "Aftermath",
        "BreathCheck",
        "CalledCheck",
        "Clash",
        "DeathAtMinusCon",
        "DeathSave",
        "Defence",
        "FatalFall",
    ),
    *("FreeAttack", "Interruption", "Opportunity", "Overexertion", "PoisonStage", "Provoked", "Release"),
    *("ResolveCheck", "SavingThrow", "SideEffect", "StayMounted", "Stunt", "Succumbing", "SustainPrompt"),
    *("ThirdFailure", "Upkeep"),
}
REQUEST_KINDS = {
    *(
        "/act",
        "/attack",
        "/condition add",
        "/condition remove",
        "/defend",
        "/gm check",
        "/gm fall",
        "/gm kill",
    ),
    *("/gm pause", "/gm remove", "/gm resume", "/gm set", "/gm skip", "/gm turn", "/hp", "/init end"),
    *(
        "/init join",
        "/map off",
        "/map place",
        "/map start",
        "/map terrain",
        "/move",
        "/undo",
        "answer button",
    ),
}

# Version 0.1.0 rolled these from a combatant's main run of dice, so a player could burn a bad die that an
# undo had shown. They now have runs of their own, and give the old results only when given the old faces.
FIGHTS_WITH_OTHER_DICE = ("waiting on BreathCheck, SideEffect, SustainPrompt", "waiting on StayMounted")
REQUEST_WITH_OTHER_DICE = "/hp"


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{unpacked_into(tmp_path)}"


@pytest.fixture
async def app(url):
    async with running_app(url) as app:
        yield app


@pytest.fixture
async def server(url):
    server = OldServer(url)
    await server.open()
    yield server
    await server.close()


def reads_alike(old, new):
    """Tell whether most of the shorter text is in the longer, since cards get reworded and gain lines."""
    if not old or not new:
        return old == new
    old_words, new_words = Counter(old.split()), Counter(new.split())
    return (old_words & new_words).total() >= 0.6 * min(old_words.total(), new_words.total())


def without_rollers(result):
    return [sides for _, sides, _, _ in result["dice"]], result["state"]


def old_faces(results):
    """Give a source of dice that shows the faces of these results, in order."""
    faces = iter([face for result in results for *_, face in result["dice"]])
    return lambda sides: next(faces)


def narration(log):
    return [
        (entry["command"], entry["dice"], [(each["text"], each.get("working")) for each in entry["events"]])
        for entry in log["entries"]
    ]


def test_the_archive_has_every_kind_of_parked_step_and_request():
    assert {step for fight in FIGHTS.values() for step in fight["parked steps"]} == STEP_KINDS
    assert {request["command"] for request in EXPECTED["requests"]} == REQUEST_KINDS


async def test_every_fight_stands_as_it_did(app):
    for name, fight in FIGHTS.items():
        assert await current_state(app, fight["channel"]) == fight["state"], name


async def test_combatants_have_the_same_conditions_numbers_and_actions_left(app):
    for name, fight in FIGHTS.items():
        changed = changes(fight["words"], state_words(await current_fight(app, fight["channel"])))
        if name == "honour duel":
            # It has no sheets, so the numbers of the blank one are no longer shown.
            changed = {key: words for key, words in changed.items() if not key.endswith(" numbers")}
        # Version 0.1.0 listed actions that could not be spent until a question was answered.
        assert all(words == ["a question to answer first"] for words in changed.values()), (name, changed)


async def test_both_logs_tell_the_same_story(app):
    for name, fight in FIGHTS.items():
        for view, reader in (("players", "Bystander"), ("gm", "Admin")):
            old, new = fight["logs"][view], await log_files(app, reader, fight["channel"])
            assert narration(new["file"]) == narration(old["file"]), (name, view)
            assert reads_alike(old["story"], new["story"]), (name, view)


async def test_every_answer_gives_the_same_dice_and_state(app):
    for name, fight in RUNNING.items():
        if name not in FIGHTS_WITH_OTHER_DICE:
            assert await try_answers(app, fight["channel"]) == fight["answers"], name


async def test_rolls_that_moved_to_another_run_give_the_same_state_for_the_same_faces(url):
    [request] = [each for each in EXPECTED["requests"] if each["command"] == REQUEST_WITH_OTHER_DICE]
    old = [answer for name in FIGHTS_WITH_OTHER_DICE for answer in FIGHTS[name]["answers"].values()]
    old.append(request["result"])
    app, new = App(url, old_faces(old)), []
    async with app.db:
        for name in FIGHTS_WITH_OTHER_DICE:
            new += (await try_answers(app, FIGHTS[name]["channel"])).values()
        new.append(await try_request(app, request))
    assert list(map(without_rollers, new)) == list(map(without_rollers, old))


async def test_undo_goes_back_through_the_same_states(app):
    for name, fight in RUNNING.items():
        assert await undo_everything(app, fight["channel"]) == fight["earlier states"], name


async def test_every_request_can_be_allowed_with_the_same_result(app):
    for request in EXPECTED["requests"]:
        if request["command"] != REQUEST_WITH_OTHER_DICE:
            assert await try_request(app, request) == request["result"], request["command"]


async def test_an_ended_fight_verifies_against_the_seal_on_its_end_card(app):
    ended = [fight for fight in FIGHTS.values() if fight["state"]["ended"]]
    assert len(ended) == 4
    for fight in ended:
        for reader in ("Bystander", "Gm"):
            log = (await log_files(app, reader, fight["channel"]))["file"]
            assert fight["end cards"][-1]["seal"] in verify(json.dumps(log).encode())


async def test_every_running_fight_can_be_ended_and_verified(app):
    for fight in RUNNING.values():
        seal = (await submit(app, "Admin", fight["channel"], "/init end")).entry.seal
        for reader in ("Bystander", "Admin"):
            log = (await log_files(app, reader, fight["channel"]))["file"]
            assert f"Log seal    {seal}" in verify(json.dumps(log).encode())


def test_logs_that_were_downloaded_then_still_verify():
    for card in (card for fight in FIGHTS.values() for card in fight.get("end cards", ())):
        for view in ("players", "gm"):
            assert card["seal"] in verify(json.dumps(card[view]).encode())
    for file in ("fight-players.json", "fight-gm.json"):
        assert FIGHTS["ended twice"]["end cards"][-1]["seal"] in verify(FILES[file])


async def test_a_backup_restores_every_fight(tmp_path):
    await restore_from(unpacked_into(tmp_path, "backup.db"), f"sqlite:///{tmp_path}/restored.db")
    async with running_app(f"sqlite:///{tmp_path}/restored.db") as app:
        for name, fight in FIGHTS.items():
            assert await current_state(app, fight["channel"]) == fight["state"], name
        # Version 0.1.0 played on with a backup's dice key, which may have been shown since. Now the key is
        # replaced, so the result of an answer cannot be compared.
        channel = FIGHTS["a called check"]["channel"]
        await submit(app, "Ana", channel, "/defend")
        assert (await current_state(app, channel))["questions"] == []


async def test_a_damaged_fight_is_recovered(app):
    channel = EXPECTED["damaged"]["channel"]
    await app.fights.recover(caller("Gm", channel))
    assert await current_state(app, channel) == EXPECTED["damaged"]["last sound state"]


async def test_kept_wounds_come_into_the_next_fight(server):
    channel = EXPECTED["challenge channel"]
    await server.give("Gm", channel, "init start")
    await server.give("Ana", channel, "init join", character="Mira")
    state = await current_state(server.bot.app, channel)
    [mira] = state["order"]
    assert (
        state[f"{mira} hp"]
        == FIGHTS["ended"]["state"][f"{id_of('Mira', 'ended')} hp"]
        < state[f"{mira} max hp"]
    )


def id_of(combatant, fight):
    state = FIGHTS[fight]["state"]
    return next(each for each in state["order"] if state[f"{each} name"] == combatant)


async def test_the_tracker_and_the_gm_view_read_as_they_did(server):
    for name, fight in RUNNING.items():
        tracker = (await server.give("Bystander", fight["channel"], "init show")).public.text
        view = (await server.give("Admin", fight["channel"], "gm view")).private.text
        assert reads_alike(fight["tracker"], tracker), (name, fight["tracker"], tracker)
        assert reads_alike(fight["gm view"], view), (name, fight["gm view"], view)
        assert "Skulker" not in tracker


async def test_characters_macros_npcs_and_bans_are_listed_as_they_were(server):
    for page in EXPECTED["pages"]:
        seen = await server.give(page["member"], page["channel"], page["command"], **page["options"])
        assert reads_alike(page["text"], seen.messages[0].text), (page, seen)


def without_later_abilities(state, as_released):
    """Leave out the abilities that presets have gained since."""
    return {
        fact: [name for name in value if name in as_released[fact]] if fact.endswith(" attacks") else value
        for fact, value in state.items()
    }


async def test_every_old_control_works_or_says_how_to_get_a_fresh_one(server):
    for control in EXPECTED["controls"]:
        old, new = control["result"], await try_control(server, control)
        if "older version" in new["text"]:
            assert "/" in new["text"], control
            continue
        if control["id"].startswith("preset:"):
            new["state"] = without_later_abilities(new["state"], old["state"])
        assert new["state"] == old["state"], control
        if control["id"].startswith("move:") and old["opens a form"]:
            # Version 0.1.0 asked for the cell in a form, where now there is a panel.
            assert "and then a cell" in new["text"], new["text"]
            continue
        assert new["opens a form"] == old["opens a form"], control
        if old["text"].startswith("**Grapple whom?**"):
            # Version 0.1.0 offered the targets, and refused whichever was chosen.
            assert "needs a free hand" in new["text"]
        else:
            assert reads_alike(old["text"], new["text"]), (control, new["text"])


async def test_an_erased_member_stays_erased(app):
    assert await traces(app, MEMBERS["Dora"], "Zenobia", "Zweihander", "Zounds") == {}


async def test_a_member_who_erases_their_data_now_leaves_none_in_the_old_rows(app):
    assert await traces(app, MEMBERS["Ana"], "Mira", "For the north", "En garde")
    await erase(app, caller("Ana", 0))
    assert await traces(app, MEMBERS["Ana"], "Mira", "For the north", "En garde") == {}


async def test_erasing_a_member_leaves_other_members_combatants_alone(app):
    """Ana's Mira has attacks called Greatsword and Wolf. Ben's Bo has stowed his own Greatsword."""
    fight, mira = FIGHTS["colliding words"], id_of("Mira", "colliding words")
    await erase(app, caller("Ana", 0))
    states = [await current_state(app, fight["channel"]), *await undo_everything(app, fight["channel"])]
    for old, new in zip([fight["state"], *fight["earlier states"]], states, strict=True):
        assert [fact for fact in changes(old, new) if not fact.startswith(f"{mira} ")] == []


async def test_erasing_a_member_leaves_other_members_words_in_the_log(app):
    """Ana's note was “50”, and the GM set Bo's initiative to 50."""
    await erase(app, caller("Ana", 0))
    for name in ("colliding words", "colliding words, ended"):
        story = (await log_files(app, "Gm", FIGHTS[name]["channel"]))["story"]
        for words in ("initiative 50", "Wolf joins", "Greatsword"):
            assert words in FIGHTS[name]["logs"]["gm"]["story"]
            assert words in story


async def test_a_removed_player_who_erases_their_data_still_needs_approval_to_rejoin(app):
    await erase(app, caller("Cleo", 0))
    sheet = ["agi 4, vit 2", "Bow moderate ranged"]
    with pytest.raises(RulesBroken):
        await submit(
            app, "Cleo", FIGHTS["colliding words"]["channel"], "/init join", name="Cleo", sheet=sheet
        )
