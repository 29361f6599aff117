from datetime import date
from decimal import Decimal

import pytest

from bot.core.idyll import Ask, Condition, Judged, Measure, Nested, Run
from bot.goal.parse import parse_idyll
from tests.goal.reading import TOP, criteria, criterion, error_of, under_heading

COMMANDS = [
    "ls *.md **/*.py | grep _x_ && echo **a** __b__",
    "[ -f a ] && wc -l <a >b 2>&1 # why",
    "echo `date` '&amp;' \\* \"a  b\" [x](y) <b>",
    "grep -c '<!-- draft -->' essay.md",
    "find . -name '*.md'; test -d .",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_is_never_read_as_markdown(command):
    for written in (f"run: {command}", f"**Run:** `` {command} `` (slow)", f"run:\n  ```sh\n  {command}\n  ```"):
        assert criterion(written).procedure == Run(command)


@pytest.mark.parametrize(
    "section",
    [
        "- A\n  - run: `a | b`\n  - timeout: 90s\n",
        "- A\n  run: a | b\n  timeout: 1m30s\n",
        "### A\n* __run__: a |\n  b <!-- why -->\n* **Timeout**: 1.5 minutes\n",
        "### A\n- run:\n```\na | b\n```\n- timeout: 90\n",
        "### A\n- timeout: 90s\n- run: a | b\nThis must pass.\n",
        "### A\n`run: a | b`\ntimeout: 90s\n",
        "- run: a | b\n- timeout: 90s\n",
        "| Criterion | Run | Timeout |\n|-|-|-|\n| A | `a | b` | 90s |\n",
        "| Criterion | Run | Timeout |\n|-|-|-|\n| A | a \\| b | 90s |\n",
    ],
)
def test_procedure_lines_in_any_layout(section):
    assert [c.procedure for c in criteria(section)] == [Run("a | b", 90)]


def test_a_script_keeps_its_lines_and_indentation():
    found = criterion("run:\n  ```\n  # check\n  if a; then\n    b <!-- c -->\n  fi\n  ```")
    assert found.procedure.command == "# check\nif a; then\n  b <!-- c -->\nfi"


@pytest.mark.parametrize(
    ("text", "low", "high", "strict", "unit"),
    [
        ("<= 78 kg", None, "78", False, "kg"),
        ("\\<= 78,5 kgs", None, "78.5", False, "kg"),
        ("**≥3**", "3", None, False, ""),
        ("`= 0`", "0", "0", False, ""),
        ("At least 10,000.", "10000", None, False, ""),
        ("no more than $2k", None, "2000", False, "$"),
        ("under 5% (by June)", None, "5", True, "%"),
        ("&gt; -0.5", "-0.5", None, True, ""),
        ("3 or more", "3", None, False, ""),
        ("3+", "3", None, False, ""),
        ("between 7 and 9 hours", "7", "9", False, "h"),
        ("between 30 min and 2 h", "0.5", "2", False, "h"),
        ("7-9", "7", "9", False, ""),
        ("between -1 and -3", "-3", "-1", False, ""),
        ("> 7 and < 9", "7", "9", True, ""),
    ],
)
def test_targets(text, low, high, strict, unit):
    target = criterion("run: true", f"target: {text}").target
    assert (target.low, target.high) == (low and Decimal(low), high and Decimal(high))
    assert (target.strict, target.unit) == (strict, unit)


@pytest.mark.parametrize(
    ("text", "measure"),
    [
        ("count", Measure("count")),
        ("count over 2 weeks", Measure("count", window=14)),
        ("`latest of Distance[2]`", Measure("latest", "Distance[2]")),
        ("Average of `Weight (kg)` over the last week", Measure("mean", "Weight (kg)", window=7)),
        ("mean of daily sum of cups of tea over 7 days", Measure("mean", "cups of tea", "sum", 7)),
        ("days of time\\_over\\_budget", Measure("days", "time_over_budget")),
    ],
)
def test_computations(text, measure):
    assert criterion(f"measure: {text}").procedure == measure


@pytest.mark.parametrize(
    ("text", "example"), [("maen of weight", "mean of weight"), ("a monthly survey", "mean of weight over 7 days")]
)
def test_other_wording_is_left_to_the_judge_and_says_so(text, example):
    note = f"`measure: {text}` isn't a computation, so it is left to the judge. A computation reads like `{example}`."
    assert criterion(f"measure: {text}", "target: most are happy").procedure == Judged(note)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("activity type = Run", ("activity type", "=", ("Run",))),
        ("time in bed≥5", ("time in bed", ">=", ("5",))),
        ('`a b` != "x, y"', ("a b", "!=", ("x, y",))),
        ("company is not Acme Inc.", ("company", "!=", ("Acme Inc.",))),
        ("note contains a = b", ("note", "contains", ("a = b",))),
        ("stage in phone screen, in review", ("stage", "in", ("phone screen", "in review"))),
        ("`check in` is in [a, b]", ("check in", "in", ("a", "b"))),
        ("status is in progress", ("status", "=", ("in progress",))),
        ("last seen is older than 2 weeks", ("last seen", "older than", ("14",))),
    ],
)
def test_conditions(text, condition):
    assert criterion("measure: count", f"where: {text}").procedure.where == (Condition(*condition),)


