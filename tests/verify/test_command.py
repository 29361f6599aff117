from datetime import date
from decimal import Decimal

import pytest

from bot.adapters.shell import run_script
from bot.core.idyll import Run, Target
from bot.core.process import Order, Outcome
from bot.core.result import Citation, Reason
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.goal.find import read_idyll
from bot.goal.target import read_target
from bot.verify.command import check_command, read_outcome
from tests.folder import ideal
from tests.goal.reading import under_heading


def scope_of(*lines):
    snapshot = Snapshot().with_changes({"app/IDEAL.md": under_heading("run: check", *lines)})
    return Scope(read_idyll(snapshot, "app"), snapshot, date(2027, 1, 10))


def result_of(outcome, *lines):
    scope = scope_of(*lines)
    return check_command(scope.idyll.criteria[0], scope, lambda order: outcome)


def test_orders_the_command_and_cites_the_criterion():
    scope, orders = scope_of("timeout: 2m"), []
    result = check_command(scope.idyll.criteria[0], scope, orders.append, protect=("tests/",), rerun=True)
    assert orders == [Order("check", "app", 120, scope.snapshot, ("tests/",), True)]
    assert (result.reason, result.citations) == (Reason.PENDING, (Citation("app/IDEAL.md", 6, "run: check", 7),))


@pytest.mark.parametrize(
    ("code", "reason", "explanation"),
    [
        (0, Reason.MET, "`check` succeeded."),
        (2, Reason.GAP, "`check` failed with exit code 2."),
        (126, Reason.CANT_RUN, "`check` couldn't be started (exit 126)."),
        (127, Reason.CANT_RUN, "`check` needs a program that wasn't found."),
        (None, Reason.TIMEOUT, "`check` didn't finish in 10 minutes."),
    ],
)
def test_the_exit_code_decides_and_the_output_stays_out_of_the_explanation(code, reason, explanation):
    result = result_of(Outcome(code, "took 0.31s\n"))
    assert (result.reason, result.explanation, result.output) == (reason, explanation, "took 0.31s")


@pytest.mark.parametrize(
    ("outcome", "target", "reason", "value"),
    [
        (Outcome(0, "3 files\n\x1b[32m   4\x1b[0m\r\n\n", "warning 9"), "between 3 and 5", Reason.MET, 4),
        (Outcome(0, "5"), "under 5", Reason.GAP, 5),
        (Outcome(0, "1500 ms"), "< 2 s", Reason.MET, Decimal("1.5")),
        (Outcome(0, "1500"), "< 2 s\n- unit: ms", Reason.MET, Decimal("1.5")),
        (Outcome(0, "3 kg"), "< 2 s", Reason.AMBIGUOUS, None),
        (Outcome(0, "1:30"), "< 2 h", Reason.AMBIGUOUS, None),
        (Outcome(0, "Found 3 errors"), ">= 1", Reason.NO_NUMBER, None),
        (Outcome(0, "NaN"), ">= 1", Reason.NO_NUMBER, None),
        (Outcome(0, "", "3"), ">= 1", Reason.NO_NUMBER, None),
        (Outcome(None, "3"), ">= 1", Reason.TIMEOUT, None),
        (Outcome(1, "0"), "= 0", Reason.MET, 0),
        (Outcome(1, "7"), "= 0", Reason.GAP, 7),
        (Outcome(1, "7"), ">= 1", Reason.CANT_RUN, None),
        (Outcome(2, "0"), "= 0", Reason.CANT_RUN, None),
        (Outcome(0, "0", "/bin/bash: line 1: lint: command not found"), "= 0", Reason.CANT_RUN, None),
        (Outcome(0, "0", "cat: essay.md: No such file or directory"), "= 0", Reason.CANT_RUN, None),
    ],
)
def test_with_a_target_the_last_line_is_the_value(outcome, target, reason, value):
    result = result_of(outcome, f"target: {target}")
    assert (result.reason, result.value) == (reason, value)


def test_a_gap_is_told_in_the_targets_unit():
    result = result_of(Outcome(0, "81.2"), "target: <= 78 kg")
    assert result.explanation == "`check` printed 81.2 kg, 3.2 above the target of 78."
    assert (result.gap, result.unit) == (Decimal("3.2"), "kg")


def test_output_is_the_end_of_each_stream_as_a_terminal_would_show_it():
    noisy = Outcome(1, "line\n" * 500 + "10%\r100%\n", "\x1b]0;title\x07\x1b[1;31mFailed\x1b(B\x1b[m\x07")
    assert result_of(noisy).output == "line\n" * 19 + "100%\nFailed"


