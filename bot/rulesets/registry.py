"""Every system that the bot runs. The first is the default."""

from bot.engine.ruleset import Ruleset
from bot.rulesets.vadratha import VADRATHA

RULESETS: dict[str, Ruleset] = {rules.key: rules for rules in (VADRATHA,)}
DEFAULT_SYSTEM = next(iter(RULESETS))
