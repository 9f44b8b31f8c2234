"""Whether some rolls of one die are unusual. Two tests together raise at most 5% of false alarms."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

# With fewer, only an absurd run would stand out, and the normal curve is a poor guide.
FEWEST_ROLLS = 20
# The usual least for a chi-squared test.
_FEWEST_PER_FACE = 5
_AVERAGE_ALARM = 0.04
_UNEVEN_ALARM = 0.01
_below = NormalDist().cdf


class DieRolls(NamedTuple):
    """How often each face of one size of die came up, from 1 upwards."""

    counts: Sequence[int]

    @property
    def sides(self) -> int:
        """The size of the die."""
        return len(self.counts)

    @property
    def number(self) -> int:
        """How many rolls there were."""
        return sum(self.counts)

    @property
    def average(self) -> float:
        """The average face. There must have been a roll."""
        return sum(face * count for face, count in enumerate(self.counts, 1)) / self.number

    @property
    def fair_average(self) -> float:
        """The average of a fair die."""
        return (self.sides + 1) / 2

    @property
    def too_few(self) -> bool:
        """Whether it is too early to judge."""
        return self.number < FEWEST_ROLLS

    @property
    def chance_of_average(self) -> float:
        """The chance that fair dice average this far from the middle, either way, by a z-test."""
        # Totals are whole numbers, so each reaches half a point towards the middle of the smooth curve.
        distance = max(self.number * abs(self.average - self.fair_average) - 0.5, 0)
        deviation = sqrt(self.number * (self.sides**2 - 1) / 12)
        return 2 * _below(-distance / deviation)

    @property
    def chance_of_unevenness(self) -> float:
        """The chance that fair dice favour some faces this much, by Pearson's chi-squared test."""
        expected, freedom = self.number / self.sides, self.sides - 1
        chi_squared = sum((count - expected) ** 2 for count in self.counts) / expected
        # Wilson and Hilferty's approximation: the cube root of chi-squared is very nearly normal.
        variance = 2 / (9 * freedom)
        return _below((1 - variance - (chi_squared / freedom) ** (1 / 3)) / sqrt(variance))

    @property
    def has_unusual_average(self) -> bool:
        """Whether they are unusually high or low."""
        return not self.too_few and self.chance_of_average < _AVERAGE_ALARM

    @property
    def is_uneven(self) -> bool:
        """Whether some faces came up unusually often, which an ordinary average can hide."""
        return self.number >= _FEWEST_PER_FACE * self.sides and self.chance_of_unevenness < _UNEVEN_ALARM
