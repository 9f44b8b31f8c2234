"""A member's fight dice, counted from the journals when they ask, so that play stores nothing more."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct

from bot.engine.flow.sealed_dice import DiceStream, Die
from bot.pictures.chart import draw_faces
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.fights.history import newest_fights
from bot.services.records.fairness import DieRolls
from bot.services.records.results import players_characters
from bot.storage.entries import Unreadable, read_compressed

DIE_SIZES = (20, 12, 10, 8, 6, 4)
MAX_FIGHTS = 1000
_NEWEST_FIGHTS = newest_fights(MAX_FIGHTS)

# How many times each face came up, by the die's sides and the face.
FaceCounts = Counter[tuple[int, int]]


class Luck(NamedTuple):
    """A member's dice in one server."""

    # The size that they asked about, which the chart shows unless they have rolled none.
    chosen: DieRolls
    chart: bytes
    # The other sizes that they have rolled.
    others: list[DieRolls]
    fights: int


class _EntryDice(Struct):
    """The one part of a journal's entry that is needed here."""

    dice: list[Die]


_decode_dice = msgspec.msgpack.Decoder(_EntryDice).decode


def _count_faces(entries: Sequence[bytes], combatants: Collection[int]) -> FaceCounts:
    # Dice rolled in hiding have a negated roller, and so are left out.
    rollers = {stream.roller(who) for stream in DiceStream for who in combatants}
    # An undo gives dice back, and rolling them again repeats them exactly, so a set holds each just once.
    # Those never rolled again still count, since it is mostly bad rolls that get undone.
    dice = {
        die
        for entry in entries
        for die in read_compressed(_decode_dice, entry).dice
        if die.sides in DIE_SIZES and die.roller in rollers
    }
    return Counter((die.sides, die.face) for die in dice)


async def _faces_in(app: App, fight: int, member: int) -> FaceCounts:
    with suppress(Unreadable):
        snapshot = await app.fights.journal.by_id(fight)
        characters = players_characters(snapshot.fight) if snapshot else []
        if snapshot and (theirs := {who.id for player, who in characters if player == member}):
            rows = await app.fights.journal.rows(snapshot)
            job = partial(_count_faces, [entry for *_, entry in rows.rows], theirs)
            return await app.workers.luck.call(job, small=rows.small)
    return Counter()


async def luck_of(app: App, caller: Caller, sides: int) -> Luck:
    """Count the dice of the caller's characters, one fight at a time, and chart those of one size."""
    counts: FaceCounts = Counter()
    with_dice = 0
    with app.workers.luck.reserve(caller.user):
        for fight in await app.db.rows(_NEWEST_FIGHTS, {"guild": caller.guild, "user": caller.user}):
            found = await _faces_in(app, fight.id, caller.user)
            counts += found
            with_dice += bool(found)
        by_size = {size: DieRolls([counts[size, face] for face in range(1, size + 1)]) for size in DIE_SIZES}
        chosen = by_size.pop(sides)
        chart = await asyncio.to_thread(draw_faces, chosen.counts) if chosen.number else b""
    return Luck(chosen, chart, [rolls for rolls in by_size.values() if rolls.number], with_dice)
