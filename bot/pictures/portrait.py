"""Turning an uploaded picture into a small, square portrait."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from bot.engine.model.refusals import Refusal

MAX_UPLOAD_BYTES = 10 * 1024 * 1024
MAX_PIXELS = 17_000_000
# A JPEG can be decoded at a fraction of its size, and is what phones' cameras make.
MAX_JPEG_PIXELS = 65_000_000
SIDE = 256

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
# Cropping a tall picture keeps more of its top, where the face usually is.
_CENTRE = (0.5, 0.2)
_UNREADABLE = (
    "I cannot read that as a PNG, JPEG, WebP, GIF or AVIF picture. "
    "If it is damaged or of another kind, such as HEIC, a screenshot of it will work."
)
_TOO_MANY_PIXELS = (
    f"That picture is over the limit of {MAX_PIXELS // 10**6} megapixels, or {MAX_JPEG_PIXELS // 10**6} for "
    "a JPEG. Crop it, or send a screenshot of it."
)


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """Read only a picture's header, and refuse whatever goes wrong with it then or later."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            limit = MAX_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MAX_PIXELS
            if image.width * image.height > limit:
                raise Refusal(_TOO_MANY_PIXELS)
            yield image
    except Refusal:
        raise
    except Image.DecompressionBombError:
        raise Refusal(_TOO_MANY_PIXELS) from None
    # Pillow's decoders raise errors of many kinds for a damaged file.
    except Exception:
        raise Refusal(_UNREADABLE) from None


def count_pixels(data: bytes) -> int:
    """Measure a picture without decoding it, and refuse one that is too large."""
    with _opened(data) as image:
        return image.width * image.height


def make_portrait(data: bytes) -> bytes:
    """Give an upright WebP copy of a picture's first frame. It holds pixels, and no metadata."""
    with _opened(data) as image:
        image.draft(None, (2 * SIDE, 2 * SIDE))
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):
            # Converting 16-bit greys would turn all but the darkest white.
            upright = upright.point(lambda level: level / 256)
        side = min(SIDE, *upright.size)
        square = ImageOps.fit(upright.convert("RGBA"), (side, side), centering=_CENTRE)
    square.info.clear()
    written = io.BytesIO()
    square.save(written, "WEBP", quality=80)
    return written.getvalue()
