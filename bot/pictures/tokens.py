"""A combatant's token: a shape and shade for its side, a label, a health bar and any portrait."""

import io
from functools import lru_cache

from cachetools.func import ttl_cache
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from bot.engine.view import Token

INK = "#16181d"
PAPER = "#ffffff"
HIGHLIGHT = "#ffd91a"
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
# Dark and light alternate, so that opposing sides differ in greyscale too.
_SHADES = (
    ("#12439c", PAPER),
    ("#ffb27a", INK),
    ("#0b5c38", PAPER),
    ("#e6c4ff", INK),
    ("#8c1230", PAPER),
    ("#9fe8ec", INK),
)
# In a token smaller than this, a portrait would leave the label unreadable.
_SMALLEST_WITH_PORTRAIT = 28
_OUT_SHADE = ("#e4e4e4", "#4a4a4a")


def outline_name(side: int) -> str:
    """Name the shape of a side's tokens."""
    return list(_OUTLINES)[side % len(_OUTLINES)]


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=1024)
def _lettering(text: str, size: int) -> Image.Image:
    """Render a line as a mask with its capitals centred, overprinted as the bundled font has no bold."""
    weight = 1 + size // 28
    width = round(_font(size).getlength(text)) + 1
    thin = Image.new("L", (width, size * 3 // 2))
    ImageDraw.Draw(thin).text((0, round(size * 1.1)), text, 255, _font(size), anchor="ls")
    mask = Image.new("L", (width + weight, thin.height))
    for shift in range(weight + 1):
        mask.paste(255, (shift, 0), thin)
    return mask


def write(
    image: Image.Image, text: str, at: tuple[int, int], size: int, ink: str, room: int, *, left: bool = False
) -> None:
    """Write a line centred on a point, or starting from it, narrowed if need be to fit `room` pixels."""
    mask = _lettering(text, size)
    if mask.width > room:
        mask = mask.resize((room, mask.height))
    image.paste(ink, (at[0] - (0 if left else mask.width // 2), at[1] - mask.height // 2), mask)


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
        pen.line((0, 0, side, side), "#d9706a", stroke * 2)
        pen.line((0, side, side, 0), "#d9706a", stroke * 2)
    return image.reduce(OVERSAMPLE)


def draw_token(image: Image.Image, token: Token, label: str, at: tuple[int, int], size: int) -> None:
    """Draw a token `size` pixels across, centred on a point; one that is out is grey and crossed."""
    fill, ink = _OUT_SHADE if token.out else _SHADES[token.side % len(_SHADES)]
    body = _body(outline_name(token.side), fill, size, token.out)
    left, top = at[0] - size // 2, at[1] - size // 2
    image.paste(body, (left, top), body)
    if token.portrait and not token.out and size >= _SMALLEST_WITH_PORTRAIT:
        _draw_portrait(image, token, left, top, size)
        _draw_badge(image, label, (fill, ink), (left, top), size)
    else:
        write(image, label, (at[0], top + round(size * 0.44)), round(size * 0.56), ink, round(size * 0.88))
    if not token.out:
        _draw_health(image, token.health, left, top, size)


@lru_cache(maxsize=64)
def _window(outline: str, size: int) -> Image.Image:
    """Make a mask of a token's shape that leaves a rim, so that its side's shade still shows."""
    rim = max(3, size // 9)
    shape = ImageOps.expand(_body(outline, INK, size, out=False).getchannel("A"), rim)
    return ImageOps.crop(shape.filter(ImageFilter.MinFilter(2 * rim + 1)), rim)


@ttl_cache(maxsize=128, ttl=300)
def _resized(portrait: bytes, size: int) -> Image.Image:
    with Image.open(io.BytesIO(portrait)) as stored:
        return stored.convert("RGBA").resize((size, size), Image.Resampling.BILINEAR)


def _draw_portrait(image: Image.Image, token: Token, left: int, top: int, size: int) -> None:
    face = _resized(token.portrait, size)
    mask = ImageChops.darker(face.getchannel("A"), _window(outline_name(token.side), size))
    image.paste(face, (left, top), mask)


def _draw_badge(
    image: Image.Image, label: str, shade: tuple[str, str], corner: tuple[int, int], size: int
) -> None:
    """Put the label in a corner, since the members of a group share a portrait."""
    (fill, ink), (left, top) = shade, corner
    height = round(size * 0.34)
    width = min(size, _lettering(label, height).width + 4)
    ImageDraw.Draw(image).rounded_rectangle((left, top, left + width, top + height), 3, fill, INK)
    write(image, label, (left + width // 2 + 1, top + height // 2), height, ink, width - 2)


def _draw_health(image: Image.Image, health: float, left: int, top: int, size: int) -> None:
    """Fill a dark bar with light from the left, showing a sliver for any health at all."""
    rim = 1 + size // 60
    start, end = left + size // 7, left + size - size // 7
    upper, lower = top + round(size * 0.76), top + round(size * 0.94)
    image.paste(INK, (start - rim, upper - rim, end + rim, lower + rim))
    if health > 0:
        filled = max(1, round((end - start) * min(health, 1)))
        image.paste("#7dff8a" if health > 0.5 else "#ffe066", (start, upper, start + filled, lower))


def draw_halo(image: Image.Image, at: tuple[int, int], size: int) -> None:
    """Ring the place of the acting token, which is `size` pixels across."""
    ImageDraw.Draw(image).circle(at, size * 0.74, HIGHLIGHT, INK, max(2, size // 11))
