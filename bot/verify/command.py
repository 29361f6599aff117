"""A `run:` criterion: what a command's outcome says."""

import re
from dataclasses import replace

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Run, Target
from bot.core.process import Order, Outcome, Runner
from bot.core.quantity import against, parse_quantity
from bot.core.result import Citation, Reason, Result
from bot.core.scope import Scope
from bot.core.text import one_line, plural
from bot.core.units import convert, dimension

MAX_OUTPUT_LINES, MAX_OUTPUT_CHARS = 40, 4_000
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_NOT_FOUND = re.compile(r"(?m)^\S*sh: (?:line )?(?:\d+: )?\S+: (?:command )?not found$")
_NO_FILE = re.compile(r"(?m)^[\w-]+: (?:line \d+: )?['‘]?(.+?)['’]?: No such file or directory")
_RUN_LINE = re.compile(r"(?i)[^a-z#]*run[*_`]* ?[:：]")


def command(
    criterion: Criterion, scope: Scope, runner: Runner, protect: tuple[str, ...] = (), rerun: bool = False
) -> Result:
    run = criterion.procedure
    assert isinstance(run, Run)
    outcome = runner(Order(run.command, scope.idyll.folder, run.timeout, scope.snapshot, tuple(protect), rerun))
    cited = (_cite(criterion, scope),)
    name = "The command" if "`" in run.command or "\n" in run.command else f"`{one_line(run.command, 80)}`"
    if outcome is None:
        return Result(Reason.PENDING, f"{name} hasn't been run yet.", citations=cited)
    outcome = replace(outcome, stdout=_clean(outcome.stdout), stderr=_clean(outcome.stderr))
    result = _not_run(name, run, outcome) or (
        _measured(name, run, outcome, criterion.target) if criterion.target else _exited(name, outcome)
    )
    if result.satisfied:
        result = _hollow(name, run, outcome) or result
    return replace(result, citations=cited, output=_tail(outcome))


def _not_run(name: str, run: Run, outcome: Outcome) -> Result | None:
    if outcome.exit_code is None:
        explanation = f"{name} didn't finish in {_duration(run.timeout)}."
        return Result(Reason.TIMEOUT, explanation, "Make it quicker, or give it longer with a `timeout:` line.")
    if outcome.exit_code == 126:
        fix = "Make the file executable with `chmod +x`, or name its interpreter."
        return Result(Reason.CANT_RUN, f"{name} couldn't be started (exit 126).", fix)
    return _missing_program(name) if outcome.exit_code == 127 else None


def _hollow(name: str, run: Run, outcome: Outcome) -> Result | None:
    """`missing-tool | wc -l` and `! grep TODO missing-file` both succeed. With `||`, the failure was foreseen."""
    if "||" in run.command:
        return None
    if _NOT_FOUND.search(outcome.stderr):
        return _missing_program(name)
    if missing := next((path for path in _NO_FILE.findall(outcome.stderr) if path in run.command), None):
        explanation = f"{name} needs `{one_line(missing, 80)}`, which wasn't found."
        return Result(Reason.CANT_RUN, explanation, "Add it, or correct the `run:` line.")
    return None


def _missing_program(name: str) -> Result:
    explanation = f"{name} needs a program that wasn't found."
    return Result(Reason.CANT_RUN, explanation, "Install it where the command runs, or correct the `run:` line.")


def _exited(name: str, outcome: Outcome) -> Result:
    if outcome.exit_code == 0:
        return Result(Reason.MET, f"{name} succeeded.")
    return Result(Reason.GAP, f"{name} failed with exit code {outcome.exit_code}.")


def _measured(name: str, run: Run, outcome: Outcome, target: Target) -> Result:
    last = outcome.stdout.rpartition("\n")[2].strip()
    if dimension(target.unit) == "data" and re.fullmatch(r"[\d.,]+[KMGT]", last):  # as `du -h` writes sizes
        last += "iB"
    try:
        quantity = parse_quantity(last)
    except IdyllError:
        return Result(Reason.AMBIGUOUS, f"{name} printed a time that could be hours or minutes.", "Print its unit too.")
    if quantity is None:
        failed = f" failed with exit code {outcome.exit_code} and" if outcome.exit_code else ""
        fix = "Make the last line that it prints just the number, like `42`."
        return Result(Reason.NO_NUMBER, f"{name}{failed} didn't end its output with a number.", fix)
    printed = quantity.unit or run.unit or target.unit
    unit = target.unit or printed
    value = quantity.value if printed == unit else convert(quantity.value, printed, unit)
    if value is None:
        explanation = f"{name} printed its number in a unit that can't be converted to the target's, `{unit}`."
        return Result(Reason.AMBIGUOUS, explanation, "Print the number alone, or write the target in the same unit.")
    if target.holds(value) and _broke(outcome, counted_nothing=value == 0):
        explanation = f"{name} reported an error, so the number that it printed can't be trusted."
        return Result(Reason.CANT_RUN, explanation, "Fix the error. If it is expected, add `2>/dev/null || true`.")
    reason = Reason.MET if target.holds(value) else Reason.GAP
    return Result(reason, f"{name} printed {against(value, unit, target)}.", "", value, unit, target.gap(value))


def _broke(outcome: Outcome, counted_nothing: bool) -> bool:
    """`grep -c` exits with 1, silently, when it counts nothing. `cat missing | wc -l` exits with 0 and complains."""
    if not counted_nothing:
        return outcome.exit_code != 0
    if outcome.exit_code == 0:
        return "No such file or directory" in outcome.stderr
    return outcome.exit_code != 1 or bool(outcome.stderr)


def _cite(criterion: Criterion, scope: Scope) -> Citation:
    """From its `run:` line to its end. A table's row has no such line, and is cited whole."""
    path = scope.idyll.path()
    lines = scope.snapshot.text(path).split("\n")[criterion.line - 1 : criterion.end] or [""]
    at = next((at for at, line in enumerate(lines) if _RUN_LINE.match(line)), 0)
    return Citation(path, criterion.line + at, one_line(lines[at], 200).removeprefix("- "), criterion.end)


def _duration(seconds: float) -> str:
    for size, unit in ((3600, "hour"), (60, "minute"), (1, "second")):
        if seconds % size == 0:
            return plural(int(seconds // size), unit)
    return f"{seconds:g} seconds"


def _clean(output: str) -> str:
    """What a terminal would be left showing: no escapes, and only the last state of a progress bar."""
    lines = (line.rstrip().rpartition("\r")[2] for line in _ESCAPES.sub("", output).split("\n"))
    return "\n".join(_CONTROLS.sub("", line) for line in lines).rstrip().lstrip("\n")


def _tail(outcome: Outcome) -> str:
    """The end of each stream, so that a noisy one can't push the other out."""
    streams = [stream for stream in (outcome.stdout, outcome.stderr) if stream]
    ends = ("\n".join(stream.split("\n")[-MAX_OUTPUT_LINES // len(streams) :]) for stream in streams)
    return "\n".join(end[-MAX_OUTPUT_CHARS // len(streams) :] for end in ends)
