"""Read files into tables. Each file is read once, however many criteria and snapshots use it."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from bot.core.errors import IdyllError
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import decode
from bot.records.delimited import best_separator, read_delimited
from bot.records.jsonfile import read_json
from bot.records.notes import read_notes
from bot.records.table import File, FileContent, Memo, NoteRecord, Notes, Table
from bot.records.titles import date_in_name
from bot.records.twins import find_twins

MAX_FILES = 200_000
MAX_NOTE_CHARS = 20 * 2**20

DELIMITED = ("csv", "tsv", "tab")
JSON = ("json", "jsonl", "ndjson")
MARKDOWN = ("md", "markdown")
NOTES = (*MARKDOWN, "txt")
OTHER_SPREADSHEETS = ("xls", "numbers")
SPREADSHEETS = ("xlsx", "xlsm", "ods", *OTHER_SPREADSHEETS)
XML = ("xml", "zip")
OTHER_DATA = ("gz", "fit", "gpx", "tcx", "db", "sqlite", "parquet", "yaml", "yml", "toml")

Source = tuple[str, str]
"""A path, and the heading of the one section to read, if any."""


@dataclass(frozen=True)
class Unread:
    """A file that should hold records and can't be read."""

    error: IdyllError
    text: str | None = None
    """The file's text, where that is known."""


@dataclass(eq=False)
class RecordSet:
    """The tables read from a set of files, and what went wrong in reading them."""

    tables: list[Table] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Each file's warnings, by its path."""
    unsupported: list[str] = field(default_factory=list)
    """The paths of data in formats that aren't read."""
    memo: Memo = field(default_factory=Memo)


class Library:
    """A cache of the files that have been read, by their content."""

    def __init__(self) -> None:
        self._contents = Memo()
        self._by_versions: dict[Hashable, RecordSet] = {}
        self.memo = Memo()

    def read(self, snapshot: Snapshot, sources: Iterable[Source]) -> RecordSet:
        """Return the records of some files.

        Snapshots that agree on these files get the same object, with all that has been computed from it.
        """
        versions = tuple((source, _version(snapshot.files[source[0]])) for source in sources)
        if len(versions) > MAX_FILES:
            raise IdyllError(f"These {len(versions):,} files are over the limit of {MAX_FILES:,}. Narrow `from:`.")
        if versions not in self._by_versions:
            self._by_versions[versions] = self._read_files(snapshot, versions)
        return self._by_versions[versions]

    def _read_files(self, snapshot: Snapshot, versions: Sequence[tuple[Source, Hashable]]) -> RecordSet:
        result = RecordSet()
        note_records: list[NoteRecord] = []
        for (path, heading), version in versions:
            content = self._contents((path, heading, version), partial(_read_file, snapshot, path, heading))
            if content is None:
                result.unsupported.append(path)
                continue
            if isinstance(content, Unread):
                result.unread.append(content)
                continue
            result.tables += content.tables
            note_records += content.records
            if content.warnings:
                result.warnings[path] = content.warnings
        _count_once(result, [path for (path, _), _ in versions])
        if note_records:
            result.tables.append(Notes(note_records))
        return result


def suffix(path: str) -> str:
    """Return what follows the last dot of a file's name, in lower case."""
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower()


def holds_data(path: str) -> bool:
    """Return whether a file's suffix is that of a data format, even one that isn't read."""
    return suffix(path) in DELIMITED + JSON + NOTES + SPREADSHEETS + XML + OTHER_DATA


def _count_once(result: RecordSet, paths: list[str]) -> None:
    """Leave out a spreadsheet or its export of the same name, and join the test reports of one run."""
    exports = [path for path in paths if suffix(path) in DELIMITED]
    spreadsheets = [path for path in paths if suffix(path) in SPREADSHEETS]
    for twin in list(find_twins(exports, spreadsheets, result.tables)):
        result.tables = [table for table in result.tables if table.file.path != twin.path]
        if twin.path in spreadsheets:
            result.unread = [unread for unread in result.unread if unread.error.path != twin.path]
        if twin.warning:
            result.warnings[twin.kept] = [*result.warnings.get(twin.kept, ()), twin.warning]
    if any(suffix(path) == "xml" for path in paths):
        from bot.records.xml_files.junit import join_runs

        result.tables = join_runs(result.tables)


