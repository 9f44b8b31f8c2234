"""What the grammar makes of text: a flat list of phrases, each with its kind and its values."""

from enum import Enum, auto
from typing import Any, NamedTuple


class PhraseKind(Enum):
    """What a phrase says."""

    JOINER = auto()
    # “on a success” or “on a failure”, which is a joiner once it is known whose.
    SUCCESS = auto()
    OR = auto()
    WHEN = auto()
    WHEN_HP = auto()
    PASSIVE = auto()

    TRAIT = auto()
    MAIN_ACTION = auto()
    COOLDOWN = auto()
    SUSTAIN = auto()
    USES = auto()
    ONCE_A_TURN = auto()
    COST = auto()
    # A cost that names its pool first: “mana cost 2”.
    POOL_FIRST = auto()
    # The uses or the cooldown that each trigger repeats are one count.
    SHARED = auto()

    WHO = auto()
    MOST = auto()
    BURST = auto()
    # A burst for a group, and otherwise a range.
    WITHIN = auto()
    RANGE = auto()
    CONE = auto()
    RANDOM = auto()

    TO_HIT = auto()
    STAT = auto()
    SAVE = auto()
    DC = auto()
    HALF = auto()
    HITS = auto()
    AUTO = auto()
    ADVANTAGE = auto()
    IGNORES = auto()
    CHANCE = auto()
    IF_CONDITION = auto()
    IF_COMPARISON = auto()
    IF_SHARE_OF_HP = auto()
    IF_HALF_HP = auto()
    IF_QUESTION = auto()
    IF_ROLL = auto()

    DAMAGE = auto()
    # Damage after a plus sign, which needs other damage before it.
    MORE_DAMAGE = auto()
    DOUBLE_DAMAGE = auto()
    HEAL = auto()
    # A condition's name with no verb.
    CONDITION = auto()
    INFLICTS = auto()
    DURATION = auto()
    STRIKE = auto()
    PLUS = auto()
    PLUS_IF = auto()
    TEMP = auto()
    REVIVE = auto()
    RESTORE = auto()
    GIVES = auto()
    # Modifiers with no “gives” in front, such as “resist fire”.
    BARE_GIVES = auto()
    CLEANSE = auto()
    FORCED_MOVE = auto()
    FREE_MOVE = auto()
    INTERCEPT = auto()
    EXTRA = auto()
    REROLL = auto()
    CANCEL = auto()
    CREATURE = auto()
    NOTE = auto()

    VALUE = auto()
    ROUNDS = auto()
    FOR = auto()
    UNTIL = auto()
    # With a DC of its own.
    UNTIL_SAVED = auto()
    WHILE_TEMP_HP = auto()
    STACKS = auto()

    # These are found only inside other phrases.
    MODIFIER = auto()
    RESISTANCE = auto()
    REDUCTION = auto()
    TICK = auto()
    BAN = auto()
    TAUNTED = auto()
    SAFE_MOVES = auto()
    REMINDER = auto()
    FILTER = auto()
    OR_EVENT = auto()


class Phrase(NamedTuple):
    """A few words that say one thing."""

    kind: PhraseKind
    # The grammar's rule for each kind says what these are.
    values: tuple[Any, ...]
    text: str
    # Whether a comma, or the end of the text, comes next.
    ends_clause: bool

    @property
    def pattern(self) -> tuple[Any, ...]:
        """Its kind and then its values, for a `match` statement."""
        return (self.kind, *self.values)


EFFECT_KINDS = frozenset(
    {
        PhraseKind.DAMAGE,
        PhraseKind.MORE_DAMAGE,
        PhraseKind.HEAL,
        PhraseKind.INFLICTS,
        PhraseKind.STRIKE,
        PhraseKind.PLUS,
        PhraseKind.PLUS_IF,
        PhraseKind.DOUBLE_DAMAGE,
        PhraseKind.TEMP,
        PhraseKind.REVIVE,
        PhraseKind.RESTORE,
        PhraseKind.GIVES,
        PhraseKind.BARE_GIVES,
        PhraseKind.CLEANSE,
        PhraseKind.FORCED_MOVE,
        PhraseKind.FREE_MOVE,
        PhraseKind.INTERCEPT,
        PhraseKind.EXTRA,
        PhraseKind.REROLL,
        PhraseKind.CANCEL,
        PhraseKind.CREATURE,
        PhraseKind.NOTE,
    }
)
TEST_KINDS = frozenset(
    {
        PhraseKind.CHANCE,
        PhraseKind.IF_CONDITION,
        PhraseKind.IF_COMPARISON,
        PhraseKind.IF_SHARE_OF_HP,
        PhraseKind.IF_HALF_HP,
        PhraseKind.IF_QUESTION,
        PhraseKind.IF_ROLL,
    }
)
ENDING_KINDS = frozenset({PhraseKind.FOR, PhraseKind.UNTIL, PhraseKind.UNTIL_SAVED})
