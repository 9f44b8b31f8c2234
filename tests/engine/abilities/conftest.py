"""A small fight in which to try abilities."""

import pytest

from bot.rulesets.vadratha import VADRATHA
from tests.drivers.engine import EngineDriver


@pytest.fixture
def fight():
    """Start a fight of Mira and Bram against Orc and Wolf, in that order, with abilities for any of them.

    All have 30 HP and AC 10, and an attack called Club at +0 for 1d6.
    """

    def start(mira="", *, bram="", orc="", wolf="", begin=True, dice=()):
        table = EngineDriver(VADRATHA)
        table.join("Mira", "hp 30, ac 10, str 2, int 3, pool mana 10", f"Club +0 1d6; {mira}", dice=[20])
        table.join("Bram", "hp 30, ac 10", f"Club +0 1d6; {bram}", dice=[15])
        table.add("Orc", "hp 30, ac 10", f"Club +0 1d6; {orc}", initiative=10)
        table.add("Wolf", "hp 30, ac 10", f"Club +0 1d6; {wolf}", initiative=5)
        if begin:
            table.next(dice=dice)
        return table

    return start
