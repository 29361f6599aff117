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
