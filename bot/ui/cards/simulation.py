"""The card of `/gm simulate`."""

from collections.abc import Sequence

from bot.dice import escape
from bot.engine.model.text import counted
from bot.engine.view import CombatantView
from bot.services.simulation.forecast import FIGHTS, MAX_ROUNDS, Forecast
from bot.ui.components import Card, clip, divider, fitted, text

_TACTIC = (
    "-# Everyone plays as **Auto** would, in the present turn order. The map is ignored, so an area takes "
    "every enemy. Players who plan together will do better."
)


def forecast_card(combatants: Sequence[CombatantView], forecast: Forecast) -> Card:
    """Show a GM how a fight is likely to go."""
    sides = sorted(forecast.wins.items(), key=lambda each: -each[1])
    draws = (("Nobody left standing", forecast.wipeouts), ("Stalemate", forecast.stalemates))
    endings = [
        *(f"{escape(side)}: {_chance(forecast, wins)}" for side, wins in sides),
        *(f"{label}: {_chance(forecast, count)}" for label, count in draws if count),
    ]
    names = {who.id: escape(who.name) for who in combatants}
    fallen = sorted(forecast.downs.items(), key=lambda each: -each[1])
    downs = [f"{names[who]}: {_share(forecast, count)}" for who, count in fallen]
    unused = [clip(escape(f"{who}: {', '.join(names)}"), 300) for who, names in forecast.unused.items()]
    played = counted(forecast.played, "simulated fight")
    blocks = [
        text(f"### Who wins, over {played}\n{fitted(endings, 1000)}{_length(forecast)}"),
        divider(),
        text(f"**Down by the end**\n{fitted(downs, 1300)}"),
        *([divider(), text(f"**Never used**\n{fitted(unused, 700)}")] if unused else []),
        divider(),
        text("\n".join([*_caveats(combatants, forecast), _TACTIC])),
    ]
    return Card(blocks)


def _share(forecast: Forecast, count: int) -> str:
    """Write a whole percentage, never rounding away an outcome that did happen."""
    whole = round(100 * count / forecast.played)
    return f"{min(max(whole, 1), 99) if 0 < count < forecast.played else whole}%"


def _chance(forecast: Forecast, count: int) -> str:
    return f"**{_share(forecast, count)}** ± {100 * forecast.margin(count):.1f}"


def _length(forecast: Forecast) -> str:
    if not forecast.rounds:
        return ""
    early, usual, late = map(forecast.ended_by, (0.1, 0.5, 0.9))
    spread = f", and mostly in rounds {early} to {late}" if early < late else ""
    return f"\nIt typically ends in round **{usual}**{spread}."


def _caveats(combatants: Sequence[CombatantView], forecast: Forecast) -> list[str]:
    notes = ["± is the margin of error in percentage points, at 95% confidence."]
    if forecast.played < FIGHTS:
        notes.append(f"There was time for only {forecast.played} of the usual {FIGHTS} fights.")
    if forecast.stalemates:
        notes.append(f"A stalemate is a fight still undecided after {MAX_ROUNDS} more rounds.")
    if any(who.hidden for who in combatants):
        notes.append("Hidden NPCs fight in the open from the start.")
    return [f"-# {' '.join(notes)}"]
