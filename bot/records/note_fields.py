"""Read the fields of a note: its frontmatter, its `name: value` lines and its tasks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bot.core.markdown import Page
from bot.records.names import key
from bot.records.table import LIST_SEPARATOR, FieldValue, NoteRecord
from bot.records.titles import MARKUP, strip_markup

_FIELD = re.compile(
    r"[\s>]*+(?:(?:[-*+]|\d++[.)])\s++)?(?:\[[ xX]\]\s++)?"  # a quote's, list's or task's mark
    r"(?:\d\d?:\d\d\s++(?:[-–]\s++)?)?"  # the time of writing
    r"(?P<name>[^:：|\[\]]{1,60}+(?:\[[^:\]]{1,9}\])?)(?:::|:(?!//)|：)(?P<value>.*)"
)
"""A line such as `weight: 80` or `- 07:30 weight [kg]:: 80`."""
_INLINE_FIELD = re.compile(r"\[([^\[\]:]{1,60})::([^\[\]]*)\]|\(([^():]{1,60})::([^()]*)\)")
"""A field inside a sentence: `[weight:: 80]` or `(weight:: 80)`."""
_TASK = re.compile(
    r"[\s>]*+[-*+]\s++(?:\[(?P<box>[ xX])\]|(?P<todo>TODO)|DONE)\s++(?P<name>[^:]{1,60}?)(?: ?✅.*)?\s*+"
)
"""A line such as `- [x] Stretch ✅ 2027-01-09` or `- TODO Stretch`."""
_UNTICKED = re.compile(r"[\s>]*+[-*+]\s++\[ \]")
_TRAILING_TAGS = re.compile(r"(?<=\S)(?: (?:#[^\W\d][\w/-]{0,60}+|\^[\w-]{1,60}+)){1,9}+$")
"""Tags such as `#health`, or a block's id such as `^a1b2`, at the end of a line."""
_GOALS_HEADING = re.compile(r"(?i)#+ \W*+(?:[\w']+ )?(?:goals?|targets?|plans?)\W*+")
"""A heading such as `## Goals` or `## Tomorrow's plan`."""


def frontmatter_fields(page: Page) -> dict[str, FieldValue]:
    """Return the fields of a page's frontmatter, with names such as `body.weight` for nested ones."""
    line_by_name = {text.partition(":")[0]: line for line, text in enumerate(page.head.split("\n"), 1)}

    def flatten(mapping: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, FieldValue]]:
        for name, value in mapping.items():
            if isinstance(value, dict):
                yield from flatten(value, f"{prefix}{name}.")
            else:
                line = line_by_name.get(name) or page.line_of(name)
                yield prefix + name, (_cell_text(value), line)

    return dict(flatten(page.meta, ""))


def _cell_text(value: object) -> str:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(map(_cell_text, value))
    return strip_markup(str(value))


def add_fields(
    record: NoteRecord, lines: list[str], indexes: Iterable[int], ignored: Iterable[str] = ()
) -> list[NoteRecord]:
    """Add the fields on some lines to a record, and return the further records that continue it.

    A field that is written again starts such a record, because it is another reading. Frontmatter wins over the
    text, and the text wins over what stands under a heading of goals.
    """
    skipped_keys = {key(name) for name, (value, _) in record.fields.items() if value} | set(map(key, ignored))
    continuations = []
    current = record
    current_keys: set[str] = set()
    goal_indexes = []
    under_goals = False
    for index in indexes:
        line = lines[index]
        if line.startswith("#"):
            under_goals = bool(_GOALS_HEADING.fullmatch(line))
        elif under_goals:
            goal_indexes.append(index)
            continue
        for written_name, written_value in _fields_on_line(line):
            name = strip_markup(written_name).strip("#* ")
            value = strip_markup(written_value)
            name_key = key(name)
            if not name or name_key in skipped_keys:
                continue
            if name_key in current_keys:
                if not value:
                    continue
                current = NoteRecord(record.file, index + 1, record.when, counted=False, first=record)
                continuations.append(current)
                current_keys = set()
            if value:
                current_keys.add(name_key)
            current.fields[name] = (value, index + 1)
    if goal_indexes:
        continuations += add_fields(record, lines, goal_indexes, ignored)
    return continuations


def _fields_on_line(line: str) -> list[tuple[str, str]]:
    """Return the name and the value of each field on a line."""
    if ":" not in line and "：" not in line:
        return _task_field(line)
    if "::" in line and _INLINE_FIELD.search(line):
        fields = _task_field(_INLINE_FIELD.sub("", line))
        for square_name, square_value, round_name, round_value in _INLINE_FIELD.findall(line):
            fields.append((square_name or round_name, square_value or round_value))
        return fields

    match = _FIELD.fullmatch(MARKUP.sub("", line))
    if not match or line.startswith("# "):
        return []
    name = match["name"]
    if name[-1].isdigit() and match["value"][:1].isdigit():  # The colon is that of a time, as in "Woke at 7:30".
        return []
    value = match["value"].strip()
    if not value[:1].isdigit():
        return [(name, value)]
    if "::" not in line and _UNTICKED.match(line):
        return [(name, f"[ ] {value}")]  # The number is only a plan. With the box kept, it reads as a remark.
    return [(name, _TRAILING_TAGS.sub("", value))]


def _task_field(line: str) -> list[tuple[str, str]]:
    """Return a task as one field whose value is yes or no. Return nothing if the line is no task."""
    task = _TASK.fullmatch(line)
    if not task:
        return []
    name = _TRAILING_TAGS.sub("", task["name"])
    if task["box"] == " " or task["todo"]:
        return [(name, "no")]
    return [(name, "yes")]
