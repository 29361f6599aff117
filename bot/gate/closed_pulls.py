"""Records each candidate that was merged or closed as an attempt, with its grade."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.core.effects import SetRow
from bot.core.github import Comment, Pull, Review, User
from bot.core.paths import WORK_BRANCHES
from bot.gate import pull_messages, rivals
from bot.gate.feedback import in_short
from bot.gate.grading import NEVER_CHECKED
from bot.gate.merge_grades import GradedMerge, grade_again, grade_merge, idyll_in
from bot.gate.recorded import PullRecord
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt, Grade
from bot.progress.trailers import dropped_tries, finally_did
from bot.sync.comments import commands_in
from bot.sync.context import Context
from bot.sync.markers import marker_of


def grade_closed_pulls(context: Context) -> None:
    """Record an attempt for each pull request that was merged or closed since the cursor.

    One that closed after this round began is left to the next, so that no line is dated before what it records.
    """
    for pull in sorted(context.closed_pulls, key=lambda pull: pull.number):
        if pull.base == context.site.default_branch and pull.closed and pull.closed <= context.now:
            with context.retrying_from(pull.closed):
                if not _record_attempts(context, pull):
                    context.cursor.hold(pull.closed)


def _record_attempts(context: Context, pull: Pull, winner: int = 0) -> bool:
    """Record one attempt in each idyll that a pull request aims at. Return False if its grade has to wait.

    `winner` is the pull request that was merged instead of this one, if that is known.
    """
    aims = context.aims(pull)
    first_aims = {aim.folder: aim for aim in reversed(aims)}
    records = {aim: PullRecord(context, pull, aim.folder) for aim in first_aims.values()}
    for record in records.values():
        record.restore()
    due = {aim: record for aim, record in records.items() if not record.graded}
    if not due:
        return True

    context.writer.check_allowance()
    if pull.merge:
        merge = grade_merge(context, pull, aims)
        if not merge:
            return False
        grades = merge.grades
        ending = _follow_merge(context, pull, aims, merge)
    else:
        last_grades = _grades_at_last_gate(context, pull, list(due))
        if last_grades is None:
            return False
        grades = last_grades
        ending = why_closed(context, pull, winner)

    if pull.by_a_worker:
        ending = f"{dropped_tries(context.repository, pull.head)} {ending}".strip()
        pull = replace(pull, title=finally_did(context.repository, pull.branch, pull.head, pull.title))
    # The title goes into briefs, so an outsider's is left out unless it was merged.
    trusted = bool(pull.merge) or pull.author.bot or context.github.can_write(pull.author)
    title = pull_messages.attempt_title(pull, trusted)
    clock = replace(context.verifier.clock, now=pull.closed or context.now)
    for aim, record in due.items():
        grade, why = grades[aim]
        day = clock.local(idyll_in(aim.folder, context.idylls)).date()
        record.add(Attempt(day, title, grade, f"{why} {ending}", aim.id, record.key))
    context.reconciler.apply(SetRow(GATES_TABLE, str(pull.number), None))
    return True


def _follow_merge(context: Context, pull: Pull, aims: Sequence[Aim], merge: GradedMerge) -> str:
    """Return a sentence on who merged a pull request. If a person made or approved the merge, close its rivals."""
    merger = _merger(context, pull)
    merged_by_person = bool(merger and not merger.bot)
    approver = None
    if not merged_by_person:
        approver = _approver(context, pull)
    if merged_by_person or approver:
        for rival in rivals.rivals_of(context, pull, aims, merge):
            _close_and_grade_rival(context, rival, pull.number)
    return pull_messages.merged(merger, approver)


def _close_and_grade_rival(context: Context, rival: Pull, winner: int) -> None:
    graded = any(PullRecord(context, rival, aim.folder).graded for aim in context.aims(rival))
    if not rivals.was_reopened(context, rival, winner, graded):
        rivals.close_rival(context, rival, winner)
        _record_attempts(context, replace(rival, closed=context.now), winner)


def _merger(context: Context, pull: Pull) -> User | None:
    if detailed := context.github.pull(pull.number):
        return detailed.merged_by
    return None


def _approver(context: Context, pull: Pull) -> str | None:
    """Return the login of a person with write access whose latest review approves the pull request."""
    reviews = context.github.reviews(pull.number)
    latest_states = {review.author: review.state for review in reviews if review.state != "COMMENTED"}
    for user, state in latest_states.items():
        if state == "APPROVED" and not user.bot and context.github.can_write(user):
            return user.login
    return None


def why_closed(context: Context, pull: Pull, winner: int = 0) -> str:
    """Return why a pull request was closed unmerged: another was selected, or what a maintainer last said."""
    if winner:
        return pull_messages.not_selected(winner)
    if given_up := pull_messages.why_given_up(rivals.notes_on(pull)):
        return f"{given_up} {_what_failed(context, pull)}".strip()
    comments = context.github.comments(None, pull.number)
    if winner := rivals.passed_over_for(context, pull, comments):
        return pull_messages.not_selected(winner)
    reviews = [review for review in context.github.reviews(pull.number) if review.state != "APPROVED"]
    posts: list[Comment | Review] = [*comments, *reviews]
    remarks = [post for post in posts if _is_remark(post)]
    # The last is preferred, so a reviewer's word counts before the author's.
    remarks.sort(key=lambda remark: (remark.author != pull.author, remark.created))
    for remark in reversed(remarks[-10:]):
        if context.github.can_write(remark.author):
            return pull_messages.closed(remark.author.login, remark.body)
    return pull_messages.closed()


def _what_failed(context: Context, pull: Pull) -> str:
    """Return what the gate told an agent, in short. It gets no repair, so only the next brief can tell it."""
    row = context.ledger.table(GATES_TABLE, GateRow).get(str(pull.number))
    if not row or pull.branch.startswith(WORK_BRANCHES):
        return ""
    return in_short(row.feedback)


def _is_remark(post: Comment | Review) -> bool:
    """Return whether a post is a person's own words, and not a command."""
    if not post.body.strip() or post.author.bot:
        return False
    return not marker_of(post.body) and not commands_in(post.body)


def _grades_at_last_gate(context: Context, pull: Pull, aims: Sequence[Aim]) -> Mapping[Aim, tuple[Grade, str]] | None:
    """Return the grades that an unmerged pull request had, or None while they are being worked out again."""
    row = context.ledger.table(GATES_TABLE, GateRow).get(str(pull.number))
    if not row:
        return grade_again(context, pull, aims)
    if row.head != pull.head:
        return dict.fromkeys(aims, NEVER_CHECKED)
    grades = {context.lineage.issue_key(task_key): grade for task_key, grade in row.grades.items()}
    return {aim: grades.get(aim.task_key, NEVER_CHECKED) for aim in aims}
