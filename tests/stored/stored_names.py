"""Lists every tag, field name and enum value that the bot stores: `python -m tests.stored.stored_names`."""

import importlib
import pkgutil

from msgspec import inspect

import bot.engine
import bot.rulesets
from bot.engine.flow.steps import Step
from bot.engine.model.state import Fight, Wounds
from bot.engine.model.system_data import SystemData
from bot.engine.rules.growth import Grant
from bot.services.fights.duels import DuelTerms
from bot.services.servers.settings import ServerSettings
from bot.storage.entries import JournalEntry

UNTAGGED = {
    "state": Fight,
    "entry": JournalEntry,
    "wounds": Wounds,
    "grant": Grant,
    "challenge": DuelTerms,
    "settings": ServerSettings,
}


def _subclasses(base):
    for kind in base.__subclasses__():
        yield kind
        yield from _subclasses(kind)


def tagged_classes():
    """List every step, command and struct of a rule system's own."""
    packages = bot.engine, bot.rulesets
    for package in packages:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    found = {*_subclasses(Step), *_subclasses(SystemData)}
    return [kind for kind in found if kind.__module__.startswith(tuple(each.__name__ for each in packages))]


def _describe(path, kind, lines, enclosing=()):
    """Add a line for each struct and enum in a type. Classes go unnamed, so that they can be renamed."""
    if isinstance(kind, inspect.StructType | inspect.NamedTupleType):
        tag = getattr(kind, "tag", None)
        path = path if tag is None else f"<{tag}>"
        # A struct can hold more of its own kind, as an attack holds its parts.
        if path in lines or kind.cls in enclosing:
            return
        names = [field.encode_name for field in kind.fields]
        by_place = getattr(kind, "array_like", True)
        lines[path] = f"[{', '.join(names)}]" if by_place else ", ".join(sorted(names))
        for field in kind.fields:
            _describe(f"{path}.{field.encode_name}", field.type, lines, (*enclosing, kind.cls))
    elif isinstance(kind, inspect.EnumType):
        lines[path] = " | ".join(sorted(str(member.value) for member in kind.cls))
    elif isinstance(kind, inspect.LiteralType):
        lines[path] = " | ".join(sorted(map(str, kind.values)))
    else:
        inside = [getattr(kind, part, None) for part in ("item_type", "key_type", "value_type")]
        for each in (*filter(None, inside), *getattr(kind, "types", ()), *getattr(kind, "item_types", ())):
            _describe(path, each, lines, enclosing)


def stored_names():
    lines = {}
    for path, kind in (*UNTAGGED.items(), *((None, kind) for kind in tagged_classes())):
        _describe(path, inspect.type_info(kind), lines)
    return [f"{path}: {names}".rstrip() for path, names in sorted(lines.items())]


if __name__ == "__main__":
    print(*stored_names(), sep="\n")  # noqa: T201
