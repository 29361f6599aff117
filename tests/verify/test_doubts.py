"""Records that read in more than one way, and the innocent ones that only look as if they did."""

import re
from decimal import Decimal

import pytest

from bot.core.errors import IdyllError
from tests.folder import ideal
from tests.records.measuring import LATEST, WEEK, measured, table
from tests.verify.samples import KCAL, KM, MINUTES, OPEN, SPENT, STEPS, WORKOUTS, daily, note, rows

SCALE = daily("weight", 81.4, 81, name="scale.csv")
GYM = rows("date,exercise,weight", "8,Curl,14", "8,Press,40", name="gym.csv")
MEALS = rows("day,food,kcal", "8,Oats,800", "8,Stew,1200", "9,Eggs,700", "9,Rice,1400", name="meals.csv")
SETS = rows(
    "Date,Workout,Duration,Exercise,Set,Reps",
    *("5 18:02,Push,50m,Bench,1,10", "5 18:02,Push,50m,Bench,2,10", "5 18:02,Push,50m,Dips,1,10"),
    *("8 07:15,Legs,40m,Squat,1,10", "8 07:15,Legs,40m,Squat,2,10"),
)
LOGGED = note("2027-01-10-093000", "---\ndate: 2027-01-10\nweight: 80\n---")
MEAL_TABLE = "## Meals\n\n| date | food | kcal |\n|-|-|-|\n| 2027-01-08 | a | 900 |\n| 2027-01-08 | b | 1000 |\n"

