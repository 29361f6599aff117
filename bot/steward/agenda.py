"""Works out what is to be done about an idyll: the next step, and what waits for its owner."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.core import paths
from bot.core.doc import Line, Ref
from bot.core.errors import IdyllError
from bot.core.github import Pull
from bot.core.result import Reason
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.gate.findings import GateState
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.progress.attempts import Grade
from bot.progress.next_step import WRITE_CRITERIA, first_gap_step, gap_step
from bot.progress.opening import Agenda, agenda_with
from bot.progress.progress import Progress
from bot.steward.sharpen_proposal import branch_of
from bot.steward.starter import lacks_criteria
from bot.sync.context import Context
from bot.sync.ledger import Ledger
from bot.sync.markers import Marker
from bot.threads.overview import read_overview
from bot.threads.status_sections import wait_lines
from bot.work.order import all_tasks
from bot.work.planned_files import planned_files
from bot.work.tasks import Task
from bot.work.unasked import keys_in
from bot.work.work_state import work_state_of

Passing = Sequence[tuple[Pull, GateRow]]
"""Pull requests that pass the gate, each with what the gate found."""
Offered = Mapping[str, Pull]
"""The same, by the key of each task that they work on."""


def agenda_in_round(context: Context, progress: Progress) -> Agenda:
    passing = passing_pulls(context.branches.pulls, context.ledger, progress.idyll.folder)
    offered = {key: pull for pull, _ in passing for key in keys_in(context, pull)}
    agenda = agenda_of(progress, planned_files(context), passing, offered)
    return replace(agenda, work=work_state_of(context.ledger, progress.idyll).sentence)


def agenda_of(progress: Progress, snapshot: Snapshot, passing: Passing = (), offered: Offered | None = None) -> Agenda:
    waiting = [_merge_line(pull) for pull, _ in passing]
    if paths.has_threads_or_inbox(snapshot, progress.idyll.folder):
        waiting += wait_lines(read_overview(snapshot, progress.idyll.folder), progress.report.today)
    return agenda_with(progress, _first_step(progress, snapshot, passing, offered or {}), waiting)


def passing_pulls(pulls: Sequence[Pull], ledger: Ledger, folder: str) -> Passing:
    """Return an idyll's pull requests that need only a merge, the oldest first. The standing one is not among them."""
    if not pulls:
        return []
    rows = ledger.table(GATES_TABLE, GateRow)
    passing = []
    for pull in sorted(pulls, key=lambda pull: pull.number):
        row = rows.get(str(pull.number))
        passes = row and row.head == pull.head and row.state == GateState.PASS
        if row and passes and not pull.draft and _belongs(pull, row, folder):
            passing.append((pull, row))
    return passing


def _belongs(pull: Pull, row: GateRow, folder: str) -> bool:
    """Return whether a pull request aims at a criterion of this idyll, or is the bot's own for it."""
    if row.grades:
        return any(Marker(task_key).folder == folder for task_key in row.grades)
    if pull.fork or not pull.branch.startswith("idyll/") or pull.branch == paths.STATE_BRANCH:
        return False
    verb = pull.branch.split("/")[1]
    of_any_idyll = (paths.INBOX_BRANCH, paths.WORK_BRANCHES)  # These names hold no folder.
    return pull.branch.startswith((*of_any_idyll, paths.proposal_branch(verb, "", folder)))


def _first_step(progress: Progress, snapshot: Snapshot, passing: Passing, offered: Offered) -> Line:
    """Return the first item of the queue in plain words. A gap may have no task, as that of a nested idyll has none."""
    task = _first_task(progress, snapshot)
    if lacks_criteria(progress.idyll) and not (task and task.brief.topic):
        draft = branch_of(None, progress.idyll)
        return next((_merge_line(pull) for pull, _ in passing if pull.branch == draft), WRITE_CRITERIA)
    if not task:
        return first_gap_step(progress)
    if task.brief.topic and task.key in offered:
        return _merge_line(offered[task.key])
    for pull, row in passing:
        if task.key in row.grades and row.grades[task.key][0] == Grade.WORKED:
            return _merge_line(pull)
    if criterion := progress.idyll.get(task.id):
        return gap_step(criterion, progress, workable=not task.personal and progress.idyll.settings.steward != "work")
    subject = task.title.partition(": ")[2]
    return f"{subject.rstrip('.')}."


def _first_task(progress: Progress, snapshot: Snapshot) -> Task | None:
    """Return the first task that can be done now. One that is paused, or only lacks a model key, comes after those."""
    unjudged = {criterion.id for criterion, result in progress.report if result.reason is Reason.NO_KEY}
    with suppress(IdyllError):  # The status names a file that can't be read, so it must still be written.
        return min(all_tasks(progress, snapshot), key=lambda task: (task.paused, task.id in unjudged), default=None)
    return None


def _merge_line(pull: Pull) -> Line:
    title = one_line(pull.title, 100).rstrip(".")
    return "Merge or close ", Ref(pull.number), f", “{title}”. It passes the gate."
