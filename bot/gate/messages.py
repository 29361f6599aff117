"""Shows what the gate found: as a comment, as one line for a commit status, and as JSON."""

from collections.abc import Sequence
from typing import Any

from bot.core.doc import Block, Doc, Group, Items, Line, Mark, Pre, Span, Strong, Table
from bot.core.idyll import Criterion
from bot.core.result import Result, Verdict
from bot.core.text import listing, one_line
from bot.gate.findings import Finding, FindingKind, Gate, GateState
from bot.gate.flaw_messages import flaws_data, flaws_doc
from bot.gate.headline import answer, what_moved
from bot.progress.comparison import Comparison
from bot.render.report import evidence, headline, json_number, ratchet_headline

MAX_FINDINGS = 20
MAX_STATUS_CHARS = 140
STRICT_ADVICE = (
    "Under `checks: strict`, nothing passes unchecked. Mend the cause, or pass this commit with `idyll override`."
)


def gate_doc(gate: Gate, aimed: Sequence[tuple[str, Comparison]] = ()) -> Doc:
    """Give the answer, what blocks, the results before and after, and then what is only worth knowing.

    The comparisons in `aimed` are shown even if they didn't move.
    """
    doc: list[Block] = [(Strong(answer(gate)), " ", what_moved(gate))]
    for finding in gate.blocking[:MAX_FINDINGS]:
        label = Strong(f"{finding.kind.capitalize()}.")
        doc.append((label, " ", _idyll_prefix(finding), finding.text))
        doc.append(Group(_evidence_and_advice(gate, finding)))
    unchecked = [finding for finding in gate.findings if finding.unchecked][:MAX_FINDINGS]
    doc.append(Items([_note(finding) for finding in unchecked]))
    doc += [Pre(output) for output in _base_outputs(gate, unchecked)]
    if gate.held_unchecked:
        doc.append((Strong("Next:"), " ", STRICT_ADVICE))

    moved = {
        (folder, comparison.criterion.id): _moved_row(folder, comparison)
        for folder, comparison in (*aimed, *gate.moves())
    }
    reworded = [
        _table_row(folder, rewording.criterion, rewording.old, rewording.new)
        for folder, rewording in gate.all_rewordings()
    ]
    doc.append(Table(["Criterion", "Before", "After"], list(moved.values())))
    for _, comparison in gate.moves():
        doc += flaws_doc(comparison)
    doc.append(Table(["Criterion", "Old wording", "New wording"], reworded))

    notes = [_note(finding) for finding in gate.findings if not (finding.blocking or finding.unchecked)]
    heading: Block = ""
    if notes:
        heading = Strong("Worth knowing")
    return [*doc, heading, Items(notes[:MAX_FINDINGS])]


def status_line(gate: Gate) -> str:
    """Return the description of the commit status. It opens with what is unchecked, which is then never cut off."""
    findings: Sequence[Finding] = gate.blocking or _explaining_state(gate)[:1]
    parts = []
    if gate.unchecked:
        parts.append(one_line(f"Unchecked: {listing(gate.unchecked, most=3)}.", MAX_STATUS_CHARS // 2))
    if not findings:
        parts.append(what_moved(gate))
        findings = sorted(gate.findings, key=lambda finding: not finding.unchecked)
    if findings:
        parts.append(findings[0].message)
    more = ""
    if len(findings) > 1:
        more = f" (and {len(findings) - 1} more)"
    return one_line(" ".join(parts).replace("`", ""), MAX_STATUS_CHARS - len(more)) + more


def gate_data(gate: Gate) -> dict[str, Any]:
    """Return what `--json` prints. The reference shows the next paragraph.

    `gate` prints `pass`, `state` (`pass`, `fail` or `pending`) and the names of what is `unchecked`. Each of its
    `findings` has `kind`, `blocking`, `message`, `path`, `idyll` and `id`. Each criterion that is `reworded` has `id`,
    `idyll`, `before`, `after`, `before_value` and `after_value`. Each of the `changes` has those too, its `move`, and
    the judge's findings that are `resolved` and `added`.
    """
    return {
        "pass": gate.state is GateState.PASS,
        "state": gate.state,
        "unchecked": [name.replace("`", "") for name in gate.unchecked],
        "findings": [_finding_data(finding) for finding in gate.findings],
        "changes": [
            _results_data(folder, comparison.criterion, comparison.before, comparison.after, move=comparison.move)
            | flaws_data(comparison)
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


def _base_outputs(gate: Gate, findings: Sequence[Finding]) -> list[str]:
    """Return what the findings' commands printed on the base. A failed set-up's output is given once for them all.

    An open gap's output is left to its own task, or every change would be shown with errors that it didn't make.
    """
    outputs = []
    for finding in findings:
        comparison = gate.comparison(finding.idyll, finding.criterion)
        if comparison and not comparison.criterion.hidden and comparison.before.verdict is not Verdict.NOT_SATISFIED:
            outputs.append(comparison.before.output)
    return list(dict.fromkeys(outputs))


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


def _moved_row(folder: str, comparison: Comparison) -> list[Line]:
    """Return a comparison's row. A value that breaks its ratchet gets no tick, although it may meet its target."""
    title, before, after = _table_row(folder, comparison.criterion, comparison.before, comparison.after)
    if comparison.breaks_ratchet and not comparison.lost_verdict:
        after = (Mark(Verdict.NOT_SATISFIED), " ", ratchet_headline(comparison.criterion, comparison.after))
    return [title, before, after]


def _table_row(folder: str, criterion: Criterion, before: Result | None, after: Result | None) -> list[Line]:
    title: tuple[Span, ...] = (criterion.title,)
    if folder != ".":
        title = (criterion.title, f" (`{folder}`)")
    return [title, _result_cell(criterion, before), _result_cell(criterion, after)]


def _result_cell(criterion: Criterion, result: Result | None) -> Line:
    if not result:
        return "No such criterion"
    return (Mark(result.verdict), " ", headline(criterion, result))
