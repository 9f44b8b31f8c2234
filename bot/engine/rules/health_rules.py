"""What a rule system decides about damage, healing and running out of HP."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from bot.engine.flow.editor import FightEditor
from bot.engine.model.attacks import DamageDealt
from bot.engine.model.messages import Text
from bot.engine.model.state import Combatant
from bot.engine.rules import damage, health


class HealthRules(ABC):
    """The defaults take damage straight off HP, and leave only 0 HP for the system to settle."""

    # The pools that count as health, and the conditions that are wounds. Both carry over with HP,
    # so the system's data on such a condition must hold no id of a combatant or an attack.
    lasting: tuple[str, ...] = ()

    def reduce(
        self, editor: FightEditor, who: Combatant, parts: Sequence[DamageDealt]
    ) -> Sequence[DamageDealt]:
        """Take the system's flat reductions off a blow, type by type. Abilities' multipliers come after."""
        return parts

    def take_damage(self, editor: FightEditor, who: Combatant, parts: Sequence[DamageDealt]) -> bool:
        """Apply one blow, which may be of several types, and tell whether `go_down` must follow."""
        health.lose_hp(editor, who, damage.merged(parts))
        return who.hp <= 0

    @abstractmethod
    def go_down(self, editor: FightEditor, who: Combatant) -> None:
        """Apply the rules for having no HP left."""

    def heal(self, editor: FightEditor, who: Combatant, amount: int, breakdown: Text) -> None:
        """Apply healing to someone who is not dead."""
        health.gain_hp(editor, who, amount, breakdown)

    def hp_edited(self, editor: FightEditor, who: Combatant, before: int) -> None:
        """Follow up a GM's edit of HP, which is neither damage nor healing."""
        if who.hp <= 0:
            health.go_down(editor, who)
