"""`push` and `pull`. Being moved costs nothing and provokes nothing."""

from bot.engine.flow.editor import FightEditor
from bot.engine.map import positions
from bot.engine.model.attacks import AttackUse
from bot.engine.model.effects import ForcedMove
from bot.engine.model.messages import msg


def move(editor: FightEditor, use: AttackUse, effect: ForcedMove) -> None:
    """Move the target along the line from the user. With no map, only say so."""
    user, target, map_rules = editor[use.attacker], editor[use.target], editor.rules.map
    if user is target:
        editor.say(msg("{user} stays put", user=user), "Nobody can push or pull themselves.")
        return
    if not editor.seen_together(user, target):
        # The line of the move would point at whoever is hidden.
        editor.say(msg("{user} does not move {target}", user=user, target=target), "One of them is hidden.")
        return
    template = (
        "{user} pulls {target} {distance} closer"
        if effect.pulls
        else "{user} pushes {target} {distance} away"
    )
    message = msg(template, user=user, target=target, distance=map_rules.write_distance(effect.distance))
    if editor.distance(user, target) is None:
        editor.say(message, "With no map, the table keeps track of where they are.")
        return
    editor.say(message)
    if route := positions.push(editor, user, target, effect.distance, pulls=effect.pulls):
        map_rules.after_forced_move(editor, target, route)
