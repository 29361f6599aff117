import pytest

from tests.records.measuring import LATEST, WEEK, check, measured, table


def column(name, *cells, separator="\t"):
    return table(f"date{separator}{name}", *(f"2027-01-0{day}{separator}{cell}" for day, cell in enumerate(cells, 4)))


def total(target, more=""):
    return f"measure: sum of x; target: >= {target}{more}"


NIGHT = "measure: mean of {}; target: <= 23:00 h"
CASES = {
    "thousands, shown by another cell": (total(1), column("x", "1,200", "1,000.5"), 2200.5),
    "decimals, shown by another cell": (total(1), column("x", "1,200", "0,5"), 1.7),
    "points that group": (total(1), column("x", "1.200", "2,5"), 1202.5),
    "a comma groups by custom": (total(8000), column("x", "8,432", "950"), 9382),
    "a point groups among semicolons": (total(8000), column("x", "8.432", "950", separator=";"), 9382),
    "custom against the target": (total(8000), column("x", "8.432", "9.100"), "`decimal: comma`"),
    "the other way round": (LATEST, column("weight", "77,500"), "could be 77500 or 77.5"),
    "the mark stated": (total(8000, "; decimal: comma"), column("x", "8.432"), 8432),
    "both marks in a column": (total(100), column("x", "1.5", "2,5", "1,200"), "reads two ways"),
    "both marks, each cell clear": (total(1), column("x", "1.5", "2,5"), 4),
    "spaces, apostrophes and minus signs": (
        total(1),
        column("x", "1\u202f000", "1'000", "−5", "+1e1", "1,00,000"),
        102005,
    ),
    "stones and pounds": (LATEST, column("weight", "12 st 4 lb"), 78.02),
    "stones, and bare pounds": (LATEST, column("weight", "12st 4"), 78.02),
    "5k is a distance": (total("10 km"), column("x", "5k", "3 mi"), 9.83),
    "10k is a count": (total(1), column("x", "10k", "500"), 10500),
    "durations": (total("1 h"), column("x", "1h30m", "45m", "0:15:00", "PT30M", "1 hr 30 mins", "0.5"), 5),
    "sleep is hours and minutes": ("measure: mean of sleep; target: >= 420 min", column("sleep", "7:30", "6:30"), 420),
    "a 5k time is minutes and seconds": ("measure: min of x; target: <= 25 min", column("x", "26:30", "24:45"), 24.75),
    "1:15 toward 100 minutes": (total("100 min"), column("x", "0:45", "1:15"), "`unit: h`"),
    "28:30 toward two hours": (total("2 h"), column("x", "28:30"), "`unit: min`"),
    "the clock stated": (total("150 min", "; unit: h"), column("x", "0:45", "1:15"), 120),
    "a clock and no unit anywhere": (total(1), column("x", "7:30"), 7.5),
    "a clock that only has to be positive": ("measure: days of x; target: >= 1", column("x", "7:30", "0:00"), 1),
    "bedtime past midnight": ("measure: mean of bedtime; target: <= 23:00 h", column("bedtime", "23:30", "00:30"), 24),
    "a twelve-hour bedtime": (NIGHT.format("bedtime"), column("bedtime", "11:30 PM", "12.30am", "midnight"), 24),
    "a bedtime with no PM": (NIGHT.format("bedtime"), column("bedtime", "11:30", "12:30"), 24),
    "past midnight, under any name": (NIGHT.format("x"), column("x", "23:30", "00:30"), 24),
    "past midnight, after lunch": (NIGHT.format("last meal"), column("last meal", "13:00", "01:00"), 19),
    "past midnight, with no zero": (NIGHT.format("x"), column("x", "23:30", "1:30"), 24.5),
    "a twelve-hour target": ("measure: max of x; target: <= 11:30 PM", column("x", "10 pm", "12:15 AM"), 24.25),
    "a target out of ten": ("measure: max of x; target: >= 7/10", column("x", "8/10"), 8),
    "early mornings": ("measure: mean of x; target: <= 6 h", column("x", "5:30 AM", "6:30 AM"), 6),
    "a short fast among long ones": ("measure: mean of x; target: >= 18 h", column("x", "20:30", "5:30"), 13),
    "marks out of ten": (total(1), column("x", "3/10", "7.5 / 10", "8", "1 out of 10"), 19.5),
    "marks as shares": ("measure: mean of x; target: >= 80%", column("x", "3/4", "17/20"), 80),
    "marks out of unlike tops": (total(1), column("x", "4/5", "8/10"), "pairs of numbers"),
    "a half is no mark": (total(1), column("x", "1/2"), "pairs of numbers"),
    "M is metres": (total("5 km"), column("x", "1500M", "500 M"), 2),
    "m is minutes": (total("2 h"), column("x", "30m", "60M"), 1.5),
    "M is millions": (total(2000000), column("x", "1.5M"), 1500000),
    "unit in a name": ("measure: sum of distance; target: >= 1 km", column("distanceMeters", "1500"), 1.5),
    "unit as a name": ("measure: sum of miles; target: >= 1 km", column("miles", "10"), 16.09),
    "unit first in a name": ("measure: mean of minutes asleep; target: >= 7 h", column("Minutes Asleep", "450"), 7.5),
    "min beside max is no unit": (
        "measure: latest of pulse_min; target: <= 60 bpm",
        column("pulse_min\tpulse_max", "50\t150"),
        50,
    ),
    "unit stated": (LATEST + "; unit: lb", column("weight", "170"), 77.11),
    "units that don't convert": (LATEST, column("weight", "5 km"), "doesn't convert to kg"),
    "an old value that doesn't convert": (LATEST, column("weight", "5 km", "80"), 80),
    "mixed units and a bare target": (total(8), column("x", "5 km", "3 mi"), "the target has no unit"),
    "a bare number like the target": (LATEST, column("weight", "180 lb", "81.2"), 81.2),
    "a bare number like the others": (LATEST, column("weight", "172 lb", "171"), "`unit: lb`"),
    "words as units": (total("10 pages"), column("x", "1 page", "5 pages", "4"), 10),
    "a target per week": ("measure: sum of x over 7 days; target: >= 20 km per week", column("x", "5 km"), 5),
    "a target per day": (
        "measure: mean of x over 7 days; target: >= 8000 steps a day",
        column("x", "5000 steps"),
        5000,
    ),
    "temperatures": ("measure: max of x; target: <= 37.5 °C", column("x", "98.6 °F"), 37),
    "missing marks": (WEEK + "; missing: 0, skip", column("weight", "80", "0.0", "skip", "NA", "--", "n/a"), 80),
    "yes and no": ("measure: sum of x; target: >= 1", column("x", "yes", "No", "TRUE", "x"), 3),
    "no is no weight": ("measure: latest of weight; target: <= 78", column("weight", "80", "79.5", "no"), 79.5),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_numbers(case):
    check(*case)


@pytest.mark.parametrize(
    "remark",
    ["(missed, 3rd day)", "3rd", "about 70", "70-71", "120/80", "70 kg after lunch", "<70", "no"],
)
def test_a_number_is_never_fished_out_of_words(remark):
    result = measured(LATEST.replace("latest", "min"), column("weight", "80", remark))
    assert result.value == 80
    assert result.warnings == (f"Skipped `{remark}` at contact/log.csv:3: it is not a value.",)


def test_what_was_assumed_is_said():
    result = measured("measure: sum of x; target: >= 8000 m", column("x", "8,432"))
    assert result.explanation.endswith("`8,432` is read as 8432. The records give no unit, so they are read in m.")


@pytest.mark.parametrize("target", ["8000 steps", "$8000", "8000 CHF"])
def test_a_unit_that_converts_to_no_other_goes_without_saying(target):
    result = measured(f"measure: sum of x; target: >= {target}", column("x", "8432"))
    assert result.satisfied
    assert "read in" not in result.explanation
