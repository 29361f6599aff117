"""Writes results and reports: as documents for people, and as JSON data for programs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from decimal import Decimal
from typing import Any

from bot.core.doc import Block, Code, Doc, Group, Heading, Items, Line, Mark, Pre, Span, Strong, titled
from bot.core.idyll import Broken, Criterion, Idyll
from bot.core.result import Citation, Flaw, Report, Result, Verdict
from bot.core.text import day_name, one_line, plural
from bot.core.times import show_measured
from bot.llm.messages import Usage
from bot.verify.question import next_step

MAX_CITATIONS = 5


def headline(criterion: Criterion, result: Result) -> str:
    """Return the verdict and the value, short enough for a title or a cell."""
    words = result.verdict.words.capitalize()
    if result.findings:
        return f"{words}: {plural(len(result.findings), 'finding')}"
    if result.value is None:
        return words
    return f"{words}: {show_measured(result.value, result.unit, criterion.target)}"


def ratchet_headline(criterion: Criterion, result: Result) -> str:
    """Return the headline of a value that went back by more than its ratchet allows."""
    return headline(criterion, result).replace(result.verdict.words.capitalize(), "Breaks its ratchet", 1)


def sentence(result: Result) -> tuple[Span, ...]:
    return Strong(f"{result.verdict.words.capitalize()}."), " ", result.explanation


def criterion_label(criterion: Criterion, result: Result) -> tuple[Span, ...]:
    return Mark(result.verdict), " ", Strong(criterion.title), " (", Code(criterion.id), ")"


def citation_links(citations: Sequence[Citation], most: int = 2) -> tuple[Span, ...]:
    """Return links to the evidence, to follow a sentence."""
    links: list[Span] = []
    for citation in citations[:most]:
        links += [" ", citation]
    rest = ""
    if len(citations) > most:
        rest = f" and {len(citations) - most:,} more"
    return *links, rest


def evidence(citations: Sequence[Citation], most: int = MAX_CITATIONS) -> Items:
    """Return a list of the citations, each with its quote."""
    lines: list[Line] = [(citation, _quote(citation)) for citation in citations[:most]]
    if len(citations) > most:
        lines.append(f"and {plural(len(citations) - most, 'more place')}")
    return Items(lines)


def findings(flaws: Sequence[Flaw]) -> Items:
    """Return a list of the judge's findings, each with its place, its quote and its id."""
    return Items([finding_line(flaw) for flaw in flaws])


def finding_line(flaw: Flaw) -> Line:
    place: tuple[Span, ...] = ()
    if flaw.citation:
        place = (" ", flaw.citation, _quote(flaw.citation))
    return Strong(f"{flaw.kind.capitalize()}:"), f" {flaw.problem}", *place, " (", Code(flaw.id), ")"


def other_citations(citations: Sequence[Citation], flaws: Sequence[Flaw]) -> list[Citation]:
    """Return the citations of places that no finding points to already."""
    shown = {flaw.citation.place for flaw in flaws if flaw.citation}
    return [citation for citation in citations if citation.place not in shown]


def _quote(citation: Citation) -> str:
    if not citation.quote:
        return ""
    return f" “{one_line(citation.quote, 160)}”"


def verdict_doc(criterion: Criterion, result: Result, most: int = MAX_CITATIONS) -> Doc:
    """Return the answer, then the evidence, then the next step."""
    output = ""
    if not result.satisfied:
        output = result.output
    next_line: Line = ""
    if step := next_step(criterion, result):
        next_line = (Strong("Next:"), " ", step)
    citations = other_citations(result.citations, result.findings)
    return [sentence(result), findings(result.findings), evidence(citations, most), Pre(output), next_line]


def check_summary(idyll: Idyll, criterion: Criterion, result: Result, regressed: bool) -> Doc:
    """Return the body of a criterion's check on GitHub."""
    notice: Line = ""
    if regressed:
        notice = (Strong("A regression:"), " this got worse.")
    source = ("The criterion is at ", Citation(idyll.path(), criterion.line, end=criterion.end), ".")
    return [
        Heading(criterion.title, 3),
        notice,
        *verdict_doc(criterion, result, 20),
        *warnings(result.warnings),
        source,
    ]


def warnings_of(report: Report) -> list[str]:
    texts = [*report.idyll.warnings, *(warning for _, result in report for warning in result.warnings)]
    return list(dict.fromkeys(texts))


