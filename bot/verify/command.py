"""Check a `run:` criterion by its command's exit code or, if it has a target, by the number that it prints."""

import re
from dataclasses import replace

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Run, Target
from bot.core.missing_tools import complaints
from bot.core.process import SETUP_SECONDS, Fault, Order, Outcome, Runner
from bot.core.quantity import Quantity, interpretations, parse_bound, parse_quantity
from bot.core.reads import files_read, reads_warnings
from bot.core.result import Citation, Reason, Result
from bot.core.scope import Scope
from bot.core.text import one_line, plural
from bot.core.times import is_time_target, show_standing
from bot.core.units import convert, dimension
from bot.verify.output import clean_output, output_tail

_NOT_EXECUTABLE_EXIT = 126
_NOT_FOUND_EXIT = 127
_SIGNAL_EXITS = (134, 137, 139)
"""How a shell reports a program that aborted, was killed or had a segmentation fault."""
_LONGEST_TRACEBACK = 20_000
_UNCAUGHT_ERROR = re.compile(r"(?:Traceback \(most recent call last\):\n(?: .*\n)+\S.*|\nNode\.js v[\d.]+)\s*\Z")
"""How the output ends when an error ends Python or Node: with a traceback, or a line such as `Node.js v20.1.0`."""
_PROGRAM_NOT_FOUND = re.compile(r"(?m)^\S*sh: (?:line )?(?:\d+: )?\S+: (?:command )?not found$")
"""A shell's complaint, such as `bash: line 1: rg: command not found`."""
_SEARCH = re.compile(r"grep\b|\b(?:rg|ag|ack)\b")
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_QUOTED = re.compile("'[^']*'")
_FALLBACK = re.compile(r"\|\|(?! *(?:true\b|:|echo\b|printf\b|exit\b|test\b|\[))|\belse\b")
"""Another way to do the work, as in `rg x || grep x`. `|| true` and `|| echo 0` are none."""
_FILE_NOT_FOUND = re.compile(r"(?m)^[\w-]+: (?:line \d+: )?['‘]?(.+?)['’]?: No such file or directory")
"""A program's complaint, such as `grep: notes.md: No such file or directory`. The group is the path."""
_RUN_LINE = re.compile(r"(?i)[^a-z#]*run[*_`]* ?[:：]")
"""The start of a line such as `- run: make` or `**Run**: make`."""
_SHORT_SIZE = re.compile(r"[\d.,]+[KMGT]")
"""A size as `du -h` writes it, such as `1.5M`."""


def check_command(
    criterion: Criterion, scope: Scope, runner: Runner, protect: tuple[str, ...] = (), rerun: bool = False
) -> Result:
    """Give the criterion's command to the runner, and return the result of its outcome."""
    run = criterion.procedure
    assert isinstance(run, Run)
    outcome = runner(command_order(criterion, scope, protect, rerun))
    citations = (_cite_run_line(criterion, scope),)
    if outcome is None:
        return Result(Reason.PENDING, f"{command_name(run)} hasn't been run yet.", citations=citations)
    warnings = reads_warnings(criterion, scope.idyll, scope.snapshot)
    return replace(read_outcome(run, outcome, criterion.target), citations=citations, warnings=warnings)


def command_order(criterion: Criterion, scope: Scope, protect: tuple[str, ...] = (), rerun: bool = False) -> Order:
    run = criterion.procedure
    assert isinstance(run, Run)
    idyll = scope.idyll
    order = Order(run.command, idyll.folder, run.timeout, scope.snapshot, tuple(protect), rerun, idyll.settings.setup)
    return replace(order, reads=files_read(criterion, idyll, scope.snapshot))


def read_outcome(run: Run, outcome: Outcome, target: Target | None) -> Result:
    """Return what a command's outcome says."""
    outcome = replace(outcome, stdout=clean_output(outcome.stdout), stderr=clean_output(outcome.stderr))
    result = _outcome_result(run, outcome, target)
    may_hide_the_cause = result.reason is Reason.CANT_RUN and not outcome.fault and outcome.exit_code in (0, 1)
    if result.satisfied or may_hide_the_cause:
        result = _false_success(run, outcome) or result
    if result.reason in (Reason.MET, Reason.GAP, Reason.NO_NUMBER) and _pipeline_lacks_tool(run, outcome):
        result = _missing_program(run)
    return replace(result, output=output_tail(outcome))


