"""Read a Markdown file as records: the note itself, the days of a journal, and tables."""

import re

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import Section, find_sections, keep_sections, read_page, sections
from bot.records.dates import DAY, read_date, read_time
from bot.records.journal import JournalDay, find_days, lines_outside
from bot.records.lone_values import name_lone_values
from bot.records.markdown_tables import markdown_tables
from bot.records.names import date_rank
from bot.records.note_fields import add_fields, frontmatter_fields
from bot.records.note_tables import add_tables, write_as_fields
from bot.records.outline import Place, outline
from bot.records.table import File, FileContent, NoteRecord, code
from bot.records.titles import date_in_title

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|%%.*?%%", re.DOTALL)
"""A comment in HTML's style, or in Obsidian's: `%% text %%`."""


def read_notes(file: File, when: str, heading: str = "") -> FileContent:
    """Return the records of a note, or of its section under `heading`. `when` is the date in the file's name."""
    page = read_page(file.text, file.path)
    note = NoteRecord(file, 1, when)
    asked_for: set[int] = set()
    if heading:
        matching = _sections_called(page.body, heading, file.path)
        asked_for = {section.line - 1 for section in matching}
        body = keep_sections(page.body, matching)
    else:
        body = page.body
        note.fields = frontmatter_fields(page)
    body = _blank_out_comments(body)
    lines = body.split("\n")
    name_lone_values(lines, file.path)
    content = FileContent(records=[note])

    in_register = _in_register(file.path)
    days = find_days(lines, file.path, when, in_register, has_own_date=bool(_date_fields(note)))
    if when and len(days) == 1 and days[0].level == 1:  # This is only the title of a note that its name has dated.
        _reconcile_date(note, days.pop().when, "its title", content)
    places = outline(lines, {day.lines.start for day in days}, asked_for)
    if in_register:  # An entry describes a thing, and its plans are among the facts about it.
        places = [place.at_most_a_goal() for place in places]
    tables = []
    if "|" in body:
        tables = list(markdown_tables(file, body))
        write_as_fields(tables, lines, is_dated=bool(when or days or _date_fields(note)) and not in_register)
    day_records = _read_days(file, lines, places, days)

    # Outside its days, a journal's own fields are a legend or a goal, not readings.
    legend = []
    if not when and not in_register:
        legend = [name for record in day_records for name in record.fields]
    content.records += add_fields(note, lines, places, lines_outside(days, len(lines)), ignored=legend)
    _date_note(note, content)
    content.records += day_records

    if tables:
        add_tables(note, tables, places, days, content)
    _choose_counted(note, bool(days), content)
    return content


def _sections_called(body: str, heading: str, path: str) -> list[Section]:
    matching = find_sections(body, heading)
    if not matching:
        hint = did_you_mean(heading, [section.title for section in sections(body)])
        raise IdyllError(f"There is no heading {code(heading)}.{hint}", path)
    return matching


def _blank_out_comments(body: str) -> str:
    """Remove the comments but not their line breaks, so that each line keeps its number."""
    if "<!--" not in body and "%%" not in body:
        return body
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)


def _in_register(path: str) -> bool:
    return paths.REGISTERS in path.split("/")[:-2]


def _read_days(file: File, lines: list[str], places: list[Place], days: list[JournalDay]) -> list[NoteRecord]:
    """Return the records of a journal's days. A date that opens a line of fields is cut from it, in `lines`."""
    records = []
    for day in days:
        start = day.lines.start
        lines[start] = lines[start][day.date_length :]
        record = NoteRecord(file, start + 1, day.when)
        records.append(record)
        records += add_fields(record, lines, places, day.lines)
    return records


def _date_note(note: NoteRecord, content: FileContent) -> None:
    """Date a note and its continuations by its name, or else by a field such as `date`.

    Where the two agree on the day, a field may add the time.
    """
    candidates = _date_fields(note)
    for rank, value in sorted(candidates, key=lambda candidate: candidate[0]):
        written = _date_in_value(value)
        if not written:
            continue
        if not note.when:
            note.when = written
        elif rank == 0:
            _reconcile_date(note, written, "its `date`", content)
        break
    times = [value for _, value in candidates if read_time(value) is not None]
    if times and note.when and ":" not in note.when:
        note.when += f" {times[0]}"
    for record in content.records:
        record.when = note.when


def _date_fields(note: NoteRecord) -> list[tuple[int, str]]:
    """Return the rank and the value of each field that is named as a date or a time."""
    ranked = []
    for name, (value, _) in note.fields.items():
        rank = date_rank(name)
        if value and rank is not None:
            ranked.append((rank, value))
    return ranked


def _date_in_value(value: str) -> str:
    if read_date(value):
        return value
    return date_in_title(value)


def _reconcile_date(note: NoteRecord, other: str, source: str, content: FileContent) -> None:
    """Warn if another date disagrees with the note's name. Take it if it agrees and is more exact."""
    named_days = _possible_days(note.when)
    other_days = _possible_days(other)
    if other_days and not named_days & other_days:
        content.warnings.append(f"{note.file.path} is dated by its name, though {source} says {code(other)}.")
        return
    adds_time = ":" in other
    name_reads_two_ways = len(named_days) > 1
    if len(other_days) == 1 and ":" not in note.when and (adds_time or name_reads_two_ways):
        note.when = other


def _possible_days(text: str) -> set[int]:
    return {stamp // DAY for stamp in read_date(text) or ()}


def _choose_counted(note: NoteRecord, has_days: bool, content: FileContent) -> None:
    """Mark what `count` counts: a register's files, a journal's days, a tracker's rows, and otherwise notes."""
    if _in_register(note.file.path) and (note.fields or has_days or not content.tables):
        for record in content.records:
            record.counted = record is note
    elif has_days or content.tables:
        note.counted = False
    for table in content.tables:
        table.counted = not note.counted and not has_days
    if not note.counted and not note.fields and not note.left_out:
        content.records.remove(note)
