"""Write a tree and its dice back out as text."""

from bot.dice.markdown import escape
from bot.dice.tree import Dice, Node, Number, Product, Sum, Throw, Wrapped

_NUMERALS = [str(number) for number in range(256)]


def template(node: Node) -> str:
    """Spell the tree as a `%` template, with a slot for the faces of each dice term."""
    if isinstance(node, Dice):
        return f"{node.count}{node.suffix} [%s]"
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Sum):
        sign, first = node.terms[0]
        text = template(first) if sign > 0 else f"-{template(first)}"
        for sign, term in node.terms[1:]:
            text += f" + {template(term)}" if sign > 0 else f" - {template(term)}"
        return text
    if isinstance(node, Product):
        return f"{template(node.left)} {'/' if node.divides else '×'} {template(node.right)}"
    assert isinstance(node, Wrapped)
    if node.tag:
        return f"{template(node.inner)} *{literal(node.tag)}*"
    return f"({template(node.inner)})"


def literal(text: str) -> str:
    """Make a player's words safe inside a template."""
    return escape(text).replace("%", "%%")


def list_faces(throw: Throw, strike: str = "~~%s~~", most: int | None = None) -> str:
    """List a term's faces with their marks, or only the first few of them."""
    _, faces, dropped, marks = throw
    words = [_NUMERALS[face] for face in faces] if type(faces) is bytes else [str(face) for face in faces]
    if marks:
        for place, mark in marks.items():
            words[place] += mark
    for place in dropped:
        words[place] = strike % words[place]
    if most is not None and len(words) > most + 1:
        words[most:] = [f"… {len(words) - most:,} more"]
    return ", ".join(words)