def command_name(run: Run) -> str:
    """Return what to call the command at the start of a sentence."""
    if "`" in run.command or "\n" in run.command:
        return "The command"
    return f"`{one_line(run.command, 80)}`"


def _outcome_result(run: Run, outcome: Outcome, target: Target | None) -> Result:
    name = command_name(run)
    if outcome.fault:
        return replace(_faulty_copy(run, outcome), fault=outcome.fault)
    if outcome.exit_code is None:
        explanation = f"{name} didn't finish in {_show_duration(run.timeout)}."
        return Result(Reason.TIMEOUT, explanation, "Make it quicker, or give it longer with a `timeout:` line.")
    if outcome.exit_code == _NOT_EXECUTABLE_EXIT:
        advice = "Make the file executable with `chmod +x`, or name its interpreter."
        return Result(Reason.CANT_RUN, f"{name} couldn't be started (exit 126).", advice)
    if outcome.exit_code == _NOT_FOUND_EXIT:
        return _missing_program(run)
    if target:
        return _number_result(run, outcome, target)
    if outcome.exit_code == 0:
        return Result(Reason.MET, f"{name} succeeded.")
    return Result(Reason.GAP, f"{name} failed with exit code {outcome.exit_code}.")


def _faulty_copy(run: Run, outcome: Outcome) -> Result:
    name = command_name(run)
    if outcome.fault is Fault.READS_CHECKOUT:
        advice = "Use relative paths, and install the project with `setup:` in IDEAL.md, as in `pip install -e .`."
        return Result(Reason.CANT_RUN, f"{name} would read your own checkout, and not the copy to measure.", advice)
    if outcome.fault is Fault.NEEDS_CHECKOUT:
        advice = "Commit what it needs, or have `setup:` in IDEAL.md make it."
        return Result(Reason.CANT_RUN, f"{name} fails in a copy, which lacks your checkout's untracked files.", advice)
    ending = f"failed with exit code {outcome.exit_code}"
    if outcome.exit_code is None:
        ending = f"didn't finish in {_show_duration(SETUP_SECONDS)}"
    explanation = f"{name} can't run, because `setup:` {ending}."
    return Result(Reason.CANT_RUN, explanation, "Make `setup:` in IDEAL.md work in a fresh clone.")


def _false_success(run: Run, outcome: Outcome) -> Result | None:
    """Return a result if the command succeeded although a program or a file was missing.

    `missing-tool | wc -l` and `! grep TODO missing-file` both succeed. With `||` or `else`, the failure was foreseen.
    """
    if "||" in run.command or _FALLBACK.search(run.command):
        return None
    if _PROGRAM_NOT_FOUND.search(outcome.stderr):
        return _missing_program(run)
    for path in _FILE_NOT_FOUND.findall(outcome.stderr):
        if path in run.command:
            explanation = f"{command_name(run)} needs `{one_line(path, 80)}`, which wasn't found."
            return Result(Reason.CANT_RUN, explanation, "Add it, or correct the `run:` line.")
    if complaints(outcome.stderr, run.command, unnamed=False):
        return _missing_program(run)
    return None


def _pipeline_lacks_tool(run: Run, outcome: Outcome) -> bool:
    """Tell whether a pipeline's later stages had nothing to work on, since a program was missing."""
    code = _QUOTED.sub("", run.command)
    return bool(_PIPE.search(code) and not _FALLBACK.search(code) and complaints(outcome.stderr, run.command))


def _missing_program(run: Run) -> Result:
    explanation = f"{command_name(run)} needs a program that wasn't found."
    return Result(Reason.CANT_RUN, explanation, "Install it where the command runs, or correct the `run:` line.")


