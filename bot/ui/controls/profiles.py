"""The controls of profiles and of posts."""

from bot.ui.controls.base import Control


class ShareProfileButton(Control, frozen=True, tag="share"):
    """**Share**, which posts a profile in the channel."""

    member: int
    character: int
    with_sheet: bool


class BiographyControl(Control, frozen=True, tag="biography"):
    """**Biography**, and the form that it opens."""

    character: int


class RemovePortraitButton(Control, frozen=True, tag="remove_portrait"):
    """For staff: **Remove portrait**."""

    member: int
    character: int


class RemoveBiographyButton(Control, frozen=True, tag="remove_biography"):
    """For staff: **Remove biography**."""

    member: int
    character: int


class PostControl(Control, frozen=True, tag="say"):
    """The form for a long post, and the button that goes back to it."""

    # The `name_hash` of whoever speaks.
    speaker: int
