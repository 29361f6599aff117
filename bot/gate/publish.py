"""Plans what a candidate's head shows on GitHub: the `idyll/gate` status, one comment and the check runs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

from bot.core.effects import Check, Effect, EnsureComment, GateStatus, SetRow
from bot.core.github import Pull
from bot.core.idyll import Idyll
from bot.core.paths import STATE_BRANCH, WORK_BRANCHES
from bot.core.result import Report
from bot.core.text import Plain, digest
from bot.gate.feedback import worker_feedback, worse_criteria
from bot.gate.findings import FindingKind, Gate, GateState
from bot.gate.grading import NEVER_CHECKED, grade_candidate
from bot.gate.lost_jobs import as_lost, with_wait
from bot.gate.messages import gate_doc, status_line
from bot.gate.schedule import GATES_TABLE, GateRow, GateSubject
from bot.progress.aim import Aim
from bot.progress.attempts import Grade
from bot.progress.comparison import Comparison
from bot.render.markdown import Links, markdown
from bot.sync.branch_checks import was_checked
from bot.sync.checks import criterion_check
from bot.sync.context import Context
from bot.verify.question import is_finished

COMMENT_KEY = "gate"
COMMIT_STATES: dict[GateState, Literal["success", "failure", "pending"]] = {
    GateState.PASS: "success",
    GateState.FAIL: "failure",
    GateState.PENDING: "pending",
}


def plan_effects(context: Context, subject: GateSubject, gate: Gate, old_row: GateRow | None) -> list[Effect]:
    """Return the effects that show the gate's answer, or none if it has been shown today.

    The ledger's row comes last, so that a round that is cut off before it does the rest again.
    """
    previous = None
    if old_row and old_row.asked == subject.asked:
        previous = old_row
    row = with_wait(context, subject, gate, _updated_row(context, subject, gate, previous))
    if row.lost:
        gate = as_lost(gate)

    effects: list[Effect] = []
    # When only the base has moved, the last answer stands until the new one is in.
    last_answer_stands = gate.waiting and gate.state is GateState.PENDING and row.state != GateState.PENDING
    if not last_answer_stands:
        row = replace(row, commented=bool(old_row and old_row.commented))
        effects, row = _plan_posts(context, subject, gate, row)

    if previous and row == previous and previous.when.date() == context.now.date():
        return []
    save_row = SetRow(GATES_TABLE, subject.key, replace(row, when=context.now))
    if previous and previous.said == row.said:
        return [save_row]
    return [*effects, save_row]


def _updated_row(context: Context, subject: GateSubject, gate: Gate, previous: GateRow | None) -> GateRow:
    row = previous or GateRow(subject.head, subject.asked, subject.base, context.now, GateState.PENDING)
    outages = 0
    if gate.has(FindingKind.OUTAGE) or gate.has(FindingKind.UNREPORTED):
        outages = row.outages + 1
    if subject.pull and gate.has(FindingKind.PROTECTED):
        row = replace(row, seen=subject.pull.updated)
    by_a_worker = subject.branch.startswith(WORK_BRANCHES)
    by_an_agent = subject.branch and subject.pull and subject.pull.author.bot
    if (by_a_worker or by_an_agent) and not gate.waiting:
        row = _with_feedback(row, subject, gate)
    if by_a_worker and not gate.waiting:
        row = replace(row, closes=tuple(_closed_gaps(gate)), held_for=_held_for(gate))
    return replace(
        row,
        base=subject.base,
        waiting=gate.waiting,
        rounds_behind=subject.rounds_behind,
        outages=outages,
        unchecked=tuple(gate.unchecked),
        needs_key=gate.has(FindingKind.UNJUDGED),
    )


def _with_feedback(row: GateRow, subject: GateSubject, gate: Gate) -> GateRow:
    if gate.state is not GateState.FAIL:
        return replace(row, feedback="", broke=())
    broke = [name for aim in subject.aims[:1] for name in worse_criteria(gate, aim.folder)]
    return replace(row, feedback=worker_feedback(gate), broke=tuple(broke))


def _closed_gaps(gate: Gate) -> Iterator[str]:
    for folder, comparisons in gate.comparisons.items():
        for each in comparisons:
            if is_finished(each.criterion, each.after) and not each.before.satisfied:
                yield Aim(folder, each.criterion.id).task_key


def _held_for(gate: Gate) -> tuple[str, ...]:
    if gate.state is not GateState.PENDING:
        return ()
    unchecked = [finding for finding in gate.findings if finding.unchecked and finding.criterion]
    return tuple(Aim(finding.idyll, finding.criterion).task_key for finding in unchecked)


def _plan_posts(context: Context, subject: GateSubject, gate: Gate, row: GateRow) -> tuple[list[Effect], GateRow]:
    """Return all that should be posted, and the row that remembers it."""
    effects: list[Effect] = [GateStatus(subject.head, COMMIT_STATES[gate.state], status_line(gate))]
    if subject.pull and subject.branch != STATE_BRANCH:
        on_pull, row = _plan_comment_and_checks(context, subject, subject.pull, gate, row)
        effects += on_pull
    visible = [effect for effect in effects if row.commented or not isinstance(effect, EnsureComment)]
    return effects, replace(row, state=gate.state, said=digest(*map(_as_posted, visible)))


def _plan_comment_and_checks(
    context: Context, subject: GateSubject, pull: Pull, gate: Gate, row: GateRow
) -> tuple[list[Effect], GateRow]:
    aimed = list(_aimed_comparisons(context, subject, gate))
    has_news = bool(aimed or gate.rewordings or any(gate.moves()) or gate.held_unchecked)
    wants_comment = bool(gate.blocking) or row.lost or (has_news and not gate.waiting)
    checks: list[Check] = []
    if not gate.waiting and not gate.has(FindingKind.CONFLICT):
        checks = list(_check_runs(context, subject, gate, row.checked))
    grades = {aim.task_key: _grade(gate, aim, aimed, row) for aim in subject.aims}
    row = replace(row, commented=row.commented or wants_comment, checked=row.checked or bool(checks), grades=grades)

    effects: list[Effect] = []
    # A new head is searched once for a comment that the ledger doesn't know of.
    if row.commented or not row.said:
        comment = EnsureComment(pull.number, COMMENT_KEY, gate_doc(gate, aimed), wants_comment, subject.head)
        effects.append(replace(comment, quiet=subject.branch.startswith(WORK_BRANCHES)))
    return [*effects, *checks], row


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


def _aimed_comparisons(context: Context, subject: GateSubject, gate: Gate) -> Iterator[tuple[str, Comparison]]:
    """Yield each aim's comparison. Where its evidence is left alone, the base's result stands on both sides."""
    if gate.has(FindingKind.CONFLICT):
        return
    aims = {(aim.folder, aim.id) for aim in subject.aims}
    for progress in context.verified.progress:
        folder = progress.report.idyll.folder
        for criterion, result in progress.report:
            if (folder, criterion.id) in aims:
                yield folder, gate.comparison(folder, criterion.id) or Comparison(criterion, result, result)


def _grade(gate: Gate, aim: Aim, aimed: list[tuple[str, Comparison]], row: GateRow) -> tuple[Grade, str]:
    """Return the grade at an aim. While a result is still to come, the last grade stands."""
    for folder, comparison in aimed:
        undecided = gate.waiting or comparison.before.transient or comparison.after.transient
        if Aim(folder, comparison.criterion.id) == aim and not undecided:
            return grade_candidate(gate, aim.folder, comparison)
    return row.grades.get(aim.task_key, NEVER_CHECKED)


def _check_runs(context: Context, subject: GateSubject, gate: Gate, posted_before: bool) -> Iterator[Check]:
    """Yield a check run for each criterion of the idylls that are strict, or that the candidate aims at or moves.

    A head that was checked as a branch, by its own criteria, gets them all again by the base's.
    """
    if subject.trunk and not all(twin.trunk for twin in subject.twins):
        return  # The checks on this commit are those of its pull request into the default branch.
    involved = {aim.folder for aim in subject.aims} | {folder for folder, _ in gate.moves()}
    every_idyll = posted_before or was_checked(context, subject.head)

    def wanted(idyll: Idyll) -> bool:
        return every_idyll or idyll.folder in involved or idyll.settings.checks == "strict"

    for report in _base_reports(context, subject, wanted):
        idyll = report.idyll
        for criterion, result in report:
            if comparison := gate.comparison(idyll.folder, criterion.id):
                result = comparison.after
            regressed = gate.has(FindingKind.REGRESSION, idyll.folder, criterion.id)
            yield criterion_check(subject.head, idyll, criterion, result, regressed)


def _base_reports(context: Context, subject: GateSubject, wanted: Callable[[Idyll], bool]) -> list[Report]:
    if not subject.trunk:
        return [progress.report for progress in context.verified.progress if wanted(progress.idyll)]
    base = context.repository.snapshot(subject.base)
    idylls = [idyll for idyll in context.find_idylls(base) if isinstance(idyll, Idyll) and wanted(idyll)]
    return [report for report in context.verifier.verify_all(idylls, base) if isinstance(report, Report)]
