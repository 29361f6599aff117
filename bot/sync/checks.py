"""A check run for each criterion."""

from typing import Literal

from bot.core.effects import Annotation, Check
from bot.core.idyll import Broken, Criterion, Idyll
from bot.core.result import Citation, Reason, Result, Verdict
from bot.core.text import one_line
from bot.render.escape import printable
from bot.render.report import check_summary, headline, other_citations, ratchet_headline, report_doc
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
    sha = context.verified.sha
    for progress in context.verified.progress:
        for criterion, result in progress.checked:
            if result.reason is Reason.PENDING and not context.options.last:
                continue
            past_verdicts = progress.history.of(criterion.id)
            regressed = bool(past_verdicts) and past_verdicts[-1].broke_at == sha
            yield [criterion_check(sha, progress.idyll, criterion, result, regressed)]
    for broken in context.verified.broken:
        yield [broken_check(sha, broken)]


def criterion_check(sha: str, idyll: Idyll, criterion: Criterion, result: Result, regressed: bool = False) -> Check:
    """Return a criterion's check run, with an annotation on each finding and each other place that it cites."""
    annotations = [
        _annotation(flaw.citation, f"{criterion.title}: {flaw.problem}") for flaw in result.findings if flaw.citation
    ]
    message = f"{criterion.title}: {result.verdict.words}. {result.explanation}"
    annotations += [_annotation(citation, message) for citation in other_citations(result.citations, result.findings)]
    title = headline(criterion, result)
    if regressed and result.satisfied:
        title = ratchet_headline(criterion, result)
    return Check(
        sha,
        _check_name(idyll.folder, criterion.id),
        _conclusion(idyll, result, regressed),
        title,
        check_summary(idyll, criterion, result, regressed),
        tuple(annotations[:MAX_ANNOTATIONS]),
    )


def _annotation(citation: Citation, message: str) -> Annotation:
    return Annotation(citation.path, citation.line, citation.end or citation.line, one_line(printable(message), 1000))


def _conclusion(idyll: Idyll, result: Result, regressed: bool) -> Conclusion:
    if regressed and not result.transient:
        return "failure"
    if idyll.settings.checks == "strict":
        return STRICT.get(result.verdict, "success")
    return QUIET.get(result.verdict, "success")


def broken_check(sha: str, broken: Broken) -> Check:
    error = broken.error
    annotations = []
    if error.path:
        line = error.line or 1
        annotations.append(Annotation(error.path, line, line, printable(error.message)))
    name = _check_name(broken.folder, "IDEAL.md")
    return Check(sha, name, "failure", "This idyll can't be read", report_doc(broken), tuple(annotations))


def _check_name(folder: str, subject: str) -> str:
    if folder == ".":
        return f"idyll: {subject}"
    return f"idyll: {folder}/{subject}"
