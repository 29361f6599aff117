"""Verdicts, for people and for programs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from decimal import Decimal
from typing import Any

from bot.core.doc import Block, Code, Doc, Group, Heading, Items, Line, Mark, Pre, Span, Strong, titled
from bot.core.idyll import Broken, Criterion, Idyll
from bot.core.quantity import show
from bot.core.result import Citation, Report, Result, Verdict
from bot.core.text import day_name, one_line, plural
from bot.llm.messages import Usage
from bot.verify.question import next_step

MAX_CITATIONS = 5


def headline(result: Result) -> str:
    """The verdict and the value, short enough for a title or a cell."""
    value = "" if result.value is None else f": {show(result.value, result.unit)}"
    return result.verdict.words.capitalize() + value


def sentence(result: Result) -> tuple[Span, ...]:
    return Strong(f"{result.verdict.words.capitalize()}."), " ", result.explanation


def name(criterion: Criterion, result: Result) -> tuple[Span, ...]:
    return Mark(result.verdict), " ", Strong(criterion.title), " (", Code(criterion.id), ")"


def places(citations: Sequence[Citation], most: int = 2) -> tuple[Span, ...]:
    """Links to the evidence, to follow a sentence."""
    rest = f" and {len(citations) - most:,} more" if len(citations) > most else ""
    return *(span for citation in citations[:most] for span in (" ", citation)), rest


def evidence(citations: Sequence[Citation], most: int = MAX_CITATIONS) -> Items:
    lines: list[Line] = [(c, f" “{one_line(c.quote, 160)}”" if c.quote else "") for c in citations[:most]]
    return Items(lines + ([f"and {plural(len(citations) - most, 'more place')}"] if len(citations) > most else []))


def verdict(criterion: Criterion, result: Result, most: int = MAX_CITATIONS) -> Doc:
    """The answer, then the evidence, then the next step."""
    step = next_step(criterion, result)
    output = Pre("" if result.satisfied else result.output)
    return [sentence(result), evidence(result.citations, most), output, (Strong("Next:"), " ", step) if step else ""]


def check_summary(idyll: Idyll, criterion: Criterion, result: Result, regressed: bool) -> Doc:
    fell = (Strong("A regression:"), " this was satisfied before.") if regressed else ""
    source = ("The criterion is at ", Citation(idyll.path(), criterion.line, end=criterion.end), ".")
    return [Heading(criterion.title, 3), fell, *verdict(criterion, result, 20), *warnings(result.warnings), source]


def warnings_of(report: Report) -> list[str]:
    found = [*report.idyll.warnings, *(warning for _, result in report for warning in result.warnings)]
    return list(dict.fromkeys(found))


def warnings(texts: Sequence[str]) -> Doc:
    return titled("Warnings", texts)


def tally(report: Report) -> str:
    counts = Counter(result.verdict for _, result in report)
    return ", ".join(f"{counts[v]} {v.words}" for v in Verdict if counts[v]) or "No criteria"


def report_doc(report: Report | Broken) -> Doc:
    if isinstance(report, Broken):
        return [(Strong("This idyll can't be read."), " ", str(report.error))]
    idyll = report.idyll
    doc: list[Block] = [Heading(idyll.title if idyll.folder == "." else f"{idyll.title} ({idyll.folder})")]
    for criterion, result in report:
        doc += [name(criterion, result), Group(verdict(criterion, result))]
    return [*doc, *warnings(warnings_of(report)), f"{tally(report)} on {day_name(report.today)}."]


def tokens(usage: Usage) -> str:
    if not usage.calls:
        return ""
    cached = f", {usage.cache_read:,} of them read from its cache" if usage.cache_read else ""
    return f"The model used {plural(usage.total, 'token')} in {plural(usage.calls, 'call')}{cached}."


def tokens_data(usage: Usage) -> dict[str, int]:
    return {**asdict(usage), "total": usage.total}


def number(value: Decimal | None) -> int | float | None:
    return None if value is None else int(value) if value == value.to_integral_value() else float(value)


def result_data(criterion: Criterion, result: Result) -> dict[str, Any]:
    pace = result.pace
    return {
        "id": criterion.id,
        "title": criterion.title,
        "line": criterion.line,
        "method": criterion.procedure.method,
        "verdict": result.verdict,
        "reason": result.reason,
        "transient": result.transient,
        "value": number(result.value),
        "unit": result.unit or None,
        "gap": number(result.gap),
        "rate": number(pace.rate) if pace else None,
        "projected": pace and pace.arrives,
        "deadline": pace.deadline if pace else criterion.by,
        "valid_until": result.valid_until,
        "explanation": result.explanation,
        "next": next_step(criterion, result),
        "evidence": [
            {"path": c.path, "line": c.line, "end_line": c.end or c.line, "quote": c.quote} for c in result.citations
        ],
    }


def idyll_data(report: Report | Broken) -> dict[str, Any]:
    if isinstance(report, Broken):
        return {"path": report.folder, "title": "", "error": str(report.error), "warnings": [], "criteria": []}
    return {
        "path": report.idyll.folder,
        "title": report.idyll.title,
        "warnings": warnings_of(report),
        "criteria": [result_data(criterion, result) for criterion, result in report],
    }


def reports_data(reports: Sequence[Report | Broken], today: date) -> dict[str, Any]:
    first = next((report.today for report in reports if isinstance(report, Report)), today)
    return {"today": first, "idylls": [idyll_data(report) for report in reports]}
