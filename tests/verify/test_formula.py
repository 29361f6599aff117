"""Arithmetic on fields."""

import pytest

from tests.records.measuring import check, measured, table

LIFTS = table("date,reps,kg", "2027-01-08,5,60", "2027-01-09,5,50")
RUN = table("date,Distance (km),Time (min),hours,minutes,done,total", "2027-01-09,10,50,1,30,3,4")
ODD = table("date,body-fat (%),Weight (kg),in/out,in,out,km/h,hours,a + b", "2027-01-09,20,80,7,9,2,12,2,5")
BANK = table("date,credit,debit", "2027-01-08,100,", "2027-01-09,,30")

CASES = {
    "product": ("sum of reps * kg; target: >= 500", LIFTS, 550),
    "no spaces": ("sum of (reps)*(kg)*(2); target: >= 500", LIFTS, 1100),
    "x": ("sum of reps x kg; target: >= 500", LIFTS, 550),
    "precedence": ("max of kg * (1 + reps / 30) - 2 * 5; target: >= 50", LIFTS, 60),
    "negation": ("sum of -kg; target: < 0", LIFTS, -110),
    "a slash is not a unit's": ("max of reps/kg; target: > 0", LIFTS, 0.1),
    "converted": ("sum of reps * kg; target: >= 500 lb", LIFTS, 1212.54),
    "mixed units": ("sum of reps * load; target: >= 9 kg", table("reps,load", "2,1 kg", "2,1 kg", "2,500 g"), 5),
    "speed": ("latest of distance / time; target: >= 10 km/h", RUN, 12),
    "pace": ("latest of time / Distance (km); target: <= 8 min/mi", RUN, 8.05),
    "speed by hand": ("latest of distance / time * 60; target: >= 10 km/h", RUN, 12),
    "hours by hand": ("latest of minutes / 60; target: >= 1 h", RUN, 0.5),
    "unlike units add up": ("latest of hours + minutes; target: >= 80 min", RUN, 90),
    "and by hand": ("latest of hours * 60 + minutes; target: >= 80 min", RUN, 90),
    "a constant's unit": ("latest of distance - 500 m; target: >= 1 km", RUN, 9.5),
    "a share": ("latest of done / total; target: >= 80%", RUN, 75),
    "a share by hand": ("latest of 100 * done / total; target: >= 80%", RUN, 75),
    "a fraction": ("latest of done / total; target: >= 0.8", RUN, 0.75),
    "points off a share": ("latest of body-fat - 5%; target: < 30%", ODD, 15),
    "a share of the rest": ("latest of weight * (1 - body-fat) * 50%; target: < 90 kg", ODD, 32),
    "a share off a length": ("latest of distance - 10%; target: > 1", RUN, "can't be added"),
    "pay": ("sum of hours * 60; target: >= $50", RUN, 60),
    "a bare unit after the name": ("latest of w lb; target: < 90 kg", table("w", "100"), 45.36),
    "unlike things": ("latest of distance + time; target: > 1", RUN, "can't be added"),
    "a night": ("latest of wake - bedtime; target: >= 8 h", table("bedtime,wake", "23:30,07:00"), 7.5),
    "a hyphen in a name": ("latest of body-fat; target: < 30%", ODD, 20),
    "a slash in a name": ("latest of in/out; target: > 1", ODD, 7),
    "a plus in a name": ("latest of a + b; target: > 1", ODD, 5),
    "such names in a formula": ("latest of body-fat * weight; target: < 20 kg", ODD, 16),
    "a unit cancels": ("latest of km/h * hours; target: > 20 km", ODD, 24),
    "spaces make it arithmetic": ("latest of in / out; target: > 1", ODD, 4.5),
    "quoted names": ('latest of "in/out" - "out"; target: > 1', ODD, 5),
    "an unknown field": ("sum of reps * lb; target: > 1", LIFTS, "`lb`"),
    "an unknown divisor": ("sum of reps/lb; target: > 1", LIFTS, "`lb`"),
    "an unknown name with a hyphen": ("sum of pull-ups; target: > 1", LIFTS, "`pull-ups`"),
    "an unknown operator": ("sum of reps ^ kg; target: > 1", LIFTS, "`reps ^ kg`"),
    "two fields": ("sum of reps, kg; target: > 1", LIFTS, "`reps, kg`"),
    "an operator too many": ("sum of reps *; target: > 1", LIFTS, "is missing"),
    "an open bracket": ("sum of (reps * kg; target: > 1", LIFTS, "isn't closed"),
    "too deep": (f"sum of {'(' * 99}reps{')' * 99}; target: > 1", LIFTS, "limit"),
    "a unit after the name": ("latest of w in lb; target: < 90 kg", table("w", "100"), 45.36),
    "fields apart": ("sum of reps * credit; target: > 1", LIFTS | table("credit", "1", name="b.csv"), "together"),
    "blanks as zero": ("sum of credit - debit; empty: zero; target: > 1", BANK, 70),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_arithmetic(case):
    lines, files, expected = case
    check(f"measure: {lines}", files, expected)


def test_a_record_that_gives_no_result_is_named():
    result = measured("measure: sum of a / b; target: > 1", table("a,b", "6,2", "5,", "4,0", ","))
    assert result.value == 3
    assert "a `4` and b `0` at contact/log.csv:4 and a `5` with no b at contact/log.csv:3" in result.warnings[0]


def test_the_advice_names_each_field():
    assert "idyll log reps=... kg=..." in measured("measure: sum of reps * (kg + 20); target: > 1", {}).next
