"""The map's colours. It is drawn in one fixed palette, which encodes several times quicker than RGB."""

from functools import cache
from itertools import product

from PIL import Image, ImageColor

INK = "#16181d"
PAPER = "#ffffff"
HIGHLIGHT = "#ffd91a"

FLOORS = ("#fbf9f3", "#ebe7dc")
GRID = "#9a978e"
WALL = "#3b3d44"
# A fill, and the ink that goes on it.
COVER = ("#c4dcb4", "#41702f")
DIFFICULT = ("#efdcb4", "#7d5a1e")
# Dark and light alternate, so that opposing sides differ in greyscale too.
SIDES = (
    ("#12439c", PAPER),
    ("#ffb27a", INK),
    ("#0b5c38", PAPER),
    ("#e6c4ff", INK),
    ("#8c1230", PAPER),
    ("#9fe8ec", INK),
)
OUT = ("#e4e4e4", "#4a4a4a")
CROSS = "#d9706a"
HEALTHY, HURT = "#7dff8a", "#ffe066"
REACHABLE = ("#a9d3ff", "#12439c")
COSTLY = ("#dfd5f7", "#5b3fa3")
PROVOKING = ("#ffaaa3", "#a31212")

_Colour = tuple[int, ...]


def _blends(first: str, last: str, count: int) -> list[_Colour]:
    """List colours from one to another, for the smoothed edges between them."""
    ends = list(zip(ImageColor.getrgb(first), ImageColor.getrgb(last), strict=True))
    return [tuple(a + (b - a) * step // (count - 1) for a, b in ends) for step in range(count)]


@cache
def _palette() -> Image.Image:
    pairs = (*SIDES, OUT, COVER, DIFFICULT, REACHABLE, COSTLY, PROVOKING, (HIGHLIGHT, INK), (FLOORS[1], GRID))
    colours = [*_blends(PAPER, INK, 12), *(each for pair in pairs for each in _blends(*pair, 6))]
    colours += map(ImageColor.getrgb, (FLOORS[0], WALL, CROSS, HEALTHY, HURT))
    # An even spread, for portraits.
    colours += product((0, 64, 128, 191, 255), range(0, 256, 51), (0, 64, 128, 191, 255))
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for colour in dict.fromkeys(colours) for level in colour])
    # Pillow makes its table for a palette on first use, which two threads must not do at once.
    Image.new("RGB", (1, 1)).quantize(palette=palette)
    return palette


def in_palette(image: Image.Image, dither: Image.Dither = Image.Dither.NONE) -> Image.Image:
    """Copy an RGB picture into the palette."""
    return image.quantize(palette=_palette(), dither=dither)


def blank(size: tuple[int, int]) -> Image.Image:
    """Make a white picture in the palette, whose first colour that is."""
    return _palette().crop((0, 0, *size))


def stamp(picture: Image.Image, sprite: Image.Image, centre: tuple[int, int]) -> None:
    """Blend an RGBA sprite into a picture that is in the palette."""
    left, top = centre[0] - sprite.width // 2, centre[1] - sprite.height // 2
    patch = picture.crop((left, top, left + sprite.width, top + sprite.height)).convert("RGB")
    patch.paste(sprite, (0, 0), sprite)
    picture.paste(in_palette(patch), (left, top))
