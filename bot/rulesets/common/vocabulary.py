"""Words that several systems' sheets and situations share."""

from bot.engine.model.attacks import BLOCKED
from bot.engine.model.condition_rules import RuleBasis
from bot.engine.model.sheet_rules import SheetKey
from bot.engine.rules.tables import Situation

DAMAGE_TYPES = (
    *("slashing", "piercing", "bludgeoning", "fire", "water", "earth", "wind", "radiant", "dark"),
    *("psychic", "poison", "force", "lightning"),
)
# For systems that leave damage types to the table.
ANY_DAMAGE_TYPE = (*DAMAGE_TYPES, "acid", "bleed", "cold", "holy", "ice", "necrotic", "sonic", "thunder")

WALLS = {
    BLOCKED: Situation(
        "A wall is in the way. The map works this out; “no blocked” overrides it.", basis=RuleBasis.RULING
    )
}

AC = SheetKey(
    "ac", unlikely=range(-99, -2), hint="A dash before the number makes it negative, so leave it out."
)
