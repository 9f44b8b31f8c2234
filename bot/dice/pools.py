"""Dice with operators, which apply in one order: reroll, explode, clamp, keep or drop, count."""

from collections.abc import Sequence

from bot.dice.errors import MAX_DICE
from bot.dice.randomness import Draw
from bot.dice.tree import Dice, Tray

NO_FACES = range(0)


class Pool(Dice):
    """Like dice with operators; the class attributes are the defaults, which change nothing."""

    shift = 0
    """Added to each face, which turns a d3 into a Fate die."""
    rerolls = NO_FACES
    persistent = False
    """Whether a die is rerolled until it no longer matches."""
    explodes = NO_FACES
    chain = MAX_DICE
    """The most times that one die rerolls or explodes."""
    clamp: tuple[int, int] | None = None
    selections: tuple[tuple[str, int], ...] = ()
    """Each of "kh", "kl", "dh" and "dl" with its count, in the order typed."""
    successes: range | None = None

    @property
    def faces(self) -> range:
        """The numbers on one die."""
        return range(1 + self.shift, 1 + self.shift + self.sides)

    def kept(self, count: int) -> tuple[int, int]:
        """Return the slice that is kept of so many dice, sorted from low to high."""
        start, stop = 0, count
        for kind, number in self.selections:
            if kind == "kh":
                start = max(start, stop - number)
            elif kind == "kl":
                stop = min(stop, start + number)
            elif kind == "dl":
                start = min(stop, start + number)
            else:
                stop = max(start, stop - number)
        return start, stop

    def clamped(self, face: int) -> int:
        """Return the face, raised or lowered to the clamp."""
        return min(max(face, self.clamp[0]), self.clamp[1]) if self.clamp else face

    def roll(self, draw: Draw, tray: Tray) -> int:
        dropped: list[int] = []
        marks: dict[int, str] = {}
        live: Sequence[int]
        if self.rerolls or self.explodes:
            faces, live = self._one_by_one(draw, dropped, marks)
        else:
            faces, live = draw(self.count, self.sides), range(self.count)
            if self.shift:
                faces = [face + self.shift for face in faces]
        values = self._clamp_all(faces, live, marks) if self.clamp else faces
        if self.selections:
            live = sorted(live, key=values.__getitem__)
            start, stop = self.kept(len(live))
            dropped += live[:start] + live[stop:]
            live = live[start:stop]
        tray.append((self, faces, dropped, marks))
        if self.successes is not None:
            hits = [place for place in live if values[place] in self.successes]
            for place in hits:
                marks[place] = marks.get(place, "") + "✓"
            return len(hits)
        total = 0
        for place in live:
            total += values[place]
        return total

    def _one_by_one(
        self, draw: Draw, dropped: list[int], marks: dict[int, str]
    ) -> tuple[Sequence[int], Sequence[int]]:
        """Finish each die's rerolls and explosions before the next; return faces and live places."""
        faces: list[int] = []
        live: list[int] = []
        waiting, rerolled, exploded = self.count, 0, 0
        while waiting:
            face = draw(1, self.sides)[0] + self.shift
            place = len(faces)
            faces.append(face)
            if face in self.rerolls and rerolled < (self.chain if self.persistent else 1):
                dropped.append(place)
                rerolled += 1
                continue
            live.append(place)
            rerolled = 0
            if face in self.explodes and exploded < self.chain:
                marks[place] = "!"
                exploded += 1
            else:
                waiting -= 1
                exploded = 0
        return faces, live

    def _clamp_all(self, faces: Sequence[int], live: Sequence[int], marks: dict[int, str]) -> list[int]:
        values = list(faces)
        for place in live:
            values[place] = value = self.clamped(faces[place])
            if value != faces[place]:
                marks[place] = f"{marks.get(place, '')}→{value}"
        return values
