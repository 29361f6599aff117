"""Turn a JSON object into fields, and tell which of them the records inside it inherit."""

import re
from collections.abc import Container
from typing import Any

from bot.core.errors import IdyllError
from bot.records.json_values import JsonObject, cell_text, holds_records
from bot.records.names import date_rank, suggests_date, without_own_parent
from bot.records.table import LIST_SEPARATOR, File

MAX_DEPTH = 50
_INHERITED_NAMES = ("name", "type", "unit", "units")
_NAME_OF_LABEL = re.compile(r"(?i)(?:name|title|type|category)$|^(?:label|exercise|kind|sport|activity|meal|project)$")
_NUMBER_START = re.compile(r"-?\d")

Fields = dict[str, str]


def flatten(file: File, node: JsonObject, prefix: str = "", depth: int = 0) -> Fields:
    """Return an object's fields as text, with names such as `body.weight` for those of nested objects."""
    if depth > MAX_DEPTH:
        raise too_deep(file)
    fields = {}
    for key, value in node.items():
        if isinstance(value, str):
            fields[prefix + key] = value.strip()
        elif holds_records(value) and not (key == "summary" and isinstance(value, JsonObject)):
            continue
        elif isinstance(value, JsonObject):
            amount = _first_present(value, ("value", "qty", "amount"))
            unit = _first_present(value, ("unit", "units", "currency"))
            if isinstance(amount, str) and isinstance(unit, str):
                fields[prefix + key] = f"{amount} {unit}"
            fields |= flatten(file, value, f"{prefix}{key}.", depth + 1)
        else:
            fields[prefix + key] = cell_text(value)
    return fields


def _first_present(node: JsonObject, keys: tuple[str, ...]) -> Any:
    return next((node[key] for key in keys if key in node), None)


def passed_down(fields: Fields, in_list: bool) -> Fields:
    """Return the fields of an object that the records inside it inherit: those that say what they are, and when."""
    return {
        name: value
        for name, value in fields.items()
        if name.lower() in _INHERITED_NAMES
        or (in_list and (date_rank(name) is not None or _NAME_OF_LABEL.search(name)))
    }


def inherit(outer: Fields, inner: Fields) -> Fields:
    """Join what two levels pass down. A set answers to the title of its exercise, and to that of its workout."""
    fields = outer | inner
    for name in outer.keys() & inner.keys():
        if _NAME_OF_LABEL.search(name) and outer[name] not in ("", inner[name]):
            fields[name] = f"{inner[name]}{LIST_SEPARATOR}{outer[name][:200]}"
    return fields


def number_names(fields: Fields) -> set[str]:
    """Return the names of the fields that hold amounts, as they answer to them."""
    numbers = {without_own_parent(name) for name, value in fields.items() if _NUMBER_START.match(value)}
    return {name for name in numbers if not suggests_date(name) and not _NAME_OF_LABEL.search(name)}


def with_prefix(fields: Fields, prefix: str, names: Container[str]) -> Fields:
    """Return the fields with a prefix before some of their names."""
    renamed = {}
    for name, value in fields.items():
        if name in names:
            name = f"{prefix}.{name}"
        renamed[name] = value
    return renamed


def too_deep(file: File) -> IdyllError:
    return IdyllError(f"This JSON nests deeper than the limit of {MAX_DEPTH}. Flatten it.", file.path)
