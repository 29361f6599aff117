"""What today's code stores and offers: its tables, its trailers, its verbs and flags, and its JSON keys."""

import ast
import re
from importlib import import_module
from pathlib import Path

import click
import yaml

from bot.cli import idyll
from tests.folder import Folder

ROOT = Path(__file__).parents[2]
LEDGER = ROOT / "bot/sync/ledger.py"
TRAILER = re.compile(r"\bIdyll-[A-Z]\w+")
VERBS = [
    "verify",
    "status",
    "why c1",
    "next",
    "records",
    "help",
    "audit",
    "done",
    "round --dry-run",
    "gate --base main --head origin/rewrite",
    "steward --dry-run",
    "approve origin/rewrite",
    "add books --stages new,read",
    "set books/first stage=read",
    "try Rest --for c1 --until 2d",
    "grade Rest unclear Too soon",
    "say Hello",
    "log weight=70",
    "undo",
]
"""They run in this order in one clone, so those that write come last."""


def sources():
    return {path: path.read_text() for path in sorted((ROOT / "bot").rglob("*.py"))}


def trailers():
    return {name for text in sources().values() for name in TRAILER.findall(text)}


def tables():
    """The types that each table's rows are read as, from every `.table(NAME, TYPE)` and `.cache(NAME)` in the code."""
    found = {}
    for path, text in sources().items():
        if path == LEDGER or not re.search(r"\.(table|cache)\(", text):
            continue
        module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("table", "cache"):
                name, kind, *_ = [*(eval(ast.unparse(given), vars(module)) for given in node.args), str]
                found.setdefault(name, set()).add(kind)
    return found


def interface():
    """The verbs with their flags, and the action's inputs and outputs."""
    verbs = [idyll.get_command(click.Context(idyll), name) for name in idyll.list_commands(None)]
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    flags = [
        f"{verb.name} {flag}"
        for verb in verbs
        for option in verb.params
        for flag in option.opts
        if flag.startswith("-")
    ]
    return flags + [f"{kind}: {name}" for kind in ("inputs", "outputs") for name in action[kind]]


def key_paths(value, path=""):
    """Yield the path of every key in some JSON, with its value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}", inner
            yield from key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from key_paths(inner, path)


def json_keys(bot):
    """Every key that the verbs print, as a path. A verb that has nothing to work on in this story adds none."""
    clone = Folder(bot.checkout("reader"))
    keys = set()
    for verb in map(str.split, VERBS):
        printed = clone.json(*verb, today=str(bot.github.now.date()))
        if "error" not in printed:
            keys |= {path for path, _ in key_paths(printed, verb[0])}
    return keys
