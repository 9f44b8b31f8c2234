"""The part of a board that a picture shows, with its terrain and coordinates."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw

from bot.engine.map.grid import COLUMNS, Board, Cell, Shape, Terrain
from bot.pictures import palette
from bot.pictures.lettering import write
from bot.pictures.palette import HIGHLIGHT, INK, PAPER
from bot.pictures.tokens import HALO_OVERHANG, OVERSAMPLE

# Twice a phone's width.
_WIDTH = 720
_SMALLEST_CELL, _LARGEST_CELL = 28, 84
# A longer side than this is cropped to the tokens and a border of cells round them.
_WHOLE_SIDE, _CROPPED_SIDE, _BORDER = 20, 16, 3
_FILLS = {
    Terrain.WALL: palette.WALL,
    Terrain.COVER: palette.COVER[0],
    Terrain.DIFFICULT: palette.DIFFICULT[0],
}
# The pixels, of a byte each, that are kept of boards already drawn.
_KEPT_PIXELS = 32_000_000


class Mark(Enum):
    """What a move to a cell would mean. Each has its own sign, so that none relies on its colour."""

    REACHABLE = (*palette.REACHABLE, "")
    COSTLY = (*palette.COSTLY, "+")
    PROVOKING = (*palette.PROVOKING, "!")
    COSTLY_AND_PROVOKING = (*palette.PROVOKING, "+!")

    @property
    def sign(self) -> str:
        """What is written in the cell, if anything."""
        return self.value[2]


def _span(length: int, places: Sequence[int]) -> range:
    """Choose the columns or rows to show, starting from an even one so that hexes keep their stagger."""
    if length <= _WHOLE_SIDE or not places:
        return range(length)
    low, high = min(places), max(places)
    shown = min(length, max(_CROPPED_SIDE, high - low + 1 + 2 * _BORDER))
    start = max(0, min(length - shown, (low + high + 1 - shown) // 2))
    return range(start - start % 2, start + shown)


class Viewport:
    """Which cells are shown, and where each falls in the picture."""

    def __init__(self, board: Board, occupied: Sequence[Cell]) -> None:
        self.board = board
        self.columns = _span(board.width, [column for column, _ in occupied])
        self.rows = _span(board.height, [row for _, row in occupied])
        longest = max(len(self.columns), len(self.rows))
        self.cell_size = max(_SMALLEST_CELL, min(_LARGEST_CELL, _WIDTH // (longest + 2))) // 2 * 2
        hexes = board.shape is Shape.HEX
        self.pitch = round(self.cell_size * 0.87) if hexes else self.cell_size
        self.stagger = self.cell_size // 2 if hexes else 0
        self.tile_width = self.pitch * 4 // 3 if hexes else self.pitch
        across = self.pitch * (len(self.columns) - 1) + self.tile_width
        # The size of lettering that can still be read once a phone has shrunk the picture.
        self.text_size = max(22, across // 34)
        # The coordinates have a band round the edge to themselves, which not even a halo enters.
        self.band = self.text_size * 4 // 3
        self.margin = self.band + max(int(self.cell_size * HALO_OVERHANG), (self.band - self.pitch + 1) // 2)
        self.width = across + 2 * self.margin
        self.height = self.cell_size * len(self.rows) + self.stagger + 2 * self.margin

    def centre(self, cell: Cell) -> tuple[int, int]:
        """Give the pixel at the middle of a cell."""
        x = (cell[0] - self.columns.start) * self.pitch + self.tile_width // 2
        y = (cell[1] - self.rows.start) * self.cell_size + self.cell_size // 2 + cell[0] % 2 * self.stagger
        return self.margin + x, self.margin + y


def cell_sprite(view: Viewport, terrain: Terrain, row: int = 0, mark: Mark | None = None) -> Image.Image:
    """Draw one cell. Rows are banded so that the eye can follow one, even where hexes zigzag."""
    fill = _FILLS.get(terrain, palette.FLOORS[row % 2])
    return _tile(terrain, fill, mark, view.tile_width, view.cell_size, view.pitch)


def sample_cell(shape: Shape, size: int, terrain: Terrain, mark: Mark | None) -> Image.Image:
    """Draw a cell `size` pixels wide, for the key."""
    height, pitch = (size * 7 // 8, size * 3 // 4) if shape is Shape.HEX else (size, size)
    return _tile(terrain, _FILLS.get(terrain, palette.FLOORS[0]), mark, size, height, pitch)


@lru_cache(maxsize=256)
def _tile(terrain: Terrain, fill: str, mark: Mark | None, width: int, height: int, pitch: int) -> Image.Image:
    """Draw walls solid, cover hatched and difficult ground dotted."""
    fill, ink, sign = mark.value if mark else (fill, "", "")
    w, h, slant = width * OVERSAMPLE, height * OVERSAMPLE, (width - pitch) * OVERSAMPLE
    image = Image.new("RGB", (w + OVERSAMPLE, h + OVERSAMPLE), fill)
    pen = ImageDraw.Draw(image)
    if terrain is Terrain.COVER:
        for x in range(0, w + h, h // 3):
            pen.line((x, 0, x - h, h), palette.COVER[1], h // 14)
    elif terrain is Terrain.DIFFICULT:
        for dx, dy in ((-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)):
            pen.circle((w / 2 + dx * h / 4, h / 2 + dy * h / 4), h / 14, palette.DIFFICULT[1])
    if mark:
        pen.circle((w / 2, h / 2), h / 4, fill)
    if sign:
        write(image, sign, (w // 2, h // 2), h * 5 // 9, ink, w * 2 // 3)
    elif mark:
        pen.circle((w / 2, h / 2), h / 8, None, ink, h // 20)
    outline = [(slant, 0), (w - slant, 0), (w, h // 2), (w - slant, h), (slant, h), (0, h // 2), (slant, 0)]
    outline = [(x + OVERSAMPLE // 2, y + OVERSAMPLE // 2) for x, y in outline]
    pen.line(outline, palette.GRID, OVERSAMPLE * 2)
    mask = Image.new("L", image.size)
    ImageDraw.Draw(mask).polygon(outline, 255)
    image.putalpha(mask)
    return image.reduce(OVERSAMPLE)


class Coordinate(NamedTuple):
    """A column's letter or a row's number, in a box that it shares with nothing."""

    text: str
    at: tuple[int, int]
    size: tuple[int, int]


def _spacing(view: Viewport) -> int:
    """Count the cells from one coordinate to the next, since tiny cells leave no room to label each."""
    return 1 if view.pitch > view.text_size else math.ceil(view.text_size * 1.5 / view.pitch)


def _coordinates_of(view: Viewport, columns: Sequence[int], rows: Sequence[int]) -> Iterator[Coordinate]:
    near, every = view.band // 2, _spacing(view)
    for column in columns:
        x, _ = view.centre((column, 0))
        for y in (near, view.height - view.band + near):
            yield Coordinate(COLUMNS[column], (x, y), (min(view.pitch * every, view.band), view.band))
    for row in rows:
        for x, column in ((near, view.columns[0]), (view.width - view.band + near, view.columns[-1])):
            _, y = view.centre((column, row))
            yield Coordinate(str(row + 1), (x, y), (view.band, min(view.cell_size * every, view.band)))


def _labelled_lines(view: Viewport, actor: Cell | None) -> tuple[range, range]:
    """Choose the columns and rows to label, counting off from the actor's."""
    (column, row), every = actor or (0, 0), _spacing(view)
    return (
        view.columns[(column - view.columns.start) % every :: every],
        view.rows[(row - view.rows.start) % every :: every],
    )


