"""Bar charts that read on a phone: the odds of a roll, and the faces that a die has shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from io import BytesIO
from itertools import count

from PIL import Image, ImageDraw, ImageFont

from bot.dice import Odds

WIDTH, HEIGHT = 900, 560
LEFT, RIGHT, TOP, BOTTOM = 124, 864, 100, 460
MAX_BARS = 48

BACKGROUND, INK, FAINT, GRID, BAR = "#1e2129", "#f4f5f7", "#b4bac6", "#3a3f4c", "#7cc0ff"
LEVEL = "#ffc94d"


def draw_chart(distribution: Odds, target: int | None) -> bytes:
    """Return a PNG of the distribution, with solid bars where the target is met and hollow ones below."""
    low, high = _visible(distribution)
    step = next(size for size in _round_numbers() if (high - low) // size < MAX_BARS)
    # Bars break at the target, so none is partly above it and partly below.
    first = low if target is None else low - (low - target) % step
    bars = _bars(distribution, range(first, high + 1, step))

    image = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    chart = _Chart(ImageDraw.Draw(image), first, step, len(bars))
    chart.draw_bars(bars, target)
    chart.draw_totals()
    caption = "Total" if step == 1 else f"Total, {step:,} to a bar"
    if (low, high) != (distribution.low, distribution.high):
        caption += " (rarest not shown)"
    chart.write((LEFT + RIGHT) / 2, HEIGHT - 30, caption, "mm", FAINT)
    if target is None:
        chart.write(WIDTH / 2, 48, f"Average {float(distribution.mean):,.2f}", "mm", INK, 42)
    else:
        chart.draw_target(target)
        chart.write(
            WIDTH / 2, 48, f"{target:,} or more: {percent(distribution.at_least(target))}", "mm", INK, 42
        )
    return _png(image)


def draw_faces(counts: Sequence[int]) -> bytes:
    """Return a PNG of each face's share of some rolls, from 1 upwards, with a line at a fair die's share."""
    sides, rolls = len(counts), sum(counts)
    image = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    chart = _Chart(ImageDraw.Draw(image), 1, 1, sides)
    chart.draw_bars([times / rolls for times in counts], None)
    chart.draw_totals()
    chart.draw_level(1 / sides)
    chart.write(WIDTH / 2, 48, f"Your d{sides} rolls", "mm", INK, 42)
    chart.write((LEFT + RIGHT) / 2, HEIGHT - 30, "Face. The dashed line is a fair die", "mm", FAINT)
    return _png(image)


def _png(image: Image.Image) -> bytes:
    picture = BytesIO()
    image.save(picture, "PNG", compress_level=3)
    return picture.getvalue()


def percent(chance: Fraction) -> str:
    """Write a chance, never rounding the possible to 0% or the uncertain to 100%."""
    if 0 < chance < Fraction(1, 10_000):
        return "under 0.01%"
    if Fraction(9_999, 10_000) < chance < 1:
        return "over 99.99%"
    return f"{round(100 * float(chance), 2):g}%"


class _Chart:
    """A canvas whose bars each cover `step` totals, starting from `first`."""

    def __init__(self, canvas: ImageDraw.ImageDraw, first: int, step: int, bars: int) -> None:
        self.canvas = canvas
        self.totals = range(first, first + step * bars)
        self.step = step
        self.font = ImageFont.load_default(30)
        # The chance at the top of the grid, once the bars are drawn.
        self.ceiling = 1.0

    def x(self, total: float) -> float:
        """Return where a total's share of the axis begins."""
        return LEFT + (RIGHT - LEFT) * (total - self.totals.start) / len(self.totals)

    def y(self, chance: float) -> float:
        """Return where a bar of this chance ends."""
        return BOTTOM - (BOTTOM - TOP) * chance / self.ceiling

    def write(self, x: float, y: float, text: str, anchor: str, colour: str, size: int | None = None) -> None:
        font = ImageFont.load_default(size) if size else self.font
        self.canvas.text((x, y), text, colour, font, anchor)

    def draw_bars(self, bars: list[float], target: int | None) -> None:
        """Draw the percentage grid and the bars on it."""
        tallest = 10_000 * max(bars)
        grid = next(size for size in _round_numbers() if tallest <= 5 * size)
        lines = -int(-tallest // grid)
        self.ceiling = lines * grid / 10_000
        for line in range(lines + 1):
            y = BOTTOM - (BOTTOM - TOP) * line / lines
            self.canvas.line((LEFT, y, RIGHT, y), GRID, 2)
            self.write(LEFT - 14, y, f"{line * grid / 100:g}%", "rm", FAINT)
        gap = (RIGHT - LEFT) / len(bars) * 0.12
        for total, chance in zip(self.totals[:: self.step], bars, strict=True):
            if chance:
                top = min(BOTTOM - 2, self.y(chance))
                box = (self.x(total) + gap, top, self.x(total + self.step) - gap, BOTTOM)
                met = target is None or total >= target
                self.canvas.rectangle(box, BAR if met else BACKGROUND, BAR if met else FAINT, 2)

    def draw_totals(self) -> None:
        """Number the axis as closely as the widest number allows."""
        start, stop = self.totals.start, self.totals.stop
        room = 26 + max(self.font.getlength(f"{total:,}") for total in (start, stop - 1))
        every = next(size for size in _round_numbers() if self.x(start + size) - LEFT >= room)
        for total in range(start + -start % every, stop, every):
            x = self.x(total + 0.5)
            self.canvas.line((x, BOTTOM, x, BOTTOM + 8), FAINT, 2)
            self.write(min(x, WIDTH - room / 2), BOTTOM + 28, f"{total:,}", "mm", INK)

    def draw_target(self, target: int) -> None:
        """Draw a dashed line where the totals that meet the target begin."""
        if target in self.totals:
            for y in range(TOP - 14, BOTTOM, 22):
                self.canvas.line((self.x(target), y, self.x(target), y + 12), INK, 3)

    def draw_level(self, chance: float) -> None:
        """Draw a dashed line across the bars, edged so that it shows on them too."""
        y = self.y(chance)
        for x in range(LEFT, RIGHT - 20, 34):
            self.canvas.rectangle((x, y - 4, x + 24, y + 4), LEVEL, BACKGROUND, 2)


def _round_numbers() -> Iterable[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def _visible(distribution: Odds) -> tuple[int, int]:
    """Return the totals to show, without long tails that are too rare to see."""
    if distribution.high - distribution.low < MAX_BARS:
        return distribution.low, distribution.high
    weights = distribution.weights
    rare = min(distribution.ways // 5000, max(weights.values()) // 20)
    return _first_past(weights.items(), rare), _first_past(reversed(weights.items()), rare)


def _first_past(weights: Iterable[tuple[int, int]], rare: int) -> int:
    """Return the total at which the running count of ways exceeds `rare`."""
    remaining = iter(weights)
    total, passed = next(remaining)
    while passed <= rare:
        total, ways = next(remaining)
        passed += ways
    return total


def _bars(distribution: Odds, starts: range) -> list[float]:
    """Return the chance of the totals under each bar."""
    ways: dict[int, int] = defaultdict(int)
    for total, weight in distribution.weights.items():
        ways[(total - starts.start) // starts.step] += weight
    return [ways[bar] / distribution.ways for bar in range(len(starts))]
