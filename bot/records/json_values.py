"""Parse JSON so that numbers stay text and each object's line can be found, and tell what shape a value has."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from bot.core.errors import IdyllError
from bot.records.dates import read_date
from bot.records.names import suggests_date
from bot.records.table import LIST_SEPARATOR, File

_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')
"""Everything up to the next brace that isn't inside a string."""
_SPACE = re.compile(r"\s*")
_LISTS_OF_NAMES = frozenset(("labels", "tags", "assignees"))


class JsonObject(dict[str, Any]):
    __slots__ = ("number",)
    number: int
    """How many objects closed before this one, which is its index in `opening_lines`."""


def parse_documents(file: File) -> Iterator[Any]:
    """Yield each JSON value at the top of a file. JSON Lines has many."""
    numbers = count()

    def numbered_object(pairs: list[tuple[str, Any]]) -> JsonObject:
        node = JsonObject(pairs)
        node.number = next(numbers)
        if not _LISTS_OF_NAMES.isdisjoint(node):
            _keep_only_names(node)
        return node

    decoder = json.JSONDecoder(
        object_pairs_hook=numbered_object, parse_float=_float_text, parse_int=str, parse_constant=str, strict=False
    )
    offset = 0
    while space := _SPACE.match(file.text, offset):
        if space.end() == len(file.text):
            return
        try:
            document, offset = decoder.raw_decode(file.text, space.end())
        except json.JSONDecodeError as error:
            message = f"This isn't valid JSON ({error.msg.lower()}). Mend it, or export it again."
            raise IdyllError(message, file.path, error.lineno) from None
        yield document


def _keep_only_names(node: JsonObject) -> None:
    """Make `"labels": [{"name": "bug"}]` a list of names. They describe their record, and aren't records."""
    for key in _LISTS_OF_NAMES.intersection(node):
        items = node[key]
        if isinstance(items, list) and all(isinstance(item, JsonObject) for item in items):
            names = [item.get("login") or item.get("name") for item in items]
            if all(isinstance(name, str) for name in names):
                node[key] = names


def _float_text(text: str) -> str:
    """Give a number such as 1.234 a fourth decimal, which shows that its point doesn't group thousands."""
    if text[-4:-3] == "." and text[-3:].isdigit():
        return text + "0"
    return text


def opening_lines(text: str) -> list[int]:
    """Return the line on which each object opens, in the order in which the objects close."""
    closed = []
    still_open = []
    line = 1
    offset = 0
    while brace := _NEXT_BRACE.match(text, offset):
        line += text.count("\n", offset, brace.end())
        offset = brace.end()
        if brace[1] == "{":
            still_open.append(line)
        else:
            closed.append(still_open.pop())
    return closed


def is_keyed_by_date(node: JsonObject) -> bool:
    """Return whether an object is like `{"2027-01-09": 80}`."""
    return bool(node) and all(read_date(key) for key in node)


def is_keyed_by_column(node: JsonObject) -> bool:
    """Return whether an object is like `{"date": [...], "weight": [...]}`, with lists of one length."""
    lengths = set()
    for value in node.values():
        if not isinstance(value, list) or not value or holds_records(value):
            return False
        lengths.add(len(value))
    return len(lengths) == 1 and any(map(suggests_date, node))


def is_keyed_by_id(node: JsonObject) -> bool:
    """Return whether an object holds several dated records, each under its id."""
    if len(node) < 2:
        return False
    return all(isinstance(value, JsonObject) and any(map(suggests_date, value)) for value in node.values())


def holds_records(value: Any) -> bool:
    """Return whether a value has records of its own, and so can't be just a field of a record."""
    if isinstance(value, JsonObject):
        return is_keyed_by_date(value) or is_keyed_by_column(value) or any(map(holds_records, value.values()))
    return isinstance(value, list) and any(isinstance(item, JsonObject | list) for item in value)


def cell_text(value: Any) -> str:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(map(cell_text, value))
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).strip()
