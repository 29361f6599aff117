"""Doubts in the shapes that apps and people produce, each beside the innocent records that look most like it."""

import json

import pytest

from tests.records.measuring import LATEST, WEEK, check, measured, table
from tests.verify import test_doubts as doubts
from tests.verify.samples import KM, MINUTES, OPEN, SPENT, WORKOUTS, daily, note, rows

LOGGED_RUN = note("2027-01-08-190000", "---\ndate: 2027-01-08\nkm: 6\n---")
SCALE = daily("weight", 82, 81.6, 81.8, name="scale.csv", last=5)
BMI = "measure: latest of kg / (m * m); target: <= 25"
LIFT = {"date": "2027-01-09", "sets": [{"name": "curl", "weight": 14}]}
RUNS = rows("date,km", "4,2", "6,3", "8,4", name="running.csv")
SCORE = "measure: mean of score over 7 days; target: >= 80"
NIGHTS = rows("date,score,deep", "4,70,1", "6,82,1", "8,76,1", name="nights.csv")
WEIGHED = note("2027-01-08", "weight: 82")
VOLUME = "measure: sum of reps * kg; target: >= 3000"


def in_json(value):
    return {"contact/log.json": json.dumps(value, indent=1)}


ASKED = {
    "a logged run that an export repeats": (KM, LOGGED_RUN | rows("date,km", "5 07:00,2", "8 07:00,6.04"), [8.04, 14.04]),
    "and that is counted": (WORKOUTS, LOGGED_RUN | rows("date,km", "5 07:00,2", "8 07:00,6.04"), [2, 3]),
    "a run that two apps uploaded": (KM, rows("date,km", "9 07:00:05,6.02", "9 07:00:41,6.1"), [6.1, 12.12]),
    "a phone's day and a watch's": (KM, daily("km", 6, name="phone.csv") | daily("km", 6.2, name="watch.csv"), [6.2, 6, 12.2]),
    "a formula's zeros": (
        "measure: latest of total; target: <= 2000",
        rows("date,lunch,dinner,total", "6,900,1500,2400", "7,800,1300,2100", "8,,,0", "9,,,0"),
        [2100, 0],
    ),
    "seconds near a target in minutes": (MINUTES, daily("duration", 600, 540), [19, 1140]),
    "minutes near a target in hours": ("measure: sum of study; target: >= 10 h", daily("study", 30, 45), [1.25, 75]),
    "lifts after a scale": (LATEST, SCALE | rows("date,lift,weight", "8,Squat,75", "9,Squat,77.5"), [81.8, 77.5]),
    "another body after a scale": (LATEST, SCALE | rows("date,weight,vet", "8,70,A", "9,70.2,A"), [81.8, 70.2, 70.2]),
    "cents beside a currency": (SPENT, rows("date,amount,currency", "5,450,usd", "8,300,usd"), [7.5, 750]),
    "a habit's unknown day": ("measure: sum of read; target: >= 4", daily("read", 2, -1, 0, 2), [4, 3]),
    "a car's log after runs": (KM, daily("km", 4, 5, name="runs.csv", last=6) | daily("km", 6, 7, name="car.csv"), [13, 9, 22]),
    "a mileage log among runs": (KM, RUNS | rows("date,km", "5,5", "7,6", name="mileage.csv"), [9, 11, 20]),
    "one drive after runs": (KM, RUNS | rows("date,purpose,km", "9,Client,6", name="work.csv"), [9, 6, 15]),
    "drives beside daily notes": (
        KM,
        note("2027-01-04", "km: 3") | note("2027-01-08", "km: 4") | rows("date,km,fuel", "5,6,1"),
        [7, 6, 13],
    ),
    "another app's score": (SCORE, NIGHTS | rows("date,quiz,score", "5,a,85", "9,b,95"), [76, 90, 81.6]),
    "two scores of each day": (SCORE, daily("score", 70, 84, name="a.csv") | daily("score", 90, 76), [83, 77, 80]),
    "a book's score among days": (
        SCORE,
        note("days/2027-01-06", "score: 75\nsleep: 7") | note("books/Emma", "date: 2027-01-06\nby: Austen\nscore: 90"),
        [75, 90, 82.5],
    ),
    "two lists with no dates": (
        "measure: sum of pages; target: >= 1000",
        table("author,pages", "A,300", "B,400", name="books.csv") | table("job,pages", "x,250", "y,200"),
        [700, 450, 1150],
    ),
    "two people on alternate days": (
        WEEK,
        rows("date,weight", "5,62", "7,63", name="ann.csv") | rows("date,weight", "4,84", "8,85", name="tom.csv"),
        [84.5, 62.5, 73.5],
    ),
    "two people by name": (WEEK, rows("date,name,weight", "8,Ann,62", "9,Tom,84"), [62, 84, 73]),
    "two members of a family": (WEEK, rows("date,Family Member,weight", "8,Ann,76", "9,Tom,79"), [76, 79, 77.5]),
    "the latest of two accounts": (
        "measure: latest of balance; target: >= 3000",
        rows("date,account,balance", "9,A,4500", "9,B,1100"),
        [4500, 1100, 1100],
    ),
    "a lift in a day's list": (LATEST, WEIGHED | note("2027-01-09", "- Squat [weight:: 75] [reps:: 5]"), [82, 75]),
    "a lift under its heading": (LATEST, WEIGHED | note("2027-01-09", "## Squat\nweight: 75\nreps: 5"), [82, 75]),
    "a backup from before an edit": (KM, RUNS | rows("date,km", "8,4.5", name="backup/running.csv"), [9, 13.5]),
    "a list of days pasted twice": (KM, rows("date,km", *["4,2", "6,3", "8,4"] * 2), [9, 18]),
    "an old value in a quotation": (LATEST, note("2027-01-08", "weight: 82") | note("2027-01-09", "> weight: 77"), [82, 77]),
    "a wrong digit": (LATEST, daily("weight", 81.4, 81.6, 81.2, 51.2), [81.2, 51.2]),
    "a slip in arithmetic": (VOLUME, rows("date,reps,kg", "4,5,60", "5,5,62.5", "6,5,625", "7,5,60", "8,5,62.5"), [1537.5, 4350]),
    "repeats in arithmetic": (
        "measure: sum of duration / 60; target: >= 2",
        rows("date,duration,exercise,set", "5,60,a,1", "5,60,a,2", "8,30,a,1"),
        [1.5, 2.5],
    ),
    "negatives in arithmetic": ("measure: sum of n * price; target: under $200", rows("date,n,price", "5,2,-140"), [280, -280]),
    "a day's steps on each meal": (
        "measure: sum of steps; target: >= 30000",
        rows("date,meal,steps", "8,a,8000", "8,b,8000", "8,c,8000", "9,a,6000", "9,c,6000"),
        [14000, 36000],
    ),
    "lifts counted as workouts": (WORKOUTS, rows("date,movement,load", "8,Squat,80", "8,Bench,60", "8,Row,50"), [1, 3]),
    "balances of two days": (
        "measure: sum of balance; target: >= 1000",
        rows("date,account,balance", "1,A,400", "1,B,300", "9,A,420", "9,B,310"),
        [730, 1430],
    ),
    "a snapshot that gained a column": (
        OPEN,
        table("id,status", "1,open", "2,open", name="1.csv") | table("id,status,owner", "1,shut,a", "2,open,b", name="2.csv"),
        [1, 3],
    ),
    "a planned note": (KM, note("2027-01-08", "km: 3") | note("2027-01-09", "status: planned\nkm: 12"), [3, 15]),
    "a file of plans": (KM, daily("km", 3, last=8) | daily("km", 8, name="training-plan.csv"), [3, 11]),
    "a declined payment": (SPENT, rows("date,amount,state", "3,120,DONE", "4,150,DECLINED"), [120, 270]),
    "rest days": (WORKOUTS, daily("workout", "Run", "Rest", "rest day"), [1, 3]),
    "days of a template": (WORKOUTS, note("log", "## 2027-01-04\nRan.\n## 2027-01-05\nworkout:\n## 2027-01-06"), [1, 3]),
}  # fmt: skip


