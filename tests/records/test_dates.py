import pytest

from tests.records.measuring import LATEST, WEEK, check, measured, table

NINTH = [
    "2027-01-09", "2027/1/9", "2027.01.09", "20270109", "2027-01-09T23:59:59.123Z", "2027-01-09 23:30:00 -0800",
    "2027-01-09T00:10:00+14:00", "2027-01-09 07:00:00 UTC", "2027-01-09 7:05 PM", "2027-01-09T07:00:00+01:00[Europe/Paris]",
    "9 Jan 2027", "09-Jan-27", "9th of January, 2027", "Jan. 9, 2027", "Saturday, January 9th, 2027 at 7 pm", "2027-Jan-09",
    "Sat, 09 Jan 2027 07:00:00 GMT", "Sat Jan 9 07:00:00 CET 2027", "Sat Jan 09 2027 07:00:00 GMT+0100 (Central European Time)",
    "9.1.2027", "09.01.27 07:00 Uhr", "Sa., 9. Januar 2027", "9. Jänner 2027", "samedi 9 janvier 2027 à 7h05", "9 janv. 2027",
    "sábado, 9 de enero de 2027", "9-ene-27", "9 gennaio 2027", "9 de janeiro de 2027", "9 stycznia 2027", "9 января 2027 г.",
    "2027年1月9日", "2027/01/09(土)", "2027-01-09 Sat", "[[2027-01-09]]", "1799488800", "1799488800000", "46396", "46396.5",
    "January 9, 2027 7:00 AM (GMT+1) → 8:00 AM", "January 9, 2027 → January 10, 2027", "2027/01/09 7:00 → 8:00",
    "2027-01-09 07:00 - 08:00", "2027-01-09 to 2027-01-10", "2027-01-09/2027-01-10", "@January 9, 2027",
    "Sat 9 Jan", "Saturday, January 9th", "Jan 9 (Sat) 7:30 pm", "Sat 1/9", "Sat 9/1", "Sa. 09.01.",
]  # fmt: skip


@pytest.mark.parametrize("written", NINTH)
def test_each_way_to_write_a_day(written):
    result = measured(LATEST, table("date\tweight", f"{written}\t80"))
    assert [str(reading.day) for reading in result.series] == ["2027-01-09"], result.explanation


def drinks(*rows):
    return table("date,drink", *rows)