def warnings(texts: Sequence[str]) -> Doc:
    return titled("Warnings", texts)


def tally(report: Report) -> str:
    """Count the verdicts, as in '2 satisfied, 1 not verifiable'."""
    counts = Counter(result.verdict for _, result in report)
    return ", ".join(f"{counts[kind]} {kind.words}" for kind in Verdict if counts[kind]) or "No criteria"


def idyll_title(idyll: Idyll) -> str:
    """Return the idyll's title, with its folder unless that is the root."""
    if idyll.folder == ".":
        return idyll.title
    return f"{idyll.title} ({idyll.folder})"


def report_doc(report: Report | Broken) -> Doc:
    if isinstance(report, Broken):
        return [(Strong("This idyll can't be read."), " ", str(report.error))]
    doc: list[Block] = [Heading(idyll_title(report.idyll))]
    for criterion, result in report:
        doc += [criterion_label(criterion, result), Group(verdict_doc(criterion, result))]
    return [*doc, *warnings(warnings_of(report)), f"{tally(report)} on {day_name(report.today)}."]


def usage_sentence(usage: Usage) -> str:
    if not usage.calls:
        return ""
    cached = ""
    if usage.cache_read:
        cached = f", {usage.cache_read:,} of them read from its cache, which counts as {usage.billed:,}"
    return f"The model used {plural(usage.total, 'token')} in {plural(usage.calls, 'call')}{cached}."


def tokens_data(usage: Usage) -> dict[str, int]:
    return {**asdict(usage), "total": usage.total, "billed": usage.billed}


def json_number(value: Decimal | None) -> int | float | None:
    """Return a value as JSON can hold it. A whole number has no decimal point."""
    if value is None:
        return None
    if value == value.to_integral_value():
        return int(value)
    return float(value)


def _pace_data(criterion: Criterion, result: Result) -> dict[str, Any]:
    if pace := result.pace:
        return {"rate": json_number(pace.rate), "projected": pace.arrives, "deadline": pace.deadline}
    return {"rate": None, "projected": None, "deadline": criterion.by}


def citation_data(citation: Citation) -> dict[str, Any]:
    end_line = citation.end or citation.line
    data = {"path": citation.path, "line": citation.line, "end_line": end_line, "quote": citation.quote}
    if citation.part:
        data["part"] = citation.part
    return data


def findings_data(flaws: Sequence[Flaw]) -> list[dict[str, Any]]:
    return [_finding_data(flaw) for flaw in flaws]


def _finding_data(flaw: Flaw) -> dict[str, Any]:
    place = dict.fromkeys(("path", "line", "end_line", "quote"))
    if flaw.citation:
        place = citation_data(flaw.citation)
    return {"id": flaw.id, "kind": flaw.kind, "problem": flaw.problem, **place}


def result_data(criterion: Criterion, result: Result) -> dict[str, Any]:
    return {
        "id": criterion.id,
        "title": criterion.title,
        "line": criterion.line,
        "method": criterion.procedure.method,
        "verdict": result.verdict,
        "reason": result.reason,
        "transient": result.transient,
        "value": json_number(result.value),
        "unit": result.unit or None,
        "gap": json_number(result.gap),
        **_pace_data(criterion, result),
        "valid_until": result.valid_until,
        "explanation": result.explanation,
        "next": next_step(criterion, result),
        "evidence": [citation_data(citation) for citation in result.citations],
        "findings": findings_data(result.findings),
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
    """Return what `verify --json` prints. The reference shows the next paragraphs.

    `verify`, like the action's `report`, gives `today` and `idylls`. Each idyll has `path`, `title`, `warnings` and
    `criteria`, and `error` if it can't be read.

    A criterion has `id`, `title`, `line`, `method` (`measure`, `run`, `ask`, `idyll` or `judge`), `verdict`, `reason`,
    `transient`, `explanation` and `next`. Its `value`, `unit`, `gap`, `rate` (a week), `projected`, `deadline` and
    `valid_until` are null where there is none.

    Each citation in its `evidence` has `path` (from the repository's root), `line`, `end_line` and `quote`, and in a
    file without lines a `part`, such as `page 2`. Each of its `findings` has `id`, `kind` (`wrong`, `missing` or
    `unknown`), `problem` and a citation's keys, which are null if the words are gone.
    """
    first = next((report.today for report in reports if isinstance(report, Report)), today)
    return {"today": first, "idylls": [idyll_data(report) for report in reports]}
