"""What all commands share."""

from collections.abc import Mapping
from functools import cache
from typing import ClassVar, NamedTuple, Self

from msgspec.structs import fields, replace

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import Step
from bot.engine.model.events import EventKind
from bot.engine.model.messages import Name, Text, joined, msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant, Fight
from bot.engine.model.text import clean

MAX_NOTE = 300
TURN_OVER = "That turn is already over. /init show brings up the current one."
NO_DICE = "An honour duel keeps only the turn order. Switch with /duel and mode: dice."
# The least and the most that each option may be, in whichever command has it.
LIMITS = {
    "amount": (-9999, 9999),
    "distance": (0, 9999),
    "rounds": (0, 999),
    "dc": (0, 999),
    "initiative": (-99, 999),
}
# Fields that no member typed, and that would mean nothing to one.
_BOOKKEEPING = ("turn", "at", "sharing", "member", "paused")


class CommandOption(NamedTuple):
    """An option that a command describes for itself: its help text and, for a number, its least and most."""

    description: str
    limits: tuple[int, int] | None = None


DISTANCE_OPTION = CommandOption("How far away, if it matters and there is no map", LIMITS["distance"])


class Command(Step, frozen=True, kw_only=True, tag="Command"):
    """A member's request. It is a step, so that it can be stored while it waits for a GM's word."""

    # The slash command that it stands for.
    title: ClassVar[str]
    # The fields that its slash command takes as they are, by name.
    plain_options: ClassVar[Mapping[str, CommandOption]] = {}
    # Its options may hold secrets.
    secret: ClassVar[bool] = False
    # It belongs in the server's audit trail.
    audited: ClassVar[bool] = False
    # What it means depends on whose turn it is.
    depends_on_turn: ClassVar[bool] = False
    # It needs no sheets, so an honour duel takes it.
    allowed_in_honour_duel: ClassVar[bool] = False
    # Duellists can give it during a pause, having no GM to lift one.
    allowed_while_paused: ClassVar[bool] = False
    # A fight could be stuck or lost without it, so no limit on work or size refuses it.
    essential: ClassVar[bool] = False

    # The turn in which it was meant, if it must not outlive that turn.
    turn: int | None = None

    def check_allowed(self, editor: FightEditor) -> None:
        """Refuse if the fight has moved on or is closed to this member, or a number is out of bounds."""
        fight = editor.fight
        if fight.ended:
            raise Refusal("That fight is over. Start another with /init start.")
        if self.turn is not None and self.turn != fight.turn:
            raise Refusal(TURN_OVER)
        if fight.paused and not editor.by_gm and not (fight.duel and self.allowed_while_paused):
            if fight.duel:
                raise Refusal("The fight is paused until you agree to /gm resume.")
            raise Refusal("The fight is paused until a GM uses /gm resume.")
        if fight.is_honour_duel and not self.allowed_in_honour_duel:
            raise Refusal(NO_DICE)
        for option, (low, high) in _limits_of(type(self)):
            if not low <= (getattr(self, option) or 0) <= high:
                raise Refusal(f"“{option}” must be from {low:,} to {high:,}.")

    def pinned(self, fight: Fight) -> Self:
        """Tie the command to the current turn, so that approving it later cannot change its meaning."""
        return replace(self, turn=fight.turn) if self.depends_on_turn else self

    def describe(self, reader: FightReader) -> Text:
        """Write the command out, for whoever is asked to allow it. This is shown, and never stored."""
        parts: list[Text] = [self.title]
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name not in _BOOKKEEPING and isinstance(value, int | str) and value != field.default:
                is_id = isinstance(value, int) and field.name in ("target", "attacker", "actor", "who")
                parts += [f"{field.name}:", Name(int(value)) if is_id else clean(str(value))]
        return joined(parts, " ")

    def details(self, reader: FightReader) -> list[str]:
        """Give any more lines that whoever is asked to allow it should read. Everyone can see them."""
        return []


@cache
def _limits_of(kind: type[Command]) -> list[tuple[str, tuple[int, int]]]:
    own = {name: option.limits for name, option in kind.plain_options.items() if option.limits}
    return [(name, limits) for name, limits in (own | LIMITS).items() if name in kind.__struct_fields__]


def read_note(note: str) -> str:
    """Tidy a member's free text."""
    note = clean(note)
    if len(note) > MAX_NOTE:
        raise Refusal(f"A note is at most {MAX_NOTE} characters.")
    return note


def say_note(editor: FightEditor, who: Combatant, note: str) -> None:
    """Narrate what a member typed with an attack or an action."""
    if note := read_note(note):
        editor.say(msg("{who}: “{note}”", who=who, note=editor.typed(note)), kind=EventKind.QUOTE)