ASKED = {
    "a gym log beside a scale": (WEEK, SCALE | GYM, [81.2, 27]),
    "what was logged stays with each": (WEEK, SCALE | GYM | LOGGED, [80.8, 44.67]),
    "a gym log after a scale": (LATEST, daily("weight", 81.4, 81, name="scale.csv", last=3) | GYM, [81, 40]),
    "a gym log beside daily notes": (WEEK, note("2027-01-08", "weight: 81") | GYM, [81, 27]),
    "a folder of workout notes": (
        WEEK,
        note("daily/2027-01-08", "weight: 81")
        | note("daily/2027-01-09", "weight: 80")
        | note("gym/2027-01-08", "weight: 30")
        | note("gym/2027-01-09", "weight: 35"),
        [80.5, 32.5],
    ),
    "the dog's weight": (WEEK, SCALE | daily("weight", 12.1, 12.3, name="dog.csv"), [81.2, 12.2]),
    "two apps on one run": (KM, daily("km", 6, name="a.csv") | rows("day,pace,km", "9,5,6.3", name="b.csv"), [6.3, 6, 12.3]),
    "a bank's rows counted as workouts": (
        WORKOUTS,
        rows("date,sport", "5,run", name="sport.csv") | rows("date,payee", "8,Shop", "9,Cafe", name="bank.csv"),
        [3, 2, 1],
    ),
    "a logged weight counted as a workout": (WORKOUTS, rows("date,sport", "5,run", "6,run") | LOGGED, [3, 2, 1]),
    "lifts that could pass for a body": (
        LATEST,
        daily("weight", 81, 80, last=7) | rows("date,set,weight", "8,1,75", "8,2,75", name="gym.csv"),
        [80, 75],
    ),
    "a phone's file and a watch's": (KM, daily("km", 3, 4, name="phone.csv") | daily("km", 3.1, 4.2, name="watch.csv"), [7.3, 7, 14.3]),
    "a family's scale": (WEEK, rows("date,user,weight", "8,Ann,81", "8,Bob,62"), [81, 62, 71.5]),
    "a week's review": (KM, note("2027-01-07", "km: 3") | note("2027-01-08", "km: 4") | note("2027-01-10 review", "km: 7"), [7, 14]),
    "an export again, after an edit": (
        KM,
        rows("date,km,kudos", "8 07:00,3,1", "9 07:00,4,1") | rows("date,km,kudos", "8 07:00,3,2", "9 07:00,4,5", name="new.csv"),
        [7, 14],
    ),
    "a row pasted twice": (KM, rows("date,km", "8 07:00,6", "8 07:00,6"), [6, 12]),
    "a first weight's slip": (LATEST, daily("weight", 8.12), [81.2, 8.12]),
    "metres toward a year's goal": ("measure: sum of far; target: >= 1000 km", daily("far", 5000, 2500), [7.5, 7500]),
    "a workout's length on each set": (MINUTES, SETS, [90, 230]),
    "sets counted as workouts": (WORKOUTS, SETS, [2, 5]),
    "two workouts in a day with no times": (
        MINUTES,
        rows("date,workout,exercise,duration", *["8,Legs,a,50 min"] * 3, *["8,Arms,b,30 min"] * 2),
        [80, 210],
    ),
    "an order's total on each item": (
        "measure: sum of total owed; target: under 100",
        table("order id,item,total owed", "A1,pen,60", "A1,ink,60", "B2,pad,10"),
        [70, 130],
    ),
    "the day's steps on each meal": (
        "measure: sum of steps over 7 days; target: >= 20000",
        rows("date,meal,steps", "7,a,4000", "7,b,4000", "8,a,5000", "8,b,5000", "9,a,6000", "9,b,6000"),
        [15000, 30000],
    ),
    "a conflict that differs": (
        KM,
        note("2027-01-09", "km: 6") | note("2027-01-09 (Ann's conflicted copy 2027-01-10)", "km: 6\nmood: 3"),
        [6, 12],
    ),
    "one equal row in two files": (KM, daily("km", 6, name="a.csv") | daily("km", 6, name="b.csv"), [6, 12]),
    "two devices' days": (STEPS, rows("date,source,value", "9,iPhone,6000", "9,Watch,6400"), [6400, 12400]),
    "the day that a watch takes over": (
        KM,
        daily("km", 2, 3, name="old.csv", last=8) | rows("day,pace,km", "8,5,3.1", "9,5,4", name="new.csv"),
        [9.1, 12.1],
    ),
    "snapshots of a list": (
        OPEN,
        table("title,status", "a,open", "b,open", "c,open", name="tasks.csv")
        | table("title,status", "a,done", "b,open", name="tasks (1).csv"),
        [1, 4],
    ),
    "seconds for hours": ("measure: mean of sleep; target: >= 7 h", daily("sleep", 19800, 21600), [5.75, 20700]),
    "metres for kilometres": ("measure: sum of far; target: >= 20 km", daily("far", 5000, 7000), [12, 12000]),
    "seconds for milliseconds": ("measure: latest of p95; target: <= 200 ms", daily("p95", 0.35), [0.35, 350]),
    "a fraction for a share": ("measure: latest of errors; target: <= 1%", daily("errors", 0.04), [0.04, 4]),
    "cents for dollars": (SPENT, daily("amount", 4500, 9900), [144, 14400]),
    "a bare target": ("measure: latest of done; target: >= 0.9", daily("done", "85%"), [85, 85]),
    "a point that groups": ("measure: latest of steps; target: >= 8000", daily("steps", "8.432"), [8432, 8.43]),
    "day or month first": (LATEST, table("date,weight", "01/02/2026,80", "02/01/2026,77"), [80, 77]),
    "zero for not measured": (WEEK, daily("weight", 81, 0, 80), [80.5, 53.67]),
    "-1 for not measured": ("measure: min of score; target: >= 50", daily("score", 70, -1, 90), [70, -1]),
    "a point too early": (LATEST, daily("weight", 81.6, 81.4, 8.12), [81.2, 8.12]),
    "a point left out": (WEEK, daily("weight", 77.1, 772, 77.3, 7.74), [77.25, 233.54]),
    "a slip in a sum": ("measure: sum of km; target: >= 30", daily("km", 5.1, 4.9, 52, 5.5), [20.7, 67.5]),
    "a value from another field": (WEEK, daily("weight", 81, 80, 14, 82), [81, 64.25]),
    "spending as negative": (SPENT, daily("amount", -150, -180, 20), [310, 330, -310]),
    "a whole statement": (SPENT, daily("amount", 2500, -30, -50), [80, -2420, 2420]),
    "a refund with no sign": (SPENT, rows("date,amount,Af Bij", "3,180,Af", "7,70,Bij"), [110, 180, 250]),
    "rows dated ahead": (WORKOUTS, rows("date,day,sport,done", "4,Mon,Run,TRUE", "5,Tue,,FALSE", "6,Wed,,FALSE"), [1, 3]),
    "an undated row": ("measure: min of weight; target: <= 78", table("date,weight,note", ",75,goal", "2027-01-08,83,", "2027-01-09,82,"), [82, 75]),
}  # fmt: skip


def with_lines(lines, option):
    added = re.findall("`(.+?)`", option)
    replaced = tuple(key for key in ("target:", "from:") if added[0].startswith(key))
    return "; ".join([line for line in lines.split("; ") if not line.startswith(replaced)] + added)


@pytest.mark.parametrize(("lines", "files", "values"), ASKED.values(), ids=ASKED)
def test_each_line_that_is_offered_settles_the_doubt_and_gives_its_value(lines, files, values):
    asked = measured(lines, files)
    assert asked.reason == "ambiguous", asked.explanation
    assert asked.citations
    options = re.findall(r"`[^`]+`(?: and `[^`]+`)*", asked.next)
    settled = [measured(with_lines(lines, option), files) for option in options]
    assert [(result.verdict != "not_verifiable", result.warnings) for result in settled] == [(True, ())] * len(values)
    assert [round(result.value, 2) for result in settled] == [Decimal(str(value)) for value in values], asked.next
    assert len({result.verdict for result in settled}) == 2