@pytest.mark.parametrize(("lines", "files", "values"), ASKED.values(), ids=ASKED)
def test_a_doubt_is_asked_and_can_be_settled(lines, files, values):
    doubts.test_each_line_that_is_offered_settles_the_doubt_and_gives_its_value(lines, files, values)


QUIET = {
    "another run on an export's day": (KM, LOGGED_RUN | rows("date,km", "5 07:00,2", "8 07:00,3"), 11),
    "a weight that the scale has too": (WEEK, note("2027-01-05-070000", "weight: 81.8") | SCALE, 81.73),
    "there and back": (KM, rows("date,km", "9 07:00,6", "9 08:00,6"), 12),
    "two legs a day": (KM, rows("date,km", "4,2", "4,2", "6,3", "6,3", "8,4", "8,4"), 18),
    "legs between two places": (KM, rows("date,trip id,from,to,km", "4,T1,A,B,6", "4,T1,B,A,6"), 12),
    "as long back as there": (
        MINUTES,
        rows("date,way,duration", "4,out,20", "4,back,20", "5,out,22", "5,back,22", "6,out,25", "6,back,25"),
        134,
    ),
    "a runner's mileage": (KM, RUNS | rows("date,km,shoe", "9,5,red", name="mileage.csv"), 14),
    "a treadmill among runs": (KM, RUNS | rows("date,km", "5,5", "7,6", name="treadmill.csv"), 20),
    "mornings and evenings": (WEEK, daily("weight", 77, 77.2, name="am.csv") | daily("weight", 78, 78.2), 77.6),
    "a scale with other extras": (WEEK, rows("date,weight,bmi", "4,80,25") | rows("date,weight,fat", "8,79,22", name="b.csv"), 79.5),
    "weighings with names": (WEEK, rows("date,name,weight", "8,Morning,77", "9,Evening,78"), 77.5),
    "zeros with no remark": ("measure: mean of drinks; target: <= 1", rows("date,what,drinks", "7,beer,2", "8,,0"), 1),
    "a short first session": (MINUTES, daily("duration", 15), 15),
    "a long fast": ("measure: max of fast; target: >= 24 h", daily("fast", 36), 36),
    "a day at the screen": ("measure: mean of screen; target: <= 120 min", daily("screen", 520), 520),
    "a best lift": ("measure: max of weight; target: >= 80 kg", daily("weight", 60, 60, 62.5, 80), 80),
    "a tracker after a scale": (LATEST, SCALE | rows("date,weight,exercise", "8,81,run", "9,80.5,yoga"), 80.5),
    "even sets in arithmetic": (VOLUME, rows("date,exercise,set,reps,kg", *["5,a,1,5,60", "5,a,2,5,60", "5,a,3,5,60"]), 900),
    "three beers": ("measure: sum of ml; target: <= 999", rows("date,ml", *["8,500"] * 3, *["9,150"] * 2), 1800),
    "a list of days": (WORKOUTS, note("log", "## 2027-01-04\n## 2027-01-05\n## 2027-01-06"), 3),
    "a log that is called a plan": (KM, daily("km", 3, 8, name="training-plan.csv"), 11),
    "a workout of nothing but sets": (WORKOUTS, in_json([{"date": "2027-01-08", "sets": [{"reps": 5}] * 3}]), 1),
    "an issue's labels": (
        "measure: count; where: labels = bug; target: = 0",
        in_json([{"number": 1, "labels": [{"name": "bug"}, {"name": "ui"}]}, {"number": 2, "labels": []}]),
        1,
    ),
    "a mark out of ten": ("measure: count; where: mood = 8; target: >= 2", daily("mood", "8/10", 8, "5/10"), 2),
    "a light exercise": (VOLUME, rows("date,exercise,kg,reps", *["5,a,60,8"] * 2, "5,b,6,10", *["5,a,62.5,8"] * 2), 2020),
    "ten of a thing": ("measure: sum of n * price; target: <= 9", rows("date,n,price", "4,1,9", "5,1,9", "6,10,9", "7,1,9"), 117),
    "even stretches of work": (
        MINUTES,
        rows("date,time,task,duration", "8,09:00,a,60", "8,11:00,b,60", "8,13:00,c,60", "9,09:00,a,30", "9,10:00,a,30"),
        240,
    ),
    "German days": (LATEST, note("2027", "## Samstag, 9. Januar\nweight: 82\n## Freitag, 8. Januar\nweight: 77"), 82),
    "a kettlebell": ("measure: max of weight; target: >= 20 kg", daily("weight", 16, 16, 16, 24), 24),
    "even sets of one exercise": (
        "measure: sum of pushups; target: >= 100",
        rows("date,set,pushups", "7,1,20", "7,2,20", "8,1,25", "8,2,25", "9,1,30", "9,2,30"),
        150,
    ),
    "a time before a field": (KM, note("2027-01-09", "- 07:30 - km: 4\n- 18:00: km: 7"), 11),
    "values under their year": (WEEK, note("log", "# Weight 2027\n\n- Jan 8: 79 kg\n- Sat 9 Jan - 82 kg"), 80.5),
    "days with dots": (WEEK, note("weight", "08.01.2027: 79\n09.01.2027: 82"), 80.5),
    "a marathon": ("measure: sum of km; target: >= 50", daily("km", 5, 4.5, 5.2, 42.2, 5.1), 62),
    "whole dollars beside a currency": (SPENT, rows("date,amount,currency", "5,450,USD", "8,300,USD"), 750),
    "a callout": (LATEST, note("2027-01-08", "weight: 82") | note("2027-01-09", "> [!note]\n> weight: 77"), 77),
    "dates to keep in mind": (WORKOUTS, note("call", "---\ndate: 2027-01-08\n---\n- Jan 15: write\n- Feb 2: ask"), 1),
}  # fmt: skip


