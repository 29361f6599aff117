"""Only what happened is a reading, and a reading that is plainly there is read."""

import json

import pytest

from tests.records.measuring import LATEST, WEEK, check, measured, table

RUN = "measure: sum of run over 7 days; target: >= 10 km"
DRANK = "measure: days of alcohol over 7 days; target: <= 1"
STEPS = "measure: latest of steps; target: >= 10000"


def note(text, name="2027-01-09.md"):
    return {f"contact/{name}": text + "\n"}


def as_json(document, name="2027-01-09.json"):
    return note(json.dumps(document), name)


@pytest.mark.parametrize(
    "intended",
    [
        "## Tomorrow\nrun: 12 km",
        "# Tomorrow\nrun: 12 km",
        "## 📅 Plan for tomorrow\n### Morning\n- [x] run: 12 km",
        "## Next week\n| day | run |\n|-|-|\n| Mon | 12 km |",
        "## To do\n- run: 12 km",
        "**Tomorrow:**\nrun: 12 km",
        "Tomorrow's plan:\n\n- run: 12 km",
        "- Tomorrow\n\t- run:: 12 km",
        "> [!todo] Tomorrow\n> run: 12 km",
        "Tomorrow I go long [run:: 12 km]",
        "Tomorrow: early, run: 12 km",
        "Run 2 errands",
        "## Run\n1. Stretch",
        "- [ ] Long one [run:: 12 km]",
        "- [-] Long one (run:: 12 km)",
        "- [>] run: 12 km",
        "- [ ] Long one\n  - run: 12 km",
        "- TODO Long one\n  run:: 12 km",
        "```chart\ntype: bar\n\nrun: 12 km\n```",
        "````md-chart\n```\nrun: 12 km\n````",
    ],
)
def test_what_is_only_intended_is_left_out(intended):
    check(RUN, note(f"Some words.\n\n{intended}") | note("run: 3 km", "2027-01-08.md"), 3)


@pytest.mark.parametrize(
    "happened",
    [
        "## Tomorrow\nrest\n## Log\nrun: 3 km",
        "**Tomorrow**\n- rest\n\nrun: 3 km",
        "- Tomorrow\n  - rest\n- run: 3 km",
        "## Plan\n- [x] run: 3 km",
        "## Plan\n- [x] Easy one [run:: 3 km]",
        "## Plan\nrun: 12 km\n### Actual\nrun: 3 km",
        "## Plan vs actual\nrun: 3 km",
        "# Daily plan\n## Sport\nrun: 3 km",
        "## Plants\nrun: 3 km",
        "```text\nrun: 3 km\n```",
        "```python\nx = 1\n```\nrun: 3 km",
        "```ad-note\nrun: 3 km\n```",
        "- Park\n  - run: 1 km\n- Track\n  - run: 2 km",
        "run: 1 km\n- Evening\n  - run: 2 km",
        "| Metric | Value |\n|---|---|\n| **Run** | 3 km |\n| Sleep | 7 |",
        "| Habit | Goal | Actual | Unit |\n|-|-|-|-|\n| Run | 12 | 3000 | m |",
        "| Run | 3 km |\n|---|---|\n| Sleep | 7 |",
        "| | |\n|---|---|\n| Run: | 3 km |",
        "sleep: 7:30, run: 3 km | mood: 4",
        "Run 3 km",
        "- **Run** - 3 km",
        "run = 3",
        "## Run\n\n3 km",
        "Run:\n- 3 km",
        "<b>Run:</b> 3 km 🎉<br>",
        "mood: good, run: 3 km",
        "- 7:30am run: 3 km",
        "## Tomorrow\n- rest\n\n---\nrun: 3 km",
        "- ## Tomorrow\n\t- rest\n- run:: 3 km",
        "No plans\nrun: 3 km",
        "Tomorrow will be better\nrun: 3 km",
        "run: 3 km\n## Yesterday\nrun: 12 km",
        "My run today was 3 km.",
        "#run/3",
        "run: 3 km\n- Run 3 km",
        "- [x] Run 3 km",
        "- [x] Run (3 km) ✅ 2027-01-09",
    ],
)
def test_what_happened_is_read(happened):
    check(RUN, note(happened), 3)