def test_the_other_lines():
    found = criterion(
        "measure: sum of km",
        "fresh: 3d",
        "unit: mi",
        "date: Start",
        "dates: Day first",
        "missing: -1, ?",
        "empty: zero",
        "by: 1 June 2027",
        "hidden: yes",
    )
    assert found.procedure == Measure("sum", "km", "", None, (), 3, "mi", "Start", "day-first", ("-1", "?"), True)
    assert (found.by, found.hidden, found.target) == (date(2027, 6, 1), True, None)
    assert criterion("ask: Is it *kind*?", "fresh: 1 week").procedure == Ask("Is it kind?", 7)
    assert parse_idyll(under_heading("idyll: [Sleep](../sleep/IDEAL.md)"), "goals/all").criteria[0].procedure == Nested(
        "goals/sleep"
    )


def test_paths_keep_their_stars_and_underscores():
    found = criterion(
        "from: `a, b.md`, log.md#Big days\n- from:\n  - *.{csv,tsv}\n  - [notes](my%20notes.md)",
        "protect: tests/**/*.py, __init__.py, my\\_test.py",
    )
    assert found.sources == ("a, b.md", "log.md#Big days", "*.{csv,tsv}", "my notes.md")
    assert found.protect == ("tests/**/*.py", "__init__.py", "my_test.py")


def test_ordinary_words_under_a_judged_criterion_are_prose():
    text = under_heading("Where: at the gym", "By: the coach", "Target: feel strong", "Run: 5 km", "Form: good")
    idyll = parse_idyll(text, ".")
    assert idyll.criteria[0].procedure == Judged()
    assert idyll.warnings == ()


@pytest.mark.parametrize(
    ("first", "second", "says"),
    [
        ("run: a", "taget: < 3", "Did you mean `target:`?"),
        ("run: a", "taget: < 3\n- ratchet: true", "Did you mean `target:`?"),
        ("run: a", "form: a.md", "Did you mean `from:`?"),
        ("from: a.md", "hiden: true", "Did you mean `hidden:`?"),
        ("run: a", "target: 78", "Write `<= 78`, `>= 78` or `= 78`."),
        ("run: a", "target: smallish", "`smallish` isn't a target."),
        ("run: a", "target: between 1 kg and 2 h", "different units"),
        ("run: a", "target:", "has no value"),
        ("run: a", "timeout: soon", "isn't a time limit"),
        ("run: a", "timeout: 7h", "limit of 6 hours"),
        ("run: a", "measure: count", "already checked by `run:` on line 6"),
        ("run: a", "by: 1/2/2027", "Write `2027-01-02` or `2027-02-01`."),
        ("run: a", "from: ../../x", "leaves the repository"),
        ("id: a", "run: `a` && `b`", "one pair of backticks"),
        ("id: a", "run: |\n    a", "fenced code block"),
        ("id: a", "id: b", "already on line 6"),
        ("id: a", "measure: count over 0 days", "holds nothing"),
        ("measure: count", "where: active", "isn't a condition"),
        ("measure: count", "where: stage not in a, b", "isn't a condition"),
        ("measure: count", "where: a = 1 and b = 2", "several conditions"),
        ("measure: count", "fresh: 3", "isn't a number of days"),
        ("measure: count", "dates: european", "`day-first` or `month-first`"),
    ],
)
def test_a_bad_line_is_told_with_its_place_and_fix(first, second, says):
    error = error_of(under_heading(first, second))
    assert (error.path, error.line) == ("IDEAL.md", 7)
    assert says in error.message


def test_a_target_with_no_colon_does_not_leave_the_exit_code_to_decide():
    assert error_of(under_heading("run: a", "target <= 3")).message == "A colon is missing. Write `target: <= 3`."


def test_a_bare_pipe_in_a_table_does_not_cut_a_command_short():
    assert "in backticks" in error_of(TOP + "| Criterion | Run |\n|-|-|\n| A | a | b |\n").message


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (["run: a", "fresh: 3 days"], "IDEAL.md:7: `fresh:` has no effect here."),
        (["measure: count", "source: a.csv"], "IDEAL.md:7: `source:` isn't a procedure line. Did you mean `from:`?"),
        (["rnu: make"], "IDEAL.md:6: `rnu:` isn't a procedure line. Did you mean `run:`?"),
    ],
)
def test_a_line_that_does_nothing_gets_a_warning(lines, says):
    (warning,) = parse_idyll(under_heading(*lines), ".").warnings
    assert warning.startswith(says)


@pytest.mark.parametrize(
    ("text", "says"), [(">= 10.000", "`10000` or `10`"), ("< 2.500 kcal", "`2500` or `2.5`"), ("8-10k", "both ends")]
)
def test_a_target_that_reads_two_ways_is_refused(text, says):
    assert says in error_of(under_heading("measure: latest of steps", f"target: {text}")).message


@pytest.mark.parametrize("line", ["Threshold: >= 500", "expected: at least 500"])
def test_a_target_under_another_name_gets_a_warning(line):
    (warning,) = parse_idyll(under_heading("run: wc -w < essay.md", line), ".").warnings
    assert "Did you mean `target:`?" in warning


def test_a_backslash_before_the_next_procedure_line_is_only_a_line_break():
    (broken,) = criteria("### It holds\nmeasure: count\\\nwhere: type = run\\\n**Target:** >= 3\n")
    plain = criterion("measure: count", "where: type = run", "target: >= 3")
    assert (broken.procedure, broken.target) == (plain.procedure, plain.target)
