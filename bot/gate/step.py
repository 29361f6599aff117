"""The gate's steps in a round: they gate the pull requests that are due, and the merge queue."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from bot.core.effects import Check, SetRow
from bot.core.paths import STATE_BRANCH
from bot.core.repository import Interrupted, Refused
from bot.gate.findings import Gate
from bot.gate.moving_base import gates_to_show
from bot.gate.publish import plan_effects
from bot.gate.schedule import GATES_TABLE, MAX_NEW_PER_ROUND, GateRow, GateSubject, awaited, stale, unseen
from bot.gate.subjects import merge_queue, open_pulls
from bot.sync.context import Context


def gate_peoples_pulls(context: Context) -> None:
    """Gate everything that is due but the standing pull request, which this round may yet rebuild."""
    with context.writer.recording_failures():
        subjects = [*merge_queue(context), *open_pulls(context)]
        rows = _rows(context)
        _forget_closed(context, rows, subjects)
        subjects = [subject for subject in subjects if subject.branch != STATE_BRANCH]
        new = unseen(subjects, rows)
        measured = awaited(subjects, rows, cache(context.github.artifact_names), context.measurements.only_publishing)
        due = [*measured[:MAX_NEW_PER_ROUND], *new[:MAX_NEW_PER_ROUND]]
        if len(new) > MAX_NEW_PER_ROUND:
            context.left_work = True
        elif not context.measurements.only_publishing:
            due += _stale(context, subjects, rows)
        _gate_all(context, due)


def gate_own_pulls(context: Context) -> None:
    """Gate the pull requests that the bot has just written, since they start no workflow."""
    with context.writer.recording_failures():
        rows = _rows(context)
        ours = [subject for subject in open_pulls(context) if subject.branch.startswith("idyll/")]
        standing = [subject for subject in ours if subject.branch == STATE_BRANCH]
        measured = awaited(standing, rows, artifact_names=set, has_outcomes=context.measurements.only_publishing)
        again = [*measured, *_stale(context, standing, rows)]
        _gate_all(context, [*unseen(ours, rows)[:MAX_NEW_PER_ROUND], *again])


def _rows(context: Context) -> dict[str, GateRow]:
    return context.ledger.table(GATES_TABLE, GateRow)


def _stale(context: Context, subjects: Sequence[GateSubject], rows: dict[str, GateRow]) -> list[GateSubject]:
    return stale(subjects, rows, context.now, has_key=context.verifier.judge.model_client.available)


def _forget_closed(context: Context, rows: dict[str, GateRow], subjects: Sequence[GateSubject]) -> None:
    """Drop the rows of what is no longer open. One that holds grades stays until they are recorded."""
    for key in rows.keys() - {subject.key for subject in subjects}:
        if not rows[key].grades:
            context.ledger.stage(SetRow(GATES_TABLE, key, None, lazy=True))


def _gate_all(context: Context, due: Sequence[GateSubject]) -> None:
    if context.measurements.runs_here:
        due = [subject for subject in due if not any(twin.trunk for twin in (subject, *subject.twins))]
    with suppress(Interrupted):  # Then each is fetched alone, and only the one at fault waits.
        context.repository.fetch(commits=[subject.head for subject in due])
    for subject in dict.fromkeys(due):
        with context.writer.recording_failures():
            context.writer.check_allowance()
            context.repository.fetch(commits=[subject.head])
            for compared, gate in gates_to_show(context, subject, _rows(context).get(subject.key)):
                _show(context, compared, gate)


def _show(context: Context, subject: GateSubject, gate: Gate) -> None:
    """Post a gate's answer and remember it. Check runs that the token may not post are tried again at its next look."""
    refused = False
    for effect in plan_effects(context, subject, gate, _rows(context).get(subject.key)):
        try:
            context.reconciler.apply(effect)
        except Refused as error:
            if not isinstance(effect, Check):
                raise
            context.writer.refuse(str(error))
            refused = True
    if refused:
        context.ledger.stage(SetRow(GATES_TABLE, subject.key, replace(_rows(context)[subject.key], said="")))
