"""Reading the `effect` of a server's own condition into the data that built-in conditions use."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from bot.dice import formula
from bot.engine.model.condition_rules import (
    UNIVERSAL_CONDITIONS,
    ConditionModifier,
    ConditionRules,
    Tick,
    TurnPhase,
)
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Condition
from bot.engine.model.text import listed
from bot.engine.parsing.attack_line import read_value
from bot.engine.parsing.names import fold, plain
from bot.engine.rules.ruleset import Ruleset

MAX_EFFECT = 300
MAX_MODIFIER = 99
EXAMPLE = "attack -2, defence -1, disadvantage, damage 1d4 fire start, no move"

# By tag: how a summary names the rolls, then the other ways to type them.
_ROLLS = {
    "attack": ("attacks", "attack rolls", "to hit"),
    "check": ("checks",),
    "save": ("saves", "saving throws"),
    "attacked": ("attacks against them", "attackers", "attacker"),
    "defence": ("defence", "defense", "ac"),
    "damage": ("damage dealt",),
}
_TAGS = {word: tag for tag, words in _ROLLS.items() for word in (tag, *words)}
_OWN_ROLLS = ("attack", "check", "save")
# By tag: what a summary says, then the other ways to type it after “no”.
_BANS = {
    "move": ("cannot move", "moves", "moving", "movement"),
    "attack": ("cannot attack", "attacks", "attacking", "strike"),
    "reaction": ("has no reactions", "reactions", "react"),
    "act": ("takes no actions", "action", "actions"),
    "turn": ("loses their turns", "turns"),
}
_BANNED = {word: tag for tag, (_, *words) in _BANS.items() for word in (tag, *words)}
_ADVANTAGE = {"advantage": 1, "adv": 1, "disadvantage": -1, "dis": -1}
_SIZE = rf"(?P<size>[+-] ?\d+|{'|'.join(_ADVANTAGE)})"
_ROLL = rf"(?P<roll>{'|'.join(_TAGS)})"
_MODIFIERS = (
    re.compile(rf"(?:{_ROLL} ?(?:have |has )?)?{_SIZE}"),
    re.compile(rf"{_SIZE} (?:on |to )?{_ROLL}"),
)
_TICK = re.compile(
    r"(?P<kind>damage|heal)(?:s|ing)? (?P<dice>d?\d.*?)(?: (?P<type>[a-z]{2,}))??"
    r"(?: at)? (?P<edge>start|end)(?: of turn)?"
)
_BAN = re.compile(r"(?:no|cannot|can't) (.+)")
_CLAUSE = re.compile(r'(?:"[^"]*"|[^,;])+')
_REMINDER = re.compile(r"reminder\b[ :]*(.*)", re.IGNORECASE)
_QUOTED_THEN_MORE = re.compile(r'"[^"]*" *([+-]?\w[^"]*)')
_MEANT_AS_RULE = re.compile(rf"[+-] ?\d|^(?:no|heal(?:s|ing)?|reminder|{'|'.join([*_TAGS, *_ADVANTAGE])})\b")


def has_own(rules: Ruleset, name: str) -> bool:
    """Tell whether a system gives this name a meaning of its own, which a server's would not replace."""
    if fold(name) in rules.conditions.replaceable:
        return False
    try:
        read = fold(rules.conditions.read(Condition(name)).name)
    except Refusal:
        return True
    return read != fold(name) or read in rules.conditions.table or read in UNIVERSAL_CONDITIONS


def read_effect(text: str, systems: Collection[Ruleset]) -> ConditionRules:
    """Read every clause, refusing any that would do nothing, and write the summary from the result."""
    if len(text) > MAX_EFFECT or len(text := plain(text.replace("\n", ","))) > MAX_EFFECT:
        raise Refusal(f"The effect is too long: the limit is {MAX_EFFECT} characters.")
    condition_rules, reminders = ConditionRules(""), list[str]()
    continues = False
    for clause in filter(None, map(str.strip, _CLAUSE.findall(text))):
        if found := _REMINDER.fullmatch(clause):
            if quoted := _QUOTED_THEN_MORE.fullmatch(found[1]):
                raise Refusal(f"“{quoted[1]}” comes after the reminder's quotes. Put a comma before it.")
            reminders.append(found[1].strip('" '))
            continues = not clause.endswith('"')
        elif continues and not _meant_as_rule(fold(clause).rstrip("."), systems):
            reminders[-1] += f", {clause}"
        else:
            condition_rules = _with_clause(condition_rules, fold(clause).rstrip("."), systems)
            continues = False
    if not all(reminders):
        raise Refusal("“reminder” needs its words, as in “reminder Must obey the caster”.")
    if not (sentences := [*_sentences(condition_rules), *reminders]):
        raise Refusal(f"The effect is empty. Write something like: {EXAMPLE}.")
    return replace(condition_rules, summary=" ".join(map(_as_sentence, sentences)), reminder=bool(reminders))


def _meant_as_rule(clause: str, systems: Collection[Ruleset]) -> bool:
    """Tell whether a clause after an unquoted reminder is a rule, rather than more of its words."""
    if _MEANT_AS_RULE.search(clause):
        return True
    try:
        _with_clause(ConditionRules(""), clause, systems)
    except Refusal:
        return False
    return True


