"""Tables as apps, banks and spreadsheets save them. The shapes are theirs; the values are made up."""

import pytest

from tests.folder import ideal
from tests.records.measuring import LATEST, WEEK, check, measured, table

KM = "measure: sum of distance over 7 days; target: >= 10 km"
RUNS = "measure: days of distance over 7 days; where: activity type = Run; target: >= 3"
STEPS = "measure: mean of steps over 7 days; target: >= 8000"
SPENT = "measure: sum of amount; target: >= -500"
STRAVA = table(
    "Activity Date,Activity Type,Distance,Distance",
    '"Jan 5, 2027, 2:57:37 PM",Run,5.0,5000',
    '"Jan 7, 2027, 7:00:00 AM",Ride,30.0,30000',
    '"Jan 9, 2027, 7:00:00\u202fAM",Run,7.5,7500',
)
GARMIN = table(
    "Activity Type,Date,Distance,Calories,Time,Avg HR,Avg Pace,Best Pace",
    'Running,2027-01-09 07:00:00,10.02,"1,020",01:02:03,150,6:12,5:01',
    "Running,2027-01-07 07:00:00,5.00,480,28:30,140,5:42,--",
)
FITBIT = table(
    "Body",
    "Date,Weight,BMI",
    '"09-01-2027","80","25"',
    '"31-12-2026","81","25"',
    "",
    "Activities",
    "Date,Calories Burned,Steps",
    '"09-01-2027","2,400","10,120"',
    '"31-12-2026","2,100","800"',
)
APPLE = table(
    "type,sourceName,unit,creationDate,startDate,endDate,value",
    "BodyMass,Scale,lb,2027-01-10 08:00:00 -0800,2027-01-09 23:00:00 -0800,2027-01-09 23:00:00 -0800,170",
    "StepCount,Phone,count,2027-01-10 09:00:00 -0800,2027-01-10 08:00:00 -0800,2027-01-10 09:00:00 -0800,900",
)
JOBS = table(
    "Company,Status,Applied,Last contact",
    "Acme,Applied,2027-01-05,2027-01-08",
    "Total,Applied,2026-12-01,2026-12-02",
    "Beta,Wishlist,,",
    "Core,Rejected,TBD,",
)

