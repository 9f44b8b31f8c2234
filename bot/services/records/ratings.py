"""Elo ratings (Arpad Elo, *The Rating of Chessplayers, Past and Present*, 1978) that rematches cannot raise.

All the duels between two members count as one game, scored as each one's share of the wins. So a thousand
wins over a friend are worth what one is. Even that game is rated only once both have met somebody else, so a
friend who is there only to lose is worth nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.services.records.character_record import WinsAndLosses
from bot.services.records.results import FightResult

FIRST_RATING = 1500
# Elo's K factor: the most that one opponent can give or take.
MOST_PER_OPPONENT = 32
OPPONENTS_FOR_A_RANK = 2


@dataclass(slots=True)
class Rivalry:
    """The duels between two members, from the side of the one with the lower id."""

    began: int
    won: int = 0
    lost: int = 0
    drawn: int = 0

    @property
    def score(self) -> float:
        """The share of them that were won, with a draw as half a win."""
        return (self.won + self.drawn / 2) / (self.won + self.lost + self.drawn)


class Standing(NamedTuple):
    """One line of the ladder."""

    member: int
    rating: float
    rated_opponents: int
    duels: WinsAndLosses

    @property
    def ranked(self) -> bool:
        """Whether they have met enough different members to be given a place."""
        return self.rated_opponents >= OPPONENTS_FOR_A_RANK


@dataclass
class Rivalries:
    """A server's duels, by the pair of members who fought them."""

    pairs: dict[tuple[int, int], Rivalry] = field(default_factory=dict)

    def add(self, winner: int, loser: int, at: int, *, drawn: bool = False) -> None:
        """Count a duel. They may be added in any order."""
        rivalry = self.pairs.setdefault((min(winner, loser), max(winner, loser)), Rivalry(at))
        rivalry.began = min(rivalry.began, at)
        if drawn:
            rivalry.drawn += 1
        elif winner < loser:
            rivalry.won += 1
        else:
            rivalry.lost += 1

    def standings(self, banned: Container[int] = ()) -> list[Standing]:
        """Rate everyone, as if the banned had never duelled. The ranked come first, from the top down."""
        ratings: defaultdict[int, float] = defaultdict(lambda: FIRST_RATING)
        duels: defaultdict[int, Counter[FightResult]] = defaultdict(Counter)
        pairs = [(one, other) for one, other in self.pairs if one not in banned and other not in banned]
        opponents = Counter(member for pair in pairs for member in pair)
        rated_opponents: Counter[int] = Counter()
        for one, other in sorted(pairs, key=lambda pair: (self.pairs[pair].began, pair)):
            rivalry = self.pairs[one, other]
            if opponents[one] > 1 and opponents[other] > 1:
                expected = 1 / (1 + 10 ** ((ratings[other] - ratings[one]) / 400))
                change = MOST_PER_OPPONENT * (rivalry.score - expected)
                ratings[one] += change
                ratings[other] -= change
                rated_opponents.update((one, other))
            for member, won, lost in ((one, rivalry.won, rivalry.lost), (other, rivalry.lost, rivalry.won)):
                duels[member][FightResult.WON] += won
                duels[member][FightResult.LOST] += lost
                duels[member][FightResult.DRAWN] += rivalry.drawn
        everyone = (
            Standing(member, ratings[member], rated_opponents[member], WinsAndLosses.of(counts))
            for member, counts in duels.items()
        )
        return sorted(
            everyone, key=lambda each: (not each.ranked, -each.rating, -each.duels.won, each.member)
        )
