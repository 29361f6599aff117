"""Checks that the records are all there, placed in time and fresh. These refusals have no other reading to weigh."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date

from bot.core.idyll import Measure
from bot.core.result import Citation, Reason
from bot.core.text import day_name, listing, plural
from bot.records.dates import DAY, UNDATED, UNREADABLE, read_date
from bot.records.library import RecordSet, Unread
from bot.records.names import read_name, split_index
from bot.records.table import Doubt, Notes, code
from bot.records.titles import date_in_name
from bot.records.years import read_yearless
from bot.verify.measure import wording
from bot.verify.measure.formula import likely_fields
from bot.verify.measure.outlook import ADDITIVE
from bot.verify.measure.rows import Rows, how_to_log, needs_dates, needs_order
from bot.verify.measure.series import Series

MAX_NAMED = 5
"""The most files or values that are named one by one in the warnings."""


def check_files(record_set: RecordSet, spec: Measure, since: int, today: int, warnings: list[str]) -> None:
    """Raise a doubt if a file that can't be read could change the answer. Warn about the other files left out."""
    for unread in record_set.unread:
        if _could_change_answer(unread, spec, since, today):
            raise _unreadable_file(unread)
    warnings += [f"Left out {unread.error}" for unread in record_set.unread[:MAX_NAMED]]
    if record_set.unsupported:
        names = listing(record_set.unsupported, most=3)
        warnings.append(f"Left out {names}: records are read from CSV, JSON, XML, Markdown and spreadsheets.")


def _unreadable_file(unread: Unread) -> Doubt:
    error = unread.error
    cause, _, fix = error.message.partition(". ")
    citation = Citation(error.path, error.line or 1)
    place = error.path
    if error.line:
        place = citation.place
    message = f"{code(place)} can't be read, and it could change the answer. {cause.rstrip('.')}."
    return Doubt(Reason.UNREADABLE, message, fix or "Mend it, or leave it out with `from:`.", citation)


