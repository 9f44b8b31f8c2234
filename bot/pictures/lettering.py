"""Writing on the map."""

from functools import lru_cache

from cachetools.func import ttl_cache
from PIL import Image, ImageDraw, ImageFont

# Whatever is kept that holds a member's name or portrait is forgotten after this many seconds.
KEPT_FOR = 300


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@ttl_cache(maxsize=1024, ttl=KEPT_FOR)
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


def width_of(text: str, size: int) -> int:
    """Measure a line, in pixels."""
    return _lettering(text, size).width


def shortened(text: str, size: int, room: int) -> str:
    """Cut a line short so that it fits `room` pixels."""
    if _font(size).getlength(text) <= room:
        return text
    while text and _font(size).getlength(f"{text}...") > room:
        text = text[:-1]
    return f"{text.rstrip()}..."