CASES = {
    "French sheet": (
        WEEK.replace("weight", "masse"),
        {
            "contact/p.csv": "Suivi du poids\r\nDate;Masse (kg);Énergie\r\n28-déc.-26;90,0;1 918\r\n5-janv.-27; 79,5 ;2 004\r\n6-janv.-27;78,5; - \r\n".encode(
                "cp1252"
            )
        },
        79,
    ),
    "Unicode text from a spreadsheet": (
        LATEST,
        {"contact/w.txt": "Date\tWeight\r\n2027-01-09\t80,5\r\n".encode("utf-16")},
        80.5,
    ),
    "declared separator": (LATEST, table("sep=;", "date;weight", "2027-01-09;80,5"), 80.5),
    "titles and empty rows": (
        WEEK,
        table(
            "My weight,,",
            "Exported,2027-01-10,",
            ",,",
            "Date,Weight,Note",
            "2027-01-08,80,",
            ",,",
            "",
            "2027-01-09,79,ok",
        ),
        79.5,
    ),
    "preamble as wide as the table": (
        LATEST,
        table("Name,Owner", "Start date,2026-01-01", "", "When,Weight", "2027-01-09,79"),
        79,
    ),
    "comments": (LATEST, table("# scale, version 2", "date,weight", "# new battery", "2027-01-09,79"), 79),
    "unnamed index column": (LATEST, table(",date,weight", "0,2027-01-08,80", "1,2027-01-09,79"), 79),
    "unnamed date column": (LATEST, table(",weight", "2027-01-09,80", "2027-01-08,79"), 80),
    "one column": (LATEST, table("weight", "80", "79"), 79),
    "header again": ("measure: count; target: >= 1", table("name,kind", "a,x", "name,kind", "b,y"), 2),
    "row of units": (LATEST, table("date,weight", ",lb", "2027-01-09,170"), 77.11),
    "scale, newest first": (
        LATEST,
        table(
            "\ufeffTime of Measurement,Weight(lb),Fat-free Body Weight(lb)",
            '"January 9, 2027 9:34:26 AM",--,--',
            '"January 8, 2027 9:30:00 PM",170.0,140.0',
            '"January 8, 2027 7:00:00 AM",180.0,141.0',
        ),
        77.11,
    ),
    "newest first, with no times": (
        LATEST,
        table("date,weight", "2027-01-09,79", "2027-01-09,80", "2027-01-08,81"),
        79,
    ),
    "time in its own column": (
        LATEST,
        table("date,time,weight", "2027-01-09,9:00 PM,79", "2027-01-09,12:10 AM,80"),
        79,
    ),
    "year, month and day columns": (WEEK, table("year,month,day,weight", "2026,12,1,90", "2027,1,9,79"), 79),
    "repeated column": (KM, STRAVA, "[2]"),
    "repeated column, chosen": (
        "measure: sum of Distance[2] over 7 days; where: activity type = Run; unit: m; target: >= 10 km",
        STRAVA,
        12.5,
    ),
    "repeated column, on the same days": (RUNS, STRAVA, 2),
    "repeated column, on other days": (
        RUNS,
        table("date,Activity Type,Distance,Distance", "2027-01-08,Run,5,0", "2027-01-09,Run,5,5"),
        "[2]",
    ),
    **{
        f"habit grid under `{corner}`": (
            "measure: days of run; target: >= 3",
            table(f"{corner},2027-01-07,2027-01-08,2027-01-09", "Run,x,,x", "Read,x,x,x"),
            2,
        )
        for corner in ("Habit", "")
    },
    "repeated column, no such": (KM.replace("distance", "Distance[3]"), STRAVA, "no record has".capitalize()),
    "one field in two units": (LATEST, table("date,Weight (lb),Weight (kg)", "2027-01-09,170,77.1"), 77.1),
    "two fields with remarks": (LATEST, table("date,Weight (am),Weight (pm)", "2027-01-09,77,79"), "`Weight (am)`"),
    "watch times": ("measure: sum of time over 7 days; target: >= 90 min", GARMIN, 90.55),
    "watch pace": ("measure: min of avg pace; target: <= 5:45 min/km", GARMIN, 5.7),
    "watch thousands": ("measure: sum of calories; target: >= 1000", GARMIN, 1500),
    "HR is no hour": ("measure: mean of avg hr; target: <= 150 bpm", GARMIN, 145),
    "several tables in a file": (LATEST, FITBIT, 80),
    "the second of them": (STEPS, FITBIT, 10120),
    "a type, unit and value a row": (
        "measure: latest of value; where: type = BodyMass; target: <= 78 kg",
        APPLE,
        77.11,
    ),
    "its types mixed": (
        "measure: mean of value; target: <= 78 kg",
        table("date,unit,value", "2027-01-08,kg,80", "2027-01-09,km,5"),
        "doesn't convert",
    ),
    "unit column further off": (LATEST, table("date,weight,fat,unit", "2027-01-09,170,20,lbs"), 77.11),
    "unit column of another field": (
        "measure: sum of reps; target: >= 5 reps",
        table("date,weight,unit,reps", "2027-01-09,70,kg,8"),
        8,
    ),
    "mood diary": (
        "measure: count over 7 days; where: activities = walk; target: >= 1",
        table(
            "full_date,date,weekday,time,mood,activities",
            '2027-01-09,January 9,Saturday,8:00 pm,good,"walk | read"',
            "2027-01-08,January 8,Friday,9:00 pm,meh,read",
        ),
        1,
    ),
    "habit marks": (
        "measure: days of walk over 7 days; target: >= 3",
        table(
            "Date,Walk,",
            "2027-01-09,YES_MANUAL,",
            "2027-01-08,YES_AUTO,",
            "2027-01-07,NO,",
            "2027-01-06,UNKNOWN,",
            "2027-01-05,✔️,",
        ),
        2,
    ),
    "German bank": (
        SPENT.replace("amount", "betrag"),
        table(
            "Konto:;DE00 0000;",
            "Von:;01.01.2027;",
            "",
            "Buchungstag;Wertstellung;Text;Betrag (EUR)",
            "05.01.2027;06.01.2027;Miete;-1.200,50",
            "04.01.2027;04.01.2027;Bäcker;3,20-",
        ),
        -1203.7,
    ),
    "US bank": (
        SPENT,
        table(
            "Transaction Date,Post Date,Description,Amount",
            '12/30/2026,01/02/2027,"Shop, Inc","($1,200.50)"',
            "01/04/2027,01/05/2027,Refund,$20.00",
        ),
        -1180.5,
    ),
    "currencies don't convert": (
        "measure: sum of amount; target: <= $100",
        table("date,amount,currency", "2027-01-08,5,USD", "2027-01-09,5,EUR"),
        "doesn't convert",
    ),
    "totals row": (
        "measure: sum of km; target: >= 1",
        table("date,km", "2027-01-08,5", "2027-01-09,7", "Total,12", "Average,6"),
        12,
    ),
    "totals row, undated table": (
        "measure: sum of cost; target: >= 1",
        table("item,cost", "a,5", "b,7", "Summe:,12"),
        12,
    ),
    "totals row, label further in": (
        "measure: sum of km; target: >= 1",
        table("date,kind,km", "2027-01-08,run,5", "2027-01-09,run,7", ",Total,12"),
        12,
    ),
    "totals row, no label": (
        "measure: sum of km; target: >= 1",
        table("date,km", "2027-01-08,5", "2027-01-09,7", ",12"),
        12,
    ),
    "totals row with a comment": (
        "measure: sum of km; target: >= 1",
        table("kind,date,km,note", "run,2027-01-08,5,", "Total,,5,good start"),
        5,
    ),
    "daily totals": (
        "measure: mean of daily sum of calories; target: <= 2000",
        table("Date,Meal,Calories", "2027-01-08,Lunch,900", "2027-01-08,Dinner,1300", "2027-01-08,Total,2200"),
        2200,
    ),
    "a shop called Total": (SPENT, table("date,payee,amount", "2027-01-08,Baker,-3", "2027-01-08,Total,-60"), -63),
    "tracker counts undated rows": ("measure: count; where: status != rejected; target: >= 1", JOBS, 3),
    "tracker with two dates": ("measure: count over 3 days; target: >= 1", JOBS, "`date: Applied`"),
    "tracker, date chosen": ("measure: count over 7 days; date: applied; target: >= 1", JOBS, 1),
    "a due date dates nothing": ("measure: count; target: >= 1", table("task,due", "a,2027-03-01", "b,2027-01-02"), 2),
    "no dates at all": (
        "measure: min of loss; where: status = keep; target: < 2",
        table("commit\tloss\tstatus", "a1\t2.6\tkeep", "b2\t1.1\tdiscard", "c3\t1.8\tkeep", name="results.tsv"),
        1.8,
    ),
    "dated by the file's name": (KM, table("lap,distance", "1,5", "2,7", name="run-2027-01-09.csv"), 12),
    "commas in a last cell": (LATEST, table("date,weight,note", "2027-01-09,79,tired, but fine"), 79),
    "a decimal comma splits a row": (
        LATEST,
        table("date,weight,note", "2027-01-08,80,ok", "2027-01-09,77,9,ok"),
        "log.csv:3",
    ),
    "a quote left open": (LATEST, table("date,weight,note", '2027-01-08,77,"ok', "2027-01-09,80,ok"), "never closed"),
    "overlapping exports": (
        KM,
        table("date,distance", "2027-01-08 07:00,5", name="a.csv")
        | table("date,distance", "2027-01-08 07:00,5", "2027-01-09 07:00,6", name="b.csv"),
        11,
    ),
    "two scales, two units": (
        WEEK,
        table("date,Weight (lb)", "2027-01-08,176.37", name="a.csv")
        | table("day;weight_kg", "09.01.2027;78,0", name="b.csv"),
        79,
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_export(case):
    check(*case)


def test_a_cell_of_several_lines_does_not_shift_citations():
    result = measured(LATEST, table("date,note,weight", '2027-01-08,"one', 'two",80', "2027-01-09,,79"))
    assert [(c.line, c.quote) for c in result.citations] == [(4, "2027-01-09,,79")]


def test_a_row_that_is_left_out_is_named():
    result = measured("measure: sum of km; target: >= 1", table("date,km", "2027-01-08,5", "Total,5"))
    assert result.warnings == ("Left out the row `Total` at contact/log.csv:3: it sums up other rows.",)


@pytest.mark.parametrize("tags", ["run; swim", "run | swim", "run\tswim"])
def test_a_column_of_tags_does_not_change_the_separator(goal, tags):
    rows = "".join(f"2027-01-0{day},7{day},{tags}\n" for day in (5, 6, 7))
    goal.write(
        {"IDEAL.md": ideal("measure: latest of weight; target: <= 78 kg"), "contact/a.csv": "date,weight,tags\n" + rows}
    )
    assert goal.criteria()[0]["value"] == 77
