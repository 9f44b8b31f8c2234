"""The key under the map: its scale, its terrain and marks, and who each token is."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from string import digits
from typing import NamedTuple

from cachetools.func import ttl_cache
from PIL import Image

from bot.engine.map.grid import Shape, Terrain, cell_name
from bot.engine.view import Token
from bot.pictures import palette
from bot.pictures.initials import name_and_number, romanised
from bot.pictures.lettering import KEPT_FOR, shortened, width_of, write
from bot.pictures.terrain import Mark, Viewport, sample_cell
from bot.pictures.tokens import token_sprite

TERRAIN_WORDS = {Terrain.WALL: "Walls", Terrain.COVER: "Cover", Terrain.DIFFICULT: "Difficult ground"}
_MARK_WORDS = {Mark.REACHABLE: "Can move here", Mark.COSTLY: "Costs more", Mark.PROVOKING: "Provokes"}
_MAX_TOKENS = 24
# The narrowest that a key may be, and the most room for a name, in multiples of the text's size.
_NARROWEST, _LONGEST_NAME = 14, 9


class KeyEntry(NamedTuple):
    """Some words, after a sample of what they explain: a token with its label, or a cell."""

    words: str
    token: Token | None = None
    label: str = ""
    terrain: Terrain | None = None
    mark: Mark | None = None


def ground_entries(view: Viewport, scale: str, marks: Collection[Mark]) -> Iterator[KeyEntry]:
    """Give the scale, and explain each terrain and mark that is in use."""
    if scale:
        cell = "hex" if view.board.shape is Shape.HEX else "square"
        yield KeyEntry(f"1 {cell}" if scale == f"1 {cell}" else f"1 {cell} = {scale}", terrain=Terrain.OPEN)
    for terrain, words in TERRAIN_WORDS.items():
        if terrain in view.board.terrain:
            yield KeyEntry(words, terrain=terrain)
    if Mark.COSTLY_AND_PROVOKING in marks:
        marks = {*marks, Mark.COSTLY, Mark.PROVOKING}
    for mark, words in _MARK_WORDS.items():
        if mark in marks:
            yield KeyEntry(words, terrain=Terrain.OPEN, mark=mark)


def token_entries(legible: Sequence[tuple[Token, str]], tiny: Sequence[tuple[Token, str]]) -> list[KeyEntry]:
    """Name labelled tokens, a numbered group just once. Those too small to read come first, by cell."""
    entries = [
        _entry(f"{cell_name(token.cell)}: {romanised(token.name)}", token, label)
        for token, label in tiny[:_MAX_TOKENS]
    ]
    groups: defaultdict[tuple[int, str], list[tuple[Token, str]]] = defaultdict(list)
    for token, label in legible:
        # Labels that differ only in their numbers belong to one group.
        groups[token.side, label.lstrip(digits) if label[0].isdigit() else f" {label}"].append((token, label))
    for (_, letters), ((token, label), *others) in sorted(groups.items()):
        if others:
            entries.append(_entry(name_and_number(token.name)[0], token, f"#{letters}"))
        else:
            entries.append(_entry(romanised(token.name), token, label))
    if (unlisted := len(tiny) + len(groups) - _MAX_TOKENS) > 0:
        return [*entries[:_MAX_TOKENS], KeyEntry(f"and {unlisted} more")]
    return entries


def _entry(words: str, token: Token, label: str) -> KeyEntry:
    # What changes from turn to turn is left out, so that a key is seldom drawn again.
    return KeyEntry(words, Token((0, 0), "", token.side, 1, False, False, token.portrait), label)


@ttl_cache(maxsize=64, ttl=KEPT_FOR)
def draw_key(entries: tuple[KeyEntry, ...], shape: Shape, width: int, text_size: int) -> Image.Image:
    """Set the entries one after another, starting a new line where the next would not fit."""
    width, line, icon = max(width, _NARROWEST * text_size), text_size * 9 // 5, text_size * 3 // 2
    edge, gap = text_size // 2, text_size // 3
    placed, x, row = [], edge, 0
    for entry in entries:
        words = shortened(entry.words, text_size, _LONGEST_NAME * text_size)
        length = icon + gap + width_of(words, text_size)
        if x + length > width - edge:
            x, row = edge, row + 1
        placed.append((entry, words, x, row * line + line // 2))
        x += length + text_size
    image = Image.new("RGB", (width, (row + 1) * line + gap), palette.PAPER)
    for entry, words, x, y in placed:
        if sprite := _sample(entry, shape, icon):
            image.paste(sprite, (x + (icon - sprite.width) // 2, y - sprite.height // 2), sprite)
        write(image, words, (x + icon + gap, y), text_size, palette.INK, width, left=True)
    return palette.in_palette(image)


def _sample(entry: KeyEntry, shape: Shape, size: int) -> Image.Image | None:
    if entry.token:
        return token_sprite(entry.token, entry.label, size, with_health=False)
    return None if entry.terrain is None else sample_cell(shape, size, entry.terrain, entry.mark)