@pytest.mark.parametrize(("lines", "files", "value"), QUIET.values(), ids=QUIET)
def test_innocent_records_are_read_without_a_word(lines, files, value):
    doubts.test_what_only_looks_doubtful_is_not_doubted(lines, files, value)


@pytest.mark.parametrize(
    "cell", ["82 kg (after run)", "82 - tired", "82 kg, felt heavy", "82 (+0.3)", "82 kg (181 lb)"]
)
def test_a_remark_that_is_set_apart_leaves_its_value(cell):
    check(LATEST, note("2027-01-09", f"weight: {cell}"), 82)


@pytest.mark.parametrize("cell", ["70 (planned)", "170 (in lbs)", "70 kg (last week)", "70 kg, 71 kg", "70 (x2)"])
def test_a_remark_that_may_change_its_value_leaves_none(cell):
    result = measured(LATEST, note("2027-01-08", "weight: 82") | note("2027-01-09", f"weight: {cell}"))
    assert result.value == 82
    assert cell in result.warnings[0]


@pytest.mark.parametrize(
    ("lines", "files", "expected"),
    [
        (LATEST, daily("weight", 77, "crashed"), "can't stand in"),
        (LATEST, in_json([{"weight": 77}, {"weight": None, "error": "No sensor"}]), "`No sensor`"),
        (BMI.replace("kg", "weight"), rows("date,weight,m", "7,90,1.8", "8,89.5,1.8", "9,0,1.8"), "`missing: 0`"),
        (LATEST, note("weight", "- Dec 30: 77 kg\n- Jan 2: 79 kg\n- Jan 9: 82 kg (after run)"), 82),
        (WEEK, in_json([{"date": "2027-01-08", "weight": 82}, LIFT]), "nested values as missing"),
        (BMI, rows("date,kg,m", "8,70,1.8", "9,70,nan"), "can't stand in"),
        (LATEST, table("date,weight", "9 Jun,81", "8 Jun,77"), "nothing settles its year"),
        ("measure: latest of passed; target: >= 45", daily("passed", "40/50", "48/52"), "the target in `%`"),
        (SPENT, rows("date,what,amount", "5,Prąd,70", "5,Woda,60", "5,Razem,130"), 130),
        (SPENT, rows("date,what,amount", "5,Strom,70", "5,Wasser,60", "5,Tagessumme,130"), 130),
        (SPENT, rows("date,what,amount", "1,SOLDE PRECEDENT,1200", "4,Boulangerie,7"), 7),
        (SPENT, rows("date,amount,type", "3,220,charge", "7,70,refund"), "credits as refunds"),
        (SPENT, rows("date,what,amount", "4,Power,70", "5,Phone,60", "9,Total for January,130"), 130),
        (KM, note("2027-01-09", "km: 3\n\n## Next week\n\n| Day | km |\n|-|-|\n| Mon | 8 |\n| Wed | 9 |"), 3),
    ],
)
def test_the_real_cause_is_named_or_the_row_left_out(lines, files, expected):
    check(lines, files, expected)


