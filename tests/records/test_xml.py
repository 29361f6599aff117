"""Records in Apple Health's export, JUnit reports and other XML."""

from decimal import Decimal

import pytest

from bot.adapters.git import LocalRepository
from bot.core import snapshot
from bot.records.library import Library
from bot.records.xml_files.packed import PackedColumn
from bot.verify.measure import measure
from tests.documents import zipped
from tests.folder import ideal
from tests.records.health import export, record
from tests.records.measuring import LATEST, check, measured, scope_of, table

PRESSURE = record("BloodPressureSystolic", 120, "mmHg")
RUN = 'workoutActivityType="HKWorkoutActivityTypeRunning" duration="30" durationUnit="min" sourceName="Watch"'
EXPORT = export(
    record("BodyMass", 80.125, "kg", "2027-01-08 07:00"),
    record("BodyMass", 176, "lb"),
    record("BodyFatPercentage", 0.21, "%"),
    record("StepCount", 4000, "count"),
    record("StepCount", 2000, "count", "2027-01-09 18:00"),
    record("ActiveEnergyBurned", 300, "Cal", "2027-01-10 07:00"),
    PRESSURE,
    f"<Correlation>\n{PRESSURE}</Correlation>\n",
    record("SleepAnalysis", "HKCategoryValueSleepAnalysisInBed", "", "2027-01-08 22:00", "2027-01-09 07:00"),
    record("SleepAnalysis", "HKCategoryValueSleepAnalysisAsleepCore", "", "2027-01-08 23:00", "2027-01-09 02:00"),
    record("SleepAnalysis", "HKCategoryValueSleepAnalysisAsleepREM", "", "2027-01-09 02:00", "2027-01-09 06:30"),
    f'<Workout {RUN} totalDistance="5" totalDistanceUnit="km" startDate="2027-01-05 07:00:00 +0100"/>\n',
    f'<Workout {RUN} startDate="2027-01-07 07:00:00 +0100">\n',
    '<WorkoutStatistics type="HKQuantityTypeIdentifierDistanceWalkingRunning" sum="6.125" unit="km"/>\n</Workout>\n',
    '<ActivitySummary dateComponents="2027-01-09" activeEnergyBurned="300" activeEnergyBurnedUnit="Cal"/>\n',
)
HEALTH = {
    "measure: mean of BodyMass over 7 days; target: <= 78 kg": 79.98,
    "measure: latest of weight; target: <= 170 lb": 176,
    "measure: min of value; where: type = HKQuantityTypeIdentifierBodyMass; target: <= 78 kg": 79.83,
    "measure: sum of value over 7 days; where: type = StepCount; target: >= 5000": 6000,
    "measure: mean of daily sum of steps over 7 days; target: >= 5000": 6000,
    "measure: latest of body fat percentage; target: <= 20%": 21,
    "measure: sum of ActiveEnergyBurned; target: >= 500 kcal": 300,
    "measure: count; where: type = BloodPressureSystolic; target: >= 2": 1,
    "measure: mean of daily sum of sleep over 7 days; target: >= 7 h": 7.5,
    "measure: sum of sleep; where: value = AsleepREM; target: >= 1 h": 4.5,
    "measure: count over 7 days; where: type = Running; target: >= 3": 2,
    "measure: count over 7 days; where: type = Workout; target: >= 3": 2,
    "measure: sum of value over 1 day; where: type = StepCount; target: >= 1": 0,
    "measure: latest of value; target: <= 78 kg": "where: type = BodyMass",
    "measure: sum of SleepAnalysis; target: >= 7 h": 7.5,
    "measure: sum of distance over 7 days; target: >= 10 km": 11.12,
    "measure: sum of duration over 7 days; target: >= 2 h": 1,
}


@pytest.mark.parametrize(("lines", "value"), HEALTH.items())
def test_a_health_export_reads_as_the_app_shows_it(lines, value):
    files = {"contact/export.xml": EXPORT, "contact/export_cda.xml": "<ClinicalDocument><a></ClinicalDocument>"}
    check(lines, files, value)
    assert not measured(lines, files).warnings


def test_a_walk_that_phone_and_watch_both_counted_counts_once():
    walk = [
        record("StepCount", n, "count", end="2027-01-09 08:00", source=s) for n, s in ((90, "iPhone"), (99, "Watch"))
    ]
    check("measure: sum of steps over 7 days; target: >= 150", {"contact/export.xml": export(*walk)}, 99)


def test_the_phones_archive_is_read_in_any_language():
    files = {"apple_health_export/export_cda.xml": "<ClinicalDocument/>", "apple_health_export/Exportar.xml": EXPORT}
    scope = scope_of(LATEST, {"contact/exportar.zip": zipped(files), "contact/photos.zip": zipped({"a.jpg": "x"})})
    result = measure(scope.idyll.criteria[0], scope, Library())
    assert round(result.value, 2) == Decimal("79.83")
    assert result.citations[0].place == "contact/exportar.zip (Exportar.xml:9)"
    assert result.citations[0].quote.endswith('value="176"')
    assert "Left out contact/photos.zip" in result.warnings[0]


