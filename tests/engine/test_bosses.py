"""The words that make a boss fight, in every system."""

import random

import pytest

from bot.engine.commands.gm_combatants import Reveal
from bot.engine.commands.gm_edit import EditCombatant
from bot.engine.model.refusals import Refusal
from bot.engine.parsing.sheets import read_sheet, require_legal, require_playable
from bot.engine.parsing.stat_line import write_stats
from bot.engine.readback.bosses import read_back_stats
from bot.services.servers.systems import BUILT_IN
from tests.drivers.engine import EngineDriver, broken, refused

CLAW = "Claw +50 5"
ZAP = "Zap: auto 5"


@pytest.fixture(params=BUILT_IN)
def rules(request):
    return BUILT_IN[request.param]


@pytest.fixture
def fight(rules):
    """Mira and Bram, who act after any NPC that `add` brings in."""
    house = {"order": "descending"} if "order" in rules.house_rules else {}
    driver = EngineDriver(rules, **house)
    faces = random.Random(1)
    driver.source = lambda _epoch, _roller, sides, _nth: faces.randint(min(5, sides), min(15, sides))
    for name, initiative in (("Mira", 2), ("Bram", 1)):
        driver.join(name, "hp 100", f"{CLAW}; {ZAP}; Smite: auto 8; Storm: enemies auto 8", dice=())
        driver.do(EditCombatant(name, f"initiative {initiative}"))
    return driver


def add(fight, name, stats, attacks=ZAP, initiative=20, **options):
    return fight.add(name, stats, attacks, initiative=initiative, **options)


def lost(fight):
    return [fight[name].taken for name in ("Mira", "Bram")]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("2 actions, 3 reactions", "actions 2, reactions 3"),
        ("2 actions per turn and 3 reactions a round", "actions 2, reactions 3"),
        ("Actions per round: 2", "actions 2"),
        ("arrives on round 3", "arrives 3"),
        ("reinforcements round 3", "arrives 3"),
        ("trap", "hazard"),
    ],
)
def test_the_plain_wordings_are_read_and_read_back(rules, typed, written):
    sheet = read_sheet(rules, typed)
    assert write_stats(sheet, rules.sheet) == written
    assert len(read_back_stats(rules, sheet)) == len(sheet.numbers)


def test_a_boss_takes_as_many_actions_as_its_sheet_says(fight):
    add(fight, "Boss", "hp 50, actions 2")
    fight.next()
    fight.attack("Boss", "Mira")
    fight.attack("Boss", "Bram")
    assert lost(fight) == [5, 5]
    with broken("no .*[aA]ction"):
        fight.attack("Boss", "Mira")


def test_a_boss_takes_as_many_reactions_as_its_sheet_says(fight):
    add(fight, "Boss", "hp 50, reactions 2", "Lash: when damaged, reaction, attacker auto 3", initiative=0)
    fight.next()
    for _ in range(3):
        fight.attack("Mira", "Boss", "Zap", overruled=True)
        if fight.questions:
            fight.defend("Boss", "Lash")
    assert lost(fight) == [6, 0]


@pytest.mark.parametrize(
    ("phase", "hp", "max_hp"),
    [("revive 4", 4, 5), ('become "Wraith" {hp 7 | Wail: auto 9}', 7, 7)],
)
def test_a_second_phase_comes_once(fight, phase, hp, max_hp):
    add(fight, "Boss", "hp 5", f"{ZAP}; Second phase: when downed, uses 1, {phase}", initiative=0)
    fight.next()
    fight.attack("Mira", "Boss", "Smite")
    assert (fight["Boss"].hp, fight.reader.max_hp(fight["Boss"])) == (hp, max_hp)
    assert fight.reader.victors() is None
    fight.hp("Boss", "-8")
    assert fight.reader.is_out(fight["Boss"])


def test_the_hp_of_a_second_form_is_secret_and_can_be_edited(fight):
    add(fight, "Boss", "hp 5", 'Phase 2: at 0 hp, once, become "Wraith" {hp 77 | Wail: auto 9}', initiative=0)
    fight.next()
    assert "77" not in fight.attack("Mira", "Boss", "Smite")
    fight.do(EditCombatant("Boss", "max hp 90, hp 90"))
    assert (fight["Boss"].hp, fight["Boss"].own_sheet["hp"]) == (90, 5)


def test_a_second_phase_with_no_limit_is_refused(rules):
    with pytest.raises(Refusal, match="never stay down"):
        require_playable(rules, read_sheet(rules, "hp 5", "Phase 2: when downed, revive 5"))


