"""The posts made during a fight, kept for the story in its log.

They lie beside the journal, not in it. So a post is no step for an undo, does not count as playing for a
reminder, and is outside the seal and `fight.json`, which vouch only for sealed dice.
"""

from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import case, func, insert, select
from sqlalchemy.exc import IntegrityError

from bot.services.app import App
from bot.services.caller import Caller
from bot.services.posts.composing import Post
from bot.storage.database import Database
from bot.storage.journal import FightSnapshot
from bot.storage.tables import posts

MAX_BYTES_EACH = 500_000
MAX_BYTES = 3_000_000
# Onlookers stop sooner, so that they cannot use up the room of those who play.
MAX_BYTES_FOR_ONLOOKERS = 1_000_000
_LEAST_BYTES = 200


class StoredPost(NamedTuple):
    """A post as the channel saw it, and the journal entry that it followed."""

    after_seq: int
    username: str
    speaker: str
    text: str
    rolls: str


async def add_to_story(app: App, caller: Caller, post: Post, username: str) -> bool:
    """Keep a post with the fight under way, if there is one. Give False if the story has no room for it."""
    if (snapshot := await app.fights.find(caller)) is None:
        return True
    stored = StoredPost(snapshot.seq, username, post.speaker.name, post.text, "\n".join(post.rolls))
    size = max(len((stored.text + stored.rolls).encode()), _LEAST_BYTES)
    if not await _has_room(app.db, caller, snapshot, size):
        return False
    row = {"fight_id": snapshot.id, "user_id": caller.user, "named_by": post.speaker.named_by, "size": size}
    # The fight may have just been deleted.
    with suppress(IntegrityError):
        await app.db.write(insert(posts).values(**row, **stored._asdict()))
    return True


async def _has_room(database: Database, caller: Caller, snapshot: FightSnapshot, size: int) -> bool:
    own_size = case((posts.c.user_id == caller.user, posts.c.size), else_=0)
    sums = select(func.sum(posts.c.size).label("total"), func.sum(own_size).label("own")).where(
        posts.c.fight_id == snapshot.id
    )
    (used,) = await database.rows(sums)
    fighting = any(who.owner == caller.user for who in snapshot.fight.combatants)
    limit = MAX_BYTES if fighting or snapshot.reader.is_gm(caller.member) else MAX_BYTES_FOR_ONLOOKERS
    return bool((used.total or 0) + size <= limit and (used.own or 0) + size <= MAX_BYTES_EACH)


async def posts_of(database: Database, fight: int) -> list[StoredPost]:
    """List a fight's posts, oldest first."""
    columns = select(*posts.c[StoredPost._fields]).filter_by(fight_id=fight)
    return [StoredPost(**row._asdict()) for row in await database.rows(columns.order_by(posts.c.id))]