def test_an_export_over_the_usual_limit_is_streamed_from_the_disk_and_from_git(goal, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_FILE_BYTES", 2**20)
    large = export(record("StepCount", 10, "count") * 6000, record("BodyMass", 77, "kg"))
    goal.commit({"IDEAL.md": ideal(LATEST), "contact/export.xml": large})
    assert goal.json("verify")["idylls"][0]["criteria"][0]["value"] == 77
    committed = LocalRepository(goal.path).snapshot("HEAD")
    assert list(map(len, Library().read(committed, [("contact/export.xml", "")]).tables)) == [6000, 1]


def test_a_packed_column_is_a_sequence():
    cells = [f"é{number}" * (number % 3) for number in range(2500)]
    column = PackedColumn()
    for cell in cells:
        column.append(cell)
    assert list(column) == column[:] == cells
    assert (column[-1], column[1020:1030]) == (cells[-1], cells[1020:1030])


def suite(name, *inside, stated=""):
    return f'<testsuite name="{name}" {stated}>\n{"".join(inside)}</testsuite>\n'


def case(name, inside=""):
    return f'<testcase classname="c" name="{name}" time="0.5">{inside}</testcase>\n'


FAILS = case("a", "<failure/><failure/>")
ONE = 'tests="2" failures="1"'
NESTED = suite("all", suite("x", FAILS, case("b"), stated=ONE), suite("y", case("c")), stated='tests="3" failures="1"')
FAILURES = "measure: latest of failures; target: = 0"
REPORTS = {
    "one suite": (FAILURES, [suite("x", stated=ONE)], 1),
    "the last suite passes": (FAILURES, [f"<testsuites>{suite('x', stated=ONE)}{suite('y')}</testsuites>"], 1),
    "nested": (FAILURES, [f'<testsuites failures="1">{NESTED}</testsuites>'], 1),
    "nested, summed": ("measure: sum of tests; target: >= 1", [NESTED], 3),
    "an outer suite that counts only its own": (FAILURES, [suite("o", suite("x", FAILS), stated='failures="0"')], 1),
    "time": ("measure: latest of time; target: < 1 s", [NESTED], 1.5),
    "cases": ("measure: count; where: status = passed; target: >= 1", [NESTED], 2),
    "a file for each class": (FAILURES, [suite("x", FAILS), suite("y", case("b"))], 1),
    "a later run": (FAILURES, [suite("x", case("a"), stated='timestamp="2027-01-09T07:00:00"'), suite("x", FAILS, stated='timestamp="2027-01-08T07:00:00"')], 0),
    "cut short": (FAILURES, [NESTED[:-20]], "malformed"),
}  # fmt: skip


@pytest.mark.parametrize(("lines", "reports", "expected"), REPORTS.values(), ids=REPORTS)
def test_a_junit_report_counts_each_test_once(lines, reports, expected):
    check(lines, {f"contact/{number}.xml": text for number, text in enumerate(reports)}, expected)


def test_errors_are_mentioned_where_there_are_no_failures():
    result = measured(FAILURES, {"contact/a.xml": suite("x", case("a", "<error/>"))})
    assert result.value == 0
    assert "it has 1 error" in result.warnings[0]


ENTRY = '<entry><date>2027-01-0{}</date><weight unit="lb">{}</weight><tag>home</tag><tag>am</tag></entry>\n'
LAPS = '<run date="2027-01-0{}" km="5"><lap km="2"/><lap km="3"/></run>\n'
OTHER = {
    "children": (f"{LATEST}; where: tag = home", f"<log>{ENTRY.format(9, 176)}{ENTRY.format(8, 180)}</log>", 79.83),
    "one record": (LATEST, f"<log>{ENTRY.format(9, 176)}</log>", 79.83),
    "parts": ("measure: sum of km over 7 days; target: > 1", f"<log>{LAPS.format(8)}{LAPS.format(9)}</log>", 10),
    "count": ("measure: count; target: > 1", f'<log v="1">{LAPS.format(8)}{LAPS.format(9)}</log>', 2),
    "coverage": ("measure: latest of line-rate; target: > 0.8", '<coverage line-rate="0.75"><packages><package line-rate="1"/><package line-rate="0.9"/></packages></coverage>', 0.75),
    "entities": (LATEST, '<!DOCTYPE a [<!ENTITY w "70">]><a weight="&w;"/>', "entities"),
    "an outside entity": (LATEST, '<!DOCTYPE a SYSTEM "a.dtd"><a><weight>7&w;</weight></a>', "entities"),
    "deep": (LATEST, "<weight>" * 60, "50 levels"),
    "an unknown encoding": (LATEST, '<?xml version="1.0" encoding="x"?><a/>', "encoding"),
    "an export that was cut short": (LATEST, EXPORT[:-30], "malformed"),
}  # fmt: skip


@pytest.mark.parametrize(("lines", "text", "expected"), OTHER.values(), ids=OTHER)
def test_other_xml(lines, text, expected):
    check(lines, {"contact/a.xml": text}, expected)


def test_broken_xml_about_something_else_changes_no_verdict():
    check(LATEST, table("date,weight", "2027-01-09,80") | {"contact/feed.xml": "<rss><a></rss>"}, 80)
