"""The ladder's ratings, and seeded seasons in which someone tries to farm them."""

from itertools import permutations
from random import Random
from statistics import mean

import pytest

from bot.services.records.ratings import MOST_PER_OPPONENT, Rivalries

# Members 1 to 12, weakest first, whose true ratings are 50 apart.
MEMBERS, FRIEND, DUELS = range(1, 13), 99, 300


def season(seed, farmer=None, thrown=0, friend_mingles=False):
    """Play honest duels, and then have a friend lose to the farmer. Give the ranked, best first."""
    random, rivalries = Random(seed), Rivalries()
    for at in range(DUELS):
        one, other = random.sample(MEMBERS, 2)
        wins = random.random() < 1 / (1 + 10 ** (50 * (other - one) / 400))
        rivalries.add(*((one, other) if wins else (other, one)), at)
    if friend_mingles:
        rivalries.add(12, FRIEND, DUELS - 1)
    for at in range(DUELS, DUELS + thrown):
        rivalries.add(farmer, FRIEND, at)
    return {each.member: each.rating for each in rivalries.standings() if each.ranked}


def place(ladder, member):
    return list(ladder).index(member) + 1


def ratings(*duels, banned=()):
    rivalries = Rivalries()
    for at, (winner, loser) in enumerate(duels):
        rivalries.add(winner, loser, at)
    return {each.member: each.rating for each in rivalries.standings(banned)}


def test_ratings_follow_elos_formula():
    # 1500 against 1484 expects 0.523 of a win, and 1484.74 against 1516 expects 0.455.
    assert ratings((1, 2), (2, 3), (3, 1)) == pytest.approx({1: 1498.5, 2: 1500.74, 3: 1500.77}, abs=0.01)


def test_a_rivalry_is_scored_by_its_share_of_wins_with_a_draw_as_half():
    rivalries = Rivalries()
    rivalries.add(2, 1, 0)
    rivalries.add(2, 1, 0, drawn=True)
    assert rivalries.pairs[1, 2].score == 0.25
    assert set(ratings(*permutations((1, 2, 3), 2)).values()) == {1500}


def test_a_ban_takes_back_what_the_member_gave_and_took():
    honest = (1, 2), (2, 3), (1, 3)
    assert ratings((1, 9), (9, 2), *honest, banned={9}) == ratings(*honest)


@pytest.mark.parametrize("farmer", [1, 6, 11, FRIEND + 1])
def test_a_friend_who_throws_a_thousand_duels_changes_nobodys_rating_or_place(farmer):
    for seed in range(10):
        assert list(season(seed, farmer, 1000).items()) == list(season(seed).items())


@pytest.mark.parametrize("farmer", [1, 6])
def test_a_friend_who_also_duels_others_is_worth_one_win_however_many_they_throw(farmer):
    gained = []
    for seed in range(30):
        honest, farmed = season(seed, friend_mingles=True), season(seed, farmer, 1000, friend_mingles=True)
        assert farmed == season(seed, farmer, 1, friend_mingles=True)
        assert farmed[farmer] - honest[farmer] < MOST_PER_OPPONENT
        assert place(farmed, farmer) > 1
        gained.append(place(honest, farmer) - place(farmed, farmer))
    assert mean(gained) < 1.5


def test_the_strongest_honest_player_rises():
    assert mean(place(season(seed), 12) for seed in range(30)) < 2
