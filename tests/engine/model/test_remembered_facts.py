"""What is worked out once about an attack or a sheet must never go stale."""

from msgspec.structs import replace

from bot.engine.model.sheet import Attack, Damage, Sheet, once_per_attack
from bot.engine.model.state import pack

SWORD = Attack("Sword", damage=(Damage("1d8"),))


def test_a_changed_copy_of_an_attack_is_asked_afresh():
    asked = []

    @once_per_attack
    def name_of(attack):
        asked.append(attack.name)
        return attack.name

    assert (name_of(SWORD), name_of(SWORD), SWORD.rolls_to_hit) == ("Sword", "Sword", True)
    changed = replace(SWORD, name="Wave", auto=True)
    assert (name_of(changed), changed.rolls_to_hit) == ("Wave", False)
    assert asked == ["Sword", "Wave"]


def test_a_sheet_knows_its_stored_size_and_stores_nothing_that_it_remembers():
    sheet = Sheet(attacks=(replace(SWORD),))
    stored = pack(sheet)
    assert sheet.attacks[0].harms
    assert sheet.packed_size == len(stored)
    assert pack(sheet) == stored
