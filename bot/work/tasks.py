"""Tasks, and the one that each gap gives."""

import re
from dataclasses import dataclass
from decimal import Decimal

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Nested
from bot.core.result import Reason, Result, Verdict, what_is_asked
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import Plain, digest
from bot.progress.aim import Aim
from bot.progress.progress import Progress
from bot.verify.question import QuestionLevel, is_finished, questions
from bot.work.brief import Brief, Gap, brief_of
from bot.work.editions import edition_of, old_gap_edition

STEP_PREFIX = "step-"
"""The start of the id of a task that a step of PLANS.md gives."""
NOISE = Decimal("0.02")
"""A gap that moves by less than this share of the value hasn't changed."""
SWING = {"measure": Decimal(1), "run": Decimal("0.2")}
"""A gap that moves by less than this share of itself hasn't changed. Records swing daily, and commands hardly do."""


@dataclass(frozen=True)
class Task:
    """A gap or a planned item, as something to do."""

    id: str
    title: str
    brief: Brief
    personal: bool = False
    """Whether only a person can do the task."""
    paused: bool = False
    """Whether the attempts at its criterion have stalled."""
    kind: str = ""
    """A digest of the gap, apart from its size."""
    size: Decimal = Decimal(0)
    noise: Decimal = Decimal(0)
    """How far the size may move and still count as unchanged."""
    edition: str = ""
    """A digest of all that the task's text rests on, apart from the day."""
    old_edition: str = ""
    """The edition, as an issue from version 0.1.0 may have it."""
    worker: str = ""
    """The name of the worker that a step of the plan asks for."""

    @property
    def key(self) -> str:
        """The key in the marker of the task's issue."""
        return Aim(self.brief.folder, self.id).task_key

    @property
    def criterion(self) -> str:
        """The id of the criterion that the task serves. It is empty if the brief has no gap."""
        return self.brief.criterion

    @property
    def is_step(self) -> bool:
        return bool(self.brief.topic) and self.id.startswith(STEP_PREFIX)

    @property
    def basis(self) -> str:
        """What the marker remembers of the task, so that a later round can tell whether it has changed."""
        return f"{self.kind}_{self.size}_{self.edition}"

    def same_gap(self, basis: str) -> bool:
        """Return whether a stored basis describes this gap.

        Sizes are compared, not rounded, so a number that wobbles round a boundary changes nothing.
        """
        swing = Decimal(0)
        if self.brief.gap:
            swing = SWING.get(self.brief.gap.method, swing)
        try:
            kind, size, _ = basis.split("_")
            old_size = Decimal(size)
            tolerance = max(self.noise, old_size * swing)
            return kind == self.kind and abs(self.size - old_size) <= tolerance
        except (ValueError, ArithmeticError):
            return False

    def same_text(self, basis: str) -> bool:
        """Return whether an issue that was written on this basis is still up to date."""
        edition = basis.rpartition("_")[2]
        return self.same_gap(basis) and edition in (self.edition, self.old_edition)


def tasks_of(progress: Progress, snapshot: Snapshot) -> list[Task]:
    """Return a task for each gap, in the criteria's order. A hidden criterion has none, and a nested idyll its own."""
    tasks = []
    for question in questions(progress.report):
        criterion = question.criterion
        if not criterion.hidden and not isinstance(criterion.procedure, Nested):
            tasks.append(task_for(criterion, progress, snapshot))
    return tasks


def task_for(criterion: Criterion, progress: Progress, snapshot: Snapshot) -> Task:
    """Return a criterion's task. If it has none, raise an IdyllError that says why."""
    idyll = progress.idyll
    result = progress.report.results[criterion.id]
    gap = Gap.of(criterion, result)
    _check_has_task(criterion, result)
    brief = brief_of(Scope(idyll, snapshot, progress.report.today), gap, progress.attempts)
    label = "Task"
    if result.verdict is Verdict.NOT_VERIFIABLE:
        label = "Measure"
    paused = criterion.id in progress.stalls
    evidence: tuple[Plain, ...] = (*_evidence_for_edition(result, snapshot), *what_is_asked(result.findings))
    return Task(
        criterion.id,
        task_title(label, criterion.title, idyll),
        brief,
        personal=_needs_a_person(idyll, criterion, result, gap.rung),
        paused=paused,
        kind=digest(criterion.fingerprint, int(gap.rung)),
        size=_size_of_gap(criterion, result),
        noise=max(abs(result.value or Decimal(0)) * NOISE, result.noise or Decimal(0)),
        edition=edition_of(brief, paused, *evidence),
        old_edition=old_gap_edition(brief, paused, *evidence),
    )


def _size_of_gap(criterion: Criterion, result: Result) -> Decimal:
    """Return the gap's size. Where the target has no end, the value stands for it."""
    if criterion.open_ended:
        return abs(result.value or Decimal(0))
    return result.gap or Decimal(0)


def task_title(label: str, subject: str, idyll: Idyll) -> str:
    """Return a title like "Task: Tests pass (app)". The folder is left out for an idyll at the root."""
    if idyll.folder == ".":
        return f"{label}: {subject}"
    return f"{label}: {subject} ({idyll.folder})"


def _check_has_task(criterion: Criterion, result: Result) -> None:
    name = f"`{criterion.id}`"
    if is_finished(criterion, result):
        raise IdyllError(f"{name} is satisfied, so there is nothing to do for it.")
    if isinstance(criterion.procedure, Nested):
        raise IdyllError(f"{name} is another idyll, with its own tasks. Add `--in /{criterion.procedure.folder}`.")
    if result.transient:
        raise IdyllError(f"{name} has no verdict just now. {result.explanation} Try again when it has one.")


def _needs_a_person(idyll: Idyll, criterion: Criterion, result: Result, level: QuestionLevel) -> bool:
    """Return whether a gap takes an answer, a record or a change to the goal, none of which a worker may give."""
    if criterion.procedure.method == "run":
        return False
    if criterion.procedure.method != "judge":
        return True
    if level is QuestionLevel.MEASURE and result.reason is not Reason.NO_EVIDENCE:
        return True
    sources = [paths.resolve(idyll.folder, paths.split_section(source)[0]) for source in criterion.sources]
    evidence = result.inputs or sources
    return bool(evidence) and all(paths.inside(path, idyll.path(paths.CONTACT)) for path in evidence)


def _evidence_for_edition(result: Result, snapshot: Snapshot) -> list[str]:
    """Return what a result rests on. Leave out the digits in a command's output, which are mostly timings."""
    evidence = [str(result.reason), re.sub(r"[\d.]+", "", result.output)]
    if file_digests := [snapshot.files[path].digest for path in sorted(result.inputs) if path in snapshot]:
        return [*evidence, *file_digests]
    if result.output:
        return [*evidence, str(result.value)]
    return [*evidence, ""]
