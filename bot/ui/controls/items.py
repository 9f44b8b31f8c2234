"""The controls of possessions."""

from bot.ui.controls.base import Control


class RewardControl(Control, frozen=True, tag="reward"):
    """For staff: **Reward** on an end card, and the form that it opens."""

    fight: int


class ItemsPage(Control, frozen=True, tag="items"):
    """A page of `/item list`."""

    page: int
