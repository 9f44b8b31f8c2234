"""What a new character needs: room, a free name, and sometimes the approval of staff."""

from collections.abc import Sequence

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.text import counted
from bot.engine.parsing.names import appearance
from bot.engine.rules import growth
from bot.engine.rules.growth import Grant
from bot.engine.rules.ruleset import Ruleset
from bot.services.characters.character import Character, Hold
from bot.services.servers.settings import MAX_CHARACTERS, ServerSettings
from bot.storage.tables import new_id


def require_room(owned: Sequence[Character], names: Sequence[str], settings: ServerSettings) -> None:
    """Refuse new characters that clash by name, or that are too many."""
    require_free_names(owned, names)
    in_play, most = sum(each.is_active for each in owned), settings.max_characters
    if most and in_play + len(names) > most:
        raise Refusal(
            f"This server allows {counted(most, 'character')} each, and you have {in_play}. "
            "Use /character delete, or ask staff to retire one."
        )
    if len(owned) + len(names) > MAX_CHARACTERS:
        raise Refusal(
            f"You can keep {MAX_CHARACTERS} characters in a server. Use /character delete to make room."
        )


def require_free_names(owned: Sequence[Character], names: Sequence[str]) -> None:
    """Refuse names that look like each other, or like those of the member's other characters."""
    taken = {appearance(each.name) for each in owned}
    for name in names:
        if appearance(name) in taken:
            raise Refusal(
                f"You already have a character called {name}. Use /character edit, or another name."
            )
        taken.add(appearance(name))


def new_character(name: str, rules: Ruleset, sheet: Sheet, former: set[str]) -> Character:
    """Make a character that has yet to be saved, given the member's `former_names`."""
    grant = growth.grant_for(rules.sheet, sheet)
    return Character(new_id(), name, rules, sheet, grant=grant, hold=hold_for(name, grant, former))


def hold_for(name: str, grant: Grant | None, former: set[str]) -> Hold | None:
    """Say why a new character must wait for staff, if it must."""
    if appearance(name) in former:
        return Hold.FORMER_NAME
    return Hold.GROWN if grant else None
