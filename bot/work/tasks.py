"""One task for each gap, in the order of the criteria."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Nested
from bot.core.result import Reason, Result, Verdict
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import digest
from bot.progress.aim import Aim
from bot.progress.progress import Progress
from bot.verify.question import QuestionLevel, questions
from bot.work.brief import Brief, Gap, brief_of
from bot.work.editions import edition_of, old_gap_edition

NOISE = Decimal("0.02")
"""A gap that moves by less than this share of the value hasn't changed."""
SWING = {"measure": Decimal(1), "run": Decimal("0.2")}
"""Nor has one that moves by less than this share of itself. Records swing from day to day, and commands hardly."""


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    brief: Brief
    personal: bool = False
    """Only a person can move it."""
    paused: bool = False
    kind: str = ""
    """Names the gap, apart from its size."""
    size: Decimal = Decimal(0)
    noise: Decimal = Decimal(0)
    edition: str = ""
    """Names all that its text rests on, apart from the day."""
    old_edition: str = ""
    """The same, as an issue from version 0.1.0 may have it."""

    @property
    def key(self) -> str:
        return Aim(self.brief.folder, self.id).task

    @property
    def basis(self) -> str:
        return f"{self.kind}_{self.size}_{self.edition}"

    def same_gap(self, basis: str) -> bool:
        """Sizes are compared, not rounded, so a number that wobbles round a boundary changes nothing."""
        with suppress(ValueError, ArithmeticError):
            kind, size, _ = basis.split("_")
            swing = SWING.get(self.brief.gap.method, 0) if self.brief.gap else 0
            return kind == self.kind and abs(self.size - Decimal(size)) <= max(self.noise, Decimal(size) * swing)
        return False

    def same_text(self, basis: str) -> bool:
        return self.same_gap(basis) and basis.rpartition("_")[2] in (self.edition, self.old_edition)


def tasks_of(progress: Progress, snapshot: Snapshot) -> list[Task]:
    """A hidden criterion has none, and a nested idyll has its own."""
    open = (question.criterion for question in questions(progress.report))
    return [task_for(c, progress, snapshot) for c in open if not c.hidden and not isinstance(c.procedure, Nested)]


def task_for(criterion: Criterion, progress: Progress, snapshot: Snapshot) -> Task:
    """Raises IdyllError, saying why, if the criterion has no task."""
    idyll, name = progress.idyll, f"`{criterion.id}`"
    result = progress.report.results[criterion.id]
    gap = Gap.of(criterion, result)
    if result.satisfied:
        raise IdyllError(f"{name} is satisfied, so there is nothing to do for it.")
    if isinstance(criterion.procedure, Nested):
        raise IdyllError(f"{name} is another idyll, with its own tasks. Add `--in /{criterion.procedure.folder}`.")
    if result.transient:
        raise IdyllError(f"{name} has no verdict just now. {result.explanation} Try again when it has one.")
    brief = brief_of(Scope(idyll, snapshot, progress.report.today), gap, progress.attempts)
    measuring, paused = result.verdict is Verdict.NOT_VERIFIABLE, criterion.id in progress.stalls
    place = "" if idyll.folder == "." else f" ({idyll.folder})"
    evidence = _evidence(result, snapshot)
    return Task(
        criterion.id,
        f"{'Measure' if measuring else 'Task'}: {criterion.title}{place}",
        brief,
        personal=_personal(idyll, criterion, result, gap.rung),
        paused=paused,
        kind=digest(criterion.fingerprint, int(gap.rung)),
        size=result.gap or Decimal(0),
        noise=abs(result.value or Decimal(0)) * NOISE,
        edition=edition_of(brief, paused, *evidence),
        old_edition=old_gap_edition(brief, paused, *evidence),
    )


def _personal(idyll: Idyll, criterion: Criterion, result: Result, rung: QuestionLevel) -> bool:
    """Whether it takes an answer, a record or a change to the goal, none of which a worker may give."""
    if criterion.procedure.method == "run":
        return False
    if criterion.procedure.method != "judge" or (
        rung is QuestionLevel.MEASURE and result.reason is not Reason.NO_EVIDENCE
    ):
        return True
    named = [paths.resolve(idyll.folder, paths.split_section(source)[0]) for source in criterion.sources]
    evidence = result.inputs or named
    return bool(evidence) and all(paths.inside(path, idyll.path(paths.CONTACT)) for path in evidence)


def _evidence(result: Result, snapshot: Snapshot) -> list[str]:
    """Without the digits in a command's output, which are mostly timings."""
    files = [snapshot.files[path].digest for path in sorted(result.inputs) if path in snapshot]
    return [str(result.reason), re.sub(r"[\d.]+", "", result.output), *(files or [str(result.output and result.value)])]
