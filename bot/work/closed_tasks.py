"""Follow what became of a step or an item: it is done when its issue is closed or its candidate is merged."""

from collections.abc import Iterator
from datetime import date

from bot.core import paths
from bot.core.effects import Commit, SetRow
from bot.core.github import Pull
from bot.core.idyll import Idyll
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER
from bot.core.snapshot import Snapshot
from bot.gate.closed_pulls import why_closed
from bot.gate.feedback import in_short
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt, Grade
from bot.progress.trailers import finally_did, tasks_of_commits
from bot.sync.branches import CommitSignature
from bot.sync.context import Context
from bot.sync.recording import record
from bot.sync.verified import ATTEMPTS_TABLE, PendingAttempt, attempts_in
from bot.threads.inbox import DONE, Item
from bot.threads.overview import read_overview
from bot.threads.plans import PlanStep
from bot.work.listed_tasks import kind_of, task_id_of
from bot.work.planned_files import TICKS_TABLE, Tick, with_drafted_lists


def mark_closed_tasks_done(context: Context) -> None:
    """Mark as done each step, item and idea that is, and note each whose candidate was closed unmerged."""
    if not context.github.connected:
        return
    with context.retrying_from(context.cursor.since):
        proposed = _proposed_files(context)
        for idyll in context.idylls:
            if paths.has_threads_or_inbox(proposed, idyll.folder):
                overview = read_overview(proposed, idyll.folder)
                _follow(context, idyll, [*overview.steps, *overview.planned, *overview.open_ideas])
    for key, tick in context.ledger.table(TICKS_TABLE, Tick).items():
        with context.writer.recording_failures():
            _commit(context, tick)
            if not tick.marked_in(_proposed_files(context)):
                context.ledger.stage(SetRow(TICKS_TABLE, key, None))


def _proposed_files(context: Context) -> Snapshot:
    branches = context.branches
    return with_drafted_lists(context.base, branches.base, branches.state_of(paths.STATE_BRANCH), context.repository)


def _follow(context: Context, idyll: Idyll, lists: list[PlanStep | Item]) -> None:
    today = context.verifier.clock.local(idyll).date()
    ended = list(_closed_candidates(context, idyll.folder))
    for listed in lists:
        if isinstance(listed, PlanStep) and listed.done:
            continue
        aim = Aim(idyll.folder, task_id_of(listed))
        pulls = [pull for task_id, pull in ended if task_id == aim.id]
        if tick := _tick(context, idyll, listed, [pull for pull in pulls if pull.merge], today):
            if aim.task_key not in context.ledger.table(TICKS_TABLE, Tick):
                context.ledger.stage(SetRow(TICKS_TABLE, aim.task_key, tick))
            continue
        for pull in pulls:
            _note_attempt(context, aim, pull, today)


def _closed_candidates(context: Context, folder: str) -> Iterator[tuple[str, Pull]]:
    """Yield the lately closed candidates of an idyll's workers, once for each task that they worked on."""
    for pull in context.closed_pulls:
        is_new = pull.closed and pull.closed >= context.cursor.since
        if is_new and pull.by_a_worker:
            context.repository.fetch(commits=[pull.head])
            before = context.branches.base
            if pull.merge:
                before = f"{pull.merge}^"
            commits = context.repository.log(pull.head, exclude=context.repository.resolve(before) or pull.head)
            aims = dict.fromkeys(map(context.lineage.aim, tasks_of_commits(commits)))
            yield from ((aim.id, pull) for aim in aims if aim.folder == folder)


def _tick(context: Context, idyll: Idyll, listed: PlanStep | Item, merged: list[Pull], today: date) -> Tick | None:
    """Return the tick of a step or an item, if it is done."""
    task_id = task_id_of(listed)
    key = Aim(idyll.folder, task_id).task_key
    kind = kind_of(listed)
    closed = context.issues.closed.get(key)
    if closed and key not in context.issues.open and closed.basis.startswith(f"{kind}_"):
        number = closed.number
        by = f"closing issue {number}"
    elif merged:
        number = merged[0].number
        by = f"merging pull request {number}"
    else:
        return None
    # A fork's history may hold the same number for another issue, so the trailer names the item too.
    trailer = f"Idyll-Task: {number} ({kind}) {listed.id}"
    if context.branches.commit_with(trailer):  # It was marked once, and a person has opened it again.
        return None
    path = idyll.path(paths.PLANS)
    if isinstance(listed, Item):
        path = listed.path
    return Tick(path, task_id, today, by, trailer)


def _commit(context: Context, tick: Tick) -> None:
    branches = context.branches
    if branches.commit_with(tick.trailer, INBOX_BRANCH):
        return
    # A record builds on those that still wait on the inbox branch, so look it up there.
    if changes := tick.marked_in(branches.state_of(INBOX_BRANCH).start):
        commit = Commit(f"Mark a task of {tick.path} as {DONE}", changes)
        record(branches, commit, CommitSignature(RECORDER, trailer=tick.trailer))


def _note_attempt(context: Context, aim: Aim, pull: Pull, today: date) -> None:
    """Put a candidate that was closed unmerged on the record of its task, so that the next brief has it."""
    key = f"pr-{pull.number}-{aim.id}"
    row_key = f"{aim.folder}:{key}"
    written = {attempt.key for attempt in attempts_in(context.base, aim.folder, context.lineage)}
    if pull.merge or key in written or row_key in context.ledger.table(ATTEMPTS_TABLE, PendingAttempt):
        return
    note = why_closed(context, pull)
    gate = context.ledger.table(GATES_TABLE, GateRow).get(str(pull.number))
    if gate and (failure := in_short(gate.feedback)) not in note:
        note = f"{note} {failure}"
    what = finally_did(context.repository, pull.branch, pull.head, pull.title)
    attempt = Attempt(today, what, Grade.FAILED, note, aim.id, key)
    context.ledger.stage(SetRow(ATTEMPTS_TABLE, row_key, PendingAttempt(aim.folder, attempt)))