def test_a_weight_in_a_sentence_is_pointed_to():
    result = measured(LATEST, note("2027-01-08", "weight: 77") | note("2027-01-09", "Weighed 82 kg this morning."))
    assert "isn't read" in result.warnings[0]


def test_a_file_that_follows_an_unrelated_one_is_pooled_with_a_warning_that_from_ends():
    files = NIGHTS | rows("date,quiz,score", "9,a,84")
    result = measured(SCORE, files)
    assert result.value == 78
    assert "no other field in common" in result.warnings[0]
    assert not measured(f"{SCORE}; from: contact/log.csv, contact/nights.csv", files).warnings


@pytest.mark.parametrize("order", [1, -1])
def test_a_row_typed_with_the_old_year_is_pointed_to(order):
    lines = ["2026-12-30,77", "2026-12-31,77", "2026-01-05,82", "2027-01-06,77"]
    (warning,) = measured(WEEK, table("date,weight", *lines[::order])).warnings
    assert "`2026-01-05`" in warning
    assert "If it means 2027" in warning
    assert not measured(WEEK, table("date,weight", *sorted(lines)[::order])).warnings


DAYS = "2027-01-07,2027-01-08,2027-01-09"


@pytest.mark.parametrize(
    "grid",
    [
        ("date,read,gym", "2027-01-07,x,", "2027-01-08,,", "2027-01-09,x,"),
        (f"Habit,{DAYS},,,,", "Read,x,,x,,,,", "Gym,,,,,,,"),
        (f",Habit,{DAYS}", ",Read,x,,x", ",Gym,,,"),
        (f"Area,Habit,{DAYS}", "Mind,Read,x,,x", ",Gym,,,"),
        ("Habit,Goal,Jan 7,Jan 8,Jan 9,Total,Notes", "Read,5,x,,x,2,", "Gym,3,,,,0,"),
        (f"Habit,{DAYS}", "Read,x,,x", "Gym,,,", ",1,0,1"),
    ],
)
def test_a_habit_grid_may_have_empty_columns(grid):
    check("measure: days of read over 7 days; target: >= 2", table(*grid), 2)
    check("measure: days of gym over 7 days; target: >= 2", table(*grid), 0)
    check("measure: streak of gym; target: >= 2", table(*grid), 0)


