"""Gather the fields of a note, from its frontmatter and its lines, and keep those that tell what happened."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from bot.core.markdown import Page
from bot.records.answers import NOT_TICKED, TICKED
from bot.records.dates import read_date
from bot.records.names import date_rank, key
from bot.records.note_lines import Written, fields_on_line
from bot.records.outline import TOP, Place
from bot.records.plans import Standing
from bot.records.table import LIST_SEPARATOR, Aside, FieldValue, NoteRecord, code
from bot.records.titles import strip_markup

_TICKED_TASK = re.compile(r"[\s>]*+(?:(?:[-*+]|\d++[.)])\s++)?(?:\[[xX]\]|DONE\s|[✅✔✓☑])")


class _Entry(NamedTuple):
    """A field on a line of a note."""

    name: str
    value: str
    line: int
    place: Place
    rank: tuple[bool, int, bool]
    """Whether it is under goals, how deep it is in other things and whether it lacks a colon. Lowest is best."""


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
    record: NoteRecord, lines: list[str], places: list[Place], indexes: Iterable[int], ignored: Iterable[str] = ()
) -> list[NoteRecord]:
    """Add the fields on some lines to a record, and return the further records that continue it.

    A field that is written again starts such a record, because it is another reading. Frontmatter wins over the
    text, and the record's own fields win over those of its goals and of the things that it lists.
    """
    skipped_keys = {key(name) for name, (value, _) in record.fields.items() if value} | set(map(key, ignored))
    entries = [entry for entry in _entries(record, lines, places, indexes) if key(entry.name) not in skipped_keys]
    continuations = []
    current = record
    current_keys: set[str] = set()
    for name, value, line, place, _ in _best_ranked(record, entries):
        if key(name) in current_keys:
            if not value:
                continue
            current = NoteRecord(record.file, line, record.when, counted=False, first=record)
            continuations.append(current)
            current_keys = set()
        if value:
            current_keys.add(key(name))
        current.fields[name] = (value, line)
        if place is not TOP:
            _note_place(current, name, value, line, place)
    return continuations


def _entries(record: NoteRecord, lines: list[str], places: list[Place], indexes: Iterable[int]) -> Iterator[_Entry]:
    """Yield the fields on some lines, but for those that are only intended, which the record keeps as left out."""
    is_of_one_day = bool(record.when) and ":" not in record.when
    for index in indexes:
        if not lines[index]:
            continue
        for written in fields_on_line(lines[index]):
            name = strip_markup(written.name).strip("#* ")
            value = strip_markup(written.value)
            place = places[index]
            if place.standing:
                place = _place_of_line(lines[index], place)
            if not name or not (written.has_colon or is_of_one_day):
                continue
            if why := _why_only_intended(written, name, value, place):
                leave_out(record, name, value, index + 1, f"it is {why}")
                continue
            if written.owner:
                place = place._replace(owner=written.owner)
            rank = (bool(place.standing), place.depth, not written.has_colon)
            yield _Entry(name, value, index + 1, place, rank)


def _place_of_line(line: str, place: Place) -> Place:
    """A ticked task has happened, though it stands among goals or plans."""
    if place.standing < Standing.LATER and _TICKED_TASK.match(line):
        return place._replace(standing=Standing.HAPPENED)
    return place


def _why_only_intended(written: Written, name: str, value: str, place: Place) -> str:
    """Say what shows that a field hasn't happened, if anything does. A date such as `due` is true of a plan too."""
    if not written.intended and place.standing <= Standing.GOAL:
        return ""
    if date_rank(name) is None and read_date(value):
        return ""
    if place.standing == Standing.PLAN and value == NOT_TICKED:
        return ""
    return written.intended or place.why


def _best_ranked(record: NoteRecord, entries: list[_Entry]) -> Iterator[_Entry]:
    """Yield the entries that no other of the same name outranks. The record keeps the rest as left out."""
    if len({entry.rank for entry in entries}) < 2:
        yield from entries
        return
    best: dict[str, _Entry] = {}
    for entry in entries:
        if entry.value and entry.rank < best.setdefault(key(entry.name), entry).rank:
            best[key(entry.name)] = entry
    for entry in entries:
        winner = best.get(key(entry.name), entry)
        if entry.rank == winner.rank:
            yield entry
        elif entry.rank[0]:
            leave_out(record, entry.name, entry.value, entry.line, f"it is {entry.place.why}")
        elif entry.place.depth > winner.place.depth:
            leave_out(record, entry.name, entry.value, entry.line, f"it belongs to {code(entry.place.owner)}")
        elif entry.value != winner.value:
            leave_out(record, entry.name, entry.value, entry.line, f"line {winner.line} gives the field")


def leave_out(record: NoteRecord, name: str, value: str, line: int, why: str) -> None:
    if value and value != NOT_TICKED:
        record.left_out.append(Aside(name, value, line, why))


def _note_place(record: NoteRecord, name: str, value: str, line: int, place: Place) -> None:
    """Remember a field that is read although it may be a goal, or belong to another thing."""
    if value.startswith((TICKED, NOT_TICKED)) or not value:
        return
    if place.standing:
        record.under_goals += (Aside(name, value, line, place.why),)
    elif place.owner:
        record.under_others += (Aside(name, value, line, f"under {code(place.owner)}"),)
