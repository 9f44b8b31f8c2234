"""Where a card's portrait goes, in each of Discord's two layouts."""

from collections.abc import Sequence

import discord
from discord import ui

from bot.dice import escape
from bot.ui.components import Block, Card, Portrait, attachment_url, row_items, text_of

FILE = "portrait.webp"
_MAX_COMPONENTS = 40
# The card's box, and the section and thumbnail that hold a portrait.
_ADDED_COMPONENTS = 3


def fits(card: Card) -> bool:
    """Tell whether a card has a portrait, some text to put it beside, and components to spare."""
    if card.portrait is None or not any(map(text_of, card.blocks)):
        return False
    return len(card.blocks) + len(list(row_items(card.blocks))) + _ADDED_COMPONENTS <= _MAX_COMPONENTS


def beside_text(blocks: Sequence[Block], portrait: Portrait) -> list[Block]:
    """Put a portrait beside the first text that names its subject, or else beside the first text."""
    texts = [at for at, block in enumerate(blocks) if text_of(block)]
    place = next((at for at in texts if escape(portrait.name) in text_of(blocks[at])), texts[0])
    thumbnail: Block = ui.Thumbnail(attachment_url(FILE), description=f"Portrait of {portrait.name}")
    return [*blocks[:place], ui.Section(blocks[place], accessory=thumbnail), *blocks[place + 1 :]]


def in_embed(embed: discord.Embed, portrait: Portrait) -> discord.Embed:
    """Put a portrait in a classic message's embed, outside which it would be shown at full size."""
    return embed.set_author(name=portrait.name).set_thumbnail(url=attachment_url(FILE))


def is_in_embed(message: discord.Message) -> bool:
    """Tell whether a classic message shows a portrait."""
    return any(embed.thumbnail for embed in message.embeds)