def test_a_grid_that_nobody_fills_in_shows_nothing():
    grid = table("date,read,gym", "2026-12-01,x,x", "2027-01-08,,", "2027-01-09,,")
    check("measure: days of gym over 7 days; target: <= 2", grid, "There is no gym")


BILLS = ("5,Power,70,EUR", "5,2 buses,60,EUR", "5,,130,EUR")
LEDGER = "date,what,amount,in"


@pytest.mark.parametrize(
    ("lines", "cells", "expected"),
    [
        (SPENT, BILLS, "`treat: totals as missing` (giving $130)"),
        (SPENT, (*BILLS, "6,Tea,5,", "6,Bun,4,", "6,,9,"), 139),
        (f"{SPENT}; where: what != Power", (*BILLS, "6,Tea,5,", "6,Bun,4,", "6,,9,"), 69),
        ("measure: count; target: <= 4", (*BILLS, "6,Tea,5,", "6,Bun,4,", "6,,9,"), 4),
        ("measure: count; target: <= 2", (*BILLS[:2], "5,Total,130,"), 2),
        (SPENT, (*BILLS[:2], "5,,131,EUR"), 261),
        (SPENT, (*BILLS[:2], "5,,130,cash"), 260),
        (SPENT, (*BILLS[:2], "6,,130,EUR"), 260),
        (SPENT, (*BILLS, "5,Tea,5,EUR"), 265),
        (SPENT, ("4,Tea,0,", "5,Power,130,", "5,,130,"), 260),
    ],
)
def test_a_subtotal_with_no_label_is_not_added_to_its_day(lines, cells, expected):
    check(lines, rows(LEDGER, *cells), expected)