def _version(blob: Blob) -> Hashable:
    """Return a value that tells one content of a file from another, without reading the file."""
    return blob.sha or blob, blob.mode


def _read_file(snapshot: Snapshot, path: str, heading: str) -> FileContent | Unread | None:
    """Return a file's records, or why it can't be read. Return None if its format isn't one that is read."""
    kind = suffix(path)
    if kind in OTHER_DATA:
        return None
    try:
        if kind in SPREADSHEETS:
            return _read_spreadsheet(snapshot, path, heading)
        if kind in XML:
            return _read_xml(snapshot, path)
        text = _read_text(snapshot, path)
    except IdyllError as error:
        return Unread(error)
    try:
        return _parse(File(path, text), heading)
    except IdyllError as error:
        if heading:
            return Unread(error)
        return Unread(error, text)


def _read_spreadsheet(snapshot: Snapshot, path: str, sheet: str) -> FileContent:
    from bot.records.sheets import read_spreadsheet

    if suffix(path) in OTHER_SPREADSHEETS:
        raise IdyllError("This kind of spreadsheet isn't read. Save it as .xlsx or CSV under the same name.", path)
    return read_spreadsheet(snapshot.read(path), path, sheet)


def _read_xml(snapshot: Snapshot, path: str) -> FileContent | Unread | None:
    from bot.records.xml_files import UnreadXml, read_xml, read_zip

    if suffix(path) == "zip":
        return read_zip(snapshot, path)
    try:
        return read_xml(snapshot, path)
    except UnreadXml as error:
        return Unread(error, error.text)


def _read_text(snapshot: Snapshot, path: str) -> str:
    text = decode(snapshot.read(path))
    if "\0" in text:
        raise IdyllError("This isn't a text file. Export it again as CSV, JSON or Markdown.", path)
    if text.startswith("version https://git-lfs"):
        raise IdyllError("This is a Git LFS pointer. Commit the file itself.", path)
    return text


def _parse(file: File, heading: str) -> FileContent:
    """Parse a file in the format that its suffix names. A plain text file may be a table or a note."""
    _refuse_merge_conflict(file)
    kind = suffix(file.path)
    when = date_in_name(file.path)
    if kind in JSON:
        content = read_json(file, when)
    elif kind in DELIMITED or (kind not in MARKDOWN and _is_delimited(file.text)):
        content = read_delimited(file)
    elif len(file.text) > MAX_NOTE_CHARS:
        raise IdyllError(f"This note is over the limit of {MAX_NOTE_CHARS >> 20} MB. Split it.", file.path)
    else:
        return read_notes(file, when, heading)
    for table in content.tables:
        table.when = when
    return content


def _refuse_merge_conflict(file: File) -> None:
    if "<<<<<<< " not in file.text:  # This is much quicker than the search.
        return
    if conflict := re.search(r"(?m)^<{7} ", file.text):
        line = file.text.count("\n", 0, conflict.start()) + 1
        raise IdyllError("A merge conflict was left here. Resolve it.", file.path, line)


def _is_delimited(text: str) -> bool:
    """Return whether a text file is a table, as a spreadsheet's 'Unicode text' is."""
    separator, share = best_separator(text)
    first_line, *next_lines = text[:2000].strip().split("\n")
    has_fields = any(re.match(rf"[^{separator}\d]+: ", line) for line in next_lines)  # "weight: 80,5"
    is_prose = separator == "," and ", " in first_line
    return share > 0.7 and bool(next_lines) and not has_fields and not is_prose
