"""Commands that broke a rule, kept until a GM or the opponent in a duel allows or refuses them."""

from collections.abc import Container, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from sqlalchemy import delete, func, insert, select, update

from bot.engine.commands.base import Command
from bot.engine.commands.undo import MOVED_ON, Undo
from bot.engine.flow.reader import Member
from bot.engine.flow.steps import unpack_step
from bot.engine.model.messages import Renderer
from bot.engine.model.refusals import BrokenRule, Refusal, RulesBroken
from bot.engine.model.state import Fight, pack
from bot.services.caller import Caller
from bot.services.fights.runner import CommandResult, FightRunner
from bot.services.servers.settings import audit_line
from bot.storage.database import Database, StorageUnavailable
from bot.storage.journal import FightSnapshot
from bot.storage.tables import new_id, requests

MAX_REQUESTS = 50
# Rules are worded for whoever gave the command, so those of a GM may hold secrets and cannot be posted.
_NOW_A_GM = "Whoever gave that command is now a GM of this fight, and can give it again without asking."


class ApprovalRequest(NamedTuple):
    """A command, and the rules that it breaks."""

    id: int
    snapshot: FightSnapshot
    user: int
    command: Command
    # Only their keys are stored, since a sentence may hold another member's words.
    rules: Sequence[BrokenRule]
    # Whether its card has been posted for everyone to see.
    asked: bool = False


def approvers(fight: Fight, asker: int) -> list[int]:
    """List who is asked: the opponent in a duel, and otherwise the GMs."""
    return [member for member in fight.duel.members if member != asker] if fight.duel else fight.gms


class Approvals:
    """Stores requests, and decides each afresh when it is allowed."""

    def __init__(self, database: Database, fights: FightRunner) -> None:
        self._db = database
        self._fights = fights

    async def hold(self, caller: Caller, command: Command, rules: Sequence[BrokenRule]) -> ApprovalRequest:
        """Keep a refused command, in place of any of the caller's that they never asked about."""
        snapshot = await self._fights.running(caller)
        request = ApprovalRequest(new_id(), snapshot, caller.user, command.pinned(snapshot.fight), rules)
        row = {"id": request.id, "command": pack(request.command), "rules": _keys(rules), "asked": False}
        mine = {"fight_id": snapshot.id, "user_id": caller.user}
        await self._db.commit(
            delete(requests).filter_by(**mine, asked=False), insert(requests).values(**mine, **row)
        )
        return request

    async def get(self, caller: Caller, request: int) -> ApprovalRequest:
        """Load a request of the fight in the caller's channel."""
        snapshot = await self._fights.find(caller)
        row = await self._db.first(select(requests).where(requests.c.id == request))
        if row is None or snapshot is None or row.fight_id != snapshot.id:
            raise Refusal(
                "That request has been settled or replaced. Give the command again if you still want it."
            )
        try:
            keys, command = msgspec.json.decode(row.rules, type=list[str]), unpack_step(row.command)
        except msgspec.DecodeError:
            raise Refusal("That request is damaged. Give the command again if you still want it.") from None
        rules = [BrokenRule(key, "") for key in keys]
        return ApprovalRequest(row.id, snapshot, row.user_id, command, rules, row.asked)

    async def ask(self, caller: Caller, request_id: int) -> ApprovalRequest:
        """Put the caller's own request to those who can allow it, once, with the rules that it breaks now."""
        request = await self.get(caller, request_id)
        if request.user != caller.user:
            raise Refusal("That request is another member's.")
        open_ones = (
            select(func.count())
            .select_from(requests)
            .where(requests.c.asked)
            .filter_by(fight_id=request.snapshot.id, user_id=caller.user)
        )
        if (await self._db.rows(open_ones))[0][0] >= MAX_REQUESTS:
            raise Refusal(
                f"You have {MAX_REQUESTS} requests waiting in this fight. Withdraw one with Refuse."
            )
        if request.snapshot.reader.is_gm(caller.member):
            raise Refusal(_NOW_A_GM)
        rules = await self._fights.decider.rules_broken(
            caller, request.snapshot, request.command, caller.member
        )
        if not rules:
            raise Refusal("That no longer breaks a rule. Give the command again.")
        unasked = update(requests).filter_by(id=request.id, asked=False)
        if not (await self._db.write(unasked.values(asked=True, rules=_keys(rules)))).rowcount:
            raise Refusal("You have already asked.")
        return request._replace(rules=rules, asked=True)

    async def would_undo(self, request: ApprovalRequest) -> list[str]:
        """List what players were told of each command that a request would take back, newest first."""
        if not isinstance(request.command, Undo):
            return []
        if request.command.at != request.snapshot.fight.step:
            raise Refusal(MOVED_ON)
        past = await self._fights.journal.rewind(request.snapshot, request.command.steps)
        return [Renderer({}).render(each.headline) for each in past if each.headline]

    async def allow(
        self, caller: Caller, request_id: int, banned: Container[int] = ()
    ) -> CommandResult | ApprovalRequest:
        """Carry out a request despite the rules on its card. If it breaks others, give it to show again."""
        async with self._fights.locks["request", request_id]:
            request = await self.get(caller, request_id)
            _require_approver(caller, request)
            if request.user in banned:
                raise Refusal("The member who asked has been banned since, so that cannot be allowed.")
            asker = caller.member if request.user == caller.user else Member(request.user)
            as_request = caller._replace(idempotency_key=request.id)
            shown = {rule.key for rule in request.rules}
            try:
                outcome = await self._fights.submit(
                    as_request, request.command, request.snapshot.id, allowed_for=asker, shown=shown
                )
            except RulesBroken as broken:
                if request.asked and request.snapshot.reader.is_gm(asker):
                    raise Refusal(_NOW_A_GM) from None
                return await self._reissue(request, broken.rules)
            # The command is committed and must be announced; its id stops a leftover row applying again.
            with suppress(StorageUnavailable):
                await self._close(caller, request)
        return outcome

    async def _reissue(self, request: ApprovalRequest, rules: Sequence[BrokenRule]) -> ApprovalRequest:
        """Give a request new rules and a new id, so that a second click on its old card cannot allow them."""
        renewed = request._replace(id=new_id(), rules=rules)
        stored = update(requests).filter_by(id=request.id)
        await self._db.write(stored.values(id=renewed.id, rules=_keys(rules)))
        return renewed

    async def _close(self, caller: Caller, request: ApprovalRequest) -> None:
        line = f"allowed {request.command.title} at the request of"
        noted = [audit_line(caller, line, request.user)] if request.user != caller.user else []
        await self._db.commit(delete(requests).where(requests.c.id == request.id), *noted)

    async def refuse(self, caller: Caller, request_id: int) -> ApprovalRequest:
        """Turn a request down, or withdraw one's own."""
        async with self._fights.locks["request", request_id]:
            request = await self.get(caller, request_id)
            if request.user != caller.user:
                _require_approver(caller, request)
            await self._db.write(delete(requests).where(requests.c.id == request.id))
        return request


def _keys(rules: Sequence[BrokenRule]) -> str:
    return msgspec.json.encode([rule.key for rule in rules]).decode()


def _require_approver(caller: Caller, request: ApprovalRequest) -> None:
    fight = request.snapshot.fight
    if not request.snapshot.reader.is_gm(caller.member) and caller.user not in approvers(fight, request.user):
        raise Refusal(f"That is for {'the opponent' if fight.duel else 'a GM of this fight'} to decide.")
