"""Points and grants, against a plain search for the cheapest legal build beneath a sheet."""

from itertools import combinations_with_replacement
from random import Random

import pytest

from bot.engine.model.sheet import Sheet
from bot.engine.rules.growth import Allowance, build_errors, grant_for, menu_options, points_spent
from bot.rulesets.registry import RULESETS

capped = pytest.mark.parametrize("rules", [RULESETS[key].sheet for key in ("vadratha", "raldamain")])


def random_sheets(rules, low, high):
    random = Random(1)
    return [Sheet({key.name: random.randint(low, high) for key in rules.stats}) for _ in range(60)]


def moved(sheet, stats, by):
    return Sheet({stat: score + by * stats.count(stat) for stat, score in sheet.numbers.items()})


@capped
def test_a_sheet_takes_as_many_points_as_it_is_above_the_nearest_legal_build(rules):
    for sheet in random_sheets(rules, 0, 4):
        if (spent := points_spent(rules, sheet, None)) < 5:
            fewest = next(
                count
                for count in range(9)
                for stats in combinations_with_replacement(sheet.numbers, count)
                if not rules.player_errors(moved(sheet, stats, -1))
            )
            assert spent == fewest, sheet


@capped
def test_a_grant_allows_its_sheet_and_raising_what_it_covers_takes_a_point(rules):
    for sheet in random_sheets(rules, -2, 9):
        if (grant := grant_for(rules, sheet)) is None:
            continue
        assert not build_errors(rules, sheet, Allowance(0, grant))
        for stat in sheet.numbers:
            raised = moved(sheet, [stat], 1)
            if grant.total or stat in grant.stats:
                assert points_spent(rules, raised, grant) == 1, (sheet, stat)


@capped
def test_a_stat_menu_holds_the_present_value_and_fits_discord(rules):
    menu = next(menu for page in rules.pages for menu in page.menus if menu.stat)
    for score in (-40, 0, 6, 99):
        sheet = Sheet({menu.stat: score})
        options = menu_options(menu, sheet, Allowance(30, grant_for(rules, sheet)))
        assert {menu.get(sheet), f"{score + 1:+}"} <= options.keys()
        assert len(options) <= 25