def test_a_hazard_acts_and_spares_its_own_side(fight):
    add(fight, "Rockfall", "hazard", "Rocks: enemies auto 5")
    add(fight, "Boss", "hp 50", initiative=0)
    fight.start_map()
    fight.next()
    fight.act("Rockfall", "Rocks")
    assert (lost(fight), fight["Boss"].hp) == ([5, 5], 50)


def test_a_hazard_is_no_target_and_keeps_no_fight_going(fight):
    add(fight, "Rockfall", "hazard", initiative=0)
    add(fight, "Boss", "hp 5", initiative=0)
    fight.next()
    for aim in (lambda: fight.attack("Mira", "Rockfall"), lambda: fight.hp("Rockfall", "-5")):
        with refused("is a hazard"):
            aim()
    assert "Rockfall" not in fight.act("Mira", "Storm")
    assert [who.name for who in fight.reader.victors()] == ["Mira", "Bram"]


def test_nothing_strikes_back_at_a_hazard(fight):
    fight.do(EditCombatant("Mira", "", "Spines: when damaged, attacker auto 2"))
    add(fight, "Blades", "hazard")
    fight.next()
    assert "Spines" not in fight.attack("Blades", "Mira")


def test_a_wave_is_secret_and_idle_until_its_round(fight):
    howl = "Howl: when fight starts, enemies auto 1; Grow: when turn starts, self temp 3"
    assert add(fight, "Wolf", "hp 7, arrives 2", howl, count=2) == ""
    assert "Wolf" not in fight.next() + fight.next()
    assert (lost(fight), fight["Wolf 1"].temp_hp) == ([0, 0], 0)
    assert "Wolf 1 and Wolf 2 arrive" in fight.next()
    assert (lost(fight), fight.acting) == ([2, 2], ["Wolf 1"])


def test_a_gm_can_call_a_wave_in_early(fight):
    add(fight, "Wolf", "hp 7, arrives 3", "Howl: when fight starts, enemies auto 1", initiative=0)
    fight.next()
    fight.do(Reveal("Wolf"))
    assert lost(fight) == [1, 1]
    fight.until("Wolf", 1)


def test_a_round_of_arrival_that_cannot_be_kept_is_refused(fight):
    add(fight, "Boss", "hp 50")
    fight.next()
    with refused("too late"):
        add(fight, "Wolf", "hp 7, arrives 1")
    with refused("first use /gm hide"):
        fight.do(EditCombatant("Boss", "arrives 3"))
    with refused("Only a GM's NPC"):
        fight.do(EditCombatant("Mira", "hazard"))


@pytest.mark.parametrize("word", ["hazard", "arrives 2", "actions 2", "reactions 2"])
def test_a_player_cannot_have_a_gms_words_even_through_a_creature(rules, word):
    if any(key.name == word.split()[0] for key in rules.sheet.keys):
        pytest.skip("The system counts this among every character's own stats.")
    preset = rules.sheet.presets[0]
    for stats, attacks in (
        (f"{preset.stats}, {word}", preset.attacks),
        (preset.stats, f'Shift: uses 1, become "Beast" {{hp 5, {word} | {ZAP}}}'),
    ):
        with pytest.raises(Refusal, match="Only a GM's NPC"):
            require_legal(rules, read_sheet(rules, stats, attacks))


@pytest.mark.parametrize("attacks", [ZAP, CLAW])
def test_a_group_spreads_its_attacks_evenly(fight, attacks):
    add(fight, "Bandit", "hp 9", attacks, count=3)
    fight.next()
    told = fight.attack("all Bandit", "Mira, Bram")
    while fight.questions:
        told += fight.defend(fight.questions[0][0])
    mira, bram = lost(fight)
    assert mira > bram > 0, told


def test_a_spread_follows_reach_on_a_map(fight):
    add(fight, "Bandit", "hp 9", "Jab: melee, auto 5", count=3)
    fight.start_map(Mira="A1", Bram="K10", **{"Bandit 1": "K9", "Bandit 2": "A2", "Bandit 3": "K11"})
    fight.next()
    fight.attack("all Bandit", "Mira, Bram")
    assert lost(fight) == [5, 10]


def test_a_spread_that_would_leave_a_target_out_is_refused(fight):
    add(fight, "Bandit", "hp 9", count=2)
    add(fight, "Guard", "hp 9", side="party", initiative=0)
    fight.next()
    with broken("Zap takes 1 target"):
        fight.attack("all Bandit", "Mira, Bram, Guard")


def test_a_groups_areas_each_take_every_target(fight):
    add(fight, "Mage", "hp 9", "Blast: area, auto 5", count=2)
    fight.next()
    fight.attack("all Mage", "Mira, Bram")
    assert lost(fight) == [10, 10]
