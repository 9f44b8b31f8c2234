"""Longer text that keeps its lines and its Markdown: posts, biographies and the italics of a note."""

import re
from collections.abc import Callable

from bot.engine.model.text import clean

# Marks a roll that the bot made. Nothing that a member types into a post is shown with it.
DIE = "\N{GAME DIE}"
_TYPED_DIE = re.compile(f"{DIE}|:game_die:", re.IGNORECASE)
_ITALICS = re.compile(r"(?<![\w*\\])([*_])([^\s*_](?:[^*_]*[^\s*_\\])?)\1(?![\w*])")
# A gap or a backslash goes after each of these. Nothing typed before one can cancel it.
_MISLEADING = re.compile(r"@(?=everyone|here)|\](?=\s*\()|-(?=#)")
_LINK = re.compile(r"\](?=[(:\[])|:(?=//)|www(?=\.)", re.IGNORECASE)
_MOST_INDENT = 8


def tidy(text: str) -> str:
    """Tidy each line, keeping the indents of lists and one blank line between paragraphs."""
    lines = []
    for line in text.splitlines():
        indent = min(len(line) - len(line.lstrip(" ")), _MOST_INDENT)
        lines.append((" " * indent + clean(line)).rstrip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def without_dice_marks(text: str) -> str:
    """Show a typed die with another symbol than the bot's."""
    return _TYPED_DIE.sub("\N{DIE FACE-5}", text)


def with_italics(text: str, escape: Callable[[str], str]) -> str:
    """Escape a line that quotes a note, except for the asterisks or underscores that mark its italics."""
    written, at = "", 0
    for found in _ITALICS.finditer(text, text.find("“")):
        written += f"{escape(text[at : found.start()])}*{escape(found[2])}*"
        at = found.end()
    return written + escape(text[at:])


def for_discord(text: str) -> str:
    """Keep Markdown, but for @everyone, links that hide their address, and the bot's own small print."""
    return _MISLEADING.sub("\\g<0>\u200b", text)


def for_file(text: str) -> str:
    """Keep Markdown, but for the HTML, links and pictures that a Markdown viewer would act on."""
    text = text.replace("&", "&amp;").replace("<", "&lt;")
    return _LINK.sub(r"\g<0>\\", text)
