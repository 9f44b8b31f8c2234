"""The tests behind `/luck`, against simulated and exactly counted dice."""

from collections import Counter
from random import Random

import icepool
import pytest

from bot.services.records.fairness import DieRolls


def tallied(faces, sides=20):
    counts = Counter(faces)
    return DieRolls([counts[face] for face in range(1, sides + 1)])


def alarm_rate(sides, rolls, trials, weights=None):
    random, faces = Random(rolls), range(1, sides + 1)
    samples = (tallied(random.choices(faces, weights, k=rolls), sides) for _ in range(trials))
    return sum(each.has_unusual_average or each.is_uneven for each in samples) / trials


@pytest.mark.parametrize(("sides", "rolls"), [(20, 20), (20, 100), (6, 30), (4, 20)])
def test_fair_dice_look_unusual_about_one_time_in_twenty_at_most(sides, rolls):
    assert 0.025 < alarm_rate(sides, rolls, 3000) < 0.06


@pytest.mark.parametrize("weights", [[1] * 10 + [2] * 10, [4] + [1] * 18 + [4]], ids=["high", "extreme"])
def test_loaded_dice_are_found(weights):
    assert alarm_rate(20, 200, 200, weights) > 0.9


@pytest.mark.parametrize("face", [8, 9, 10])
def test_the_chance_of_an_average_is_close_to_the_exact_one_for_the_fewest_rolls(face):
    exact = 2 * (20 @ icepool.d20).probability("<=", 20 * face)
    assert tallied([face] * 20).chance_of_average == pytest.approx(float(exact), abs=0.003)


def test_a_small_sample_is_never_called_unusual():
    rolls = tallied([1] * 19)
    assert rolls.too_few
    assert not rolls.has_unusual_average
    assert not rolls.is_uneven
