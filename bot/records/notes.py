"""Read a Markdown file as records: the note itself, the days of a journal, and tables."""

import re
from collections.abc import Iterator

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import find_sections, keep_sections, read_page, sections
from bot.records.dates import DAY, read_date, read_time
from bot.records.grid import read_grid
from bot.records.journal import JournalDay, find_days, lines_outside
from bot.records.markdown_tables import markdown_tables
from bot.records.names import date_rank, key
from bot.records.note_fields import add_fields, frontmatter_fields
from bot.records.table import File, FileContent, NoteRecord, Table, code
from bot.records.titles import date_in_title

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|%%.*?%%", re.DOTALL)
"""A comment in HTML's style, or in Obsidian's: `%% text %%`."""


def read_notes(file: File, when: str, heading: str = "") -> FileContent:
    """Return the records of a note, or of its section under `heading`. `when` is the date in the file's name."""
    page = read_page(file.text, file.path)
    note = NoteRecord(file, 1, when)
    if heading:
        body = _section_text(page.body, heading, file.path)
    else:
        body = page.body
        note.fields = frontmatter_fields(page)
    body = _blank_out_comments(body)
    lines = body.split("\n")
    content = FileContent(records=[note])

    in_register = _in_register(file.path)
    days = find_days(lines, file.path, when, in_register)
    if when and len(days) == 1 and days[0].level == 1:  # This is only the title of a note that its name has dated.
        _reconcile_date(note, days.pop().when, "its title", content)
    day_records = _read_days(file, lines, days)

    # Outside its days, a journal's own fields are a legend or a goal, not readings.
    legend = []
    if not when and not in_register:
        legend = [name for record in day_records for name in record.fields]
    content.records += add_fields(note, lines, lines_outside(days, len(lines)), ignored=legend)
    _date_note(note, content)
    content.records += day_records

    if "|" in body:
        _add_tables(note, body, days, content)
    _choose_counted(note, bool(days), content)
    return content


def _section_text(body: str, heading: str, path: str) -> str:
    matching = find_sections(body, heading)
    if not matching:
        hint = did_you_mean(heading, [section.title for section in sections(body)])
        raise IdyllError(f"There is no heading {code(heading)}.{hint}", path)
    return keep_sections(body, matching)


def _blank_out_comments(body: str) -> str:
    """Remove the comments but not their line breaks, so that each line keeps its number."""
    if "<!--" not in body and "%%" not in body:
        return body
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)


def _in_register(path: str) -> bool:
    return paths.REGISTERS in path.split("/")[:-2]


def _read_days(file: File, lines: list[str], days: list[JournalDay]) -> list[NoteRecord]:
    """Return the records of a journal's days. A date that opens a line of fields is cut from it, in `lines`."""
    records = []
    for day in days:
        start = day.lines.start
        lines[start] = lines[start][day.date_length :]
        record = NoteRecord(file, start + 1, day.when)
        records.append(record)
        records += add_fields(record, lines, day.lines)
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


def _add_tables(note: NoteRecord, body: str, days: list[JournalDay], content: FileContent) -> None:
    """Add a note's tables. The rows of one with no dates of its own take the day under which it stands."""
    for rows in markdown_tables(note.file, body):
        header_line, _ = rows[0]
        when = next((day.when for day in days if header_line - 1 in day.lines), note.when)
        for table in read_grid(note.file, rows):
            if not when or _stands_alone(table):
                table.when = when
                content.tables.append(table)
            else:
                content.records += _rows_as_records(table, when)


def _stands_alone(table: Table) -> bool:
    """Return whether a table has dates of its own, or a repeated name, which only a table can hold."""
    repeats_a_name = len(set(map(key, table.names))) < len(table.names)
    has_date_column = any(date_rank(name) == 0 for name in table.names)
    first_cells = (cell for column in range(len(table.names)) for cell in table.sample(column)[:2])
    return repeats_a_name or has_date_column or any(map(read_date, first_cells))


def _rows_as_records(table: Table, when: str) -> Iterator[NoteRecord]:
    for row, line in enumerate(table.lines):
        fields = {name: (table.cells(column)[row], line) for column, name in enumerate(table.names)}
        yield NoteRecord(table.file, line, when, fields, counted=False)


def _choose_counted(note: NoteRecord, has_days: bool, content: FileContent) -> None:
    """Mark what `count` counts: a register's files, a journal's days, a tracker's rows, and otherwise notes."""
    if _in_register(note.file.path) and (note.fields or has_days or not content.tables):
        for record in content.records:
            record.counted = record is note
    elif has_days or content.tables:
        note.counted = False
    for table in content.tables:
        table.counted = not note.counted and not has_days
    if not note.counted and not note.fields:
        content.records.remove(note)