DRINKS = "measure: count over 7 days; target: <= 3"
AMBIGUOUS = table("date,weight", "01/02/2026,80", "02/01/2026,77")
CASES = {
    "settled by one row": (WEEK, table("Date,Weight", "27/12/2026,90", "5/1/2027,80", "09/01/2027,79"), 79.5),
    "month first": (WEEK, table("Date,Weight", "12/27/26,90", "1/5/27,80", "1/9/27,79"), 79.5),
    "each file by itself": (
        WEEK,
        table("date,weight", "12/27/2026,90", "1/5/2027,80", name="us.csv")
        | table("date,weight", "27/12/2026,90", "9/1/2027,79"),
        79.5,
    ),
    "year first, in two digits": (WEEK, table("date,weight", "26-12-20,90", "27-01-05,80", "27-01-09,79"), 79.5),
    "ambiguous": (LATEST, AMBIGUOUS, "`dates: day-first`"),
    "ambiguous, settled": (LATEST + "; dates: day-first", AMBIGUOUS, 80),
    "ambiguous, the other way": (LATEST + "; dates: month-first", AMBIGUOUS, 77),
    "ambiguous, but not needed": ("measure: max of weight; target: <= 78", AMBIGUOUS, 80),
    "ambiguous, and perhaps in the future": (
        "measure: max of weight; target: <= 78",
        table("date,weight", "01/02/2027,80", "01/01/2027,70"),
        "day-first",
    ),
    "two orders": (LATEST, table("date,weight", "13/01/2026,80", "01/14/2026,77"), "mix two orders"),
    "the wrong order stated": (
        LATEST + "; dates: month-first",
        table("date,weight", "01/02/2026,77", "13/02/2026,80"),
        "13/02/2026",
    ),
    "offsets keep their day": (
        WEEK,
        table("startDate,weight", "2027-01-03 23:30:00 -0800,99", "2027-01-10 23:30:00 -0800,77"),
        77,
    ),
    "no year, two recent days": (LATEST, table("date,weight", "Jan 9,80", "Jan 8,77"), 80),
    "no year, two days around New Year": (LATEST, table("date,weight", "Jan 6,80", "Dec 30,77"), 80),
    "no year, two days long ago": (LATEST, table("date,weight", "Jun 9,80", "Jun 8,77"), "can't be read"),
    "no year, a day still to come": (LATEST, table("date,weight", "Jan 9,80", "Jan 15,77"), "can't be read"),
    "no year, two days in either order": (WEEK, table("date,weight", "1/8,80", "1/9,79"), "`dates: day-first`"),
    "no year, the first of each month": (LATEST, table("date,weight", "1 Nov,82", "1 Dec,81", "1 Jan,80"), 80),
    "a month and its year": (LATEST, table("date,weight", "Nov-26,81", "Dec-26,80"), "can't be read"),
    "dates left blank to mean ditto": (
        "measure: sum of kcal over 7 days; target: <= 1000",
        table("date,meal,kcal", "2027-01-09,a,500", ",b,700", ",c,900"),
        "no date",
    ),
    "no year, in an export named by its day": (
        WEEK,
        table("date,weight", "Jan 9,80", name="export-2027-01-10.csv"),
        80,
    ),
    "a date written once": (DRINKS, drinks("2026-12-30,a", ",a", "2027-01-08,b", ",c", "2027-01-09,d", ",e"), 4),
    "a ditto mark": (DRINKS, drinks("2026-12-30,a", "〃,a", "2027-01-08,b", "ditto,c"), 2),
    "a blank among repeated dates": (DRINKS, drinks("2027-01-08,a", "2027-01-08,b", ",c", "2027-01-09,d"), 3),
    "a subtotal takes no date": (
        "measure: max of kcal over 7 days; target: <= 1000",
        table("date,meal,kcal", "2027-01-08,a,5", ",b,7", ",,12", "2027-01-09,c,1", ",d,2", ",e,2"),
        7,
    ),
    "no year, newest first": (LATEST, table("Day,Weight", "Sat 9 Jan,81", "Fri 8 Jan,79", "Thu 7 Jan,77"), 81),
    "weekdays in a column": (LATEST, table("Day,Date,Weight", "Sat,9 Jan,81", "Fri,8 Jan,79"), 81),
    "no year, in order": (WEEK, table("date,weight", "30-Dec,90", "5-Jan,80", "9-Jan,79", "20-Jan,"), 79.5),
    "no year, in no order": (WEEK, table("date,weight", "5 Jan,80", "30 Dec,90", "9 Jan,79"), "can't be read"),
    "last year's weekdays": (WEEK, table("date,weight", "Thu 8 Jan,80", "Fri 9 Jan,79"), "2026"),
    "last year's file": (WEEK, table("date,weight", "Jan 7,1", "Jan 8,1", "Jan 9,1", name="2026.csv"), "2026"),
    "a year written once": (WEEK, table("date,weight", "30 Dec 2026,90", "9 Jan,79"), 79),
    "no year, in either order": (WEEK, table("date,weight", "1/7,80", "1/8,80", "1/9,79"), "`dates: day-first`"),
    "no year, in one order": (WEEK, table("date,weight", "12/30,90", "1/8,80", "1/9,79"), 79.5),
    "a journal's weekdays": (LATEST, {"contact/a.md": "## Jan 9 - Saturday\nweight: 80\n## Fri 8 Jan\nweight: 7"}, 80),
    "a journal's bare weekdays": (LATEST, {"contact/a.txt": "Sat 9 Jan\nweight: 80\n\nFri 8 Jan\nweight: 7"}, 80),
    "a window with no dates": (WEEK, table("weight", "80"), "no date"),
    "ids are no Unix times": (LATEST, table("id,weight", "1799488800,80", "1699488800,79"), 79),
    "misspelt date field": (WEEK + "; date: dya", table("day,weight", "2027-01-09,80"), "`day`"),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_dating(case):
    check(*case)


def test_unix_time_falls_on_the_day_of_the_idylls_zone():
    result = measured(LATEST, table("timestamp,weight", "1799452800,80"), head="timezone: America/Los_Angeles")
    assert str(result.series[0].day) == "2027-01-08"


def day_of(files, head):
    return measured(LATEST, files, head=head).series[-1].day.day


@pytest.mark.parametrize(
    ("name", "written", "day"),
    [
        ("start", "2027-01-09T02:30:00Z", 8),
        ("start", "2027-01-09 02:30:00.5+00:00", 8),
        ("start", "Sat, 09 Jan 2027 02:30:00 GMT", 8),
        ("Date (UTC)", "2027-01-09 02:30", 8),
        ("Date (UTC)", "2027-01-09", 9),
        ("start", "2027-01-09T02:30:00+01:00", 9),
        ("start", "Jan 9, 2027 2:30 AM (GMT+1)", 9),
        ("start", "2027-01-09T02:30:00", 9),
        ("start", "2027-01-09T00:00:00Z", 9),
        ("start_date_local", "2027-01-09T02:30:00Z", 9),
    ],
)
def test_only_a_utc_stamp_falls_in_the_idylls_zone(name, written, day):
    files = table(f"{name}\tweight", f"{written}\t80")
    assert day_of(files, "timezone: America/Los_Angeles") == day
    assert day_of(files, "") == 9


@pytest.mark.parametrize(
    ("files", "day"),
    [
        (table("time,weight", "2027-01-09 00:20,80"), 8),
        (table("time,weight", "2027-01-09 04:00,80"), 9),
        (table("date,time,weight", "2027-01-09,3:59 AM,80"), 8),
        (table("date,weight", "2027-01-09,80"), 9),
        ({"contact/202701090020.md": "weight: 80"}, 8),
        ({"contact/2027-01-09.md": "time: 00:20\nweight: 80"}, 9),
        ({"contact/2027-01-09-002000.md": "---\ndate: 2027-01-09\nweight: 80\n---\n"}, 9),
    ],
)
def test_a_moment_before_the_day_starts_is_of_the_day_before(files, day):
    assert day_of(files, "day_starts: 04:00") == day


def test_future_and_impossible_dates_are_left_out_and_named():
    result = measured(WEEK, table("date,weight", "2027-01-09,80", "2027-10-01,70", "2027-02-30,60"))
    assert result.value == 80
    assert result.warnings == (
        "Left out 1 record dated after today, on 1 October: `70` at contact/log.csv:3.",
        "Left out `60` at contact/log.csv:4: its date `2027-02-30` can't be read.",
    )
