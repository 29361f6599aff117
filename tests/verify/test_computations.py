"""Calendar windows, ranks, weeks, streaks and days off. Today is Sunday 10 January 2027, unless a test moves it."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from math import ceil
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.goal.parse import parse_idyll
from bot.records.library import Library
from bot.verify.measure import measure
from tests.folder import ideal
from tests.goal.reading import criteria, criterion, error_of, under_heading
from tests.records.measuring import TODAY, check, measured, scope_of, table

KM = table("date,km", "2026-12-14,8", "2026-12-22,10", "2026-12-27,2", "2026-12-31,5", "2027-01-03,20", "2027-01-04,4")
WORKDAYS = table("date,run", "2026-12-31,1", *(f"2027-01-{day:02},1" for day in (1, 4, 5, 6, 7, 8)))
FIRMS = table("date,firm", "2026-12-01,Old", "2027-01-04,Acme", "2027-01-05, acme", "2027-01-06,Bolt", "2027-01-07,-")


def daily(*values):
    """One a day, the last of them today."""
    return table("date,x", *(f"{TODAY - timedelta(n)},{value}" for n, value in enumerate(reversed(values))))


def on(day, lines, files):
    scope = replace(scope_of(lines, files), today=day)
    return measure(scope.idyll.criteria[0], scope, Library())


CASES = {
    "this week": ("sum of km this week; target: >= 9 km a week", KM, 4),
    "this month": ("sum of km so far this month; target: >= 9 km a month", KM, 24),
    "this year": ("count this year; target: >= 9", KM, 2),
    "a month is no week": ("sum of km this month; target: >= 9 km a week", KM, "is for a week"),
    "since": ("max of km since Dec 22, 2026; target: >= 9", KM, 20),
    "since takes its own day": ("count since 2026-12-22; target: >= 9", KM, 5),
    "since a day to come": ("count since 2027-02-01; target: <= 9; empty: zero", KM, "still to come"),
    "since in a name": ("latest of days since call; target: < 9", table("days since call", "4"), 4),
    "median": ("median of km; target: >= 9", KM, 6.5),
    "percentile": ("p90 of x; target: >= 9", daily(*range(1, 21)), 18),
    "distinct": ("distinct of firm this month; target: >= 3 firms", FIRMS, 2),
    "distinct in lists": ("distinct of tags; target: > 1", {"contact/a.json": '[{"tags": ["a", "b"]}, {"tags": ["B"]}]'}, 2),
    "distinct between commas": ("distinct of tags; target: > 1", table("tags", "gym", '"Gym, legs"', "legs"), 2),
    "longest streak": ("longest streak of x; target: >= 1 week", daily(1, 1, 1, 0, 1, 1, "", 1), 3),
    "longest streak in a window": ("longest streak of x over 6 days; target: >= 9", daily(1, 1, 1, 0, 1, 1, "", 1), 2),
    "a no today": ("streak of x; target: >= 2", daily(1, 1, "no"), 0),
    "a box today": ("streak of x; target: >= 2", daily(1, 1, "☐"), 2),
    "a box in a note": ("streak of x; target: >= 2", {f"contact/2027-01-{day:02}.md": f"- [{box}] x\n" for day, box in ((9, "x"), (10, " "))}, 1),
    "a box yesterday": ("streak of x; target: >= 2", daily(1, 1, "☐", "☐"), 0),
    "a streak of enough": ("streak of x >= 5 km; target: >= 2", daily("4 km", "5000 m", "4 mi", "1 km"), 2),
    "days of enough": ("days of x at least 5 over 7 days; target: >= 2", daily(4, 5, 6), 2),
    "enough of what": ("days of x >= 5; target: >= 2", table("date,x", "2027-01-09,3", "2027-01-09,3"), "daily sum of x >= 5"),
    "weekly mean": ("mean of weekly sum of km over 2 weeks; target: >= 9 km a week", KM, 14.5),
    "a blank week that matters": ("mean of weekly sum of x; target: >= 5", daily(6, *[""] * 19, 6), "`empty: zero` (giving 4)"),
    "a blank week, settled": ("mean of weekly sum of x; treat: blank weeks as missing; target: >= 5", daily(6, *[""] * 19, 6), 6),
    "weekly count": ("min of weekly count; target: >= 1 run a week", KM, 1),
    "weekly days": ("max of weekly days of km; target: >= 3 days a week", KM, 2),
    "weekly rate": ("rate of weekly sum of km over 2 weeks; target: >= 0", KM, -21),
    "weekly streak": ("weekly streak of km; target: >= 8 weeks", KM, 4),
    "weeks of enough": ("streak of weekly count >= 2; target: >= 14 days", KM, 2),
    "a week off": ("streak of weekly sum of km >= 8; skip: 2026-12-21 to 2026-12-27; target: >= 2", KM, 2),
    "weekends off": ("streak of run; skip: Sat-Sun; target: >= 7", WORKDAYS, 7),
    "dates off": ("streak of run; skip: January 2, 2027, Sundays; skip: 9 Jan 2027 (ill); target: >= 7", WORKDAYS, 7),
    "a record on a day off": ("mean of x; skip: weekends; target: >= 7", daily(8, 6, 0, 0), 7),
    "days off don't age a value": ("latest of run; fresh: 1 day; skip: weekends; target: > 0", WORKDAYS, 1),
    "only days off": ("sum of run over 2 days; skip: weekends; target: > 0", WORKDAYS, "day off"),
    "unlogged days": ("mean of x over 7 days; empty: zero; target: >= 80%", daily("x", "", "x", ""), 28.57),
    "unlogged days that aren't off": ("mean of run over 2 weeks; empty: zero; skip: weekends; target: >= 0.8", WORKDAYS, 0.7),
    "unlogged days in a median": ("median of daily sum of km this week; empty: zero; target: > 1", KM, 0),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_computation(case):
    lines, files, expected = case
    check(f"measure: {lines}", files, expected)


@pytest.mark.parametrize(
    ("lines", "explanation"),
    [
        ("sum of km this month", "The total of km this month is 24 km, 6 below the target of 30 (2 readings, 3-4 Jan)."),
        ("p92 of km since 2027-01-01", "The 92nd percentile of km since 1 January is 20 km,"),
        ("streak of weekly sum of km >= 10", "The streak of weekly km >= 10 is 2 weeks, 28 below the target of 30 (22 Dec 2026 to 3 Jan)."),
        ("mean of daily sum of km this week; empty: zero; skip: Sun", "It takes 5 days with no record as 0. Days off don't count."),
    ],
)  # fmt: skip
def test_the_explanation_says_what_was_computed(lines, explanation):
    assert explanation in measured(f"measure: {lines}; target: >= 30", KM).explanation


def test_a_week_that_is_not_over_lowers_no_mean_but_may_be_the_highest():
    tuesday = date(2027, 1, 5)
    mean = on(tuesday, "measure: mean of weekly sum of km over 2 weeks; target: >= 15", KM)
    assert (mean.value, mean.valid_until) == (Decimal("18.5"), date(2027, 1, 9))
    assert [(citation.line, citation.end) for citation in mean.citations] == [(3, 6)]
    assert on(date(2027, 1, 2), "measure: max of weekly sum of km over 1 week; target: < 4", KM).value == 5
    assert "ends on 20 December" in on(date(2026, 12, 15), "measure: mean of weekly count; target: > 1", KM).explanation


def test_a_forecast_stays_within_its_period():
    files = table("date,km", *(f"2027-01-{day:02},2" for day in range(1, 26)))
    assert on(date(2027, 1, 25), "measure: sum of km this month; target: >= 60", files).pace.arrives == date(
        2027, 1, 30
    )
    assert "don't get there this month" in on(date(2027, 1, 25), "measure: sum of km this month; target: >= 70", files).explanation  # fmt: skip


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["measure: count over 7 days this month"], "two windows"),
        (["measure: count since 31 June 2027"], "isn't a date"),
        (["measure: streak of kcal <= 2000"], "an amount to reach"),
        (["measure: count", "skip: Satruday"], "Did you mean `Saturday`?"),
        (["measure: count", "skip: weekdays", "skip: weekends"], "every day"),
        (["measure: count", "skip: 2027-02-01 to 2027-01-01"], "ends before it starts"),
    ],
)
def test_a_line_that_cannot_be_meant_is_an_error(lines, words):
    assert words in str(error_of(under_heading(*lines)))


@pytest.mark.parametrize(
    ("written", "meant"),
    [("meadian of x", "median of x"), ("90th percentile of x", "p90 of x"), ("count of unique x", "distinct of x")],
)
def test_a_near_miss_gets_a_hint(written, meant):
    assert f"`{meant}`" in criterion(f"measure: {written}").procedure.note


def test_skip_is_also_an_ordinary_word():
    assert len(criteria("- Skip: dessert\n- Walk\n")) == 2
    assert not parse_idyll(ideal("measure: count; target: > 1; Skip: when ill"), ".").criteria[0].procedure.skip


def longest_run(flags):
    return max(map(len, "".join(" x"[flag] for flag in flags).split()), default=0)


def by_the_book(statistic, steps):
    """`steps` has a total for each day or week that isn't off, or None for one with no record."""
    values = sorted(value or 0 for value in steps)
    if statistic == "longest streak":
        return longest_run(map(bool, steps))
    if statistic == "p75":
        return values[ceil(len(values) * 0.75) - 1]
    return {"mean": lambda: sum(values) / len(values), "median": lambda: median(values)}[statistic]()