@pytest.mark.parametrize(
    ("line", "days"),
    [
        ("- [x] Alcohol (2 beers)", 2),
        ("- [x] Alcohol - wine", 2),
        ("- [x] Alcohol: wine", 2),
        ("- [x] **Alcohol**, one glass", 2),
        ("1. [x] Alcohol with dinner at 19:30", 2),
        ("- [x] Alcohol 📅 2027-01-09", 2),
        ("✅ Alcohol", 2),
        ("- [x] Alcohol - none", 1),
        ("- [x] Alcohol-free day", 1),
        ("- [x] No alcohol", 1),
        ("- [ ] Alcohol (2 beers)", 1),
    ],
)
def test_a_ticked_box_may_have_a_remark(line, days):
    check(DRANK, note(line) | note("- [x] Alcohol", "2027-01-08.md"), days)


def statement(*rows):
    return table("date;what;amount", *(f"2027-01-05;{row}" for row in rows))


SPENT = "measure: sum of amount; target: <= 150"
AIM = note("Hello.\n## Goals\nsteps: 10000")
PLANNED = table("date,status,run", "2027-01-08,done,3", "2027-01-09,planned,12")
WEIGHED = note("weight: 82", "2027-01-08.md")
WORKOUT = [
    {
        "title": "Monday",
        "start_time": "2027-01-04T18:00:00",
        "exercises": [
            {"title": "Squat", "rest": 90, "sets": [{"weight_kg": 90}, {"weight_kg": 95}]},
            {"title": "Leg press", "rest": 60, "sets": [{"weight_kg": 180}]},
        ],
    }
]
DAY = {"activities": [{"name": "Walk", "steps": 900}], "goals": {"steps": 10000}, "summary": {"steps": 8200}}
LOG_AND_PLAN = "## Log\n| date | run |\n|-|-|\n| 2027-01-08 | 3 |\n## Plan\n| date | run |\n|-|-|\n| 2027-01-09 | 12 |"
CASES = {
    "a lift's weight": (WEEK, note("weight: 82\n\n## Gym\n- Curl\n  - weight: 14 kg"), 82),
    "a lift's weight, deeper": (WEEK, note("- Scale\n  - weight: 82\n- Gym\n  - Curl\n    - weight: 14"), 82),
    "a plan that `from:` names": (RUN + "; from: contact/2027-01-09.md#Plan", note("## Plan\nrun: 12 km"), 12),
    "a planned table beside the log": (RUN, note(LOG_AND_PLAN, "runs.md"), 3),
    "a log under a plan's name": (RUN, note("Hi.\n## My plan\n| date | run |\n|-|-|\n| 2027-01-08 | 3 |", "a.md"), 3),
    "a day of a journal that plans": (
        RUN,
        note("## 2027-01-08\n### Tomorrow\nrun: 9\n## 2027-01-09\nrun: 3", "a.md"),
        3,
    ),
    "goals in frontmatter": (STEPS, note("---\ngoals:\n  steps: 10000\n---"), "No record has a field"),
    "a tick's amount is added": ("measure: sum of alcohol; target: <= 5", note("- [x] Alcohol (2 beers)"), 2),
    "a tick is a yes": ("measure: mean of read; target: >= 80%", note("- [x] Read (20 pages)"), 100),
    "a task's whole name": ("measure: days of Read 20 pages; target: >= 1", note("- [x] Read 20 pages"), 1),
    "a ticked label": ("measure: count; where: mood = good; target: >= 1", note("- [x] mood: good"), 1),
    "today's metric table": (
        LATEST,
        note("weight: 77", "2027-01-08.md") | note("|Metric|Value|\n|-|-|\n|Weight|82|"),
        82,
    ),
    "a day's summary": (STEPS, as_json(DAY), 8200),
    "a list of days' summaries": (STEPS, as_json([{"date": "2027-01-09", **DAY}], "all.json"), 8200),
    "a day's parts by name": ("measure: sum of activities.steps; target: >= 1", as_json(DAY), 900),
    "a day's own number": (STEPS, as_json({"steps": 8200, "walks": [{"steps": 900}]}), 8200),
    "only a goal": (STEPS, as_json({"dailyGoals": {"steps": 10000}}), "`dailyGoals.steps`"),
    "a list of goals": (STEPS, as_json({"days": [{"steps": 5}], "goals": [{"steps": 10000}]}), 5),
    "a list of plans": (RUN, as_json({"done": [{"run": 3}], "planned": [{"run": 12}]}), 3),
    "goals that are the records": ("measure: sum of x; target: >= 1", as_json({"v": 1, "goals": [{"x": 2}]}), 2),
    "an export's summary of many days": (
        STEPS,
        as_json({"summary": {"steps": 9}, "days": [{"date": f"2027-01-0{n}", "steps": n} for n in (4, 5)]}),
        5,
    ),
    "a name two lists deep": ("measure: max of weight; where: title = Squat; target: >= 1", as_json(WORKOUT), 95),
    "the name above that": ("measure: max of weight; where: title = Monday; target: >= 1", as_json(WORKOUT), 180),
    "an exercise counts once": ("measure: count; where: title = Squat; target: >= 1", as_json(WORKOUT), 1),
    "a workout counts once": ("measure: count; where: title = Monday; target: >= 1", as_json(WORKOUT), 1),
    "a goal on a day with no reading": (STEPS, note("steps: 40", "2027-01-08.md") | AIM, "`treat: goals as missing`"),
    "a goal and nothing else": (STEPS, AIM, "under `Goals`"),
    "results under goals": (STEPS + "; treat: goals as written", AIM, 10000),
    "a lift on a day with no weighing": (LATEST, WEIGHED | note("- Squat [weight:: 60]"), "under `Squat`"),
    "a weighing inside a list": (LATEST, WEIGHED | note("- Bathroom\n  - weight: 77"), 77),
    "days as columns": (WEEK, table("Metric,2027-01-08,2027-01-09", "Weight,80,79", "Sleep,7,8"), 79.5),
    "a habit grid": (DRANK, note("| | Fri 8 Jan | Sat 9 Jan |\n|-|-|-|\n| Alcohol | x | x |", "grid.md"), 2),
    "a list of metrics": (WEEK, WEIGHED | table("Metric,Value", "Sleep,7", "Weight,80", name="2027-01-09.csv"), 81),
    "a list of days' values": (WEEK, note("- 2027-01-08: 80\n- 2027-01-09: 79 kg", "weight.md"), 79.5),
    "a group of own fields": (LATEST, WEIGHED | note("---\nhealth:\n  weight: 80\ncat:\n  weight: 4\n---"), 80),
    "a body beside its sets": (WEEK, as_json([{"date": "2027-01-09", "body": {"weight": 8}, "a": [{"weight": 1}]}]), 8),
    "a lift in a table": (LATEST, note("weight: 82\n\n|Lift|Weight|\n|-|-|\n|Curl|14|"), "beside `Curl`"),
    "fields after a list of tasks": (LATEST, WEIGHED | note("## To do\n- a\n\nweight: 70"), "under `To do`"),
    "a planned row": (RUN, PLANNED, "`treat: plans as missing` (giving 3 km)"),
    "a planned row that is asked for": (RUN + "; where: status = planned", PLANNED, 12),
    "a turnover": (SPENT, statement("Power;70", "Phone;30", "Turnover;100", "Bus;0"), 100),
    "balances": (SPENT, statement("Opening balance;900", "Power;70", "Balance c/f;830"), 70),
    "a balance with its day": (SPENT, statement("Kontostand am 04.01.2027;900", "Power;70"), 70),
    "balances aren't counted": ("measure: count; target: < 2", statement("Power;70", "Closing balance;830"), 1),
    "a bare balance": (SPENT, statement("Power;70", "Balance;830"), "`treat: balances as missing`"),
    "shoes": (SPENT, statement("Power;70", "New Balance;90", "Balance transfer;5", "Apple turnover;3"), 168),
    "balances that are asked for": (
        SPENT + "; where: what = Closing balance",
        statement("a;7", "Closing balance;8"),
        8,
    ),
    "nothing but balances": (SPENT, statement("Closing balance;7", "Closing balance;8"), 15),
    "a number between two lists": ("measure: sum of rest; target: >= 1", as_json(WORKOUT), 150),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_whose_reading_it_is(case):
    check(*case)


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        (note("## Tomorrow\nweight: 70"), "Left out `70` at contact/2027-01-09.md:2: it is under `Tomorrow`."),
        (note("weight: 8\n- Curl\n  - weight: 7"), "Left out `7` at contact/2027-01-09.md:3: it belongs to `Curl`."),
        (note("Oh, weight was 79"), "`Oh, weight was 79` at contact/2027-01-09.md:1 isn't read."),
        (note("## 2027-01-01\nweight is 1\n## 2027-01-09\n\nweight is 2!", "a.md"), "contact/a.md:5 isn't read."),
        (note("Morning weight: 79\ngoal weight: 70"), "`Morning weight: 79` at contact/2027-01-09.md:1 isn't read."),
        (table("date,metric,value", "2027-01-09,Weight,79"), "measure `value` with `where: metric = Weight`."),
    ],
)
def test_what_is_passed_over_is_named(files, warning):
    result = measured("measure: max of weight over 7 days; target: <= 90", WEIGHED | files)
    assert result.value == 82
    assert [warning in each for each in result.warnings] == [True]
