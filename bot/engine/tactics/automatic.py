"""Which NPCs play themselves, and when one of them has something to do."""

from msgspec.structs import replace

from bot.engine.flow.reader import FightReader
from bot.engine.model.state import Combatant, Fight, PendingQuestion, QuestionKind


def has_automatic_npcs(fight: Fight) -> bool:
    """Tell quickly whether any NPC plays itself, for good or for this turn."""
    return any(who.automatic or who.auto_turn == fight.turn for who in fight.combatants)


def is_automatic(reader: FightReader, who: Combatant) -> bool:
    """Tell whether an NPC plays itself. By default a summoned creature does if its summoner does."""
    if who.automatic is None and who.summoning and (summoner := reader.present.get(who.summoning.summoner)):
        return bool(summoner.automatic)
    return bool(who.automatic)


def plays_this_turn(reader: FightReader, who: Combatant) -> bool:
    """Tell whether the bot is in charge of an NPC at present."""
    fight = reader.fight
    if who.auto_turn == fight.turn:
        return True
    # Nobody is left to stop it once no player is standing, so it stops by itself.
    return is_automatic(reader, who) and who.manual_turn != fight.turn and _has_player_standing(reader)


def _has_player_standing(reader: FightReader) -> bool:
    return any(not who.npc and not reader.is_out(who) for who in reader.fight.combatants)


def question_due(reader: FightReader) -> PendingQuestion | None:
    """Find the oldest question that the bot answers for an NPC. Its fate is always left to a person."""
    fight = reader.fight
    if fight.paused or fight.ended:
        return None
    for pending in fight.questions:
        who, prompt = reader[pending.who], pending.prompt
        if (
            (who.auto_turn == fight.turn or is_automatic(reader, who))
            and prompt.kind in (QuestionKind.OWED, QuestionKind.OFFER)
            and not any(option.fatal for option in prompt.options)
            and pending.token not in fight.left_to_gms
        ):
            return pending
    return None


def _awaits_answer(fight: Fight) -> bool:
    return any(each.prompt.kind is QuestionKind.OWED for each in fight.questions)


def turn_due(reader: FightReader) -> Combatant | None:
    """Find the NPC whose turn the bot should play now, unless play is waiting for someone's answer."""
    fight = reader.fight
    if fight.paused or fight.ended or _awaits_answer(fight):
        return None
    for who in map(reader.__getitem__, fight.acting):
        if who.manual_turn == fight.turn and who.auto_turn != fight.turn:
            # Those who share its turn wait for the GM to finish it.
            return None
        if plays_this_turn(reader, who):
            return who
    return None


def is_waiting(reader: FightReader) -> bool:
    """Tell whether the turn is the bot's alone, and only someone's answer holds it up."""
    fight = reader.fight
    if not (fight.acting and _awaits_answer(fight)):
        return False
    return all(plays_this_turn(reader, reader[each]) for each in fight.acting)


def is_due(reader: FightReader) -> bool:
    """Tell whether the bot has an answer to give or a turn to play."""
    return has_automatic_npcs(reader.fight) and bool(question_due(reader) or turn_due(reader))


def leave_to_gms(reader: FightReader) -> None:
    """Hand the GMs whatever the bot would do next, so that it does not repeat what was just undone."""
    fight = reader.fight
    if not has_automatic_npcs(fight):
        return
    while pending := question_due(reader):
        fight.left_to_gms.append(pending.token)
    if who := turn_due(reader):
        who.manual_turn, who.auto_turn = fight.turn, None


def as_npcs_know_it(reader: FightReader) -> FightReader:
    """Give the fight without its hidden combatants, and without anything that picks out its dice."""
    fight, in_view = reader.fight, reader.in_view()
    known = replace(
        fight, combatants=in_view, salt=0, epoch=0, rolled={}, enrolled=0, tokens=0, unreported_events=[]
    )
    return FightReader(known, reader.rules, reader.meter)