@pytest.mark.parametrize("cell", ["82..1", "8l.4", "8O.4 kg", "8w.1", "82. 1", "about 82", "77-79", "82 after dinner"])
def test_an_older_value_does_not_stand_in_for_a_mistyped_one(cell):
    for files in (
        daily("weight", 77.9, cell),
        note("2027-01-08", "weight: 77.9") | note("2027-01-09", f"weight: {cell}"),
    ):
        check(LATEST, files, "Correct it")
        check(f"{LATEST}; missing: {cell}", files, 77.9)


@pytest.mark.parametrize("cell", ["didn't weigh", "sick for 2 days", "2 days away", "82 (goal)", "77..1", "about 77"])
def test_a_remark_or_a_slip_that_cannot_matter_is_skipped(cell):
    result = measured(LATEST, daily("weight", 77, cell))
    assert (result.verdict, result.value) == ("satisfied", 77)
    assert "Skipped" in result.warnings[0]


SPORTS = rows("date,run,bike", "7,5,", "8,,20", "9,3,10")


@pytest.mark.parametrize(
    ("lines", "files", "expected"),
    [
        ("sum of run + bike; target: >= 5", SPORTS, 38),
        ("sum of run + bike; target: >= 30", SPORTS, "`empty: zero` (giving 38)"),
        ("sum of run + bike; target: >= 30; treat: blank rows as missing", SPORTS, 13),
        ("latest of run + bike; target: >= 15", SPORTS, 13),
        ("sum of got - paid; target: >= 0", rows("date,got,paid", "7,500,", "8,,20"), "`empty: zero` (giving 480)"),
        ("mean of mood; target: >= 7/10", daily("mood", "40/100", "4/5", "6/10"), 6),
        ("mean of mood; target: >= 7", daily("mood", "3/10", "11/10", "4/10"), 6),
        ("distinct of date; target: >= 3", rows("date,km", "5 07:00,1", "5 18:00,2", "6 07:00,5"), 2),
    ],
)
def test_what_is_computed_leaves_out_no_reading(lines, files, expected):
    check(f"measure: {lines}", files, expected)


def test_a_condition_that_names_two_fields_is_warned_of():
    result = measured("measure: count; where: got != want; target: = 0", table("got,want", "5,5"))
    assert "read as text" in result.warnings[0]
