"""Check an `idyll:` criterion, which is satisfied when every criterion of another idyll is."""

from collections.abc import Callable

from bot.core.errors import IdyllError, did_you_mean
from bot.core.idyll import Criterion, Idyll, Nested
from bot.core.paths import relative
from bot.core.result import Citation, Reason, Report, Result, Verdict
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import listing, plural
from bot.goal.find import idyll_folders, read_idyll

MAX_DEPTH = 20


def check_nested(folder: str, scope: Scope, verify: Callable[[Idyll], Report]) -> Result:
    """Verify the idyll in `folder`, and sum its report up as one result."""
    name = relative(scope.idyll.folder, folder)
    folders = idyll_folders(scope.snapshot)
    if folder not in folders:
        hint = did_you_mean(name, [relative(scope.idyll.folder, other) for other in folders])
        return Result(Reason.NO_EVIDENCE, f"`{name}` holds no IDEAL.md.{hint}", "Correct the `idyll:` line.")
    try:
        report = verify(read_idyll(scope.snapshot, folder))
    except IdyllError as error:
        return Result(Reason.UNREADABLE, f"The idyll in `{name}` is broken. {error}", "Mend that file.")
    if not report.results:
        return Result(Reason.NO_EVIDENCE, f"The idyll in `{name}` has no criteria.", "Give it one.")
    return _sum_up(report, name, folder)


def _sum_up(report: Report, name: str, folder: str) -> Result:
    results = report.results.values()
    deciding = _deciding_criteria(report)
    first = report.results[deciding[0].id]
    verb = "are"
    if len(deciding) == 1:
        verb = "is"
    count = f"{len(deciding)} of {plural(len(results), 'criterion', 'criteria')}"
    summary = f"In `{name}`, {count} {verb} {first.verdict.words}"
    advice = ""
    if not first.satisfied:
        summary += ": " + listing([f"`{criterion.id}`" for criterion in deciding])
        advice = f"See `idyll why {deciding[0].id} --in /{folder}`."
    return Result(
        first.reason,
        f"{summary}.",
        advice,
        citations=tuple(Citation(report.idyll.path(), criterion.line, criterion.title) for criterion in deciding),
        inputs=frozenset(path for result in results for path in result.inputs),
        valid_until=min((result.valid_until for result in results if result.valid_until), default=None),
    )


def _deciding_criteria(report: Report) -> list[Criterion]:
    """Return the criteria that aren't satisfied, else those that aren't verifiable (transient ones last), else all."""
    unsatisfied = [criterion for criterion, result in report if result.verdict is Verdict.NOT_SATISFIED]
    unverifiable = [criterion for criterion, result in report if result.verdict is Verdict.NOT_VERIFIABLE]
    unverifiable.sort(key=lambda criterion: report.results[criterion.id].transient)
    return unsatisfied or unverifiable or [criterion for criterion, _ in report]


def refuse_cycles(idyll: Idyll, snapshot: Snapshot) -> None:
    """Raise IdyllError if the `idyll:` lines that start here make a cycle or nest too deeply."""
    cleared: set[str] = set()

    def visit(current: Idyll, trail: tuple[str, ...]) -> None:
        for criterion in current.criteria:
            if not isinstance(criterion.procedure, Nested):
                continue
            folder = criterion.procedure.folder
            if folder in cleared:
                continue
            if folder in trail:
                cycle = " -> ".join((*trail[trail.index(folder) :], folder))
                raise IdyllError(f"`idyll:` lines make a cycle: {cycle}. Remove one.", current.path(), criterion.line)
            if len(trail) > MAX_DEPTH:
                message = f"`idyll:` lines nest deeper than the limit of {MAX_DEPTH}. Remove a level."
                raise IdyllError(message, current.path(), criterion.line)
            if child := _readable_idyll(snapshot, folder):
                visit(child, (*trail, folder))
            cleared.add(folder)

    visit(idyll, (idyll.folder,))


def _readable_idyll(snapshot: Snapshot, folder: str) -> Idyll | None:
    """Return the idyll, or None if it is missing or broken. The criterion's result reports that."""
    try:
        return read_idyll(snapshot, folder)
    except IdyllError:
        return None
