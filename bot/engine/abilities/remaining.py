"""What a combatant has left of its pools and uses, in words for cards and menus."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine.abilities import possessions, prices
from bot.engine.abilities.values import pool_label
from bot.engine.flow.reader import FightReader
from bot.engine.model.messages import Count, Text, msg
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant


def pools(reader: FightReader, who: Combatant) -> list[Text]:
    """Write each pool that does not count as health, such as `7/10 mana`."""
    return [
        msg("{left}/{most} {pool}", left=who.pools.get(pool, 0), most=most, pool=pool_label(who, pool))
        for pool, most in reader.max_pools(who).items()
        if most and pool not in reader.rules.health.lasting
    ]


def limits(reader: FightReader, who: Combatant, ability: Attack) -> Iterator[Text]:
    """Write how long an entry has to cool down, and how many uses it has left."""
    if wait := who.cooldowns.get(ability.id):
        yield f"ready in {wait}"
    for part in ability.all_parts():
        if (left := prices.uses_left(reader, who, replace(part, id=ability.id))) is not None:
            yield msg("{uses} left", uses=Count(left, "use"))


def to_pay_with(reader: FightReader, who: Combatant, ability: Attack) -> Iterator[Text]:
    """Write its `limits`, and what is in each pool that it takes from."""
    yield from limits(reader, who, ability)
    used = {cost.pool for cost in ability.costs} | ability.traits.keys()
    for cost in ability.costs:
        if item := possessions.item_called(who, cost.pool):
            used.discard(cost.pool)
            yield msg("{left} left", left=item.count)
    for pool in reader.max_pools(who):
        if pool in used:
            yield msg("{left} {pool} left", left=who.pools.get(pool, 0), pool=pool_label(who, pool))
