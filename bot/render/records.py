"""Shows what was understood of the records: their fields, and what was skipped."""

import posixpath
from dataclasses import asdict
from typing import Any

from bot.core import paths
from bot.core.doc import Block, Code, Doc, Items, Line, Pre, Strong, Table
from bot.core.scope import Scope
from bot.core.text import listing, plural
from bot.records.summary import FieldSummary, Summary

MAX_ROWS = 100
MAX_LINES = 20


def summary_doc(summary: Summary, scope: Scope) -> Doc:
    """Describe the records: a table of their fields, what was skipped, any warnings, and an example criterion."""
    fields = [field for field in summary.fields if field.values or field.skipped]
    warnings = _titled_list("Warnings", list(summary.warnings))
    if not fields:
        advice = "Put a CSV, JSON or Markdown file in `contact/`, or record a value: `idyll log weight=81.2`."
        return ["No records were found.", *warnings, (Strong("Next:"), " ", advice)]

    folder = scope.idyll.folder
    files = {path for field in fields for path in field.sources}
    rows = [_row(field, folder) for field in fields[:MAX_ROWS]]
    doc: list[Block] = [
        f"{plural(summary.records, 'record')} in {plural(len(files), 'file')}, with {plural(len(fields), 'field')}.",
        Table(("Field", "Read as", "Values", "Dates", "Latest or commonest", "From"), rows),
    ]
    if len(fields) > MAX_ROWS:
        doc.append(f"`--json` lists the other {len(fields) - MAX_ROWS:,}.")
    doc += _titled_list("Skipped, because they aren't values", _skipped_values(fields))
    doc += warnings
    doc += _example_criterion(fields, folder)
    return doc


def _titled_list(title: str, lines: list[Line]) -> Doc:
    """Return the first lines as a list under a title, or nothing if there are none."""
    if not lines:
        return []
    shown = lines[:MAX_LINES]
    if len(lines) > MAX_LINES:
        shown.append(f"and {len(lines) - MAX_LINES:,} more")
    return [Strong(title), Items(shown)]


def _skipped_values(fields: list[FieldSummary]) -> list[Line]:
    lines: list[Line] = []
    for field in fields:
        for citation in field.skipped_values:
            lines.append((citation, f" “{citation.quote}” in ", Code(field.name)))
    return lines


def _row(field: FieldSummary, folder: str) -> list[Line]:
    return [Code(field.name), _read_as(field), _counts(field), _dates(field), _examples(field), _sources(field, folder)]


def _read_as(field: FieldSummary) -> str:
    if field.dates_records:
        return "the record's date"
    return field.unit or field.kind


def _counts(field: FieldSummary) -> str:
    if field.skipped:
        return f"{field.values:,}, {field.skipped:,} skipped"
    return f"{field.values:,}"


def _dates(field: FieldSummary) -> str:
    if field.first != field.last:
        return f"{field.first} to {field.last}"
    return str(field.last or "undated")


def _examples(field: FieldSummary) -> str:
    if field.kind == "date":
        return ""
    return ", ".join(field.examples[:3])


def _sources(field: FieldSummary, folder: str) -> str:
    """Name the field's files if there are one or two. Otherwise count them."""
    names = [paths.relative(folder, path) for path in field.sources]
    if len(names) < 3:
        return listing(names)
    return f"{len(names):,} files in {_common_path(field, folder)}"


def _common_path(field: FieldSummary, folder: str) -> str:
    """Return the field's one file, or the folder that holds all its files."""
    path = paths.relative(folder, posixpath.commonpath(field.sources) or ".")
    if len(field.sources) > 1:
        return f"{path}/"
    return path


def _example_criterion(fields: list[FieldSummary], folder: str) -> Doc:
    """Suggest a criterion for the numeric field with the most values, preferring one that has a single unit."""
    numeric = [field for field in fields if field.kind == "number" and field.examples]
    if not numeric:
        return []
    best = max(numeric, key=lambda field: (bool(field.unit) and "," not in field.unit, field.values))
    source = _common_path(best, folder)
    lines = [f"- measure: latest of {best.name}"]
    if not source.startswith(paths.CONTACT + "/"):
        lines.append(f"- from: {source}")
    bound = "<="
    if ":" in best.examples[0]:  # a time of day
        bound = "by"
    lines.append(f"- target: {bound} {best.examples[0]}")
    return ["A criterion could say:", Pre("\n".join(lines))]


def summary_data(summary: Summary) -> dict[str, Any]:
    """Return the summary as plain data, for `--json`."""
    data = asdict(summary)
    for field, field_data in zip(summary.fields, data["fields"], strict=True):
        field_data["skipped_values"] = [
            {"path": citation.path, "line": citation.line, "value": citation.quote} for citation in field.skipped_values
        ]
    return data
