"""Running a simulation away from the event loop."""

import asyncio
from collections.abc import Mapping
from functools import partial

from bot.engine.model.condition_rules import ConditionRules
from bot.services.simulation.forecast import FIGHTS, Forecast, simulate
from bot.services.worker import Workers
from bot.storage.journal import FightSnapshot


async def simulate_in_halves(
    workers: Workers, member: int, snapshot: FightSnapshot, defined: Mapping[str, ConditionRules]
) -> Forecast:
    """Play half of the fights in each of two processes, since one is too slow for 500 long ones."""
    job = partial(simulate, snapshot.fight, snapshot.rules, defined, fights=FIGHTS // 2)
    # Both are waited for even if one refuses, so that the member's place is free in each afterwards.
    first, second = await asyncio.gather(
        workers.simulations.run(member, job),
        workers.more_simulations.run(member, job),
        return_exceptions=True,
    )
    if isinstance(first, BaseException):
        raise first
    if isinstance(second, BaseException):
        raise second
    first.add(second)
    return first
