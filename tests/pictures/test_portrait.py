"""Making a portrait of an upload."""

import pytest
from PIL import ExifTags, Image

from bot.pictures.portrait import SIDE, count_pixels, make_portrait
from tests.drivers.engine import refused
from tests.drivers.pictures import BLUE, RED, is_near, opened, saved


def test_a_phone_photo_comes_out_upright_small_and_without_its_metadata():
    lying = Image.new("RGB", (800, 600), BLUE)
    lying.paste(RED, (0, 0, 400, 600))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Somebody"
    made = make_portrait(saved(lying, "JPEG", exif=exif, xmp=b"Somebody", comment="Somebody"))
    portrait = opened(made)
    assert portrait.size == (SIDE, SIDE)
    assert is_near(portrait.getpixel((240, 10)), RED)
    assert is_near(portrait.getpixel((10, 240)), BLUE)
    assert b"Somebody" not in made
    assert not portrait.getexif()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "P"), ("PNG", "RGBA"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGB"), ("AVIF", "RGB")],
)
def test_each_kind_of_picture_keeps_its_colour(kind, mode):
    data = saved(Image.new("RGB", (40, 20), RED).convert(mode), kind)
    assert is_near(opened(make_portrait(data)).getpixel((5, 5)), RED)


def test_sixteen_bit_grey_stays_grey_and_transparency_is_kept():
    grey = make_portrait(saved(Image.new("I;16", (9, 9), 0x8000)))
    assert is_near(opened(grey).getpixel((4, 4)), (128, 128, 128))
    assert opened(make_portrait(saved(Image.new("RGBA", (9, 9))))).getpixel((4, 4))[3] == 0


def test_too_many_pixels_are_refused_from_the_header_alone():
    header = saved(Image.new("1", (5000, 4000)))[:100]
    with refused("over the limit of 17 megapixels"):
        count_pixels(header)


@pytest.mark.parametrize(
    "data",
    [b"", b"<svg/>", saved(Image.effect_noise((64, 64), 50))[:-500], saved(Image.new("L", (4, 4)), "TIFF")],
    ids=["empty", "svg", "cut short", "tiff"],
)
def test_anything_else_is_refused_with_the_kinds_that_work(data):
    with refused("PNG, JPEG, WebP, GIF or AVIF"):
        make_portrait(data)
