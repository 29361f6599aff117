"""One round. It reads Git and GitHub, works out what should exist, and writes the difference."""

from collections.abc import Callable, Sequence

from bot.core import paths
from bot.core.idyll import Broken
from bot.core.result import Report
from bot.core.snapshot import Changes
from bot.gate.closed_pulls import grade_closed_pulls
from bot.gate.offered_locks import offer_locks
from bot.gate.step import gate_own_pulls, gate_peoples_pulls
from bot.rounds.state_pull import propose_state
from bot.rounds.status_issue import update_status_issues
from bot.steward.first_criteria import propose_first_criteria
from bot.steward.speak import speak
from bot.steward.step import hear_words, think_ahead
from bot.steward.unasked import drafts_of
from bot.sync.branch_checks import post_branch_checks
from bot.sync.checks import post_checks
from bot.sync.context import Context
from bot.sync.recording import offer_waiting_records
from bot.sync.step import answer_commands
from bot.sync.verified import Verified, checked_for_writing, progress_of
from bot.sync.writer import count_writes
from bot.threads.step import follow_failed_checks, follow_threads
from bot.work.closed_tasks import mark_closed_tasks_done
from bot.work.sources.step import refresh_sources
from bot.work.step import collect_jobs, queue_unasked_jobs, report_jobs, work_unattended
from bot.work.task_issues import update_task_issues


def close_duplicate_issues(context: Context) -> None:
    with context.writer.recording_failures():
        context.issues.close_duplicates(context.writer)


def offer_inbox(context: Context) -> None:
    if context.github.connected:
        with context.writer.recording_failures():
            offer_waiting_records(context.branches)


def verify_default_branch(context: Context) -> None:
    """Check every criterion, and add the verdicts that changed to the ledger."""
    base = context.base
    state = context.branches.state_of(paths.STATE_BRANCH)
    idylls = [checked_for_writing(idyll, base, state) for idyll in context.find_idylls(base)]
    checked = context.verifier.verify_all(idylls, base)
    reports = [report for report in checked if isinstance(report, Report)]
    broken = [report for report in checked if isinstance(report, Broken)]
    library = context.verifier.library
    all_progress = progress_of(
        reports, base, library, context.ledger, context.repository, state.pending, context.github.connected
    )
    for progress in all_progress:
        context.ledger.add_verdicts(progress.new_verdicts)
    drafts: Changes = {}
    if any(report.idyll.settings.steward != "off" for report in reports):
        drafts = drafts_of(context, state)
    context.verified = Verified(base, all_progress, broken, state, drafts)


def advance_cursor(context: Context) -> None:
    """Note how far this round has read. Only a round that reaches this step may skip anything for the next."""
    if context.github.connected:
        context.cursor.advance()
        context.ledger.stage(*context.issues.ledger_rows())


# GitHub limits a round's writes, so they go to commands first, then to gates, then to the rest.
STEPS: tuple[Callable[[Context], None], ...] = (
    answer_commands,
    close_duplicate_issues,
    grade_closed_pulls,
    follow_threads,  # before the verdicts, which must follow from what a reaction commits
    mark_closed_tasks_done,
    hear_words,
    refresh_sources,  # before the verdicts, which must follow from what it commits
    verify_default_branch,
    collect_jobs,  # before the gates, so that a new candidate is gated at once
    think_ahead,  # before the jobs, which follow its plan
    queue_unasked_jobs,
    gate_peoples_pulls,
    work_unattended,  # after the gates, by which it goes, and before the state, which tells what it did
    post_checks,
    offer_inbox,
    offer_locks,
    propose_first_criteria,
    propose_state,
    gate_own_pulls,  # before the status, which lists those that pass
    update_status_issues,
    speak,
    update_task_issues,
    report_jobs,
    follow_failed_checks,  # after the gates, so that a thread hears at once of a check that this round failed
    post_branch_checks,  # last, so that drafts get only the writes and the budget that are left
    advance_cursor,
)


STEWARDS_STEPS = (hear_words, verify_default_branch, think_ahead, propose_state)
"""What `idyll steward` runs."""


def run_round(context: Context, steps: Sequence[Callable[[Context], None]] = STEPS) -> None:
    """Run every step. The ledger is saved even if one fails, so that what was paid for is kept."""
    try:
        for step in steps:
            step(context)
    finally:
        _save_ledger(context)


def _save_ledger(context: Context) -> None:
    if context.github.connected:
        context.ledger.stage(*context.measurements.ledger_rows())
        context.ledger.spend(context.now.date(), context.verifier.judge.model_client.usage.billed)
        count_writes(context.writer, context.ledger, context.now)
    with context.writer.recording_failures():
        context.reconciler.save_ledger()