def coordinates(view: Viewport, actor: Cell | None) -> list[Coordinate]:
    """List the coordinates on all four edges."""
    return list(_coordinates_of(view, *_labelled_lines(view, actor)))


@lru_cache(maxsize=512)
def _coordinate_sprite(text: str, size: tuple[int, int], text_size: int, picked: bool) -> Image.Image:
    image = Image.new("RGB", size, PAPER)
    if picked:
        ImageDraw.Draw(image).rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), text_size // 4, INK)
    write(image, text, (size[0] // 2, size[1] // 2), text_size, HIGHLIGHT if picked else INK, size[0] - 4)
    return palette.in_palette(image)


def _draw_coordinate(picture: Image.Image, view: Viewport, each: Coordinate, *, picked: bool) -> None:
    sprite = _coordinate_sprite(each.text, each.size, view.text_size, picked)
    picture.paste(sprite, (each.at[0] - sprite.width // 2, each.at[1] - sprite.height // 2))


@cached(
    LRUCache(_KEPT_PIXELS, getsizeof=lambda picture: picture.width * picture.height),
    key=lambda view, actor: (view.board, view.columns, view.rows, _labelled_lines(view, actor)),
    lock=Lock(),
)
def _empty_board(view: Viewport, actor: Cell | None) -> Image.Image:
    image = Image.new("RGB", (view.width, view.height), PAPER)
    for row in view.rows:
        tiles = [cell_sprite(view, terrain, row) for terrain in Terrain]
        for column in view.columns:
            tile = tiles[view.board.at((column, row))]
            x, y = view.centre((column, row))
            image.paste(tile, (x - tile.width // 2, y - tile.height // 2), tile)
    picture = palette.in_palette(image)
    for each in coordinates(view, actor):
        _draw_coordinate(picture, view, each, picked=False)
    return picture


def draw_board(view: Viewport, actor: Cell | None, size: tuple[int, int]) -> Image.Image:
    """Start a picture with the board at its top left, and the actor's column and row picked out."""
    board = _empty_board(view, actor)
    picture = palette.blank(size)
    picture.paste(board)
    if actor:
        for each in _coordinates_of(view, [actor[0]], [actor[1]]):
            _draw_coordinate(picture, view, each, picked=True)
    return picture
