"""Roll what a player typed."""

from collections.abc import Mapping

from bot.dice.advantage import Advantage
from bot.dice.errors import MAX_TOTAL, TOO_LARGE, CharacterNeeded, DiceError
from bot.dice.parser import parse, parse_cached
from bot.dice.randomness import Draw, Faces, from_faces, from_os, rationed
from bot.dice.reply import Outcome, fits, write_line, write_reply
from bot.dice.tree import Request, Tray


class Result:
    """What was rolled; `str()` is the reply in Discord markdown."""

    __slots__ = ("_outcomes", "total")

    def __init__(self, total: int, outcomes: list[Outcome]) -> None:
        self.total = total
        self._outcomes = outcomes

    @property
    def totals(self) -> list[int]:
        """The total of each roll, in order; `total` is their sum."""
        return [outcome[1] for outcome in self._outcomes]

    def __str__(self) -> str:
        if len(self._outcomes) == 1 and fits(line := write_line(self._outcomes[0])):
            return line
        return write_reply(self.total, self._outcomes)


def roll(
    text: str,
    *,
    faces: Faces | None = None,
    stats: Mapping[str, int] | None = None,
    advantage: Advantage = Advantage.BEST_OF_TWO,
) -> Result:
    """Roll the text, or raise DiceError."""
    request = parse_cached(text, advantage, None) if stats is None else parse(text, stats, advantage)
    draw = from_os if faces is None else from_faces(faces)
    if request.simple is None:
        return _roll_each(request, rationed(draw) if request.open_ended else draw)
    tray: Tray = []
    total = request.simple.roll(draw, tray)
    return Result(total, [(request.rolls[0], total, tray, None)])


def _roll_each(request: Request, draw: Draw) -> Result:
    outcomes: list[Outcome] = []
    in_all = 0
    for asked in request.rolls:
        for _ in range(asked.repeats):
            tray: Tray = []
            total = asked.tree.roll(draw, tray)
            if abs(total) > MAX_TOTAL:
                raise DiceError(TOO_LARGE)
            in_all += total
            outcomes.append((asked, total, tray, asked.target.roll(draw, tray) if asked.target else None))
    return Result(in_all, outcomes)


def check(text: str, stats: Mapping[str, int] | None = None) -> None:
    """Raise DiceError unless some rule system can roll the text."""
    parse(text, stats, Advantage.FLAT_THREE)


def uses_stats(text: str) -> bool:
    """Say whether rolling the text calls for a character."""
    try:
        check(text)
    except DiceError as error:
        return isinstance(error, CharacterNeeded)
    return False
