"""Works out figures from the records for the judge, so that it never does arithmetic."""

from collections.abc import Iterable
from datetime import date

from bot.core.idyll import Criterion, Measure
from bot.core.quantity import show
from bot.core.scope import Scope
from bot.core.text import one_line, plural
from bot.records.calendar import Calendar
from bot.records.library import Library, RecordSet
from bot.records.notation import Notation
from bot.records.sources import record_files
from bot.records.summary import describe
from bot.records.table import Doubt
from bot.verify.measure import checks
from bot.verify.measure.doubts import Case, find_doubts
from bot.verify.measure.rows import find_rows
from bot.verify.measure.scale import Scaled, scale
from bot.verify.measure.series import Series, read_series
from bot.verify.measure.statistics import Days

MAX_FIELDS = 20


def figures(scope: Scope, paths: Iterable[str], library: Library) -> str:
    """Return a line of figures for each dated numeric field in the files. A field in any doubt is left out."""
    existing = sorted(path for path in paths if path in scope.snapshot)
    files = record_files(scope.snapshot, scope.idyll.folder, existing)
    record_set = library.read(scope.snapshot, [(path, "") for path in files])
    return record_set.memo(("figures", Calendar.of(scope)), lambda: _describe_fields(record_set, scope))


def _describe_fields(record_set: RecordSet, scope: Scope) -> str:
    """Describe the fields that have the most values."""
    summary = describe(record_set, scope)
    fields = [field for field in summary.fields if field.kind == "number" and field.last]
    fields.sort(key=lambda field: -field.values)
    lines = [_describe_field(record_set, field.name, scope) for field in fields[:MAX_FIELDS]]
    return "\n".join(filter(None, lines))


def _describe_field(record_set: RecordSet, name: str, scope: Scope) -> str:
    """Give a field's latest value and its statistics over a week, a month and all time."""
    spec = Measure("rate", name)  # a rate needs dates, so undated records are left out
    today = scope.today.toordinal()
    try:
        checks.check_files(record_set, spec, 0, today, [])
        rows = find_rows(record_set, spec, Calendar.of(scope), Notation(), today)
        series = checks.usable(read_series(rows, spec, Notation()), spec, scope.today, [])
        scaled = scale(series, series, Notation(), None)
    except Doubt:
        return ""
    if not series.days or _is_doubted(name, scope, series, scaled):
        return ""

    by_day = scaled.series.by_day()
    first = date.fromordinal(by_day.days[0])
    last = date.fromordinal(by_day.days[-1])
    sentences = [f"{one_line(name, 80)}: {_figure(by_day, 'latest', today, None, scaled.unit)} on {last}"]
    for window, label in ((7, "Last 7 days"), (30, "Last 30 days"), (None, f"Since {first}")):
        parts = [plural(by_day.count_readings(by_day.span(today, window)), "reading")]
        for statistic in ("mean", "min", "max", "sum", "rate"):
            parts.append(_figure(by_day, statistic, today, window, scaled.unit))
        sentences.append(f"{label}: {', '.join(filter(None, parts))}")
    return ". ".join(sentences) + "."


def _is_doubted(name: str, scope: Scope, series: Series, scaled: Scaled) -> bool:
    for statistic in ("mean", "sum"):
        spec = Measure(statistic, name)
        case = Case(Criterion("", "", 0, 0, "", spec), spec, scope, Notation(), series, series, scaled)
        if any(find_doubts(case)):
            return True
    return False


def _figure(by_day: Days, statistic: str, today: int, window: int | None, unit: str) -> str:
    """Return a phrase such as 'mean 81.2 kg', or '' if the window has too few readings."""
    value = by_day.value(statistic, today, window)
    if value is None:
        return ""
    if statistic == "rate":
        return f"rate {show(value, unit)} a week"
    return f"{statistic} {show(value, unit)}"
