"""Records in .xlsx and .ods files."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest

from bot.records.library import Library
from bot.verify.measure import measure
from tests.records.measuring import LATEST, scope_of, table
from tests.spreadsheets import cell, ods, rewritten, row, xlsx

DAY = date(2027, 1, 9)
ODS_DAY = cell("09/01/27", "date", DAY)
KM = "measure: sum of km; target: >= 1"
RUNS = [["date", "km"], [date(2027, 1, 8), 4], [DAY, 5]]


def measured(lines, files):
    scope = scope_of(lines, files)
    return measure(scope.idyll.criteria[0], scope, Library())


def excel(value, name="x"):
    return {"contact/a.xlsx": xlsx(Log=[["date", name], [DAY, value]])}


def calc(value, name="x"):
    return {"contact/a.ods": ods(Log=[row(cell("date"), cell(name)), row(ODS_DAY, value)])}


def formula(stored):
    book = xlsx(Log=[["date", "x"], [date(2027, 1, 8), 1], [DAY, "=B2*2"]])
    return {"contact/a.xlsx": rewritten(book, '<c r="B3"><f>B2*2</f><v></v></c>', stored)}


VALUES = {
    "three decimals": (excel(1.234), "x", "1000", "1.234"),
    "float noise": (excel(0.1 + 0.2), "x", "1", "0.3"),
    "a percentage": (excel((0.075, "0.0%")), "x", "5%", "7.5"),
    "a written per cent sign": (excel((7.5, '0.0"%"')), "x", "5%", "7.5"),
    "a unit in the format": (excel((176, '0.0 "lb"')), "x", "70 kg", "79.832"),
    "millions": (excel((2_500_000, '0.0,,"m"')), "x", "$5", "2500000"),
    "accounts": (excel((-12.5, '_($* #,##0.00_);_($* (#,##0.00)')), "x", "$5", "-12.5"),
    "hours and minutes": (excel((time(1, 30), "h:mm")), "x", "60 min", "90"),
    "minutes and seconds": (excel((time(0, 25, 30), "mm:ss")), "x", "20 min", "25.5"),
    "a long duration": (excel((timedelta(hours=26.5), "[h]:mm")), "x", "20 h", "26.5"),
    "a long duration shown as a time": (excel((1.25, "h:mm")), "x", "20 h", "30"),
    "a bedtime": (excel((time(0, 30), "h:mm"), "bedtime"), "bedtime", "23 h", "24.5"),
    "a pace": (excel((time(0, 5, 30), "mm:ss"), "pace"), "pace", "6 min/km", "5.5"),
    "a pace that Excel took for hours": (excel((time(5, 30), "h:mm"), "pace"), "pace", "6 min/km", "5.5"),
    "a tick": (excel(True), "x", "1", "1"),
    "a formula": (formula('<c r="B3"><f>B2*2</f><v>2</v></c>'), "x", "1", "2"),
    "a formula that gives nothing": (formula('<c r="B3" t="str"><f>B2*2</f><v></v></c>'), "x", "1", "1"),
    "ods, rounded for show": (calc(cell("1,2", "float", 1.234)), "x", "1", "1.234"),
    "ods percentage": (calc(cell("7,5 %", "percentage", 0.075)), "x", "5%", "7.5"),
    "ods money": (calc(cell("-12,50 €", "currency", -12.5, 'office:currency="EUR"')), "x", "€5", "-12.5"),
    "ods unit": (calc(cell("176.0 lb", "float", 176)), "x", "70 kg", "79.832"),
    "ods duration": (calc(cell("02:30", "time", "PT26H30M00S")), "x", "20 h", "26.5"),
    "ods fraction of a second": (calc(cell("00:12.50", "time", "PT00H00M12.5S")), "x", "20 s", "12.5"),
    "ods formula": (calc(cell("2", "float", 2, 'table:formula="of:=1+1"')), "x", "1", "2"),
}  # fmt: skip


@pytest.mark.parametrize(("files", "field", "target", "value"), VALUES.values(), ids=VALUES)
def test_a_cell_is_read_as_what_it_stores(files, field, target, value):
    result = measured(f"measure: latest of {field}; target: >= {target}", files)
    assert result.value is not None, result.explanation
    assert round(result.value, 3) == Decimal(value)


@pytest.mark.parametrize(
    "files",
    [
        formula('<c r="B3" t="e"><f>B2*2</f><v>#DIV/0!</v></c>'),
        formula('<c r="B3"><f>B2*2</f></c>'),
        calc(cell("#DIV/0!", "float", 0, 'table:formula="of:=1/0"')),
    ],
    ids=["an error", "never calculated", "ods"],
)
def test_a_newest_cell_with_no_value_is_named_and_gives_no_verdict(files):
    result = measured("measure: latest of x; target: <= 5", files)
    assert result.verdict == "not_verifiable"
    assert "`#" in result.explanation


def test_every_sheet_is_read_and_cited_by_its_rows():
    titled = [["My runs"], [], [None, "date", "km"], [None, datetime(2027, 1, 2, 7, 30), 3], [None, "Total", 3]]
    files = {"contact/a.xlsx": xlsx(Old=titled, Empty=[], New=RUNS)}
    result = measured(KM, files)
    assert result.value == 12
    assert [(cited.place, cited.quote) for cited in result.citations] == [
        ("contact/a.xlsx (Old, row 4)", "2027-01-02 07:30:00, 3"),
        ("contact/a.xlsx (New, rows 2-3)", "2027-01-08, 4"),
    ]
    assert measured(f"{KM}; from: contact/a.xlsx#new", files).value == 9
    assert "no sheet called `Nwe`" in measured(f"{KM}; from: contact/a.xlsx#Nwe", files).explanation


def test_equal_rows_and_cells_that_ods_stores_once_all_count():
    fives = cell("5", "float", 5, 'table:number-columns-repeated="2"')
    rows = [row(times=3), row(cell("date"), cell("laps"), cell("km")), row(ODS_DAY, fives, times=2)]
    result = measured(KM, {"contact/a.ods": ods(Log=rows)})
    assert (result.value, result.citations[0].place) == (10, "contact/a.ods (Log, rows 5-6)")


@pytest.mark.parametrize(
    ("rows", "value", "cited", "warns"),
    [
        (["2027-01-08,4", "2027-01-09,5"], 9, "contact/log.csv", False),
        (["2027-01-08,4"], 9, "contact/log.xlsx", True),
        (["2027-01-08,4", "2027-01-09,5", "2027-01-10,1"], 10, "contact/log.csv", True),
    ],
    ids=["the same", "an old export", "a longer export"],
)
def test_a_spreadsheet_beside_its_export_counts_once(rows, value, cited, warns):
    result = measured(KM, table("date,km", *rows) | {"contact/log.xlsx": xlsx(Log=RUNS)})
    assert (result.value, result.citations[0].path, bool(result.warnings)) == (value, cited, warns)


def test_sheets_that_mean_different_things_by_a_field_are_offered_apart():
    body = [["date", "weight"], [date(2027, 1, 8), 90], [DAY, 91]]
    gym = [["date", "lift", "weight"], [date(2027, 1, 8), "curl", 12], [DAY, "curl", 14]]
    result = measured(LATEST, {"contact/a.xlsx": xlsx(Body=body, Gym=gym)})
    assert result.verdict == "not_verifiable"
    assert "`from: contact/a.xlsx#Body`" in result.next


def test_a_later_download_keeps_its_new_rows():
    files = {"contact/log.xlsx": xlsx(Log=RUNS), "contact/log (1).xlsx": xlsx(Log=[*RUNS, [date(2027, 1, 10), 1]])}
    assert measured(KM, files).value == 10


def test_a_wrongly_stated_size_hides_no_row():
    book = rewritten(xlsx(Log=RUNS), 'ref="A1:B3"', 'ref="A1:B2"')
    assert measured(KM, {"contact/a.xlsx": book}).value == 9


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xlsx", lambda: xlsx(Log=RUNS)[:900], "damaged"),
        ("a.xlsx", lambda: rewritten(xlsx(Log=RUNS), "<worksheet", '<!DOCTYPE a [<!ENTITY a "b">]><worksheet'), "entities"),
        ("a.ods", lambda: ods(Log=[row(cell("1", more='table:number-columns-repeated="999"'), times=10**9)]), "over the limit"),
        ("a.ods", lambda: ods(Log=[" " * 51 * 2**20]), "over the limit of 50 MB"),
        ("a.xls", lambda: b"\xd0\xcf", "isn't read"),
    ],
    ids=["cut short", "entities", "repeats", "too large", "xls"],
)  # fmt: skip
def test_a_spreadsheet_that_cannot_be_read_says_why(name, make, cause):
    result = measured(LATEST, {f"contact/{name}": make()})
    assert result.verdict == "not_verifiable"
    assert cause in result.explanation


def merged(rows, *ranges):
    cells = "".join(f'<mergeCell ref="{each}"/>' for each in ranges)
    return {
        "contact/a.xlsx": rewritten(xlsx(Log=rows), "</sheetData>", f"</sheetData><mergeCells>{cells}</mergeCells>")
    }


def spanning(text, rows=1, columns=1):
    return cell(text, more=f'table:number-rows-spanned="{rows}" table:number-columns-spanned="{columns}"')


COVERED = "<table:covered-table-cell/>"
SPORTS = [["date", "Run", None, "Bike", None], [None, "km", "min", "km", "min"], [DAY, 5, 30, 20, 50]]
PRESSURE = [["date", "Pressure", None, "kg"], [None, "high", "low"], [DAY, 130, 80, 81]]
FOOD = [["kind", "date", "cost"], ["Food", DAY, 50], [None, DAY, 70], ["Fun", DAY, 9]]
ODS_FOOD = [
    row(cell("date"), cell("kind"), cell("cost")),
    row(spanning("Week 1", columns=3), COVERED, COVERED),
    row(ODS_DAY, spanning("Food", rows=2), cell("50")),
    row(ODS_DAY, COVERED, cell("70")),
]
TWO_TABLES = [["Date", "km", None, "Date", "kg"], [date(2026, 5, 1), 4, None, DAY, 81]]
MONTHS = [["month", "km"], [date(2026, 12, 1), 4], [date(2027, 1, 1), 9]]
YEAR = [*RUNS, [date(2026, 12, 30), 4]]
LAYOUTS = {
    "names under groups": ("sum of bike km", merged(SPORTS, "A1:A2", "B1:C1", "D1:E1"), 20),
    "a name that is enough": ("sum of low", merged(PRESSURE, "A1:A2", "B1:C1", "D1:D2"), 80),
    "a second row of names is no record": ("count", merged(PRESSURE, "B1:C1"), 1),
    "a title": ("sum of km", merged([["Running"], *RUNS], "A1:B1"), 9),
    "a label for several rows": ("sum of cost; where: kind = Food", merged(FOOD, "A2:A3"), 120),
    "an amount for several rows": ("sum of km", merged([*RUNS, [DAY]], "B3:B4"), 9),
    "a banner": ("count", merged([RUNS[0], ["Week 1"], *RUNS[1:]], "A2:B2"), 2),
    "wide titles in a list": ("count", merged([["task", None, "by"], ["a"], ["b", None, "Ann"]], "A2:B2", "A3:B3"), 2),
    "ods label": ("sum of cost; where: kind = Food", {"contact/a.ods": ods(Log=ODS_FOOD)}, 120),
    "ods banner": ("count", {"contact/a.ods": ods(Log=ODS_FOOD)}, 2),
    "tables side by side": ("mean of kg this week", {"contact/a.xlsx": xlsx(Log=TWO_TABLES)}, 81),
    "and exported": ("mean of kg this week", table("Date,km,,Date,kg", "2026-05-01,4,,2027-01-09,81"), 81),
    "with spaces": ("mean of kg this week", table("Date, km, , Date, kg", "2026-05-01, 4, , 2027-01-09, 81"), 81),
    "a pasted fence": ("count", table("```csv", "date,km", "2027-01-09,4", "```"), 1),
    "a sheet of months": ("sum of km", {"contact/a.xlsx": xlsx(Log=YEAR, Months=MONTHS)}, 13),
    "months by name": (
        "sum of km this year",
        {"contact/a.xlsx": xlsx(Log=YEAR, Sums=[["month", "km"], ["Dec", 4], ["Jan", 9]])},
        9,
    ),
    "overtime": ("sum of over; unit: h", table("date,over", "2027-01-08,-1:30:00", "2027-01-09,2:30:00"), 1),
}


@pytest.mark.parametrize(("lines", "files", "value"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_sheet_is_read_as_a_person_reads_it(lines, files, value):
    result = measured(f"measure: {lines}; target: >= 15", files)
    assert result.value == value, result.explanation


def test_a_hidden_sheet_of_like_records_is_named():
    book = xlsx(Log=RUNS, Example=[RUNS[0], [date(2027, 1, 2), 6]])
    hidden = rewritten(book, 'sheetId="2" state="visible"', 'sheetId="2" state="hidden"')
    assert not measured(KM, {"contact/a.xlsx": book}).warnings
    assert "hidden sheet `Example`" in measured(KM, {"contact/a.xlsx": hidden}).warnings[0]