AGES = st.dictionaries(st.integers(0, 50), st.integers(0, 9), min_size=1, max_size=25)
SKIP = "skip: Wednesday, 2026-12-14 to 2026-12-22"


def is_on(day):
    return day.weekday() != 2 and not date(2026, 12, 14) <= day <= date(2026, 12, 22)


def aged(ages):
    return table("date,x", *(f"{TODAY - timedelta(age)},{value}" for age, value in ages.items()))


@settings(max_examples=60)
@given(AGES, st.sampled_from(["mean", "median", "p75", "longest streak"]), st.sampled_from([1, 7]))
def test_days_and_weeks_are_computed_as_by_hand(ages, statistic, length):
    step = {1: "daily", 7: "weekly"}[length]
    result = measured(
        f"measure: {statistic} of {step} sum of x over 5 weeks; empty: zero; {SKIP}; target: > 1", aged(ages)
    )
    groups = [
        [age for age in range(start, start + length) if is_on(TODAY - timedelta(age))] for start in range(0, 35, length)
    ]
    steps = [sum(ages.get(age, 0) for age in group) for group in groups if group]
    assert float(result.value) == pytest.approx(by_the_book(statistic, steps))


MEASURES = ["sum of x", "median of x", "distinct of x", "streak of x", "longest streak of x", "mean of x",
            "mean of weekly sum of x", "max of weekly days of x", "streak of weekly sum of x >= 5"]  # fmt: skip
WINDOWS = ["", " over 2 weeks", " this month", " since 2026-12-10"]


@settings(max_examples=80)
@given(AGES, st.sampled_from(MEASURES), st.sampled_from(WINDOWS), st.sampled_from(["", f"; {SKIP}", "; empty: zero"]))
def test_history_and_expiry_agree_with_measuring_on_those_days(ages, computation, window, more):
    lines, files = f"measure: {computation}{window}; target: >= 2{more}", aged(ages)
    result = measured(lines, files)
    if result.value is None:
        return
    for reading in result.series[-3:]:
        assert on(reading.day, lines, files).value in (reading.value, None)
    last_day = result.valid_until or TODAY + timedelta(70)
    if result.satisfied:
        assert on(last_day, lines, files).satisfied
    if result.valid_until and result.valid_until < TODAY + timedelta(366):
        assert on(last_day + timedelta(1), lines, files).verdict != result.verdict
