from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from bot.core.markdown import write_page
from bot.core.result import Reason
from bot.core.snapshot import SYMLINK, Blob, Snapshot
from bot.records.library import Library
from bot.verify.measure import figures, measure
from tests.records.measuring import LATEST, TODAY, WEEK, check, measured, scope_of, table

WEIGHTS = table("date,Weight (kg)", "2027-01-03,99", "2027-01-04,78.2", "2027-01-07,77.9", "2027-01-10,77.9")
RUNS = table("date,type,km", "2026-12-20,Run,5", "2027-01-08,Ride,30", "2027-01-09,Yoga,")
SOME = table(
    "date,name,km", "2027-01-06,Morning Run,3", "2027-01-07,Ride,20", "2027-01-08,Night run,5", "2027-01-09,Walk,2"
)
OLD_RUN = table("date,km", "2026-12-20,5")


def walks(*values):
    """One a day, the last of them today."""
    return table("date,walk", *(f"{TODAY - timedelta(n)},{value}" for n, value in enumerate(reversed(values))))


def falling(days, step=1):
    return table("date,Weight (kg)", *(f"{TODAY - timedelta(n)},{81 + Decimal(n) / 10}" for n in range(0, days, step)))


def km(where):
    return f"measure: sum of km; where: {where}; target: >= 1"


