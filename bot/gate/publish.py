"""What a candidate's head should show: the `idyll/gate` status, one comment and the check runs."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Literal

from bot.core.effects import Check, Effect, EnsureComment, GateStatus, SetRow
from bot.core.paths import STATE_BRANCH
from bot.core.text import Plain, digest
from bot.gate.findings import FindingKind, Gate, GateState
from bot.gate.grading import grade_candidate
from bot.gate.messages import gate_doc, summary
from bot.gate.pull_messages import UNCHECKED
from bot.gate.schedule import TABLE, GateRow, GateSubject
from bot.progress.aim import Aim
from bot.progress.attempts import Grade
from bot.progress.comparison import Comparison
from bot.render.markdown import Links, markdown
from bot.sync.checks import criterion_check
from bot.sync.context import Context

NOTE = "gate"
STATES: dict[GateState, Literal["success", "failure", "pending"]] = {
    GateState.PASS: "success",
    GateState.FAIL: "failure",
    GateState.PENDING: "pending",
}


def candidate(context: Context, entrant: GateSubject, gate: Gate, old: GateRow | None, now: datetime) -> list[Effect]:
    """The ledger's row comes last, so a round that is cut off before it does the rest again."""
    same = old if old and old.asked == entrant.asked else None
    row = replace(same or GateRow(entrant.head, entrant.asked, entrant.base, now, GateState.PENDING), base=entrant.base)
    troubled = gate.has(FindingKind.OUTAGE) or gate.has(FindingKind.UNREPORTED)
    row, effects = replace(row, waiting=gate.waiting, outages=row.outages + 1 if troubled else 0), list[Effect]()
    # When only the base has moved, the last answer stands until the new one is in.
    if not (gate.waiting and gate.state is GateState.PENDING and row.state != GateState.PENDING):
        effects, row = _shown(context, entrant, gate, replace(row, commented=bool(old and old.commented)))
    if same and row == same and same.when.date() == now.date():
        return []
    return [*([] if same and same.said == row.said else effects), SetRow(TABLE, entrant.key, replace(row, when=now))]


def _shown(context: Context, entrant: GateSubject, gate: Gate, row: GateRow) -> tuple[list[Effect], GateRow]:
    effects: list[Effect] = [GateStatus(entrant.head, STATES[gate.state], summary(gate))]
    if (pull := entrant.pull) and entrant.branch != STATE_BRANCH:
        aimed = list(_aimed(context, entrant, gate))
        wanted = bool(gate.blocking or (not gate.waiting and (aimed or gate.rewordings or any(gate.moves()))))
        checks = (
            [] if gate.waiting or gate.has(FindingKind.CONFLICT) else list(_checks(context, entrant, gate, row.checked))
        )
        grades = {aim.task: _grade(gate, aim, aimed, row) for aim in entrant.aims}
        row = replace(row, commented=row.commented or wanted, checked=row.checked or bool(checks), grades=grades)
        # A new head is searched once for a comment that the ledger doesn't know of.
        note = EnsureComment(pull.number, NOTE, gate_doc(gate, aimed), wanted, entrant.head)
        if row.commented or not row.said:
            effects.append(note)
        effects += checks
    said = digest(*(_as_posted(effect) for effect in effects if row.commented or not isinstance(effect, EnsureComment)))
    return effects, replace(row, state=gate.state, said=said)


def _as_posted(effect: Effect) -> Plain:
    """Return what a reader would see of an effect. Any other digest in the ledger only costs a second look."""
    match effect:
        case GateStatus():
            return effect.state, effect.description
        case EnsureComment():
            return markdown(effect.body, Links())
        case Check():
            return effect.name, effect.conclusion, effect.title
    return None


def _aimed(context: Context, entrant: GateSubject, gate: Gate) -> Iterator[tuple[str, Comparison]]:
    """Where the candidate leaves the evidence of its aim alone, the base's result stands on both sides."""
    ids = {(aim.folder, aim.id) for aim in entrant.aims}
    for report in (progress.report for progress in context.verified.progress):
        folder = report.idyll.folder
        for criterion, result in report:
            if (folder, criterion.id) in ids and not gate.has(FindingKind.CONFLICT):
                yield folder, gate.comparison(folder, criterion.id) or Comparison(criterion, result, result)


def _grade(gate: Gate, aim: Aim, aimed: list[tuple[str, Comparison]], row: GateRow) -> tuple[Grade, str]:
    found = next((c for folder, c in aimed if Aim(folder, c.criterion.id) == aim), None)
    if found and not (gate.waiting or found.before.transient or found.after.transient):
        return grade_candidate(gate, aim.folder, found)
    return row.grades.get(aim.task, (Grade.UNCLEAR, UNCHECKED))


def _checks(context: Context, entrant: GateSubject, gate: Gate, posted: bool) -> Iterator[Check]:
    involved = {aim.folder for aim in entrant.aims} | {folder for folder, _ in gate.moves()}
    for report in (progress.report for progress in context.verified.progress):
        idyll = report.idyll
        if idyll.folder in involved or idyll.settings.checks == "strict" or posted:
            for criterion, result in report:
                after = moved.after if (moved := gate.comparison(idyll.folder, criterion.id)) else result
                yield criterion_check(
                    entrant.head,
                    idyll,
                    criterion,
                    after,
                    gate.has(FindingKind.REGRESSION, idyll.folder, criterion.id),
                )