WARNED = {
    "a slip that can't matter": (WEEK, daily("weight", 70.1, 7.02, 70.3), 70.2, "may be a slip"),
    "repeats that can't matter": (MINUTES.replace("150", "60"), SETS, 90, "(giving 230 min)"),
    "dates that can't matter": (LATEST, table("date,weight", "01/02/2026,80", "02/01/2026,81"), 80, "month-first"),
    "a longer summary": (KCAL, MEALS | daily("kcal", 1900, 2000, 2100, name="days.csv"), 2000, "same totals"),
    "files that were chosen": (
        WEEK + "; from: contact/*.csv",
        SCALE | daily("weight", 30, 31, name="dog.csv"),
        55.85,
        "different scales",
    ),
    "a second download": (KM, daily("km", 6) | daily("km", 6, name="log (1).csv"), 6, "another file repeats"),
    "exports that overlap": (KM, daily("km", 1, 2, 3, last=8) | daily("km", 2, 3, 1, name="b.csv"), 7, "repeats"),
    "a copy of a note": (KM, note("2027-01-09", "km: 6") | note("2027-01-09 2", "km: 6"), 6, "repeats"),
    "a phone and a watch": (
        STEPS,
        table(
            "sourceName,startDate,endDate,value",
            "Phone,2027-01-09 08:00,2027-01-09 09:00,5800",
            "Watch,2027-01-09 08:01,2027-01-09 08:30,3000",
            "Watch,2027-01-09 08:30,2027-01-09 09:01,4000",
            "Phone,2027-01-09 09:00,2027-01-09 09:30,500",
        ),
        7500,
        "another device",
    ),
    "a day's total below its meals": (
        KCAL,
        note("2027-01-08", "## Lunch\nkcal: 900\n## Dinner\nkcal: 1000\n## Total\nkcal: 1900"),
        1900,
        "total of its note",
    ),
    "zeros filled in ahead": (
        "measure: mean of pages; target: >= 10",
        daily("pages", 30, 30, 0, 0, 0, last=11),
        30,
        "ahead of use",
    ),
    "a page of wishes": ("measure: min of weight; target: <= 78", SCALE | note("wishes", "weight: 75"), 81, "no date"),
}


@pytest.mark.parametrize(("lines", "files", "value", "words"), WARNED.values(), ids=WARNED)
def test_a_verdict_that_stands_has_the_likelier_value_and_a_warning(lines, files, value, words):
    result = measured(lines, files)
    assert result.verdict != "not_verifiable", result.explanation
    assert round(result.value, 2) == Decimal(str(value))
    assert words in " ".join(result.warnings)


