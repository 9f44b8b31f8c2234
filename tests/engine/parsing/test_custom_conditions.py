"""A server's own conditions: how they are read, and that each kind of effect changes play in every system."""

import pytest

from bot.engine.commands.gm_combatants import CallCheck
from bot.engine.model.refusals import Refusal, RulesBroken
from bot.engine.parsing.custom_conditions import EXAMPLE, has_own, read_effect
from bot.engine.viewer import Viewer
from bot.rulesets.registry import RULESETS
from tests.drivers.engine import EngineDriver, broken, refused

every_system = pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)


def effect(text):
    return read_effect(text, RULESETS.values())


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (
            EXAMPLE,
            (
                "-2 to attacks. -1 to defence. Disadvantage on attacks, checks and saves. "
                "Takes 1d4 fire damage as each of their turns starts. Cannot move."
            ),
        ),
        ("save +1, check +1, damage +2", "+1 to saves and checks. +2 to damage dealt."),
        ("attackers advantage", "Advantage on attacks against them."),
        ("heal 2 end, no turn", "Heals 2 as each of their turns ends. Loses their turns."),
        ("no actions", "Takes no actions. Has no reactions."),
        ("deals +1d4 fire, speed half", "+1d4 fire to damage dealt. Has half speed."),
        ("no hold action", "Cannot use Hold Action."),
        ("reminder Obey Mira, always, attack -1", "-1 to attacks. Obey Mira, always."),
        ('reminder "Afraid, no looking back!"', "Afraid, no looking back!"),
    ],
)
def test_the_summary_is_written_from_the_effect(text, summary):
    assert effect(text).summary == summary


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("ATTACK −2;  Defense: – 1.", "attack -2, defence -1"),
        ("-2 to attacks\nAC-1,", "attack -2, defence -1"),
        ("disadvantage on saving throws", "save disadvantage"),
        ("damage 1d4 + 1 Fire at start of turn", "damage 1d4+1 fire start"),
        ("can’t move, no movement", "no move"),
        ("attack -2 defence -1", "attack -2, defence -1"),
        ("defence advantage", "attackers disadvantage"),
        ("resist fire, cold", "takes half from fire, takes half from cold"),
        ("no full defence", "no full defense"),
    ],
)
def test_an_effect_reads_the_same_however_it_is_typed(typed, clean):
    assert effect(typed) == effect(clean)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (" , ", "empty"),
        ("atack -2", "could not read “atack -2”"),
        ("attack 2", "signed number"),
        ("reminder Obey, atack -2", "could not read “atack -2”"),
        ("reminder", "needs its words"),
        ("-2", "Say what"),
        ("attack +0", "not 0"),
        ("attack +100", "to \\+99"),
        ("attack -2, attack -1", "Keep one"),
        ("advantage, save disadvantage", "Keep one"),
        ("attack half", "signed number"),
        ("damage advantage", "no advantage"),
        ("damage 1d4", "say when"),
        ("damage +str", "no sheet"),
        ("damage 1d4 cheese end", "not a damage type"),
        ("damage 0 end", "more than 0"),
        ("damage 5000 end", "at most 999"),
        ("heal 2 fire end", "no type"),
        ("no singing", "no action called “singing”"),
        ("no surrender", "always surrender"),
        ("x" * 301, "limit is 300"),
    ],
)
def test_no_clause_is_silently_ignored(text, why):
    with refused(why):
        effect(text)


def test_a_system_owns_its_conditions_under_every_name_that_it_reads():
    assert all(
        has_own(RULESETS["runes"], name) for name in ("Sick", "sickened", "persistent fire", "surrendered")
    )
    assert not has_own(RULESETS["vadratha"], "sick")


def hexed(rules, text, bearer="Ana"):
    """Begin a fight on Ana's turn, with one of the two under the effect. Every d20 shows 10, and others 2."""
    engine = EngineDriver(rules)
    engine.source = lambda _epoch, _roller, sides, _nth: 10 if sides == 20 else 2
    engine.defined = {"hexed": effect(text)}
    for name, initiative in (("Ana", 20), ("Bob", 10)):
        engine.add(
            name,
            "hp 90, public" + ", ac 12" * (rules.key != "raldamain"),
            "Axe +5 1d8+1",
            initiative=initiative,
            side=name,
        )
    engine.next()
    engine.add_condition(bearer, "Hexed")
    return engine


def health(engine, name):
    return engine[name].hp + engine[name].pools.get("vitality", 0)


