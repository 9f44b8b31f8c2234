"""The table behind `/settings`: what each setting means, the values it takes, and where it is kept."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from bot.engine.names import fold, pick
from bot.engine.refusals import Refusal
from bot.engine.ruleset import HouseRule, Ruleset
from bot.engine.text import counted
from bot.rulesets.registry import RULESETS
from bot.services.caller import Caller
from bot.services.servers import Settings

NONE = "none"
_MINUTES = {"day": 1440, "hour": 60, "minute": 1}
_LONGEST_REMINDER = 30 * _MINUTES["day"]


class Setting(NamedTuple):
    """One setting. `put` reads what was typed, or refuses."""

    name: str
    summary: str
    values: tuple[str, ...]
    get: Callable[[Settings], str]
    put: Callable[[Settings, str], Settings]


def find_system(text: str) -> Ruleset:
    """Find a rule system by its key or its title."""
    by_title = {fold(rules.title): rules for rules in RULESETS.values()}
    return by_title.get(fold(text)) or RULESETS[pick(text, RULESETS, "system")]


def house_value(rule: HouseRule, text: str) -> str:
    """Read a value for a house rule."""
    if not rule.numeric:
        return pick(text, rule.values, "value")
    if not re.fullmatch("[0-9]{1,2}", fold(text)):
        raise Refusal("That setting takes a whole number from 0 to 99.")
    return str(int(fold(text)))


def _word(field: str, summary: str, *values: str) -> Setting:
    def put(settings: Settings, text: str) -> Settings:
        return replace(settings, **{field: pick(text, values, "value")})

    return Setting(field, summary, values, lambda settings: getattr(settings, field), put)


def _gm_role(roles: Mapping[int, str]) -> Setting:
    def put(settings: Settings, text: str) -> Settings:
        if fold(text) == NONE:
            return replace(settings, gm_role=None)
        mentioned = re.fullmatch(r"(?:<@&)?([0-9]+)>?", text.strip())
        if mentioned and int(mentioned[1]) in roles:
            return replace(settings, gm_role=int(mentioned[1]))
        return replace(
            settings, gm_role=pick(text.strip().removeprefix("@"), roles, "role", roles.__getitem__)
        )

    def get(settings: Settings) -> str:
        return NONE if settings.gm_role is None else roles.get(settings.gm_role, "a deleted role")

    summary = "Members with this role are staff, and GMs of every fight."
    return Setting("gm_role", summary, (NONE, *roles.values()), get, put)


def _channel_system(caller: Caller) -> Setting:
    def put(settings: Settings, text: str) -> Settings:
        others = {
            channel: key for channel, key in settings.channel_systems.items() if channel != caller.channel
        }
        own = {} if fold(text) in ("inherit", NONE) else {caller.channel: find_system(text).key}
        return replace(settings, channel_systems=others | own)

    summary = "The default system of this channel and its threads."
    return Setting(
        "channel_system",
        summary,
        ("inherit", *RULESETS),
        lambda settings: settings.channel_systems.get(caller.channel, "inherit"),
        put,
    )


def _put_reminder(settings: Settings, text: str) -> Settings:
    if fold(text) in ("off", NONE, "0"):
        return replace(settings, reminder=0)
    found = re.fullmatch(r"([0-9]{1,5}) ?(d|days?|h|hrs?|hours?|m|mins?|minutes?)", fold(text))
    minutes = next(
        (int(found[1]) * size for unit, size in _MINUTES.items() if found and unit[0] == found[2][0]), 0
    )
    if not 0 < minutes <= _LONGEST_REMINDER:
        raise Refusal("Give a time of up to 30 days, such as “90 minutes”, “12 hours” or “2 days”, or “off”.")
    return replace(settings, reminder=minutes)


def _get_reminder(settings: Settings) -> str:
    minutes = settings.reminder
    whole = (counted(minutes // size, unit) for unit, size in _MINUTES.items() if minutes % size == 0)
    return next(whole) if minutes else "off"


def _house_rule(rules: Ruleset, name: str) -> Setting:
    rule = rules.house_rules[name]

    def put(settings: Settings, text: str) -> Settings:
        chosen = settings.house.get(rules.key, {}) | {name: house_value(rule, text)}
        return replace(settings, house=settings.house | {rules.key: chosen})

    def get(settings: Settings) -> str:
        return settings.house_rules(rules)[name]

    return Setting(f"{rules.key}.{name}", rule.summary, rule.values, get, put)


def all_settings(caller: Caller, roles: Mapping[int, str]) -> Iterator[Setting]:
    """List every setting, given the server's roles by id."""
    yield _gm_role(roles)
    yield _word("system", "The server's default rule system.", *RULESETS)
    yield _channel_system(caller)
    yield _word("starters", "Who may start fights and duels.", "anyone", "staff")
    yield _word("approval", "Whether staff must approve a sheet before it can fight.", "off", "on")
    times = ("off", "1 hour", "12 hours", "1 day", "3 days")
    yield Setting(
        "reminder", "Ping once when a fight has waited this long.", times, _get_reminder, _put_reminder
    )
    summary = "What happens when as long again passes: nothing, default answers, or those and a skipped turn."
    yield _word("after_reminder", summary, "wait", "answer", "skip")
    for rules in RULESETS.values():
        for name in rules.house_rules:
            yield _house_rule(rules, name)


def find_setting(text: str, caller: Caller, roles: Mapping[int, str]) -> Setting:
    """Find a setting by name; a house rule can go without its system, and spaces do for underscores."""
    known = list(all_settings(caller, roles))
    wanted = re.sub("[ -]", "_", fold(text))
    unprefixed = [
        each for each in known if wanted in (each.name.partition(".")[2], each.name.replace(".", "_"))
    ]
    return unprefixed[0] if len(unprefixed) == 1 else pick(wanted, known, "setting", lambda each: each.name)