@pytest.mark.parametrize("lines", ["run: `! grep -q TODO gone.txt`", "run: cat a.txt gone.txt | wc -w; target: < 9"])
def test_a_command_that_succeeds_without_its_file_proves_nothing(goal, lines):
    (found,) = goal.write({"IDEAL.md": ideal(lines), "a.txt": "two words\n"}).criteria()
    assert found["verdict"] == "not_verifiable"
    assert found["explanation"].endswith("needs `gone.txt`, which wasn't found.")


def test_a_passing_suite_may_mention_a_missing_file():
    assert result_of(Outcome(0, stderr="cat: fixture.txt: No such file or directory")).satisfied


def test_a_size_is_read_as_du_writes_it():
    assert result_of(Outcome(0, "4.0K"), "target: < 1 MB").value == Decimal("0.004096")


def test_a_file_may_be_shown_absent_with_ls(goal):
    (found,) = goal.write({"IDEAL.md": ideal("run: `! ls *.tmp`")}).criteria()
    assert found["verdict"] == "satisfied"


PIPELINES = {
    "nosuch 2>/dev/null | wc -l": None,
    "nosuch 2>errors.txt | wc -l": None,
    "./nosuch.sh 2>&- | wc -l": None,
    "ls | xargs nosuch 2> /dev/null | wc -l": None,
    "nosuch 2>&1 | grep -c error || true": None,
    "nosuch 2>&1 | wc -l": None,
    "python3 -m no_such_linter . | wc -l": None,
    "python3 -m no_such_linter . 2>&1 | grep -c error": None,
    'echo "$(python3 lint.py 2>/dev/null | wc -l)"': None,
    "bin/lint 2>&1 | grep -c error": None,
    "find . -exec nosuch {} + 2>/dev/null | wc -l": None,
    "find gone -exec cat {} + 2>/dev/null | wc -l": 0,
    "grep x a.txt | wc -l": 0,
    "grep x a.txt 2>&1 | wc -l": 0,
    "cat gone.txt 2>/dev/null | wc -l": 0,
    "(nosuch x a.txt 2>/dev/null || grep x a.txt) | wc -l": 0,
    "if nosuch >/dev/null 2>&1; then echo 5; else grep x a.txt | wc -l; fi": 0,
    """grep -c -e '2>/dev/null' -e "a 2>&1 | b" a.txt 2>/dev/null""": 2,
    "set -o pipefail; (echo 1; echo 7 >&2) |& tail -1": 7,
}


@pytest.mark.parametrize(("command", "value"), PIPELINES.items())
def test_a_pipeline_whose_tool_is_missing_is_not_verifiable(tmp_path, command, value):
    (tmp_path / "a.txt").write_text("a 2>/dev/null\na 2>&1 | b\n")
    result = read_outcome(Run(command), run_script(command, tmp_path, 60), Target("= 0", Decimal(0), Decimal(0)))
    assert result.value == value
    assert (result.reason is Reason.CANT_RUN) == (value is None)


def test_a_missing_tool_is_named_and_hiding_its_error_is_not_advised():
    outcome = Outcome(1, "0", "bash: lint: command not found")
    result = read_outcome(Run("lint 2>&1 | grep -c error", 60), outcome, read_target("= 0"))
    assert result.next.startswith("Install it")


@pytest.mark.parametrize(
    ("stage", "verdict"), [("false", "not_verifiable"), ("true", "satisfied"), ("grep zz /dev/null", "satisfied")]
)
def test_pipefail_catches_a_silent_failure_that_is_no_search(goal, stage, verdict):
    goal.write({"IDEAL.md": ideal(f"run: set -o pipefail;{stage} | wc -l; target: = 0")})
    assert goal.criteria()[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("run: echo 23:10; target: by 23:00", "printed 23:10, 10 min later than the target of 23:00"),
        ("run: echo 6:40 AM; target: by 07:00", "printed 06:40, which is by 07:00"),
        ("run: echo 1:30; unit: min; target: < 100 s", "printed 90 s"),
        ("run: echo 1:30; target: < 100 s", "could be hours or minutes"),
    ],
)
def test_a_printed_time_is_read_as_the_criterion_says(goal, lines, told):
    goal.write({"IDEAL.md": ideal(lines)})
    assert told in goal.criteria()[0]["explanation"]
