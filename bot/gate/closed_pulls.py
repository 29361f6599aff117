"""Records each candidate that was merged or closed as an attempt, with its grade."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.github import Comment, Pull, Review, User
from bot.core.paths import WORK_BRANCHES
from bot.gate import pull_messages, rivals
from bot.gate.grading import NEVER_CHECKED
from bot.gate.merge_grades import grades_of_merge, idyll_in
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt, Grade, read_attempts
from bot.progress.trailers import dropped_tries
from bot.sync.comments import commands_in
from bot.sync.context import Context
from bot.sync.markers import marker_of
from bot.sync.verified import PendingAttempt

UNMERGED_TABLE = "unmerged"
"""The ledger's table of the pull requests that were graded after being closed unmerged."""


def grade_closed_pulls(context: Context) -> None:
    """Record an attempt for each pull request that was merged or closed since the cursor."""
    for pull in sorted(context.closed_pulls, key=lambda pull: pull.number):
        if pull.base == context.site.default_branch and pull.closed:
            with context.retrying_from(pull.closed):
                if not _record_attempts(context, pull):
                    context.cursor.hold(pull.closed)


def _record_attempts(context: Context, pull: Pull, winner: int = 0) -> bool:
    """Record one attempt in each idyll that a pull request aims at. Return False if its grade has to wait.

    `winner` is the pull request that was merged instead of this one, if that is known.
    """
    aims = context.aims(pull)
    first_aims = list({aim.folder: aim for aim in reversed(aims)}.values())
    known = _known_attempts(context, first_aims)
    key = _attempt_key(context, pull, [attempt for _, attempt in known])
    graded_folders = {folder for folder, attempt in known if attempt.key == key}
    due = [aim for aim in first_aims if aim.folder not in graded_folders]
    if not due:
        return True

    context.writer.check_allowance()
    if pull.merge:
        ending = _follow_merge(context, pull, aims)
        grades = grades_of_merge(context, pull, due)
    else:
        ending = _why_closed(context, pull, winner)
        grades = _grades_at_last_gate(context, pull, due)
    if grades is None:
        return False

    if pull.branch.startswith(WORK_BRANCHES) and not pull.fork:
        ending = f"{dropped_tries(context.repository, pull.head)} {ending}".strip()
    # The title goes into briefs, so an outsider's is left out unless it was merged.
    trusted = bool(pull.merge) or pull.author.bot or context.github.can_write(pull.author)
    title = pull_messages.attempt_title(pull, trusted)
    clock = replace(context.verifier.clock, now=pull.closed or context.now)
    for aim, (grade, why) in zip(due, grades, strict=True):
        day = clock.local(idyll_in(aim.folder, context.idylls)).date()
        attempt = Attempt(day, title, grade, f"{why} {ending}", aim.id, key)
        context.reconciler.apply(SetRow("attempts", f"{aim.folder}:{key}", PendingAttempt(aim.folder, attempt)))
    context.reconciler.apply(SetRow(GATES_TABLE, str(pull.number), None))
    if not pull.merge:
        context.reconciler.apply(SetRow(UNMERGED_TABLE, str(pull.number), True))
    return True


def _known_attempts(context: Context, aims: Sequence[Aim]) -> list[tuple[str, Attempt]]:
    """Return the attempts in the aims' ATTEMPTS.md and all that wait in the ledger, each with its idyll's folder."""
    base = context.repository.snapshot(context.branches.base)
    known: list[tuple[str, Attempt]] = []
    for folder in {aim.folder for aim in aims}:
        text = base.text(paths.resolve(folder, paths.ATTEMPTS))
        known += [(folder, attempt) for attempt in read_attempts(text)]
    if aims:
        known += [(row.idyll, row.attempt) for row in context.ledger.table("attempts", PendingAttempt).values()]
    return known


def _attempt_key(context: Context, pull: Pull, known: Sequence[Attempt]) -> str:
    """Return the key of a pull request's attempt. One that was closed, reopened and then merged gets a second."""
    key = f"pr-{pull.number}"
    if pull.merge and any(attempt.key == key and _was_closed_before(context, pull, attempt) for attempt in known):
        return f"{key}-merged"
    return key


def _was_closed_before(context: Context, pull: Pull, attempt: Attempt) -> bool:
    """Return whether a merged pull request's attempt dates from a time when it was closed unmerged."""
    if str(pull.number) in context.ledger.table(UNMERGED_TABLE, bool):
        return True
    merged_on = (pull.closed or context.now).date()
    return attempt.day < merged_on - timedelta(days=1)  # An attempt is dated in the idyll's own time zone.


def _follow_merge(context: Context, pull: Pull, aims: Sequence[Aim]) -> str:
    """Return a sentence on who merged a pull request. If a person made or approved the merge, close its rivals."""
    merger = _merger(context, pull)
    merged_by_person = bool(merger and not merger.bot)
    approver = None
    if not merged_by_person:
        approver = _approver(context, pull)
    if merged_by_person or approver:
        for rival in rivals.rivals_of(context, pull, aims):
            _close_and_grade_rival(context, rival, pull.number)
    return pull_messages.merged(merger, approver)


def _close_and_grade_rival(context: Context, rival: Pull, winner: int) -> None:
    known = _known_attempts(context, context.aims(rival))
    graded = any(attempt.key == f"pr-{rival.number}" for _, attempt in known)
    if graded and rivals.passed_over_for(context, context.github.comments(None, rival.number)) == winner:
        return  # It was closed for this winner already, and someone has reopened it.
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


def _why_closed(context: Context, pull: Pull, winner: int) -> str:
    """Return why a pull request was closed unmerged: another was selected, or what a maintainer last said."""
    if winner:
        return pull_messages.not_selected(winner)
    comments = context.github.comments(None, pull.number)
    if winner := rivals.passed_over_for(context, comments):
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


def _is_remark(post: Comment | Review) -> bool:
    """Return whether a post is a person's own words, and not a command."""
    if not post.body.strip() or post.author.bot:
        return False
    return not marker_of(post.body) and not commands_in(post.body)


def _grades_at_last_gate(context: Context, pull: Pull, aims: Sequence[Aim]) -> list[tuple[Grade, str]]:
    row = context.ledger.table(GATES_TABLE, GateRow).get(str(pull.number))
    if not row or row.head != pull.head:
        return [NEVER_CHECKED] * len(aims)
    return [row.grades.get(aim.task_key, NEVER_CHECKED) for aim in aims]
