"""Banning members from a server."""

from sqlalchemy import delete

from bot.engine.commands.base import read_note
from bot.engine.model.refusals import Refusal
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.servers.settings import audit_line, require_staff
from bot.storage.tables import bans


async def ban(app: App, caller: Caller, member: int, reason: str, *, manager: bool) -> None:
    """Shut a member out of the bot on this server. `manager` says whether they have Manage Server."""
    require_staff(caller, "ban members")
    if member == caller.user or manager:
        raise Refusal("You cannot ban yourself, or anyone with Manage Server.")
    if not (reason := read_note(reason)):
        raise Refusal("Give a reason. The member sees it whenever they try a command.")
    row = {"guild_id": caller.guild, "user_id": member, "reason": reason}
    await app.servers.apply(
        caller.guild, app.db.upsert(bans, row), audit_line(caller, f"banned, for “{reason}”,", member)
    )


async def unban(app: App, caller: Caller, member: int) -> None:
    """Lift a ban."""
    require_staff(caller, "lift bans")
    if member not in (await app.servers.get(caller.guild)).bans:
        raise Refusal("That member is not banned. /gm unban alone lists those who are.")
    lift = delete(bans).filter_by(guild_id=caller.guild, user_id=member)
    await app.servers.apply(caller.guild, lift, audit_line(caller, "lifted the ban on", member))
