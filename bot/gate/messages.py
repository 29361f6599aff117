"""What the gate found: the answer, what blocks, before and after, then what is only worth knowing."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bot.core.doc import Block, Doc, Group, Items, Line, Mark, Pre, Span, Strong, Table
from bot.core.idyll import Criterion
from bot.core.result import Result
from bot.core.text import one_line, plural
from bot.gate.findings import Finding, FindingKind, Gate, GateState
from bot.progress.comparison import Comparison, Move
from bot.render.report import evidence, headline, number

MOST_FINDINGS = 20
ANSWERS = {
    GateState.PASS: "The gate passes.",
    GateState.FAIL: "The gate fails.",
    GateState.PENDING: "The gate can't tell yet.",
}
MOVES = {Move.BETTER: "better", Move.UNCLEAR: "newly verifiable", Move.WORSE: "worse"}


def gate_doc(gate: Gate, aimed: Sequence[tuple[str, Comparison]] = ()) -> Doc:
    """`aimed` are the comparisons to show even if they didn't move."""
    doc: list[Block] = [(Strong(ANSWERS[gate.state]), " ", _moves(gate))]
    for finding in gate.blocking[:MOST_FINDINGS]:
        label = Strong(f"{finding.kind.capitalize()}.")
        doc += [(label, " ", _place(finding), finding.text), Group(_support(gate, finding))]
    rows = {(folder, c.criterion.id): c for folder, c in (*aimed, *gate.moves())}
    moved = [[_title(folder, c.criterion), cell(c.before), cell(c.after)] for (folder, _), c in rows.items()]
    reworded = [
        [_title(folder, row.criterion), cell(row.old), cell(row.new)]
        for folder, rewordings in gate.rewordings.items()
        for row in rewordings
    ]
    notes = [f"{_place(f)}{f.text} {f.next}".strip() for f in gate.findings if not f.blocking]
    doc += [
        Table(["Criterion", "Before", "After"], moved),
        Table(["Criterion", "Old wording", "New wording"], reworded),
    ]
    return [*doc, Strong("Worth knowing") if notes else "", Items(notes[:MOST_FINDINGS])]


def summary(gate: Gate) -> str:
    """One line, for a commit status."""
    deciding = gate.blocking or _deciding(gate)[:1]
    shown = deciding or gate.findings
    lead = "" if deciding else _moves(gate)
    first = shown[0].message.replace("`", "") if shown else ""
    more = f" (and {len(shown) - 1} more)" if len(shown) > 1 else ""
    return one_line(f"{lead} {first}", 140 - len(more)) + more


def _deciding(gate: Gate) -> list[Finding]:
    """What explains the state where nothing blocks, the most telling first."""
    kinds = [FindingKind.OVERRIDE, FindingKind.CONFLICT]
    if gate.state is GateState.PENDING:
        kinds += [FindingKind.UNREPORTED, FindingKind.FORK, FindingKind.PENDING]
    return [finding for kind in kinds for finding in gate.findings if finding.kind == kind]


def cell(result: Result | None) -> Line:
    return (Mark(result.verdict), " ", headline(result)) if result else "None"


def gate_data(gate: Gate) -> dict[str, Any]:
    return {
        "pass": gate.state is GateState.PASS,
        "state": gate.state,
        "findings": [
            {
                "kind": f.kind,
                "blocking": f.blocking,
                "message": f"{f.text} {f.next}".strip(),
                "path": f.path or None,
                "idyll": f.idyll,
                "id": f.criterion or None,
            }
            for f in gate.findings
        ],
        "changes": [_row(folder, c.criterion, c.before, c.after, move=c.move) for folder, c in gate.moves()],
        "reworded": [_row(folder, r.criterion, r.old, r.new) for folder, rows in gate.rewordings.items() for r in rows],
    }


def _row(folder: str, criterion: Criterion, before: Result | None, after: Result | None, **more: str) -> dict[str, Any]:
    values = {"before_value": before and number(before.value), "after_value": after and number(after.value)}
    verdicts = {"before": before and before.verdict, "after": after and after.verdict}
    return {"id": criterion.id, **verdicts, **values, **more, "idyll": folder}


def _moves(gate: Gate) -> str:
    counts = Counter(comparison.move for _, comparison in gate.moves())
    if not counts:
        return "No verdict moves." if gate.state is GateState.PASS else ""
    (move, count), *rest = sorted(counts.items())
    lead = f"{plural(count, 'criterion is', 'criteria are')} {MOVES[move]}"
    return ", ".join([lead, *(f"{count} {MOVES[move]}" for move, count in rest)]) + "."


def _support(gate: Gate, finding: Finding) -> Doc:
    doc: list[Block] = []
    comparison = gate.comparison(finding.idyll, finding.criterion)
    if comparison and not comparison.criterion.hidden:
        doc += [evidence(comparison.after.citations, 3), Pre(comparison.after.output)]
    if finding.next:
        doc.append((Strong("Next:"), " ", finding.next))
    return doc


def _place(finding: Finding) -> str:
    return f"In `{finding.idyll}`: " if finding.idyll != "." and finding.criterion else ""


def _title(folder: str, criterion: Criterion) -> tuple[Span, ...]:
    return (criterion.title,) if folder == "." else (criterion.title, f" (`{folder}`)")
