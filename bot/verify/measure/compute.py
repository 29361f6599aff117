"""Checks a `measure:` criterion: reads its records, computes the statistic and compares it with the target."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import STREAKS, Criterion, Measure, Target
from bot.core.quantity import show
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.units import canonical_unit
from bot.records.calendar import Calendar
from bot.records.dates import UNREADABLE
from bot.records.library import Library, RecordSet
from bot.records.names import read_name, split_index
from bot.records.notation import Notation
from bot.records.sources import find_sources
from bot.records.table import Doubt
from bot.verify.measure import advice, checks, outlook, registers, selection, wording
from bot.verify.measure.citing import cite
from bot.verify.measure.course import Course
from bot.verify.measure.doubts import Case, find_doubts
from bot.verify.measure.formula import is_plainly_arithmetic
from bot.verify.measure.passed_over import in_last_year, passed_over
from bot.verify.measure.rows import find_rows, how_to_log
from bot.verify.measure.scale import Scaled, scale, size_of
from bot.verify.measure.series import Series, read_series
from bot.verify.measure.statistics import ZERO
from bot.verify.measure.target import amount_target, check_daily, fit_target, reads_amounts, unit_of_value
from bot.verify.measure.weighing import weigh

_OUT_OF_TEN = re.compile(r"\d ?(?:/|out of) ?10\b")
_NAMES_ITS_UNIT = re.compile(r"\)$| in \w+$| (?!min$)[^\W\d]+$")


def measure(criterion: Criterion, scope: Scope, library: Library) -> Result:
    """Check a `measure:` criterion. Bad data never raises: it makes the result not verifiable."""
    result = weigh(criterion, partial(_measure, scope, library))
    return registers.without_stage_hints(result, criterion, scope)


def _measure(
    scope: Scope, library: Library, criterion: Criterion, weighed: frozenset[str], warnings: list[str]
) -> Result:
    """Compute the criterion's result, or raise the first doubt that hasn't been weighed."""
    spec = criterion.procedure
    assert isinstance(spec, Measure)
    try:
        if criterion.target:
            criterion = replace(criterion, target=fit_target(criterion.target, spec))
        record_set = _read_sources(criterion, scope, library)
        has_records = record_set.tables and not advice.is_only_unrelated_notes(record_set, spec)
        if has_records and not registers.keeps_no_entry(criterion, spec, scope, record_set):
            return _measure_records(criterion, spec, scope, record_set, weighed, warnings)
        return _measure_without_records(criterion, spec, scope, record_set, warnings)
    except Doubt as doubt:
        if doubt.choices:
            raise
        fix = registers.advice_for(doubt.next, criterion, spec, scope)
        fix = advice.where_to_record(fix, how_to_log(spec), criterion, scope.idyll.folder)
        raise Doubt(doubt.reason, doubt.cause, fix, *doubt.citations) from None
    except IdyllError as error:
        return Result(Reason.UNREADABLE, str(error))


def _read_sources(criterion: Criterion, scope: Scope, library: Library) -> RecordSet:
    """Read the files that `from:` names, or else those in the contact folder."""
    snapshot = scope.snapshot
    folder = scope.idyll.folder
    if not criterion.sources and not snapshot.under(paths.resolve(folder, paths.CONTACT)):
        return RecordSet()
    sources = criterion.sources or (paths.CONTACT + "/",)
    return library.memo(
        (snapshot, folder, sources), lambda: library.read(snapshot, find_sources(snapshot, folder, sources))
    )


def _notation(criterion: Criterion, spec: Measure) -> Notation:
    """Collect what the criterion says about its numbers. A field written `Weight (kg)` says what `unit:` would."""
    target_unit = ""
    if target := amount_target(criterion.target, spec):
        target_unit = target.unit
    name = split_index(spec.field)[0]
    unit = canonical_unit(spec.unit)
    if not unit and _NAMES_ITS_UNIT.search(name) and not is_plainly_arithmetic(name):
        unit = read_name(name).unit
    notation = Notation(unit, target_unit, spec.missing, spec.decimal)
    if target and _OUT_OF_TEN.search(target.text):
        notation = replace(notation, is_out_of_ten=True)
    if not reads_amounts(spec):
        return replace(notation, use="sign")
    if "sum" in (spec.statistic, spec.daily, spec.weekly):
        return notation
    if criterion.target and target_unit == "h":
        notation = replace(notation, target_hour=size_of(criterion.target))
    return replace(notation, use="amount")


def _measure_records(
    criterion: Criterion,
    spec: Measure,
    scope: Scope,
    record_set: RecordSet,
    weighed: frozenset[str],
    warnings: list[str],
) -> Result:
    """Read the series, check that it can be trusted, and compute the result."""
    today = scope.today.toordinal()
    first_day = selection.window_start(spec, today)
    notation = _notation(criterion, spec)
    calendar = Calendar.of(scope, spec.date_field, spec.dates)
    try:
        unchecked = read_series(find_rows(record_set, spec, calendar, notation, today), spec, notation)
    except Doubt:
        checks.check_files(record_set, spec, first_day, today, warnings)  # an unreadable file may be the real cause
        warnings += passed_over(record_set, spec.field, calendar, range(first_day, today + 1), ())
        raise

    warnings += unchecked.rows.warnings + unchecked.warnings
    warnings += registers.entries_without_a_value(criterion, spec, unchecked.rows)
    checks.warn_of_remarks(unchecked, first_day, today, warnings)
    checks.warn_of_unlabelled(unchecked, spec, first_day, today, warnings)
    since = selection.first_day_that_matters(unchecked, spec, today)
    warnings += passed_over(
        record_set, spec.field, calendar, range(since, today + 1), unchecked.between(since, today).days
    )
    warnings += in_last_year(unchecked.rows, range(since, today + 1))
    checks.check_files(record_set, spec, since, today, warnings)
    series = selection.without_days_off(checks.usable(unchecked, spec, scope.today, warnings), spec)
    checks.check_fresh(series, spec, scope.today)

    used = selection.used_readings(series, spec, today)
    scaled = Scaled(series, unit="", assumptions=())
    amounts = replace(criterion, target=amount_target(criterion.target, spec))
    if reads_amounts(spec):
        scaled = scale(series, used, notation, amounts.target)
    for doubt in find_doubts(Case(amounts, spec, scope, notation, series, used, scaled)):
        if doubt.cause not in weighed:
            raise doubt

    result = _compute(criterion, spec, scope, series, used, scaled)
    file_warnings = [warning for path in sorted(result.inputs) for warning in record_set.warnings.get(path, ())]
    warnings += file_warnings[: checks.MAX_NAMED]
    return result


def _measure_without_records(
    criterion: Criterion, spec: Measure, scope: Scope, record_set: RecordSet, warnings: list[str]
) -> Result:
    """Measure 0 for a register with no entries, or if the criterion says `empty: zero`. Otherwise raise a doubt."""
    checks.check_files(record_set, spec, UNREADABLE, scope.today.toordinal(), warnings)
    advice.check_wording(spec, ())
    totals_entries = registers.totals_entries(criterion, spec)
    none_is_zero = totals_entries or (spec.empty_is_zero and spec.statistic in outlook.ADDITIVE)
    has_begun = not spec.since or spec.since <= scope.today
    if none_is_zero and has_begun and spec.fresh is None and not record_set.unsupported:
        return _compare(criterion.target, spec, scope, ZERO, _notation(criterion, spec).target_unit, [])
    place = ", ".join(f"`{source}`" for source in criterion.sources) or f"`{paths.CONTACT}/`"
    raise Doubt(Reason.NO_EVIDENCE, f"There are no records in {place} yet.", how_to_log(spec))


def _compute(criterion: Criterion, spec: Measure, scope: Scope, series: Series, used: Series, scaled: Scaled) -> Result:
    """Compute the value of a checked series, with its history, its forecast and its citations."""
    today = scope.today.toordinal()
    target = criterion.target
    if daily_target := spec.threshold or target:
        check_daily(daily_target, spec, used.days)
    course = selection.course_of(scaled.series, spec, today)
    if spec.statistic in STREAKS:
        used = selection.readings_of_streak(series, course, today)
    value = course.value(today)
    evidence = used.positions
    if not used.days:
        value = ZERO
        evidence = selection.evidence_for_zero(series, spec, scope.today)
    elif value is None:
        raise checks.too_few_readings(used, spec, scope.today)
    result = _compare(target, spec, scope, value, unit_of_value(spec, scaled.unit), used.days)
    result = _with_outlook(result, criterion, spec, scope, course, series.rows.filter_valid_until)

    citations, inputs = cite(series.rows, evidence)
    if (extreme := selection.position_of_extreme(scaled.series, spec, today)) is not None:
        citations, _ = cite(series.rows, [extreme])
    remarks = [*wording.calendar_remarks(course, today), *scaled.assumptions, *series.rows.remarks]
    explanation = " ".join([result.explanation, *remarks])
    return replace(result, explanation=explanation, citations=citations, inputs=inputs)


def _with_outlook(
    result: Result, criterion: Criterion, spec: Measure, scope: Scope, course: Course, filter_valid_until: int | None
) -> Result:
    """Add the measure's history and pace. If it has a target, add a forecast and how long the verdict stands."""
    today = scope.today.toordinal()
    target = criterion.target
    value = result.value
    assert value is not None
    history = outlook.history(course, today)
    pace = outlook.pace(course, history, value, target, today, criterion.by or scope.idyll.settings.deadline)
    result = replace(result, series=history, pace=pace)
    if not target:
        return result
    sentences = [result.explanation]
    if pace:
        sentences.append(wording.forecast(spec, pace, target, value, result.unit, scope.today))
    valid_until = _earliest_date(outlook.stands_until(course, value, target, today), filter_valid_until)
    return replace(result, explanation=" ".join(filter(None, sentences)), valid_until=valid_until)


def _earliest_date(*days: int | None) -> date | None:
    known = [day for day in days if day]
    if not known:
        return None
    return date.fromordinal(min(*known, date.max.toordinal()))


def _compare(
    target: Target | None, spec: Measure, scope: Scope, value: Decimal, unit: str, reading_days: list[int]
) -> Result:
    """Compare the value with the target, and say what was found."""
    explanation = wording.finding(spec, value, unit, target, reading_days, scope.today)
    if not target:
        fix = f"Say what is enough with a line such as `target: >= {show(value, unit)}`."
        return Result(Reason.AMBIGUOUS, f"{explanation} The criterion has no target.", fix, value, unit)
    reason = Reason.GAP
    if target.holds(value):
        reason = Reason.MET
    return Result(reason, explanation, "", value, unit, target.gap(value))
