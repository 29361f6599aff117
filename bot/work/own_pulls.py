"""The candidates that the steward has open, and what each needs before anything is added to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.effects import ClosePull, EnsureComment
from bot.core.github import Pull
from bot.core.repository import CrossesWorkflows
from bot.gate import pull_messages
from bot.gate.findings import GateState
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.progress.aim import Aim
from bot.progress.attempts import Grade
from bot.sync.context import Context
from bot.sync.descriptions import note_keys
from bot.work.candidates import WorkersPull, read_candidate
from bot.work.queue import LONGEST_WAIT, JobQueue
from bot.work.revisions import may_repair
from bot.work.tasks import STEP_PREFIX
from bot.work.unasked import keys_in


@dataclass(frozen=True)
class OwnPull:
    candidate: WorkersPull
    keys: frozenset[str]
    """The keys of the tasks that it works on."""
    gate: GateRow | None
    """What the gate found for its last commit, once no more is to be expected."""
    busy: bool
    """Whether a job is adding to it."""

    @property
    def passes(self) -> bool:
        return self.gate is not None and self.gate.state == GateState.PASS

    @property
    def fails(self) -> bool:
        return self.gate is not None and self.gate.state == GateState.FAIL

    @property
    def is_unmeasured(self) -> bool:
        return bool(self.gate and self.gate.unmeasured_since)

    @property
    def closes(self) -> tuple[str, ...]:
        """The keys of the gaps that merging it would close."""
        if self.gate and self.passes:
            return self.gate.closes
        return ()

    @property
    def has_steps(self) -> bool:
        return any(task_id.startswith(STEP_PREFIX) for task_id in self.candidate.task_ids)

    def is_held_for(self, task_key: str) -> bool:
        """Return whether the gate waits because it can't check a task's criterion, as under `checks: strict`."""
        return self.gate is not None and task_key in self.gate.held_for


def own_pulls(context: Context, folder: str) -> list[OwnPull]:
    """Return an idyll's, the oldest first. One that a person has committed to, or has reopened, is theirs."""
    busy_branches = {row.job.branch for row in JobQueue(context).rows()}
    found = []
    for pull in sorted(context.branches.pulls, key=lambda pull: pull.number):
        candidate = read_candidate(context.repository, pull, context.verified.sha)
        if not candidate or candidate.folder != folder or not candidate.is_stewards:
            continue
        if candidate.taken_over or pull_messages.why_given_up(note_keys(pull.body)):
            continue
        gate = final_gate(context, pull)
        found.append(OwnPull(candidate, frozenset(keys_in(context, pull)), gate, pull.branch in busy_branches))
    return found


def final_gate(context: Context, pull: Pull) -> GateRow | None:
    """Return what the gate found for a pull request's last commit, unless more is on its way."""
    gate = context.ledger.table(GATES_TABLE, GateRow).get(str(pull.number))
    if gate and gate.head == pull.head and (gate.lost or not gate.waiting):
        return gate
    return None


def bring_along(context: Context, own: OwnPull) -> bool:
    """Merge the base into a candidate whose idyll has moved, so that work can go on. Return whether it was seen to."""
    pull = own.candidate.pull
    base = context.verified.sha
    if not own.candidate.left_behind or own.busy or not context.repository.merge(pull.head, base):
        return False
    merged = context.repository.commit([pull.head, base], {}, "Follow the goal to its new folder", context.now)
    try:
        context.branches.put(pull.branch, merged)
    except CrossesWorkflows:
        give_up(context, pull.number, pull_messages.CONFLICTS)
    return True


def give_up_if_hopeless(context: Context, own: OwnPull) -> bool:
    """Close a candidate that can't be merged or does no good, and return whether it was. Its task is then done anew."""
    why = _why_hopeless(context, own)
    if why:
        give_up(context, own.candidate.pull.number, why)
    return bool(why)


def give_up(context: Context, number: int, why: str) -> None:
    note = [f"{pull_messages.GIVEN_UP[why]} Reopen it to take it over."]
    context.reconciler.apply(ClosePull(number, EnsureComment(number, why, note)))


def _why_hopeless(context: Context, own: OwnPull) -> str:
    """Return the key of the reason, or an empty string."""
    candidate = own.candidate
    if own.busy:
        return ""
    if not context.repository.merge(context.verified.sha, candidate.pull.head):
        return pull_messages.CONFLICTS
    if own.fails and not may_repair(context, candidate):
        return pull_messages.STILL_FAILS
    return why_useless(context, own.gate, [Aim(candidate.folder, task_id) for task_id in candidate.task_ids])


def why_useless(context: Context, gate: GateRow | None, tasks: Sequence[Aim]) -> str:
    """Return the key of the reason to close a candidate that doesn't fail, or an empty string."""
    if gate and gate.unmeasured_since and gate.unmeasured_since < context.now - LONGEST_WAIT:
        return pull_messages.UNMEASURED
    if not gate or gate.state != GateState.PASS:
        return ""
    grades = [gate.grades.get(task.task_key) for task in tasks]
    if all(grade and grade[0] == Grade.FAILED for grade in grades):
        return pull_messages.NO_GAIN
    return ""