def wound(engine):
    """Let Ana attack Bob, and give the damage and what was told."""
    before, told = health(engine, "Bob"), engine.attack("Ana", "Bob")
    return before - health(engine, "Bob"), told


@every_system
@pytest.mark.parametrize(
    ("text", "bearer"), [("attack -9", "Ana"), ("defence +9", "Bob"), ("attackers -9", "Bob")]
)
def test_a_modifier_turns_a_hit_into_a_miss_and_the_card_says_so(rules, text, bearer):
    assert wound(hexed(rules, "reminder Nothing"))[0] > 0
    damage, told = wound(hexed(rules, text, bearer))
    assert damage == 0
    assert "Hexed" in told


@every_system
def test_a_damage_modifier_adds_to_a_hit(rules):
    assert wound(hexed(rules, "damage +2"))[0] == wound(hexed(rules, "reminder Nothing"))[0] + 2


@every_system
@pytest.mark.parametrize(
    ("text", "bearer", "declared"),
    [("advantage", "Ana", 1), ("disadvantage", "Ana", -1), ("attackers advantage", "Bob", 1)],
)
def test_advantage_on_attacks_is_the_systems_own(rules, text, bearer, declared):
    told = hexed(rules, text, bearer).attack("Ana", "Bob")
    by_hand = hexed(rules, "reminder Nothing").attack("Ana", "Bob", advantage=declared)
    assert "Hexed" in told
    assert by_hand.startswith(told.replace("target Hexed", "declared").replace("Hexed", "declared"))


def called(rules, text, kind, dc=10):
    engine = hexed(rules, text)
    return engine.do(CallCheck("Ana", rules.sheet.default_save, dc, kind == "save"))


@every_system
@pytest.mark.parametrize(("kind", "other"), [("check", "save"), ("save", "check")])
def test_checks_and_saves_each_take_their_own_modifier_and_bare_disadvantage(rules, kind, other):
    assert "fails" in called(rules, f"{kind} -3", kind, 9)
    assert "passes" in called(rules, f"{other} -3", kind, 9)
    assert "Hexed" in called(rules, "disadvantage", kind)


@every_system
@pytest.mark.parametrize(("text", "change"), [("damage 1d4+1 fire", -3), ("heal 2", 2)])
def test_damage_and_healing_come_at_the_stated_edge(rules, text, change):
    for phase, turns in (("start", [change, change]), ("end", [0, change])):
        engine = hexed(rules, f"{text} {phase}", "Bob")
        engine.hp("Bob", "-20")
        before = health(engine, "Bob")
        for expected in turns:
            engine.next()
            assert health(engine, "Bob") - before == expected


@every_system
@pytest.mark.parametrize("text", ["no attack", "no actions"])
def test_a_ban_stops_attacks(rules, text):
    with broken("while Hexed"):
        hexed(rules, text).attack("Ana", "Bob")


@every_system
@pytest.mark.parametrize("text", ["no move", "no actions"])
def test_a_ban_stops_moves(rules, text):
    hexed(rules, "no attack").act("Ana", "move", amount=1)
    with broken("while Hexed"):
        hexed(rules, text).act("Ana", "move", amount=1)


@every_system
def test_no_reaction_stops_what_is_done_off_turn(rules):
    engine = hexed(rules, "no reaction", "Bob")
    with broken("while Hexed"):
        engine.attack("Bob", "Ana")
    engine.next()
    assert "Axe" in engine.attack("Bob", "Ana")


@every_system
def test_no_turn_passes_over_the_bearer(rules):
    engine = hexed(rules, "no turn", "Bob")
    engine.next()
    assert (engine.acting, engine.fight.round) == (["Ana"], 2)


@every_system
def test_a_reminder_shows_on_the_bearers_turn(rules):
    engine = hexed(rules, "reminder Obey Mira")
    for view in (Viewer(engine.reader).fight(new_turn=True), Viewer(engine.reader).fight(rows=5)):
        assert view.turns[0].reminders == ("Hexed: Obey Mira.",)


@every_system
def test_any_action_can_be_forbidden_by_name(rules):
    for action in (each for each in rules.actions if each.name != "Surrender"):
        engine = hexed(rules, f"no {action.name}")
        target = "Bob" if action.target else None
        notes = action.notes(engine.reader, engine["Ana"]) if action.notes else ()
        with pytest.raises(Refusal) as refusal:
            engine.act(
                "Ana", action.name, target, amount=1 if action.amount else None, note=next(iter(notes), "x")
            )
        # A final refusal, such as having nothing to release, also stops it.
        assert "while Hexed" in str(refusal.value) or not isinstance(refusal.value, RulesBroken), action.name
