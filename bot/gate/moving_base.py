"""Decides a gate although its base moves while its commands run.

An outcome belongs to one merge. If each round started again from the newest base, a busy repository's gates would wait
for ever. So a gate is finished on the base on which it began, and only then begun again on the newest.
"""

from dataclasses import replace

from bot.core.repository import reaches
from bot.gate.findings import Gate, GateState
from bot.gate.schedule import GateRow, GateSubject
from bot.gate.twins import gate_subject
from bot.sync.context import Context

MAX_ROUNDS_BEHIND = 8
"""After this many rounds an old base is given up, as its jobs may fail for a reason that a newer one has mended."""


def gates_to_show(context: Context, subject: GateSubject, row: GateRow | None) -> list[tuple[GateSubject, Gate]]:
    """Return the gates to show, in order. Each comes with the subject that names its base."""
    if not row or not _began_on_an_older_base(context, subject, row):
        return [(subject, gate_subject(context, subject))]
    begun = replace(subject, base=row.base, rounds_behind=row.rounds_behind + 1)
    older = gate_subject(context, begun)
    if older.waiting:
        return [(begun, older)]
    newest = gate_subject(context, subject)
    if newest.waiting and newest.state is GateState.PENDING:
        return [(begun, older), (subject, newest)]
    return [(subject, newest)]


def _began_on_an_older_base(context: Context, subject: GateSubject, row: GateRow) -> bool:
    """Return whether commands were ordered on an ancestor of the base. A fork's outcomes hold for any base."""
    if subject.fork or not row.waiting or row.asked != subject.asked:
        return False
    if row.base == subject.base or row.lost or row.rounds_behind >= MAX_ROUNDS_BEHIND:
        return False
    return reaches(context.repository, subject.base, row.base)