def _number_result(run: Run, outcome: Outcome, target: Target) -> Result:
    """Compare the number on the last line of the output with the target."""
    name = command_name(run)
    last_line = outcome.stdout.rpartition("\n")[2].strip()
    if dimension(target.unit) == "data" and _SHORT_SIZE.fullmatch(last_line):
        last_line += "iB"
    try:
        quantity = _read_number(last_line, run, target)
    except IdyllError:
        return Result(Reason.AMBIGUOUS, f"{name} printed a time that could be hours or minutes.", "Print its unit too.")
    if quantity is None:
        return _no_number(run, outcome)

    printed_unit = quantity.unit or run.unit or target.unit
    unit = target.unit or printed_unit
    value = quantity.value
    if printed_unit != unit:
        converted = convert(value, printed_unit, unit)
        if converted is None:
            explanation = f"{name} printed its number in a unit that can't be converted to the target's, `{unit}`."
            advice = "Print the number alone, or write the target in the same unit."
            return Result(Reason.AMBIGUOUS, explanation, advice)
        value = converted

    if _crashed(outcome):
        return Result(Reason.CANT_RUN, f"{name} crashed, so its number can't be trusted.", "Fix the error.")
    if not target.holds(value):
        reason = Reason.GAP
    elif _reported_error(run, outcome, counted_nothing=value == 0):
        explanation = f"{name} reported an error, so the number that it printed can't be trusted."
        return Result(Reason.CANT_RUN, explanation, "Fix the error. If it is expected, add `2>/dev/null || true`.")
    else:
        reason = Reason.MET
    explanation = f"{name} printed {show_standing(value, unit, target)}."
    return Result(reason, explanation, value=value, unit=unit, gap=target.gap(value))


def _read_number(line: str, run: Run, target: Target) -> Quantity | None:
    """Read a line of output. A `unit:` line, or a target that is a time of day, says what `7:30` is."""
    ways = interpretations(line)
    if "min" in ways and run.unit in ways:
        return ways[run.unit]
    if is_time_target(target):
        return ways.get("h") or parse_bound(line)
    return parse_quantity(line)


def _no_number(run: Run, outcome: Outcome) -> Result:
    problem = "didn't end its output with a number"
    if outcome.exit_code:
        problem = f"failed with exit code {outcome.exit_code} and {problem}"
    advice = "Make the last line that it prints just the number, like `42`."
    return Result(Reason.NO_NUMBER, f"{command_name(run)} {problem}.", advice)


def _crashed(outcome: Outcome) -> bool:
    """Tell whether a command died before its end. A linter's failing exit code alone doesn't say so."""
    assert outcome.exit_code is not None
    if outcome.exit_code < 0 or outcome.exit_code in _SIGNAL_EXITS:
        return True
    return outcome.exit_code != 0 and bool(_UNCAUGHT_ERROR.search(outcome.stderr[-_LONGEST_TRACEBACK:]))


def _reported_error(run: Run, outcome: Outcome, counted_nothing: bool) -> bool:
    """Tell whether a command that printed a number went wrong.

    For a count of zero, the exit code isn't enough. `grep -c` exits with 1, silently, when it counts nothing, and
    `cat missing | wc -l` exits with 0 and complains. A script may hold such a search, so the same goes for it, unless
    `pipefail` asks that its failure be caught.
    """
    if not counted_nothing:
        return outcome.exit_code != 0
    if outcome.exit_code == 0:
        return "No such file or directory" in outcome.stderr
    if "pipefail" in run.command and not _SEARCH.search(run.command):
        return True
    return outcome.exit_code != 1 or bool(outcome.stderr)


def _cite_run_line(criterion: Criterion, scope: Scope) -> Citation:
    """Cite the criterion from its `run:` line to its end. A table's row has no such line, and is cited whole."""
    path = scope.idyll.path()
    lines = scope.snapshot.text(path).split("\n")[criterion.line - 1 : criterion.end] or [""]
    offset = next((index for index, line in enumerate(lines) if _RUN_LINE.match(line)), 0)
    quote = one_line(lines[offset], 200).removeprefix("- ")
    return Citation(path, criterion.line + offset, quote, criterion.end)


def _show_duration(seconds: float) -> str:
    for size, unit in ((3600, "hour"), (60, "minute"), (1, "second")):
        if seconds % size == 0:
            return plural(int(seconds // size), unit)
    return f"{seconds:g} seconds"
