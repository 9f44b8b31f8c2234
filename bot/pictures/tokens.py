"""A combatant's token: a shape and shade for its side, a label, a health bar and any portrait."""

import io
from functools import lru_cache

from cachetools.func import ttl_cache
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from bot.engine.view import Token
from bot.pictures import palette
from bot.pictures.lettering import KEPT_FOR, width_of, write
from bot.pictures.palette import HIGHLIGHT, INK

# Pillow's shapes have jagged edges, so they are drawn this many times too large and then reduced.
OVERSAMPLE = 3


# Corners as percentages of the token's size; none makes a circle.
_OUTLINES = {
    "circle": (),
    "square": (4, 4, 96, 4, 96, 96, 4, 96),
    "shield": (0, 2, 100, 2, 100, 56, 50, 100, 0, 56),
    "house": (50, 0, 98, 30, 98, 96, 2, 96, 2, 30),
    "hourglass": (0, 2, 100, 2, 84, 48, 100, 96, 0, 96, 16, 48),
}
# In a token smaller than this, a portrait would leave the label unreadable.
_SMALLEST_WITH_PORTRAIT = 28
# How far the halo reaches past its token on each side, as a share of the token's size.
HALO_OVERHANG = 0.18


def outline_name(side: int) -> str:
    """Name the shape of a side's tokens."""
    return list(_OUTLINES)[side % len(_OUTLINES)]


@lru_cache(maxsize=128)
def _body(outline: str, fill: str, size: int, out: bool) -> Image.Image:
    side = size * OVERSAMPLE
    image = Image.new("RGBA", (side, side))
    pen, stroke = ImageDraw.Draw(image), max(OVERSAMPLE, side // 22)
    if corners := _OUTLINES[outline]:
        pen.polygon([share * (side - 1) / 100 for share in corners], fill, INK, stroke)
    else:
        pen.ellipse((0, 0, side - 1, side - 1), fill, INK, stroke)
    if out:
        pen.line((0, 0, side, side), palette.CROSS, stroke * 2)
        pen.line((0, side, side, 0), palette.CROSS, stroke * 2)
    return image.reduce(OVERSAMPLE)


def token_sprite(token: Token, label: str, size: int, *, with_health: bool = True) -> Image.Image:
    """Draw a token `size` pixels across, with nothing outside that square. One that is out is crossed."""
    health = token.health if with_health and not token.out else None
    return _sprite(label, size, token.side, health, token.out, token.portrait)


@ttl_cache(maxsize=1024, ttl=KEPT_FOR)
def _sprite(
    label: str, size: int, side: int, health: float | None, out: bool, portrait: bytes
) -> Image.Image:
    fill, ink = palette.OUT if out else palette.SIDES[side % len(palette.SIDES)]
    image = _body(outline_name(side), fill, size, out).copy()
    if portrait and not out and size >= _SMALLEST_WITH_PORTRAIT:
        face = _resized(portrait, size)
        image.paste(face, (0, 0), ImageChops.darker(face.getchannel("A"), _window(outline_name(side), size)))
        _draw_badge(image, label, fill, ink)
    else:
        write(image, label, (size // 2, round(size * 0.44)), round(size * 0.56), ink, round(size * 0.8))
    if health is not None:
        _draw_health(image, health)
    return image


@lru_cache(maxsize=64)
def _window(outline: str, size: int) -> Image.Image:
    """Make a mask of a token's shape that leaves a rim, so that its side's shade still shows."""
    rim = max(3, size // 9)
    shape = ImageOps.expand(_body(outline, INK, size, out=False).getchannel("A"), rim)
    return ImageOps.crop(shape.filter(ImageFilter.MinFilter(2 * rim + 1)), rim)


@ttl_cache(maxsize=256, ttl=KEPT_FOR)
def _resized(portrait: bytes, size: int) -> Image.Image:
    with Image.open(io.BytesIO(portrait)) as stored:
        face = stored.convert("RGBA").resize((size, size), Image.Resampling.BILINEAR)
    dithered = palette.in_palette(face.convert("RGB"), Image.Dither.FLOYDSTEINBERG).convert("RGB")
    dithered.putalpha(face.getchannel("A"))
    return dithered


def _draw_badge(image: Image.Image, label: str, fill: str, ink: str) -> None:
    """Put the label in a corner, since the members of a group share a portrait."""
    height = round(image.height * 0.38)
    width = min(image.width - 1, width_of(label, height) + 4)
    ImageDraw.Draw(image).rounded_rectangle((0, 0, width, height), 3, fill, INK)
    write(image, label, (width // 2 + 1, height // 2), height, ink, width - 2)


def _draw_health(image: Image.Image, health: float) -> None:
    """Fill a dark bar with light from the left, showing a sliver for any health at all."""
    size = image.width
    rim = 1 + size // 60
    start, end = size // 7, size - size // 7
    upper, lower = round(size * 0.76), round(size * 0.94)
    image.paste(INK, (start - rim, upper - rim, end + rim, lower + rim))
    if health > 0:
        filled = max(1, round((end - start) * min(health, 1)))
        image.paste(palette.HEALTHY if health > 0.5 else palette.HURT, (start, upper, start + filled, lower))


@lru_cache(maxsize=64)
def halo_sprite(size: int) -> Image.Image:
    """Draw the ring that goes behind the acting token, which is `size` pixels across."""
    side = (size + 2 * int(size * HALO_OVERHANG)) * OVERSAMPLE
    image = Image.new("RGBA", (side, side))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, side - 1, side - 1), side // 3, HIGHLIGHT, INK, side // 20)
    return image.reduce(OVERSAMPLE)