QUIET = {
    "a log beside an export": (WEEK, daily("weight", 81, 82, last=10) | LOGGED, 81),
    "a new scale": (WEEK, daily("weight", 79, 79, last=7) | rows("day,bmi,weight", "8,25,77", "9,25,76", name="b.csv"), 77.75),
    "notes that fill an export's gaps": (KM, rows("date,km", "5,4", "9,4") | note("2027-01-07", "km: 3"), 11),
    "a file for each month": (KM, daily("km", 4, 3, last=5, name="a.csv") | daily("km", 5, 21, name="b.csv"), 33),
    "two accounts of one bank": (SPENT, daily("amount", 3, 4, name="card.csv") | daily("amount", 900, 80), 987),
    "a summary that agrees": (KCAL, MEALS | daily("kcal", 2000, 2100, name="days.csv"), 2050),
    "a summary in the same note": (
        KCAL,
        note("food", MEAL_TABLE + "\n## Days\n\n| date | kcal |\n|-|-|\n| 2027-01-08 | 1900 |"),
        1900,
    ),
    "three sets of ten": ("measure: sum of reps over 7 days; target: >= 40", SETS, 50),
    "sets counted as sets": ("measure: count over 7 days; target: >= 4 sets", SETS, 5),
    "two fares a day": ("measure: sum of fare; target: <= 8", rows("date,fare", "8,2.5", "8,2.5", "9,2.5", "9,2.5"), 10),
    "the same dose twice": (KM, note("2027-01-09-morning", "km: 6") | note("2027-01-09-evening", "km: 6"), 12),
    "the same log twice": (KM, note("2027-01-09-080000", "km: 6") | note("2027-01-09-080000_02", "km: 6"), 12),
    "runs that happen to add up": (KM, note("2027-01-08", "km: 3\nkm: 5\nkm: 8"), 16),
    "two sports in a day": (WORKOUTS, rows("date,exercise,minutes", "8,Run,30", "8,Yoga,30", "9,Swim,40"), 3),
    "a checklist for each day": (
        f"{WORKOUTS}; where: status = done",
        table("task,status", "run,done", "read,done", name="2027-01-08.csv")
        | table("task,status", "run,done", "read,no", name="2027-01-09.csv"),
        3,
    ),
    "food with no fat": ("measure: mean of fat; target: <= 10", daily("fat", 0, 25, 0, 5), 7.5),
    "sources of income": (SPENT, rows("date,source,amount", "9,Salary,150", "9,Tips,90"), 240),
    "a file for each run's laps": (
        KM,
        table("id,km", "1,3", "2,3", name="2027-01-08.csv") | table("id,km", "1,2", "2,3", name="2027-01-09.csv"),
        11,
    ),
    "a slow start": ("measure: sum of run; target: >= 500 km", daily("run", 5, 7), 12),
    "well within a limit": ("measure: latest of p95; target: <= 200 ms", daily("p95", 18), 18),
    "a rest day": ("measure: mean of run; target: >= 5 km", daily("run", 5.1, 5.2, 0, 5.3), 3.9),
    "no drinks": ("measure: mean of drinks; target: <= 1.5", daily("drinks", 2, 0, 2, 0), 1),
    "the last bug": ("measure: latest of bugs; target: = 0", daily("bugs", 41, 40, 39, 0), 0),
    "a day in bed": ("measure: mean of steps; target: >= 8000", daily("steps", 9500, 7200, 850, 11000), 7137.5),
    "dinner among coffees": (SPENT, daily("amount", 18, 19, 185, 20), 242),
    "a marathon": ("measure: max of km; target: >= 40", daily("km", 5, 8, 42.2, 6), 42.2),
    "a falling loss": ("measure: latest of loss; target: < 1", table("loss", "90", "9.5", "2.1", "0.9"), 0.9),
    "a slip in a count": (WORKOUTS, daily("weight", 81.4, 8.12, 81.1), 3),
    "a refund among purchases": (SPENT, daily("amount", 150, 90, -60), 180),
    "a loss": ("measure: sum of profit; target: >= $100", daily("profit", -150, -90), -240),
    "frost": ("measure: max of freezer; target: <= 5", daily("freezer", -18, -17), -17),
    "a credit card": (SPENT, rows("date,amount,card", "3,180,debit", "7,70,credit"), 250),
    "a list of dates": (WORKOUTS, rows("date,note", "4,", "5,hard", "6,"), 3),
    "an old NaN": (LATEST, daily("weight", 80, "NaN", 79), 79),
    "NaN for not measured": (LATEST + "; missing: NaN", daily("weight", 80, "NaN"), 80),
}  # fmt: skip


@pytest.mark.parametrize(("lines", "files", "value"), QUIET.values(), ids=QUIET)
def test_what_only_looks_doubtful_is_not_doubted(lines, files, value):
    result = measured(lines, files)
    assert (result.verdict != "not_verifiable", result.warnings) == (True, ()), result.explanation
    assert round(result.value, 2) == Decimal(str(value))


@pytest.mark.parametrize(
    "files",
    [
        *(daily("weight", 77, cell) for cell in ("nan", "-inf", "#DIV/0!", "Error: no sensor")),
        {"contact/a.json": '[{"weight": 77}, {"weight": NaN}]'},
    ],
)
def test_an_older_value_does_not_stand_in_for_an_error(files):
    result = measured(LATEST, files)
    assert result.verdict == "not_verifiable"
    assert measured(with_lines(LATEST, result.next.split("add ")[1]), files).value == 77


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("treat: copys as missing", "Did you mean `copies`?"),
        ("treat: copies as one", "`treat: copies as missing`"),
        ("treat: 8.12 as wrong", "another plain number"),
    ],
)
def test_a_mistyped_settling_line_is_an_error(line, words):
    with pytest.raises(IdyllError, match=re.escape(words)):
        measured(f"{WEEK}; {line}", SCALE)


def test_a_treat_may_be_a_reward():
    assert measured(f"{WEEK}; treat: a film night", SCALE).value == Decimal("81.2")


def test_a_line_for_the_order_of_dates_leaves_a_file_alone_that_proves_the_other():
    files = table("date,weight", "12/27/2026,90", "1/5/2027,80", name="us.csv") | table("date,weight", "9/1/2027,79")
    assert measured(f"{WEEK}; dates: day-first", files).value == Decimal("79.5")


def test_a_number_of_fifty_digits_is_no_crash(goal):
    note = f"weight: 80 kg\nweight: 8{'1' * 50}\n"
    goal.write({"IDEAL.md": ideal("measure: latest of weight; target: <= 78 kg"), "contact/2027-01-09.md": note})
    assert goal.criteria()[0]["verdict"] != "satisfied"
