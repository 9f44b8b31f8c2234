"""Pictures as members would upload them, and as they come back on cards."""

import io

from PIL import Image

RED, BLUE = (255, 0, 0), (0, 0, 255)


def saved(image, kind="PNG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def upload(colour=RED):
    return "face.png", saved(Image.new("RGB", (32, 32), colour))


def opened(data):
    return Image.open(io.BytesIO(data))


def is_near(pixel, colour):
    return all(abs(got - wanted) < 12 for got, wanted in zip(pixel, colour, strict=False))


async def attached(seen, name):
    """Give the bytes of a message's file, or None if it has no such file."""
    files = [each for each in seen.message.attachments if each.filename == name]
    return await files[0].read() if files else None


async def portrait_colour(seen):
    """Give the colour of a card's portrait, or None if it has none."""
    if (data := await attached(seen, "portrait.webp")) is None:
        return None
    pixel = opened(data).convert("RGB").getpixel((5, 5))
    return next(colour for colour in (RED, BLUE) if is_near(pixel, colour))
