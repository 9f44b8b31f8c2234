"""What a biography may hold."""

from bot.engine.model.refusals import Refusal
from bot.services.posts.prose import tidy

MAX_BIOGRAPHY = 800
_MOST_LINES = 20


def valid_biography(typed: str) -> str:
    """Tidy a biography, or say why it will not do."""
    biography = tidy(typed)
    if len(biography) > MAX_BIOGRAPHY or biography.count("\n") >= _MOST_LINES:
        raise Refusal(f"A biography is at most {MAX_BIOGRAPHY} characters, on {_MOST_LINES} lines.")
    return biography
