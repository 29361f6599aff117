"""A check run for each criterion."""

from typing import Literal

from bot.core.effects import Annotation, Check
from bot.core.idyll import Broken, Criterion, Idyll
from bot.core.result import Reason, Result, Verdict
from bot.core.text import one_line
from bot.render import report as words
from bot.render.escape import printable
from bot.sync.context import Context
from bot.sync.reconciler import Plan

Conclusion = Literal["success", "neutral", "skipped", "failure", "action_required"]
QUIET: dict[Verdict, Conclusion] = {Verdict.NOT_SATISFIED: "neutral", Verdict.NOT_VERIFIABLE: "skipped"}
STRICT: dict[Verdict, Conclusion] = {Verdict.NOT_SATISFIED: "failure", Verdict.NOT_VERIFIABLE: "action_required"}
MAX_ANNOTATIONS = 10


def post_checks(context: Context) -> None:
    """Post a check run for each criterion on the default branch's tip."""
    context.reconciler.apply_plan(_plan(context))


def _plan(context: Context) -> Plan:
    for progress in context.verified.progress:
        for criterion, result in progress.checked:
            if result.reason is not Reason.PENDING or context.options.last:
                regressed = any(
                    entry.broke_at == context.verified.sha for entry in progress.history.of(criterion.id)[-1:]
                )
                yield [criterion_check(context.verified.sha, progress.idyll, criterion, result, regressed)]
    for broken in context.verified.broken:
        yield [broken_check(context.verified.sha, broken)]


def criterion_check(sha: str, idyll: Idyll, criterion: Criterion, result: Result, regressed: bool = False) -> Check:
    conclusions = STRICT if idyll.settings.checks == "strict" else QUIET
    message = one_line(printable(f"{criterion.title}: {result.verdict.words}. {result.explanation}"), 1000)
    return Check(
        sha,
        check_name(idyll.folder, criterion.id),
        "failure" if regressed and not result.transient else conclusions.get(result.verdict, "success"),
        words.headline(result),
        words.check_summary(idyll, criterion, result, regressed),
        tuple(Annotation(c.path, c.line, c.end or c.line, message) for c in result.citations[:MAX_ANNOTATIONS]),
    )


def broken_check(sha: str, broken: Broken) -> Check:
    error, line = broken.error, broken.error.line or 1
    notes = (Annotation(error.path, line, line, printable(error.message)),) if error.path else ()
    name = check_name(broken.folder, "IDEAL.md")
    return Check(sha, name, "failure", "This idyll can't be read", words.report_doc(broken), notes)


def check_name(folder: str, id: str) -> str:
    return f"idyll: {id}" if folder == "." else f"idyll: {folder}/{id}"
