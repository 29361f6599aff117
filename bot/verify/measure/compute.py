"""Checks a `measure:` criterion: reads its records, computes the statistic and compares it with the target."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Measure, Target
from bot.core.quantity import show
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.units import canonical_unit
from bot.records.dates import UNREADABLE
from bot.records.dating import Calendar
from bot.records.library import Library, RecordSet
from bot.records.names import read_name, split_index
from bot.records.notation import Notation
from bot.records.sources import find_sources
from bot.records.table import Doubt
from bot.verify.measure import checks, outlook, selection, wording
from bot.verify.measure.citing import cite
from bot.verify.measure.rows import find_rows, how_to_log
from bot.verify.measure.scale import Scaled, scale
from bot.verify.measure.series import Series, read_series
from bot.verify.measure.statistics import ZERO, Days
from bot.verify.measure.target import COUNTS, check_daily, fit_target


def measure(criterion: Criterion, scope: Scope, library: Library) -> Result:
    """Check a `measure:` criterion. Bad data never raises: it makes the result not verifiable."""
    spec = criterion.procedure
    assert isinstance(spec, Measure)
    warnings: list[str] = []
    try:
        if criterion.target:
            criterion = replace(criterion, target=fit_target(criterion.target, spec))
        record_set = _read_sources(criterion, scope, library)
        if record_set.tables:
            result = _measure_records(criterion, spec, scope, record_set, warnings)
        else:
            result = _measure_without_records(criterion, spec, scope, record_set, warnings)
    except Doubt as doubt:
        inputs = frozenset(citation.path for citation in doubt.citations)
        result = Result(doubt.reason, doubt.cause, doubt.next, citations=doubt.citations, inputs=inputs)
    except IdyllError as error:
        result = Result(Reason.UNREADABLE, str(error))
    return replace(result, warnings=tuple(dict.fromkeys(warnings)))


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
    if criterion.target:
        target_unit = criterion.target.unit
    name = split_index(spec.field)[0]
    unit = canonical_unit(spec.unit)
    if not unit and name.endswith(")"):
        unit = read_name(name).unit
    notation = Notation(unit, target_unit, spec.missing, spec.decimal)
    if spec.statistic in COUNTS:
        return replace(notation, use="sign")
    if "sum" in (spec.statistic, spec.daily):
        return notation
    return replace(notation, use="amount")


def _measure_records(
    criterion: Criterion, spec: Measure, scope: Scope, record_set: RecordSet, warnings: list[str]
) -> Result:
    """Read the series, check that it can be trusted, and compute the result."""
    today = scope.today.toordinal()
    first_day = selection.window_start(spec, today)
    notation = _notation(criterion, spec)
    calendar = Calendar(spec.date_field, spec.dates, scope.idyll.settings.timezone)
    try:
        unchecked = read_series(find_rows(record_set, spec, calendar, notation, today), spec, notation)
    except Doubt:
        checks.check_files(record_set, spec, first_day, today, warnings)  # an unreadable file may be the real cause
        raise

    warnings += unchecked.rows.warnings + unchecked.warnings
    checks.warn_of_remarks(unchecked, first_day, today, warnings)
    checks.warn_of_unlabelled(unchecked, spec, first_day, today, warnings)
    checks.check_files(record_set, spec, selection.first_day_that_matters(unchecked, spec, today), today, warnings)
    series = checks.usable(unchecked, spec, scope.today, warnings)
    checks.check_fresh(series, spec, scope.today)

    result = _compute(criterion, spec, scope, series, notation)
    file_warnings = [warning for path in sorted(result.inputs) for warning in record_set.warnings.get(path, ())]
    warnings += file_warnings[: checks.MAX_NAMED]
    return result


def _measure_without_records(
    criterion: Criterion, spec: Measure, scope: Scope, record_set: RecordSet, warnings: list[str]
) -> Result:
    """Measure 0 for a register with no entries, or if the criterion says `empty: zero`. Otherwise raise a doubt."""
    checks.check_files(record_set, spec, UNREADABLE, scope.today.toordinal(), warnings)
    from_register = any(paths.REGISTERS in source for source in criterion.sources)
    counts_entries = from_register and spec.statistic == "count" and not spec.window
    none_is_zero = counts_entries or (spec.empty_is_zero and spec.statistic in outlook.ADDITIVE)
    if none_is_zero and spec.fresh is None and not record_set.unsupported:
        return _compare(criterion.target, spec, scope, ZERO, _notation(criterion, spec).target_unit, [])
    place = ", ".join(f"`{source}`" for source in criterion.sources) or f"`{paths.CONTACT}/`"
    raise Doubt(Reason.NO_EVIDENCE, f"There are no records in {place} yet.", how_to_log(spec))


def _compute(criterion: Criterion, spec: Measure, scope: Scope, series: Series, notation: Notation) -> Result:
    """Compute the value of a checked series, with its history, its forecast and its citations."""
    today = scope.today.toordinal()
    target = criterion.target
    used = selection.used_readings(series, spec, today)
    if target:
        check_daily(target, spec, used.days)
    scaled = Scaled(series, unit="", assumptions=())
    if spec.statistic not in COUNTS:
        scaled = scale(series, used, notation, target)
    unit = scaled.unit
    if spec.statistic == "streak":
        unit = "days"

    by_day = selection.recent_readings(scaled.series, spec, today).by_day(spec.daily)
    value = by_day.value(spec.statistic, today, spec.window)
    evidence = used.positions
    if not used.days:
        value = ZERO
        evidence = selection.evidence_for_zero(series, spec, scope.today)
    elif value is None:
        raise checks.too_few_readings(used, spec)
    result = _compare(target, spec, scope, value, unit, used.days)
    result = _with_outlook(result, criterion, spec, scope, by_day, series.rows.filter_valid_until)

    citations, inputs = cite(series.rows, evidence)
    if spec.statistic in ("min", "max") and used.days and not spec.daily:
        citations, _ = cite(series.rows, [selection.position_of_extreme(scaled.series, spec, today)])
    explanation = " ".join([result.explanation, *scaled.assumptions])
    return replace(result, explanation=explanation, citations=citations, inputs=inputs)


def _with_outlook(
    result: Result, criterion: Criterion, spec: Measure, scope: Scope, by_day: Days, filter_valid_until: int | None
) -> Result:
    """Add the measure's history and pace. If it has a target, add a forecast and how long the verdict stands."""
    today = scope.today.toordinal()
    target = criterion.target
    value = result.value
    assert value is not None
    history = outlook.history(by_day, spec, today)
    pace = outlook.pace(by_day, history, spec, value, target, today, criterion.by or scope.idyll.settings.deadline)
    result = replace(result, series=history, pace=pace)
    if not target:
        return result
    sentences = [result.explanation]
    if pace:
        sentences.append(wording.forecast(spec, pace, target, value, result.unit, scope.today))
    valid_until = _earliest_date(outlook.stands_until(by_day, spec, value, target, today), filter_valid_until)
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
