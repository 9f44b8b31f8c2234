"""The engine and the interface name no rule system, and no action of one."""

import ast
import re
from pathlib import Path

from bot.rulesets.registry import RULESETS

ROOT = Path(__file__).parent.parent
FOLDERS = ("bot/engine", "bot/ui", "cogs")
SYSTEMS = {name for rules in RULESETS.values() for name in (rules.key, rules.title)}
ACTIONS = {action.name for rules in RULESETS.values() for action in (*rules.actions, *rules.gm_actions)}
# Some system has an action of each name, but the bot has a use of its own for the word, as in `/gm hide`.
EVERYDAY_WORDS = {
    "Aim",
    "Free Action",
    "Help",
    "Hide",
    "Interaction",
    "Move",
    "Push",
    "Reaction",
    "Ritual",
    "Step",
    "Strike",
    "Sustain",
    "Swap",
}
DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def sources():
    return [path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.py"))]


def test_no_system_is_named():
    named = re.compile("|".join(rf"\b{name}\b" for name in SYSTEMS), re.IGNORECASE)
    assert [(path.name, word) for path in sources() for word in named.findall(path.read_text())] == []


def test_no_action_is_named():
    actions = ACTIONS - EVERYDAY_WORDS
    with_capitals = re.compile("|".join(rf"\b{name}\b" for name in actions if name != name.lower()))
    folded = {name.lower() for name in actions}
    found = []
    for path in sources():
        nodes = list(ast.walk(ast.parse(path.read_text())))
        # A docstring may start with any verb.
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                if node.value.lower() in folded or with_capitals.search(node.value):
                    found.append((path.name, node.value))
            elif isinstance(node, DEFINITION) and node.name.lower() in folded:
                found.append((path.name, node.name))
    assert found == []
