"""Checks a finished fight's `fight.json`, with no database and no Discord."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from bot.dice.errors import MAX_SIDES
from bot.engine.commands.recovery import Recover
from bot.engine.flow.sealed_dice import DiceSource, fingerprint, sealed_source
from bot.engine.model.digests import short_digest
from bot.engine.model.refusals import Refusal
from bot.engine.model.text import clean, counted, listed
from bot.services.logs.fight_file import FORMAT, FightFile, Proof, checksum
from bot.services.logs.transcript import LoggedCommand, LoggedDie, digest, joined


def verify(data: bytes) -> str:
    """Say what a file proves, or raise a `Refusal` that names the first thing wrong with it."""
    file = _read(data)
    if file.proof is None:
        raise Refusal("This fight had not ended, so its key is not in the file. Use /init log after the end.")
    _check_layout(file.entries)
    for stretch in _stretches(file.entries):
        _check_dice(stretch)
    _check_seal(file, file.proof)
    if file.checksum != checksum(file):
        raise Refusal("The dice are right, but a name, a note or the summary at the top has been changed.")
    dice = counted(sum(len(record.dice) for record in file.entries), "die", "dice")
    entries = counted(len(file.entries), "entry", "entries")
    digests = [("Fingerprint", record.fingerprint) for record in file.entries if record.fingerprint]
    digests.append(("Log seal", file.proof.seal))
    return "\n".join(
        [
            f"Verified: {dice} in {entries}, in the {'GM’s' if file.view == 'gm' else 'players’'} view.",
            *_renamings(file.entries),
            "Anyone can forge a whole file, so compare these with the bot's own cards in Discord:",
            *(f"  {label:<11} {short_digest(value)}" for label, value in digests),
            "A card from an earlier release has them in hexadecimal:",
            *(f"  {label:<11} {value}" for label, value in digests),
        ]
    )


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Refuse a repeated key, with which a file could show a reader one face and this check another."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key appears twice in one object")
    return fields


def _read(data: bytes) -> FightFile:
    try:
        content = json.loads(data, object_pairs_hook=_once_each)
        written_in = content.get("format") if isinstance(content, dict) else None
        if isinstance(written_in, int) and written_in > FORMAT:
            raise Refusal(f"This version reads only format {FORMAT}. A newer Roundkeeper may read that file.")
        file = msgspec.convert(content, FightFile, strict=False)
        # Half a surrogate pair is valid JSON but cannot be digested.
        msgspec.json.encode(file)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Refusal(
            f"That is not a fight.json as /init log gives it: {error}. If it came in a zip, unpack it first."
        ) from None
    return file


def _check_layout(records: Sequence[LoggedCommand]) -> None:
    for number, record in enumerate(records, 1):
        if record.number != number:
            raise Refusal(f"Entry {number} is missing or out of order: entry {record.number} is there.")
        for told in record.events:
            edges = [0, *(edge for start, stop, _ in told.words for edge in (start, stop)), len(told.line)]
            if edges != sorted(edges):
                raise Refusal(f"The narration of entry {number} has been changed.")


def _stretches(records: Sequence[LoggedCommand]) -> Iterator[Sequence[LoggedCommand]]:
    """Split a fight wherever a key is given, since each reopening or restore brings a new one."""
    if not records or not records[-1].key:
        raise Refusal("The last entry, which ends the fight and gives its key, is missing.")
    start = 0
    for record in records:
        if record.key:
            yield records[start : record.number]
            start = record.number


def _unsealed(stretch: Sequence[LoggedCommand]) -> DiceSource:
    first, last = stretch[0], stretch[-1]
    try:
        key = bytes.fromhex(last.key)
    except ValueError:
        raise Refusal(f"The key in entry {last.number} is not hexadecimal.") from None
    if fingerprint(key) != first.fingerprint or any(record.fingerprint for record in stretch[1:]):
        raise Refusal(f"The key in entry {last.number} does not fit the fingerprint in entry {first.number}.")
    return sealed_source(key)


class _DicePosition:
    """How far each roller has got through the sealed dice, following undos as the engine does."""

    def __init__(self, epoch: int) -> None:
        self.epoch = epoch
        self._used: Counter[tuple[int, int, int]] = Counter()
        # The entries that have not been undone, by number and in order.
        self._standing: dict[int, LoggedCommand] = {}

    def undo(self, record: LoggedCommand) -> None:
        """Give back the dice of every entry after the one restored."""
        if record.restores not in self._standing or record.epoch - self.epoch not in (0, 1) or record.dice:
            raise Refusal(f"Entry {record.number} is an undo that could not have happened.")
        while next(reversed(self._standing)) != record.restores:
            _, undone = self._standing.popitem()
            self._used.subtract((die.epoch, die.roller, die.sides) for die in undone.dice)
        self.epoch = record.epoch

    def play(self, record: LoggedCommand) -> None:
        """Take an entry's dice, each of which must be the next of its kind for its roller."""
        if record.command == Recover.title:
            self.epoch = max(self.epoch, record.epoch)
        for die in record.dice:
            stream = self.epoch, die.roller, die.sides
            if (die.epoch, die.nth) != (self.epoch, self._used[stream]):
                raise Refusal(
                    f"A d{die.sides} is missing or out of order, at or before entry {record.number}."
                )
            self._used[stream] += 1
        self._standing[record.number] = record


def _check_dice(stretch: Sequence[LoggedCommand]) -> None:
    faces, place = _unsealed(stretch), _DicePosition(stretch[0].epoch)
    for record in stretch:
        if record.restores:
            place.undo(record)
        else:
            place.play(record)
        for die in record.dice:
            _check_face(record, die, faces)


def _check_face(record: LoggedCommand, die: LoggedDie, faces: DiceSource) -> None:
    if not 1 <= die.sides <= MAX_SIDES:
        raise Refusal(f"Entry {record.number} has a die of {die.sides} sides, which the bot never rolls.")
    if die.face != (true := faces(die.epoch, die.roller, die.sides, die.nth)):
        raise Refusal(f"A d{die.sides} in entry {record.number} shows {die.face}, but the key gives {true}.")


def _check_seal(file: FightFile, proof: Proof) -> None:
    ours = digest(file.entries, file.system, proof.nonce)
    players, gm = (proof.other_view, ours) if file.view == "gm" else (ours, proof.other_view)
    if joined(players, gm) != proof.seal:
        raise Refusal(
            "The entries do not fit the log seal: a die or an entry has been added, removed or moved, "
            "or the narration has been changed."
        )


def _renamings(records: Sequence[LoggedCommand]) -> list[str]:
    """Point out anyone with several names, since the seal fixes who rolled but not what they are called."""
    names: dict[int, dict[str, None]] = {}
    for told in (told for record in records for told in record.events):
        for start, stop, combatant in told.words:
            if combatant:
                names.setdefault(combatant, {})[clean(told.line[start:stop])] = None
    return [f"One combatant appears as {listed(each)}." for each in names.values() if len(each) > 1]
