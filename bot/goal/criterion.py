"""Works out what the lines under a criterion mean.

Beside a command or a computation, a bad line is an error. In a table, or under a criterion that is left to the judge,
the same line may be just prose, so some keys are read leniently there.
"""

import re
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.core import paths
from bot.core.days_off import DaysOff
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion, Judged, Measure, Nested, Procedure, Run
from bot.core.units import canonical_unit
from bot.goal.computation import read_computation, why_not_computed
from bot.goal.conditions import read_condition
from bot.goal.days_off import read_days_off
from bot.goal.inline import literal, plain
from bot.goal.lines import METHODS, Line, is_remark
from bot.goal.margins import read_noise, read_ratchet
from bot.goal.reader import LineReader
from bot.goal.settling import with_settling_lines
from bot.goal.target import read_target
from bot.goal.values import plain_value, read_date, read_days, read_flag, read_list, read_seconds, unquoted
from bot.goal.written import WrittenCriterion

_BOOKKEEPING_COLUMNS = ("", "#", "no", "no.", "id", "status", "done", "progress", "current")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")


def read_criterion(written: WrittenCriterion, source: str, folder: str) -> Criterion:
    """Return what a written criterion means. `source` is its Markdown. Its id is empty unless one is written."""
    reader = LineReader(written, folder)
    procedure = _procedure(reader)
    target = None
    if isinstance(procedure, Measure | Run):
        target = reader.value("target", read_target, lenient=written.in_table)
        if target is None and reader.lines("target"):
            procedure = Judged("The table's target isn't a number to compare with, so the judge reads it.")
    noise = None
    if isinstance(procedure, Run):
        noise = read_noise(reader, target)
    ratchet = None
    if isinstance(procedure, Measure | Run):
        ratchet = read_ratchet(reader, target)
    judged = isinstance(procedure, Judged)
    if written.in_table:
        source = "\n".join(f"{line.key}: {line.value}" for line in written.lines)
    return Criterion(
        id=_written_id(reader),
        title=written.title,
        line=written.line,
        end=written.end,
        text=source,
        procedure=procedure,
        target=target,
        sources=reader.all_paths("from", lenient=judged and written.in_table),
        protect=reader.all_paths("protect"),
        by=reader.value("by", read_date, lenient=judged),
        hidden=reader.value("hidden", read_flag) or False,
        noise=noise,
        ratchet=ratchet,
        wording=_wording(reader),
    )


def _written_id(reader: LineReader) -> str:
    in_table = reader.written.in_table
    written_id = reader.value("id", str, lenient=in_table) or ""
    if in_table and written_id.isdecimal():
        return ""  # That is only the row's number.
    return written_id


def _procedure(reader: LineReader) -> Procedure:
    """Return how the criterion is checked. With no method, or only a `measure:` in prose, it goes to the judge."""
    method_lines = reader.lines(*METHODS)
    usable = [line for line in method_lines if line.key != "measure" or _computation(reader, line)]
    if len(usable) > 1:
        message = f"This criterion is already checked by `{usable[0].key}:` on line {usable[0].number}."
        raise reader.error(f"{message} Make this line a criterion of its own.", usable[1])
    if usable:
        return _procedure_of_line(reader, usable[0])
    if method_lines and method_lines[0].value:
        return Judged(why_not_computed(plain_value(method_lines[0].value)))
    return Judged("")


def _procedure_of_line(reader: LineReader, line: Line) -> Procedure:
    if measure := _computation(reader, line):
        return with_settling_lines(reader, _with_record_options(reader, measure))
    if line.key == "run":
        timeout = reader.value("timeout", read_seconds) or Run.timeout
        unit = reader.value("unit", canonical_unit) or ""
        return Run(reader.command(line), timeout, unit, reader.all_paths("reads"))
    if line.key == "ask":
        question = plain(line.value) or reader.written.title
        return Ask(question, reader.value("fresh", read_days))
    nested = paths.resolve(reader.folder, reader.path(line))
    if nested.rpartition("/")[2] == paths.IDEAL:
        return Nested(paths.parent(nested))
    return Nested(nested)


def _computation(reader: LineReader, line: Line) -> Measure | None:
    if line.key != "measure" or not line.value:
        return None
    return reader.parse_raw(line, read_computation)


def _with_record_options(reader: LineReader, measure: Measure) -> Measure:
    """Add the lines that say which records the computation takes, and how it reads them."""
    missing_marks = [mark for line in reader.lines("missing") for mark in read_list(line.value)]
    return replace(
        measure,
        where=tuple(reader.parse_raw(line, read_condition) for line in reader.lines("where")),
        fresh=reader.value("fresh", read_days),
        unit=reader.value("unit", unquoted) or "",
        date_field=reader.value("date", unquoted) or "",
        dates=reader.value("dates", _read_date_order) or "",
        decimal=reader.value("decimal", _read_decimal_mark) or "",
        missing=tuple(unquoted(literal(mark)) for mark in missing_marks),
        empty_is_zero=reader.value("empty", _read_empty_is_zero) or False,
        skip=_days_off(reader),
    )


def _days_off(reader: LineReader) -> DaysOff:
    """Read the `skip:` lines as one list. Each is added in turn, so that an error names its own line."""
    days_off = DaysOff()
    for line in reader.lines("skip"):
        if line.lower_case or not is_remark(line):
            days_off = reader.parse_plain(line, partial(read_days_off, earlier=days_off))
    return days_off


def _wording(reader: LineReader) -> str:
    """Return what the criterion demands, without its layout. Its fingerprint is the digest of this."""
    written = reader.written
    parts = [written.title]
    for piece in written.body:
        if isinstance(piece, str):
            parts.append(plain(_CHECKBOX.sub("", piece)))
        elif piece.key == "run":
            parts.append(f"run: `{reader.command(piece)}`")
        elif not _adds_to_wording(piece, written):
            continue
        elif piece.key in ("from", "protect"):
            parts.append(f"{piece.key}: {literal(piece.value)}")
        else:
            parts.append(f"{piece.key}: {plain_value(piece.value)}")
    return " ".join(parts)


def _adds_to_wording(line: Line, written: WrittenCriterion) -> bool:
    if written.in_table:
        return line.key not in _BOOKKEEPING_COLUMNS
    is_in_title = line.number == written.line
    return line.key != "id" and not is_in_title


def _read_date_order(text: str) -> Literal["day-first", "month-first"]:
    if re.fullmatch(r"day[ _-]?first", text.lower()):
        return "day-first"
    if re.fullmatch(r"month[ _-]?first", text.lower()):
        return "month-first"
    raise IdyllError(f"`dates:` is `day-first` or `month-first`, not `{text}`. To name the date field, use `date:`.")


def _read_decimal_mark(text: str) -> Literal["point", "comma"]:
    if text.lower() in ("point", "dot"):
        return "point"
    if text.lower() == "comma":
        return "comma"
    raise IdyllError(f"`decimal:` is `point` or `comma`, not `{text}`.")


def _read_empty_is_zero(text: str) -> bool:
    if text.lower() not in ("zero", "0"):
        raise IdyllError(f"`empty:` can only be `zero`, not `{text}`. Write `empty: zero`, or remove the line.")
    return True