def _could_change_answer(unread: Unread, spec: Measure, since: int, today: int) -> bool:
    """Return False only if the file's name dates it outside the period, or its text never names the field."""
    path = unread.error.path
    if path.endswith(".md") and not spec.date_field:
        stamps = read_date(date_in_name(path))
        if stamps and not any(since <= stamp // DAY <= today for stamp in stamps):
            return False
    names = [part for name in likely_fields(spec.field) for part in name.split("/")]
    if not spec.field:
        names = [condition.field for condition in spec.where if condition.operator != "!="]
    if unread.text is None or not names:
        return True
    # Only letters and digits are compared, so "Body_Weight" is found in "body weight: 80".
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", unread.text).casefold())
    base_names = (read_name(split_index(name)[0]).base for name in names)
    return any(re.sub(r"\W", "", name) in letters for name in base_names)


def usable(series: Series, spec: Measure, today: date, warnings: list[str]) -> Series:
    """Return the series without future records, and without undated ones if their place in time matters."""
    _warn_of_future_records(series, today, warnings)
    first_day = _first_usable_day(series, spec)
    if left_out := bisect_left(series.days, first_day):
        _check_undated_records(series, spec, left_out, warnings)
    return series.between(first_day, today.toordinal())


def _warn_of_future_records(series: Series, today: date, warnings: list[str]) -> None:
    future = series.positions[bisect_right(series.days, today.toordinal()) :]
    if not future:
        return
    rows = series.rows
    first_day = day_name(date.fromordinal(rows.timeline.days[future[0]]), today)
    when = f"on {first_day}"
    if len(future) > 1:
        when = f"from {first_day}"
    warnings.append(f"Left out {plural(len(future), 'record')} dated after today, {when}: {rows.name(future[0])}.")


def _first_usable_day(series: Series, spec: Measure) -> int:
    """Return the lowest day to keep. Unreadable dates sort first, then missing ones, then real days from 1."""
    has_dated = bisect_right(series.days, UNDATED) < len(series.days)
    has_unreadable = bisect_left(series.days, UNDATED) > 0
    if needs_dates(spec) or (needs_order(spec) and (has_dated or has_unreadable)):
        return 1
    if spec.field and has_dated:
        return UNDATED
    return UNREADABLE


def _check_undated_records(series: Series, spec: Measure, left_out: int, warnings: list[str]) -> None:
    """Warn about the first `left_out` records, which lack a usable date. Raise a doubt if they are too many."""
    rows = series.rows
    unreadable = bisect_left(series.days, UNDATED)
    dated = len(series.days) - bisect_right(series.days, UNDATED)
    example = series.positions[0]
    if unreadable:
        table, row = rows.timeline.row(example)
        reason = Reason.UNREADABLE
        written = rows.timeline.datings[table].cells[row]
        why = f"its date {code(written)} can't be read"
        if read_yearless(written):
            why += ", since nothing settles its year"
    else:
        reason = Reason.NO_EVIDENCE
        why = "it has no date"

    doubtful = unreadable
    if spec.field:
        doubtful = left_out
    if not dated or (doubtful > 1 and doubtful * 4 > dated):
        cause = f"{plural(left_out, 'record')} can't be placed in time. Take {rows.name(example)}: {why}."
        fix = "Give each a full date, such as 2027-01-31, or name the field that has it with `date:`."
        raise Doubt(reason, cause, fix, rows.cite(example))

    warning = f"Left out {rows.name(example)}: {why}."
    if left_out > 1:
        warning += f" So with {left_out - 1:,} more."
    warnings.append(warning)


def warn_of_remarks(series: Series, first_day: int, today: int, warnings: list[str]) -> None:
    """Warn about the period's cells that hold words in place of a value, newest first."""
    days = series.rows.timeline.days
    remarks = [position for position in series.remarks if first_day <= days[position] <= today]
    if not remarks:
        return
    names = [series.rows.name(position) for position in reversed(remarks[-MAX_NAMED:])]
    if len(remarks) > MAX_NAMED:
        names.append(f"{len(remarks) - MAX_NAMED:,} more")
    if len(remarks) == 1:
        warnings.append(f"Skipped {listing(names)}: it is not a value.")
    else:
        warnings.append(f"Skipped {listing(names)}: they are not values.")


def warn_of_unlabelled(series: Series, spec: Measure, first_day: int, today: int, warnings: list[str]) -> None:
    """Warn about the newest value that `where:` drops only because its record lacks the field, a likely mistake."""
    rows = series.rows
    start = bisect_left(rows.timeline.days, first_day)
    stop = bisect_right(rows.timeline.days, today)
    if not spec.field or rows.kept is None or all(rows.labelled[start:stop]):
        return
    for position in reversed(range(start, stop)):
        if not rows.labelled[position] and not rows.kept[position] and rows.has_field(position):
            warnings.append(f"`where:` left out {rows.cite(position).place}, which has no {code(spec.where[0].field)}.")
            return


def all_filtered_out(series: Series, spec: Measure, first_day: int, today: int) -> Sequence[int]:
    """Return the positions of the period's rows if `where:` filters out every one. Otherwise return none."""
    rows = series.rows
    if rows.kept is None:
        return ()
    days = rows.timeline.days
    period = range(bisect_left(days, first_day), bisect_right(days, today))
    relevant = [position for position in period if _bears_on(rows, spec, position)]
    if not spec.field:
        return relevant
    if any(rows.kept[position] for position in relevant):
        return ()
    return relevant


def _bears_on(rows: Rows, spec: Measure, position: int) -> bool:
    """Return whether a row is of the measure's kind, kept or not. A note that lacks the field says nothing."""
    table, _ = rows.timeline.row(position)
    if spec.field and rows.has_field(position):
        return True
    is_labelled = bool(rows.labelled) and rows.labelled[position]
    if isinstance(table, Notes):
        return is_labelled and not spec.field
    return is_labelled or not spec.field


def check_fresh(series: Series, spec: Measure, today: date) -> None:
    """Raise a doubt if the newest reading is older than `fresh:` allows.

    If `where:` leaves no reading, the newest record that it filters out shows whether the source is kept up.
    """
    if spec.fresh is None:
        return
    days = series.rows.timeline.days
    if series.days:
        newest = series.positions[-1]
    else:
        past = reversed(range(bisect_right(days, today.toordinal())))
        newest = next((position for position in past if _bears_on(series.rows, spec, position)), -1)
    if newest < 0 or days[newest] <= 0:
        raise no_readings(series, spec, today)
    if today.toordinal() > spec.skip.after(days[newest], spec.fresh):
        cause = f"{wording.newest(spec, days[newest], today)}, and this criterion allows {spec.fresh}."
        raise Doubt(Reason.STALE, cause, how_to_log(spec), series.rows.cite(newest))


def no_readings(series: Series, spec: Measure, today: date) -> Doubt:
    """Build the doubt for a measure that has no reading in its window, or none at all."""
    name = wording.field_name(spec)
    if spec.where:
        name += " that passes `where:`"
    if not series.days:
        return _no_readings_yet(series, spec, name)
    cause = f"There is no {name} {wording.period(spec, today) or 'so far'}."
    cause += f" {wording.newest(spec, series.days[-1], today)}."
    fix = how_to_log(spec)
    if spec.statistic in ADDITIVE:
        fix += " If no record means none, add `empty: zero` to the criterion."
    return Doubt(Reason.NO_EVIDENCE, cause, fix, series.rows.cite(series.positions[-1]))


def _no_readings_yet(series: Series, spec: Measure, name: str) -> Doubt:
    cause = f"There is no {name} yet."
    if spec.field:
        cause = f"There is no value for {name} yet."
    if not series.remarks:
        return Doubt(Reason.NO_EVIDENCE, " ".join([cause, *series.rows.remarks]), how_to_log(spec))
    remark = series.remarks[-1]
    example = series.rows.name(remark)
    if re.match(r"`\d+ ?/ ?\d+`", example):
        cause += f" The field holds pairs of numbers, such as {example}."
        fix = "If each is a share, write the target in `%`. Otherwise give each number a field of its own."
        return Doubt(Reason.NO_EVIDENCE, cause, fix, series.rows.cite(remark))
    cause += f" The field holds words, such as {example}."
    return Doubt(Reason.NO_EVIDENCE, cause, how_to_log(spec), series.rows.cite(remark))


def too_few_readings(used: Series, spec: Measure, today: date) -> Doubt:
    """Build the doubt for a change or a rate that has only one reading, or one day, to go on."""
    needs = "two readings"
    if spec.statistic == "rate" or spec.daily:
        needs = "readings on two days"
    if spec.weekly:
        needs = "readings in two whole weeks"
    has = f"{wording.field_name(spec)} has {plural(len(used.days), 'reading')}"
    if spec.is_windowed:
        has += f" {wording.period(spec, today)}"
    cause = f"A {spec.statistic} takes {needs}, and {has}."
    return Doubt(Reason.NO_EVIDENCE, cause, how_to_log(spec), used.rows.cite(used.positions[-1]))
