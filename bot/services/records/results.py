"""How a fight went for each player's character, kept apart from the fight so that it outlasts the log."""

from enum import StrEnum

from sqlalchemy import delete, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.flow.reader import FightReader
from bot.engine.model.state import NOBODY, Combatant, Fight
from bot.storage.journal import FightSnapshot
from bot.storage.tables import results


class FightResult(StrEnum):
    """How a fight went for one combatant. The values are stored."""

    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"
    UNDECIDED = "undecided"


def players_characters(fight: Fight) -> list[tuple[int, Combatant]]:
    """List the players' characters, each with the member who brought it, whoever a GM has handed it to."""
    found = []
    for who in (*fight.combatants, *fight.bench):
        if fight.duel and not who.npc:
            found.append((who.owner, who))
        elif who.entrance:
            found.append((who.entrance.member, who))
    return [(member, who) for member, who in found if member != NOBODY]


def _result(reader: FightReader, who: Combatant, ended_by: int | None) -> FightResult:
    fight = reader.fight
    # Anyone can open a fight, and its GM can make it go any way that they like.
    if not (fight.duel or fight.opened_by_staff):
        return FightResult.UNDECIDED
    if who.removed or (fight.duel and any(not each.npc for each in fight.bench)):
        return FightResult.UNDECIDED
    if all(
        other.side == who.side or other.hidden or other.is_hazard
        for other in (*fight.combatants, *fight.bench)
    ):
        return FightResult.UNDECIDED
    victors = reader.victors()
    if victors is None:
        return _result_by_forfeit(reader, who, ended_by)
    if not victors:
        return FightResult.DRAWN
    return FightResult.WON if victors[0].side == who.side else FightResult.LOST


def _result_by_forfeit(reader: FightReader, who: Combatant, ended_by: int | None) -> FightResult:
    """Give a duel to whoever ended it without consent, which only an opponent's long absence allows."""
    fight = reader.fight
    if ended_by is None or not fight.is_duellist(ended_by) or fight.paused:
        return FightResult.UNDECIDED
    if any(each.owner == NOBODY for each in fight.combatants):
        return FightResult.UNDECIDED
    return FightResult.WON if who.owner == ended_by else FightResult.LOST


async def write(
    connection: AsyncConnection, before: FightSnapshot, after: FightSnapshot, at: int, ended_by: int | None
) -> None:
    """Store a result for each character who fought in a fight that has just ended."""
    # A fight that was already decided stays so, even if a last death save brings the loser round.
    reader = after.reader if before.reader.victors() is None else before.reader
    fight = reader.fight
    if not fight.round or fight.is_honour_duel:
        return
    rows = [
        {
            "guild_id": after.guild,
            "fight_id": after.id,
            "combatant": who.id,
            "user_id": member,
            "character_id": who.character,
            "at": at,
            "duel": fight.duel is not None,
            "result": _result(reader, who, ended_by),
        }
        for member, who in players_characters(fight)
        if who.id in reader.present or who.left_in_round
    ]
    if rows:
        await connection.execute(insert(results), rows)


async def withdraw(connection: AsyncConnection, snapshot: FightSnapshot) -> None:
    """Delete the results of a fight that has been reopened."""
    await connection.execute(delete(results).filter_by(guild_id=snapshot.guild, fight_id=snapshot.id))
