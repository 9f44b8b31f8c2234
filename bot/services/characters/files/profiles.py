"""A character's biography and portrait, as an export holds them."""

import base64
from typing import Any, NamedTuple

from bot.engine.model.refusals import Refusal
from bot.pictures.portrait import SIDE, count_pixels, make_portrait
from bot.services.characters.files.findings import FilePosition, FindingKind, ImportFinding
from bot.services.profiles.biography import valid_biography


class ExportedProfile(NamedTuple):
    """The part of a profile that travels with a character. Either field may be empty."""

    biography: str = ""
    portrait: bytes = b""

    def as_written(self) -> dict[str, str]:
        """Give the fields that it has, as JSON holds them."""
        fields = {"biography": self.biography, "portrait": base64.b64encode(self.portrait).decode()}
        return {name: value for name, value in fields.items() if value}


NO_PROFILE = ExportedProfile()


def read_profile(
    fields: dict[str, Any], place: FilePosition, findings: list[ImportFinding]
) -> ExportedProfile:
    """Read a sheet's biography and portrait. One that is faulty is left out, and added to `findings`."""
    biography, portrait = "", b""
    try:
        biography = valid_biography(_text(fields, "biography"))
    except Refusal as refusal:
        findings.append(ImportFinding(FindingKind.PART_LEFT_OUT, str(refusal), place))
    try:
        portrait = _portrait(_text(fields, "portrait"))
    except (Refusal, ValueError):
        message = "The “portrait” is not as an export writes it. Add one later with /character portrait."
        findings.append(ImportFinding(FindingKind.PART_LEFT_OUT, message, place))
    return ExportedProfile(biography, portrait)


def _text(fields: dict[str, Any], name: str) -> str:
    if not isinstance(value := fields.get(name), str | None):
        raise Refusal(f"“{name}” must be text in quotes.")
    return value or ""


def _portrait(written: str) -> bytes:
    """Check a picture, and give it unchanged, so that a file can still be known for an untouched export."""
    if not written:
        return b""
    image = base64.b64decode(written)
    if count_pixels(image) > SIDE * SIDE:
        raise ValueError("larger than a portrait")
    make_portrait(image)
    return image
