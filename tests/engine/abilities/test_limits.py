"""The worst abilities are refused as they come in, or stop short in commands that nothing can refuse."""

from bot.dice.errors import MAX_TOTAL
from bot.engine.flow import fight_size
from bot.engine.flow.sealed_dice import sealed_source
from bot.engine.flow.work import MAX_DICE
from bot.engine.model.state import pack, unpack
from bot.engine.rules.conditions import MAX_CONDITIONS
from tests.drivers.engine import refused


def several(line, times):
    return "; ".join(f"Knack {chr(ord('a') + number)}: {line}" for number in range(times))


AURAS = several("passive, allies gives attack +1, save +1", 10)


def test_a_fight_holds_only_so_many_auras_and_a_creature_brings_no_more(fight):
    table = fight('Call: summon "Totem" {hp 1 | Hum: passive, allies gives attack +1}')
    table.add("Bard", "hp 9", AURAS, count=10, initiative=1)
    with refused("auras"):
        table.add("Piper", "hp 9", "Hum: passive, allies gives attack +1", initiative=1)
    assert "no room for its auras" in table.act("Mira", "Call")


def test_hidden_auras_never_turn_a_player_away(fight):
    table = fight()
    table.add("Bard", "hp 9", AURAS, count=10, initiative=1, hidden=True)
    assert "joins" in table.join("Piper", "hp 9", "Hum: passive, allies gives attack +1", dice=[1])


def test_passives_roll_no_more_than_a_command_s_dice_as_a_turn_starts(fight):
    table = fight()
    table.source = sealed_source(b"key")
    table.add("Well", "hp 9", several("passive, enemies gives heal 100d6 start", 20), count=10, initiative=1)
    assert "Too much is happening" in table.next()
    assert sum(table.fight.rolled.values()) <= MAX_DICE


def test_triggers_cannot_have_an_attack_on_their_holder_refused(fight):
    table = fight()
    table.source = sealed_source(b"key")
    table.add("Fan", "hp 9", several("when ally attacked, temp 100d6", 20), count=10, initiative=1)
    assert "Too much is happening" in table.attack("Mira", "Orc", "Club")


def test_enemies_abilities_put_only_so_many_conditions_on_anyone(fight):
    curse = (
        "when turn starts, enemies gives attack -1, then enemies gives save -1, then enemies gives check -1"
    )
    table = fight(bram=several(curse, 19))
    assert "Orc has no room for" in table.next()
    assert len(table["Orc"].conditions) == MAX_CONDITIONS


def test_dice_that_passives_add_cannot_have_an_attack_on_their_holder_refused(fight):
    table = fight(orc=several(", then ".join(["passive, gives attackers -100d6"] * 6), 19))
    table.source = sealed_source(b"key")
    assert "Too much is happening" in table.attack("Mira", "Orc", "Club")


def test_damage_that_is_doubled_again_and_again_can_be_stored(fight):
    table = fight(several(", then ".join(["passive, gives deals double"] * 4), 19))
    table.attack("Mira", "Orc", "Club", dice=[15, 1])
    assert unpack(pack(table.fight)).combatants[2].taken == MAX_TOTAL


def test_one_event_fires_only_so_many_triggers(fight):
    table = fight()
    table.add("Fan", "hp 9", several("when ally damaged, free, temp 1", 20), count=20, initiative=1)
    assert "Too many triggers" in table.hp("Orc", "-1")
    assert len(table.fight.questions[0].steps) == fight_size.MAX_TRIGGERS_AT_ONCE


def test_triggers_stop_adding_to_a_fight_that_has_outgrown_its_limit(fight, monkeypatch):
    table = fight(bram=several(f'when turn starts, enemies gives attack -1, reminder "{"x" * 150}"', 19))
    table.add("Rat", "hp 9", count=60, initiative=1)
    monkeypatch.setattr(fight_size, "MAX_STATE_BYTES", 0)
    assert "Too much is happening" in table.next()
    assert len(pack(table.fight)) < 250_000
