"""Shows what the gate found: as a comment, as one line for a commit status, and as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bot.core.doc import Block, Doc, Group, Items, Line, Mark, Pre, Span, Strong, Table
from bot.core.idyll import Criterion
from bot.core.result import Result
from bot.core.text import one_line, plural
from bot.gate.findings import Finding, FindingKind, Gate, GateState
from bot.progress.comparison import Comparison, Move
from bot.render.report import evidence, headline, json_number

MAX_FINDINGS = 20
MAX_STATUS_CHARS = 140
ANSWERS = {
    GateState.PASS: "The gate passes.",
    GateState.FAIL: "The gate fails.",
    GateState.PENDING: "The gate can't tell yet.",
}
MOVES = {Move.BETTER: "better", Move.UNCLEAR: "newly verifiable", Move.WORSE: "worse"}


def gate_doc(gate: Gate, aimed: Sequence[tuple[str, Comparison]] = ()) -> Doc:
    """Give the answer, what blocks, the results before and after, and then what is only worth knowing.

    The comparisons in `aimed` are shown even if they didn't move.
    """
    doc: list[Block] = [(Strong(ANSWERS[gate.state]), " ", _count_moves(gate))]
    for finding in gate.blocking[:MAX_FINDINGS]:
        label = Strong(f"{finding.kind.capitalize()}.")
        doc.append((label, " ", _idyll_prefix(finding), finding.text))
        doc.append(Group(_evidence_and_advice(gate, finding)))

    moved = {
        (folder, comparison.criterion.id): _table_row(folder, comparison.criterion, comparison.before, comparison.after)
        for folder, comparison in (*aimed, *gate.moves())
    }
    reworded = [
        _table_row(folder, rewording.criterion, rewording.old, rewording.new)
        for folder, rewording in gate.all_rewordings()
    ]
    doc.append(Table(["Criterion", "Before", "After"], list(moved.values())))
    doc.append(Table(["Criterion", "Old wording", "New wording"], reworded))

    notes = [_note(finding) for finding in gate.findings if not finding.blocking]
    heading: Block = ""
    if notes:
        heading = Strong("Worth knowing")
    return [*doc, heading, Items(notes[:MAX_FINDINGS])]


def status_line(gate: Gate) -> str:
    """Return the description of the commit status."""
    findings: Sequence[Finding] = gate.blocking or _explaining_state(gate)[:1]
    line = ""
    if not findings:
        line = _count_moves(gate)
        findings = gate.findings
    if findings:
        line += " " + findings[0].message.replace("`", "")
    more = ""
    if len(findings) > 1:
        more = f" (and {len(findings) - 1} more)"
    return one_line(line, MAX_STATUS_CHARS - len(more)) + more


def gate_data(gate: Gate) -> dict[str, Any]:
    """Return what `--json` prints."""
    return {
        "pass": gate.state is GateState.PASS,
        "state": gate.state,
        "findings": [_finding_data(finding) for finding in gate.findings],
        "changes": [
            _results_data(folder, comparison.criterion, comparison.before, comparison.after, move=comparison.move)
            for folder, comparison in gate.moves()
        ],
        "reworded": [
            _results_data(folder, rewording.criterion, rewording.old, rewording.new)
            for folder, rewording in gate.all_rewordings()
        ],
    }


def _finding_data(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "blocking": finding.blocking,
        "message": f"{finding.text} {finding.advice}".strip(),
        "path": finding.path or None,
        "idyll": finding.idyll,
        "id": finding.criterion or None,
    }


def _results_data(
    folder: str, criterion: Criterion, before: Result | None, after: Result | None, **more: str
) -> dict[str, Any]:
    return {
        "id": criterion.id,
        "before": before and before.verdict,
        "after": after and after.verdict,
        "before_value": before and json_number(before.value),
        "after_value": after and json_number(after.value),
        **more,
        "idyll": folder,
    }


def _explaining_state(gate: Gate) -> list[Finding]:
    """Return the findings that explain the state when nothing blocks, the most telling first."""
    kinds = [FindingKind.OVERRIDE, FindingKind.CONFLICT]
    if gate.state is GateState.PENDING:
        kinds += [FindingKind.UNREPORTED, FindingKind.FORK, FindingKind.PENDING]
    return [finding for kind in kinds for finding in gate.findings if finding.kind == kind]


def _count_moves(gate: Gate) -> str:
    """Return a sentence such as '2 criteria are better, 1 worse.'"""
    counts = Counter(comparison.move for _, comparison in gate.moves())
    if not counts:
        if gate.state is GateState.PASS:
            return "No verdict moves."
        return ""
    first, *others = sorted(counts)
    parts = [f"{plural(counts[first], 'criterion is', 'criteria are')} {MOVES[first]}"]
    parts += [f"{counts[move]} {MOVES[move]}" for move in others]
    return ", ".join(parts) + "."


def _evidence_and_advice(gate: Gate, finding: Finding) -> Doc:
    doc: list[Block] = []
    comparison = gate.comparison(finding.idyll, finding.criterion)
    if comparison and not comparison.criterion.hidden:
        doc += [evidence(comparison.after.citations, 3), Pre(comparison.after.output)]
    if finding.advice:
        doc.append((Strong("Next:"), " ", finding.advice))
    return doc


def _note(finding: Finding) -> str:
    return f"{_idyll_prefix(finding)}{finding.text} {finding.advice}".strip()


def _idyll_prefix(finding: Finding) -> str:
    if finding.idyll != "." and finding.criterion:
        return f"In `{finding.idyll}`: "
    return ""


def _table_row(folder: str, criterion: Criterion, before: Result | None, after: Result | None) -> list[Line]:
    title: tuple[Span, ...] = (criterion.title,)
    if folder != ".":
        title = (criterion.title, f" (`{folder}`)")
    return [title, _result_cell(before), _result_cell(after)]


def _result_cell(result: Result | None) -> Line:
    if not result:
        return "None"
    return (Mark(result.verdict), " ", headline(result))
