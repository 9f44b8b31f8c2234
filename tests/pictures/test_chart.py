"""The odds chart draws any distribution, and marks the target by shape."""

from fractions import Fraction
from io import BytesIO
from itertools import groupby

import pytest
from PIL import Image, ImageColor

from bot.dice import odds
from bot.pictures.chart import BAR, BOTTOM, HEIGHT, WIDTH, draw_chart, percent


def drawn(text, target):
    return Image.open(BytesIO(draw_chart(odds(text), target)))


def solid_bars(image, y=BOTTOM - 10):
    row = (image.getpixel((x, y)) == ImageColor.getrgb(BAR) for x in range(WIDTH))
    return sum(solid for solid, _ in groupby(row))


@pytest.mark.parametrize(("target", "solid"), [(None, 20), (15, 6), (1, 20), (21, 0), (-(10**15), 20)])
def test_only_the_bars_that_meet_the_target_are_solid(target, solid):
    assert solid_bars(drawn("1d20", target)) == solid


def test_grouped_bars_break_at_the_target():
    assert solid_bars(drawn("1d100", 96)) == 1


def test_a_likelier_total_has_a_taller_bar():
    image = drawn("2d6", None)
    assert {solid_bars(image, y) for y in range(BOTTOM - 10, 100, -5)} == {11, 9, 7, 5, 3, 1, 0}


@pytest.mark.parametrize(
    "text", ["5", "0-1d4", "500d6", "3d6!", "1d1000*999999999", "1d2*1000", "200d2kh1*99"]
)
@pytest.mark.parametrize("target", [None, 7])
def test_any_distribution_makes_a_picture(text, target):
    image = drawn(text, target)
    assert (image.format, image.size) == ("PNG", (WIDTH, HEIGHT))


def test_a_chance_is_never_rounded_to_impossible_or_certain():
    chances = [Fraction(0), Fraction(1, 10**9), Fraction(1, 3), 1 - Fraction(1, 10**9), Fraction(1)]
    assert list(map(percent, chances)) == ["0%", "under 0.01%", "33.33%", "over 99.99%", "100%"]
