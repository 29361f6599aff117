"""Putting an unrelated export, a copy or a summary beside a series never changes its verdict without a warning."""

import json
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.records.measuring import TODAY, measured

pick = st.sampled_from


def csv(name, header, rows):
    return {f"contact/{name}.csv": "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])}


def as_notes(readings):
    notes = defaultdict(str)
    for day, value in readings:
        notes[f"contact/{day}.md"] += f"x: {value}\n"
    return dict(notes)


def as_json(readings):
    return {"contact/own.json": json.dumps([{"at": str(day), "x": str(value)} for day, value in readings])}


def as_csv(readings):
    return csv("own", ["date", "kind", "x"], [(day, "a", value) for day, value in readings])


def copy_marked(mark):
    return lambda files, readings: {path.replace(".", f"{mark}."): text for path, text in files.items()}


def backup(files, readings):
    return {path.replace("/", "/backup/"): text for path, text in files.items()}


def daily_summary(files, readings):
    totals = defaultdict(Decimal)
    for day, value in readings:
        totals[day] += value
    return csv("days", ["day", "x", "goal"], [(day, total, 1) for day, total in totals.items()])


def last_weeks_summary(files, readings):
    last_day = readings[-1][0]
    total = sum(value for day, value in readings if (last_day - day).days < 7)
    return csv("weeks", ["date", "week", "x"], [(last_day, 1, total)])


def unrelated(field, factor, ages):
    """Another app's export. Under the same name it has values of its own, at least ten times off."""
    header = ["time", "exercise", field]
    rows = [(f"{TODAY - timedelta(age)} 18:00", age, Decimal(70 + age) * Decimal(factor)) for age in sorted(ages)]
    return lambda files, readings: csv("other", header, rows)


def same_days(files, readings):
    """Another app's export for the same days, with values that could pass for the series' own."""
    return csv("other", ["time", "exercise", "x"], [(day, "Squat", 140 - value) for day, value in readings])


READINGS = st.lists(st.tuples(st.integers(0, 12), st.decimals(50, 99, places=1)), min_size=1, max_size=8).map(
    lambda pairs: sorted((TODAY - timedelta(age), value) for age, value in pairs)
)
NEIGHBOURS = st.one_of(
    pick([" (1)", " copy", ".sync-conflict-20270110-101010-ABCDEFG"]).map(copy_marked),
    pick([backup, daily_summary, last_weeks_summary, same_days]),
    st.builds(unrelated, pick("xy"), pick(["0.05", "20"]), st.sets(st.integers(0, 12), min_size=1, max_size=4)),
)
COMPUTATIONS = pick(
    ["count", "mean of daily sum of x", *(f"{way} of x" for way in ("latest", "mean", "sum", "min", "max"))]
)


@settings(max_examples=300)
@given(READINGS, pick([as_csv, as_json, as_notes]), NEIGHBOURS, COMPUTATIONS, pick(["", " over 7 days"]))
def test_a_neighbour_never_changes_a_verdict_in_silence(readings, form, neighbour, computation, window):
    files = form(readings)
    value = measured(f"measure: {computation}{window}", files).value
    if value is None:
        return
    lines = f"measure: {computation}{window}; target: between {value - Decimal('0.01')} and {value + Decimal('0.01')}"
    alone = measured(lines, files)
    beside = measured(lines, files | neighbour(files, readings))
    assert beside.verdict == alone.verdict or beside.reason == "ambiguous" or set(beside.warnings) - set(alone.warnings)