CASES = {
    "a mean is exact": (WEEK, WEIGHTS, 78),
    "min": ("measure: min of weight; target: < 78", WEIGHTS, 77.9),
    "max in a window": ("measure: max of weight over 7 days; target: < 78", WEIGHTS, 78.2),
    "change": ("measure: change of weight over 1 week; target: < 0", WEIGHTS, -0.3),
    "change of one reading": ("measure: change of weight over 2 days; target: < 0", WEIGHTS, "two readings"),
    "rate": (
        "measure: rate of weight over 3 weeks; target: < 0 kg/week",
        table("date,weight", "2026-12-27,81", "2027-01-03,80.5", "2027-01-10,80"),
        -0.5,
    ),
    "rate in one day": (
        "measure: rate of weight; target: < 0",
        table("date,weight", "2027-01-10,81", "2027-01-10,80"),
        "two days",
    ),
    "meals make a day": (
        "measure: mean of daily sum of kcal over 7 days; target: under 2000",
        table("Date,kcal", "2027-01-08,900", "2027-01-08,1300", "2027-01-09,2000"),
        2100,
    ),
    "latest day's total": (
        "measure: latest of daily sum of kcal; target: under 2000",
        table("Date,kcal", "2027-01-07,100", "2027-01-08,900", "2027-01-08,1300"),
        2200,
    ),
    "days": ("measure: days of walk over 7 days; target: >= 3", walks(1, "", 0, -1, "yes", 2), 3),
    "yes as a share": ("measure: mean of walk; target: >= 80%", walks("yes", "no", "yes", "yes"), 75),
    "a share against a fraction": ("measure: latest of walk; target: >= 0.9", walks("85%"), "the target has no unit"),
    "streak to today": ("measure: streak of walk; target: >= 3", walks(1, "", 1, 1, 1), 3),
    "streak to yesterday": ("measure: streak of walk; target: >= 3", walks(1, 0, 1, 1, "[ ]"), 2),
    "streak broken": ("measure: streak of walk; target: >= 3", walks(1, 1, "", ""), 0),
    "silence is not zero": ("measure: sum of km over 7 days; target: <= 0", OLD_RUN, "`empty: zero`"),
    "unless told so": ("measure: sum of km over 7 days; target: >= 10; empty: zero", OLD_RUN, 0),
    "blank is not zero": ("measure: sum of km over 2 days; target: <= 0", RUNS, "no km in the last 2 days"),
    "filtered out is zero": ("measure: sum of km over 7 days; where: type = Run; target: >= 10", RUNS, 0),
    "but has no mean": ("measure: mean of km over 7 days; where: type = Run; target: >= 10", RUNS, "20 December"),
    "other records don't make a zero": (
        "measure: count over 1 day; where: type = Run; target: = 0",
        RUNS | {"contact/2027-01-10.md": "weight: 80\n"},
        "no record",
    ),
    "empty rows are not fresh": (
        LATEST + "; fresh: 3 days",
        table("date,weight", "2027-01-02,77", "2027-01-09,"),
        "8 days ago",
    ),
    "fresh to the day": (LATEST + "; fresh: 3 days", table("date,weight", "2027-01-07,77"), 77),
    "contains": (km("name contains run"), SOME, 8),
    "in": (km("name in ride, Walk"), SOME, 22),
    "not equal": (km("name != ride"), SOME, 10),
    "more than": (km("km > 3"), SOME, 25),
    "at least, in another unit": (km("km >= 3000 m"), SOME, 28),
    "since a date": (km("date >= 2027-01-08"), SOME, 7),
    "newer than": (km("date newer than 2 days"), SOME, 2),
    "older than": (km("date older than 3 days"), SOME, 3),
    "a note's own date": (
        km("date >= 2027-01-09"),
        {"contact/2027-01-08.md": "km: 1", "contact/2027-01-09.md": "km: 2"},
        2,
    ),
    "misspelt field": (LATEST.replace("weight", "wieght"), WEIGHTS, "Did you mean `Weight (kg)`?"),
    "misspelt where": (km("nmae = Ride"), SOME, "Did you mean `name`?"),
    "misspelt path": (LATEST + "; from: contact/lgo.csv", WEIGHTS, "Did you mean `contact/log.csv`?"),
    "no records": (LATEST, {}, "`idyll log weight=...`"),
    "a glob": (LATEST + "; from: data/*.csv", {"data/a.csv": "weight\n80\n", "data/a.md": "weight: 70\n"}, 80),
    "a broken file that may hold the field": (
        LATEST,
        WEIGHTS | {"contact/b.json": '[{"Weight": 9'},
        "contact/b.json:1",
    ),
    "a broken file that can't": (LATEST, WEIGHTS | {"contact/b.json": '[{"steps": 9'}, 77.9),
    "a broken note from before the window": (WEEK, WEIGHTS | {"contact/2026-01-01.md": "---\nweight: [\n---\n"}, 78),
    "a broken note within it": (WEEK, WEIGHTS | {"contact/2027-01-09.md": "---\nweight: [\n---\n"}, "YAML"),
    "a spreadsheet": (LATEST, WEIGHTS | {"contact/new.numbers": b"PK\3\4"}, "CSV"),
    "a spreadsheet beside its CSV, and a photo": (
        LATEST,
        WEIGHTS | {"contact/log.xlsx": b"PK\3\4", "contact/me.jpg": b"\xff\0"},
        77.9,
    ),
    "a merge conflict": (
        LATEST,
        table("date,weight", "<<<<<<< HEAD", "2027-01-09,80", "=======", "2027-01-09,70", ">>>>>>> b"),
        "merge conflict",
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_computation(case):
    check(*case)


def test_a_gap_comes_with_its_rows_and_the_day_on_which_it_closes():
    result = measured(WEEK + "; fresh: 3 days", falling(40), head="deadline: 2027-06-01")
    assert result.explanation == (
        "The 7-day average of weight is 81.3 kg, 3.3 above the target of 78 (7 readings, 4-10 Jan). "
        "At -0.7 kg a week you get there on 12 February, before the 1 June deadline."
    )
    assert (result.reason, result.gap, result.unit, result.inputs) == (
        Reason.GAP,
        Decimal("3.3"),
        "kg",
        {"contact/log.csv"},
    )
    assert [(c.line, c.end) for c in result.citations] == [(2, 8)]
    assert (result.pace.rate, result.pace.arrives, result.valid_until) == (
        Decimal("-0.7"),
        date(2027, 2, 12),
        date(2027, 1, 13),
    )
    assert (len(result.series), result.series[-1].value) == (40, result.value)


def test_the_criterions_own_deadline_comes_first():
    result = measured(LATEST + "; by: 2027-02-01", falling(40), head="deadline: 2027-06-01")
    assert result.explanation.endswith("on 9 February, after the 1 February deadline.")


@pytest.mark.parametrize(
    ("files", "paced"), [(falling(20), False), (falling(21), True), (falling(49, 7), False), (falling(50, 7), True)]
)
def test_a_pace_takes_eight_readings_over_three_weeks(files, paced):
    assert bool(measured(LATEST, files).pace) == paced


def test_moving_away_promises_no_date():
    result = measured("measure: latest of weight; target: >= 90 kg", falling(40))
    assert result.pace.arrives is None
    assert result.explanation.endswith("At -0.7 kg a week you are moving away from it.")


@pytest.mark.parametrize(
    ("lines", "until"),
    [
        ("measure: days of walk over 7 days; target: >= 3", date(2027, 1, 14)),
        ("measure: streak of walk; target: >= 3", date(2027, 1, 11)),
        ("measure: count; where: date older than 5 days; target: = 0", date(2027, 1, 12)),
        ("measure: latest of walk; target: >= 1", None),
    ],
)
def test_a_verdict_says_how_long_it_stands(lines, until):
    assert measured(lines, walks(1, 1, 1, 1)).valid_until == until


def weeks(*tallies):
    """So many walks in each week, the last of which ends today."""
    return walks(*(int(day < tally) for tally in tallies for day in range(7)))


@pytest.mark.parametrize(
    ("tallies", "forecast"), [((1, 2, 3, 4, 5), True), ((1, 1, 6, 2, 5), False), ((5, 5, 4, 3, 2), False)]
)
def test_a_weeks_tally_is_forecast_only_while_it_keeps_closing_in(tallies, forecast):
    result = measured("measure: days of walk over 7 days; target: >= 7", weeks(*tallies))
    finding = (
        f"Days with walk: {tallies[-1]} of the last 7, {7 - tallies[-1]} below the target of 7 (7 readings, 4-10 Jan)."
    )
    assert result.explanation.startswith(finding)
    assert (result.explanation != finding) == bool(result.pace.arrives) == forecast


def test_a_rate_has_two_significant_digits():
    files = table("date,weight (kg)", "2026-12-27,81.546", "2027-01-10,80")
    assert measured("measure: rate of weight over 3 weeks; target: < 0", files).explanation == (
        "The 21-day trend in weight is -0.77 kg a week, which meets the target of under 0 (2 readings, 27 Dec 2026 to 10 Jan)."
    )


def test_a_streak_can_aim_at_weeks():
    result = measured("measure: streak of walk; target: >= 2 weeks", walks(1, 1, 1, 1))
    assert (result.reason, result.gap, result.unit) == (Reason.GAP, 10, "days")


def test_stale_records_say_what_to_log():
    result = measured(LATEST + "; fresh: 3 days", table("date,weight", "2027-01-02,77"))
    assert (result.reason, result.explanation, result.next) == (
        Reason.STALE,
        "The newest weight is from 2 January, 8 days ago, and this criterion allows 3.",
        "Record one: `idyll log weight=...`.",
    )


def test_with_no_target_the_value_is_shown_and_one_is_asked_for():
    result = measured("measure: latest of weight", WEIGHTS)
    assert (result.verdict, result.value) == ("not_verifiable", Decimal("77.9"))
    assert "`target:" in result.next


def test_filters_that_look_like_slips_are_warnings():
    assert measured(km("type = Rnu"), RUNS).warnings == ("No record has `type` `Rnu`. Did you mean `Run`?",)
    logged = {"contact/2027-01-10-093012.md": write_page({"km": "5"})}
    assert measured(km("type = Run"), RUNS | logged).warnings == (
        "`where:` left out contact/2027-01-10-093012.md:2, which has no `type`.",
    )


@pytest.mark.parametrize(
    "path",
    [
        "STATE.md",
        "ATTEMPTS.md",
        "contact/idyll/a.md",
        "registers/locks/a.md",
        "contact/README.md",
        "contact/.trash/a.md",
        "contact/templates/daily.md",
        "sub/contact/a.md",
    ],
)
def test_what_is_no_record(path):
    files = {"sub/IDEAL.md": "# Other\n", "contact/a.md": "weight: 80\n", path: "weight: 99\n"}
    check("measure: max of weight; from: .; target: <= 78", files, 80)


def test_a_link_is_not_followed():
    scope = scope_of(LATEST, WEIGHTS)
    scope = replace(scope, snapshot=scope.snapshot.with_changes({"contact/b.csv": Blob.of("/elsewhere", SYMLINK)}))
    assert measure(scope.idyll.criteria[0], scope, Library()).reason is Reason.UNREADABLE


def test_each_file_is_read_once_across_criteria_and_snapshots():
    reads, library = [], Library()

    def snapshot(extra):
        return Snapshot(
            {"contact/a.csv": Blob(1, lambda: reads.append(1) or b"weight\n80\n", sha="a" * 40)}
        ).with_changes(extra)

    for lines, extra in ((LATEST, {}), (WEEK, {}), (LATEST, {"contact/b.md": "weight: 79\n"})):
        scope = replace(scope_of(lines, {}), snapshot=snapshot(extra))
        result = measure(scope.idyll.criteria[0], scope, library)
    assert (len(reads), result.value) == (1, 79)


def test_figures_cover_dated_numbers_only():
    weights = {path: text.replace(",99", ",79") for path, text in WEIGHTS.items()}
    assert figures(scope_of(WEEK, WEIGHTS), WEIGHTS, Library()) == ""  # Its 99 kg is in doubt.
    scope = scope_of(WEEK, weights | {"contact/undated.csv": "loss\n1\n", "essay.md": "Words: many\n"})
    assert figures(scope, scope.snapshot.paths, Library()) == (
        "Weight (kg): latest 77.9 kg on 2027-01-10. "
        "Last 7 days: 3 readings, mean 78 kg, min 77.9 kg, max 78.2 kg, sum 234 kg, rate -0.35 kg a week. "
        "Last 30 days: 4 readings, mean 78.25 kg, min 77.9 kg, max 79 kg, sum 313 kg, rate -0.91 kg a week. "
        "Since 2027-01-03: 4 readings, mean 78.25 kg, min 77.9 kg, max 79 kg, sum 313 kg, rate -0.91 kg a week."
    )
    assert figures(scope, ["essay.md", "contact/undated.csv"], Library()) == ""


@pytest.mark.parametrize("path", ["PLANS.md", "INBOX.md", "templates/day.md"])
def test_plans_the_inbox_and_templates_are_no_records_of_the_whole_folder(path):
    files = table("date,km", "2027-01-09,3") | {path: "## 2027-01-08\nkm: 4\n"}
    check("measure: sum of km; from: .; target: >= 1", files, 3)
    check(f"measure: sum of km; from: {path}; target: >= 1", files, 4)