def _as_sentence(words: str) -> str:
    stop = "" if words.endswith((".", "!", "?")) else "."
    return f"{words[0].upper()}{words[1:]}{stop}"


def _with_clause(
    condition_rules: ConditionRules, clause: str, systems: Collection[Ruleset]
) -> ConditionRules:
    if found := _BAN.fullmatch(clause):
        return replace(
            condition_rules,
            forbids=tuple(dict.fromkeys([*condition_rules.forbids, *_bans(found[1], systems)])),
        )
    if found := _TICK.fullmatch(clause):
        return replace(condition_rules, ticks=(*condition_rules.ticks, _tick(found, systems)))
    matches = (form.fullmatch(clause.replace(":", "")) for form in _MODIFIERS)
    if found := next(filter(None, matches), None):
        added = _modifiers(_TAGS.get(found["roll"], ""), found["size"])
        said = {(each.tags, bool(each.flat)) for each in condition_rules.modifiers}
        if any((each.tags, bool(each.flat)) in said for each in added):
            raise Refusal(f"“{clause}” changes a roll that the effect already changes that way. Keep one.")
        return replace(condition_rules, modifiers=(*condition_rules.modifiers, *added))
    if clause.startswith(("damage", "heal")):
        raise Refusal(
            f"I could not read “{clause}”. For each turn, say when: “damage 1d4 fire start” or “heal 2 end”. "
            "To change the damage that they deal, give a signed whole number: “damage +2”."
        )
    raise Refusal(
        f"I could not read “{clause}”. Separate effects with commas, as in: {EXAMPLE}. A modifier is attack, "
        "check, save, attackers, defence or damage, then a signed number. Words for the table go in quotes "
        "after “reminder”."
    )


def _modifiers(tag: str, size: str) -> list[ConditionModifier]:
    if size in _ADVANTAGE:
        if tag == "defence":
            raise Refusal(
                "Most systems roll no defence. Use “attackers advantage” or “attackers disadvantage”."
            )
        if tag == "damage":
            raise Refusal("Damage has no advantage. Give a number, as in “damage +2”.")
        return [
            ConditionModifier((each,), advantage=_ADVANTAGE[size]) for each in ((tag,) if tag else _OWN_ROLLS)
        ]
    flat = int(size.replace(" ", ""))
    if not tag:
        raise Refusal(f"Say what “{size}” changes, as in “attack {size}”.")
    if not 1 <= abs(flat) <= MAX_MODIFIER:
        raise Refusal(f"A modifier is from -{MAX_MODIFIER} to +{MAX_MODIFIER}, and not 0.")
    return [ConditionModifier((tag,), flat)]


def _tick(found: re.Match[str], systems: Collection[Ruleset]) -> Tick:
    heals, kind = found["kind"] == "heal", found["type"] or ""
    known = dict.fromkeys(each for rules in systems for each in rules.sheet.damage_types)
    if kind and heals:
        raise Refusal(f"Healing has no type. Leave out “{kind}”.")
    if kind and kind not in known:
        raise Refusal(f"“{kind}” is not a damage type. Choose from {listed(known, most=40)}.")
    dice = read_value(found["dice"])
    if formula(dice).mean <= 0:
        raise Refusal(f"In “{found[0]}”, the amount must be more than 0.")
    return Tick(TurnPhase(found["edge"]), dice, kind, heals)


def _bans(word: str, systems: Collection[Ruleset]) -> list[str]:
    if tag := _BANNED.get(word):
        # Some systems let a combatant with no actions still dodge, so reactions are named too.
        return [tag, "reaction"] if tag == "act" else [tag]
    actions = [action for rules in systems for action in rules.actions]
    if any(action.concedes and word == fold(action.name) for action in actions):
        raise Refusal(f"Anyone may always {word}, so a condition cannot forbid it.")
    named = [fold(action.name) for action in actions if word == fold(action.name)]
    if found := named or [fold(action.name) for action in actions if word in action.aliases]:
        return found
    raise Refusal(
        f"There is no action called “{word}”. After “no”, write move, attack, reaction, actions, turn, "
        "or an action that /act lists. Words for the table go in quotes after “reminder”."
    )


def _sentences(condition_rules: ConditionRules) -> Iterator[str]:
    by_size: dict[str, list[str]] = {}
    for each in condition_rules.modifiers:
        if each.flat:
            size = f"{each.flat:+} to"
        else:
            size = "advantage on" if each.advantage > 0 else "disadvantage on"
        by_size.setdefault(size, []).append(_ROLLS[each.tags[0]][0])
    yield from (f"{size} {listed(rolls)}" for size, rolls in by_size.items())
    for tick in condition_rules.ticks:
        change = f"heals {tick.dice}" if tick.heals else f"takes {tick.dice} {tick.type}".strip() + " damage"
        yield f"{change} as each of their turns {tick.phase}s"
    yield from (
        _BANS[tag][0] if tag in _BANS else f"cannot use {tag.title()}" for tag in condition_rules.forbids
    )
