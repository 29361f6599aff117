"""The same series in any form gives the same result, which is the plain arithmetic's; and no input gives a traceback."""

import json
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.records.library import Library
from bot.records.summary import summarize
from bot.verify.measure import figures
from tests.records.measuring import TODAY, measured, scope_of

FRENCH = ["janv.", "févr.", "mars", "avr.", "mai", "juin", "juil.", "août", "sept.", "oct.", "nov.", "déc."]
DATES = [
    str,
    "{:%d.%m.%Y}".format,
    "{:%B %d, %Y 09:30 PM}".format,
    "{:%Y%m%d}".format,
    lambda d: f"{d.day} {FRENCH[d.month - 1]} {d.year}",
]
VALUES = [str, lambda v: str(v).replace(".", ","), "{} kgs".format, lambda v: f"{v * 1000:,.1f} g"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def delimited(separator, title=""):
    return lambda rows: {
        "log.csv": title
        + "".join(separator.join(f'"{c}"' for c in row) + "\n" for row in [("Date", "Body weight (kg)"), *rows])
    }


FORMS = [
    delimited(","),
    delimited(";", "Relevé\n\n"),
    delimited("\t"),
    lambda rows: {"log.json": json.dumps({"data": [{"when": d, "bodyWeight": v} for d, v in rows]}, indent=1)},
    lambda rows: {"log.jsonl": "\n".join(json.dumps({"day": d, "body_weight_kg": v}) for d, v in rows)},
    lambda rows: {
        "log.md": "# Log\n\n| Day | Body weight |\n|---|--:|\n" + "".join(f"| {d} | **{v}** |\n" for d, v in rows)
    },
    lambda rows: {"journal.md": "".join(f"## {d}\n\n- Body weight:: {v}\n\n" for d, v in rows)},
    lambda rows: (
        {f"note {n}.md": f"---\ndate: {d}\nbody weight: {v}\n---\n" for n, (d, v) in enumerate(rows) if not d.isdigit()}
        | {f"{d}.md": f"body-weight: {v}\n" for d, v in rows if d.isdigit()}
    ),
]


def slope(points):
    x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return 7 * sum((a - x) * (b - y) for a, b in points) / sum((a - x) ** 2 for a, _ in points)


ARITHMETIC = {
    "latest": lambda points: points[-1][1],
    "mean": lambda points: sum(y for _, y in points) / len(points),
    "sum": lambda points: sum(y for _, y in points),
    "min": lambda points: min(y for _, y in points),
    "max": lambda points: max(y for _, y in points),
    "change": lambda points: points[-1][1] - points[0][1],
    "rate": slope,
    "days": len,
}
pick = st.sampled_from


@settings(max_examples=300)
@given(
    st.dictionaries(st.integers(-3, 400), st.decimals(50, 120, places=1), min_size=1, max_size=12),
    pick(list(ARITHMETIC)), pick([None, 7, 200]), pick(FORMS), pick(DATES), pick(VALUES), pick(ENCODINGS), st.booleans(),
)  # fmt: skip
def test_the_form_never_changes_the_result(ages, statistic, window, form, write_date, write_value, encoding, crlf):
    rows = [(write_date(TODAY - timedelta(age)), write_value(value)) for age, value in ages.items()]
    files = {
        f"contact/{name}": text.replace("\n", "\r\n" if crlf else "\n").encode(encoding)
        for name, text in form(rows).items()
    }
    over, unit = f" over {window} days" if window else "", "days" if statistic in ("days", "streak") else "kg"
    points = sorted((Fraction(-age), Fraction(value)) for age, value in ages.items() if 0 <= age < (window or 999))
    bound = 78 * max(len(points), 1) if statistic == "sum" else 78  # Far past its target, a bare sum's unit is doubted.
    result = measured(f"measure: {statistic} of body weight{over}; target: <= {bound} {unit}", files)
    if len(points) < (2 if statistic in ("change", "rate") else 1):
        assert result.verdict == "not_verifiable"
    else:
        expected = ARITHMETIC[statistic](points)
        assert result.value is not None, result.explanation
        assert abs(Fraction(result.value) - expected) < Decimal("1e-9")
        assert result.satisfied == (expected <= bound)


PIECES = pick([
    "date", "x", "X (kg)", "unit", "time", "type", "Total", "2027-01-09", "2027-01-08 07:00", "01/02/2027", "13/01/27", "9999-12-31", "0001-01-01",
    "1799488800", "Jan 9", "80", "0", "-1", "1,234", "7:30", "1e99", "5 mi", "12 st 4", "yes", "²", "٣", "", " ", '"', "\n", "{", "[1]", "é",
])  # fmt: skip
GRIDS = st.lists(st.lists(PIECES, max_size=4), max_size=6).map(
    lambda rows: [["date", "x", "type"][: 1 + len(rows) % 3], *rows]
)
TREES = st.recursive(
    PIECES | st.none() | st.booleans() | st.floats() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PIECES, inner, max_size=3),
    max_leaves=12,
)
LINES = st.lists(
    st.tuples(
        pick(["", "# ", "## ", "- ", "- [x] ", "| ", "---\n", "```", "|-|-|\n", "x: ", "date: "]),
        PIECES,
        pick(["", ": ", ":: ", " | "]),
        PIECES,
    ).map("".join),
    max_size=8,
)
FILES = st.lists(
    st.tuples(
        pick(["a.csv", "2027-01-09.csv", "a.txt"]),
        st.builds(lambda rows, mark: "\n".join(map(mark.join, rows)), GRIDS, pick(",;\t")),
    )
    | st.tuples(pick(["a.json", "2027-01-09.json"]), (TREES | GRIDS).map(json.dumps))
    | st.tuples(pick(["a.md", "2027-01-09.md", "01-02-2027.md"]), LINES.map("\n".join))
    | st.tuples(pick(["b.csv", "b.json", "b.md"]), st.binary(max_size=40)),
    max_size=3,
).map(lambda files: {f"contact/{name}": content for name, content in files})
CRITERIA = st.tuples(
    pick(
        [
            "count",
            *(f"{statistic} of {daily}x" for statistic in [*ARITHMETIC, "streak"] for daily in ("", "daily sum of ")),
        ]
    ).map("measure: {}".format),
    pick(["", " over 7 days"]),
    pick(["", "; target: <= 78 kg", "; target: = 0", "; target: between 1 and 2 h"]),
    pick(["", "; fresh: 3 days", "; empty: zero", "; dates: day-first", "; unit: lb", "; date: type", "; missing: 0"]),
    pick(
        [
            "",
            "; where: type = yes",
            "; where: type != x",
            "; where: x > 7:30",
            "; where: date older than 1 day",
            "; where: type < 2027-01-09",
        ]
    ),
).map("".join)


@settings(max_examples=300)
@given(CRITERIA, FILES)
def test_no_input_gives_a_traceback(lines, files):
    result, scope = measured(lines, files), scope_of(lines, files)
    assert result.explanation
    assert result.verdict == "not_verifiable" or result.value is not None
    for field in summarize(scope, files, Library()).fields:
        assert set(field.sources) <= set(files)
        if field.last:
            assert field.values > 0
            assert field.first <= field.last <= TODAY
    assert figures(scope, files, Library()).count("\n") < 20
