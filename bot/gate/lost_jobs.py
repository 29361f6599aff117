"""Notices that a gate's `measure` jobs bring nothing back.

No round hears of a job that failed or was cancelled. It only finds that it must order the same commands once more.
"""

from dataclasses import replace

from bot.core.text import digest
from bot.gate import pull_messages
from bot.gate.findings import FindingKind, Gate
from bot.gate.schedule import GateRow, GateSubject
from bot.sync.context import Context


def with_wait(context: Context, subject: GateSubject, gate: Gate, row: GateRow) -> GateRow:
    """Return the row with what its gate now waits for, and for how long it has. A fork's jobs aren't ours to order."""
    if not gate.waiting or subject.fork:
        return replace(row, ordered="", times_ordered=0, lost_since=None)
    orders = [order for order in context.measurements.orders if {subject.base, subject.head}.issuperset(order.commits)]
    ordered = digest(*sorted(order.key for order in orders))
    if ordered != row.ordered:
        return replace(row, ordered=ordered, times_ordered=1)
    row = replace(row, times_ordered=row.times_ordered + 1)
    if row.lost and not row.lost_since:
        return replace(row, lost_since=context.now)
    return row


def as_lost(gate: Gate) -> Gate:
    """Return the gate, saying of each criterion that is still to be measured that its job was lost."""
    findings = []
    for finding in gate.findings:
        if finding.kind is FindingKind.PENDING and finding.criterion:
            findings.append(pull_messages.lost_job(finding))
        else:
            findings.append(finding)
    return replace(gate, findings=tuple(findings))
