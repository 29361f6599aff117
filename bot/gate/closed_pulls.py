"""A candidate that is merged or closed becomes an attempt on the record. A person's merge also closes its rivals."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from bot.core import paths
from bot.core.effects import ClosePull, EnsureComment, SetRow
from bot.core.github import Comment, Pull, Review
from bot.core.idyll import Idyll
from bot.core.paths import WORK_BRANCHES
from bot.core.repository import Interrupted, Repository
from bot.core.snapshot import Snapshot
from bot.gate import pull_messages as words
from bot.gate.findings import FindingKind
from bot.gate.grading import grade_candidate
from bot.gate.on_github import gate_commits
from bot.gate.schedule import TABLE, GateRow
from bot.progress.aim import Aim
from bot.progress.attempts import Attempt, Grade, read_attempts
from bot.progress.comparison import Comparison
from bot.progress.trailers import dropped_tries
from bot.sync.comments import commands_in
from bot.sync.context import Context
from bot.sync.markers import marker_of, trusted_marker
from bot.sync.verified import PendingAttempt

PATIENCE = timedelta(days=2)
"""How long a grade waits for a measurement or the model, before it is recorded as unclear."""
UNMERGED = "unmerged"
"""A table of the ledger: the pull requests that were graded after being closed unmerged."""
PASSED_OVER = "passed-over:"


def grade_closed_pulls(context: Context) -> None:
    """Record an attempt for each pull request that was merged or closed since the cursor."""
    for pull in sorted(context.closed_pulls, key=lambda pull: pull.number):
        if pull.base == context.site.default_branch and pull.closed:
            with context.retrying_from(pull.closed):
                if not _settle(context, pull):
                    context.cursor.hold(pull.closed)


def _settle(context: Context, pull: Pull, winner: int = 0) -> bool:
    aimed, key = context.aims(pull), f"pr-{pull.number}"
    firsts = list({aim.folder: aim for aim in reversed(aimed)}.values())  # one entry in each idyll
    known = _known(context, firsts)
    if pull.merge and any(a.key == key and _was_closed_before(context, pull, a) for _, a in known):
        key += "-merged"  # it was closed, reopened and merged after all
    if not (due := [aim for aim in firsts if not any((f, a.key) == (aim.folder, key) for f, a in known)]):
        return True
    context.writer.check_allowance()
    fate = _merged(context, pull, aimed) if pull.merge else _closed(context, pull, winner)
    if (grades := _grades_of_merge(context, pull, due) if pull.merge else _last_grades(context, pull, due)) is None:
        return False
    clock = replace(context.verifier.clock, now=pull.closed or context.now)
    if pull.branch.startswith(WORK_BRANCHES) and not pull.fork:
        fate = f"{dropped_tries(context.repository, pull.head)} {fate}".strip()
    vouched = bool(pull.merge) or pull.author.bot or context.github.can_write(pull.author)  # its title goes into briefs
    for aim, (outcome, why) in zip(due, grades, strict=True):
        day = clock.local(_idyll(context, aim)).date()
        attempt = Attempt(day, words.what(pull, vouched), outcome, f"{why} {fate}", aim.id, key)
        context.reconciler.apply(SetRow("attempts", f"{aim.folder}:{key}", PendingAttempt(aim.folder, attempt)))
    context.reconciler.apply(SetRow(TABLE, str(pull.number), None))
    if not pull.merge:
        context.reconciler.apply(SetRow(UNMERGED, str(pull.number), True))
    return True


def _was_closed_before(context: Context, pull: Pull, attempt: Attempt) -> bool:
    """Whether a merged pull request's attempt dates from a time when it was closed unmerged."""
    if str(pull.number) in context.ledger.table(UNMERGED, bool):
        return True
    merged_on = (pull.closed or context.now).date()
    return attempt.day < merged_on - timedelta(days=1)  # an attempt is dated in the idyll's own time zone


def _merged(context: Context, pull: Pull, aimed: Sequence[Aim]) -> str:
    merger = whole.merged_by if (whole := context.github.pull(pull.number)) else None
    approver = None if merger and not merger.bot else _approver(context, pull)
    if (merger and not merger.bot) or approver:
        for rival in sorted(context.branches.pulls, key=lambda rival: rival.number):
            earlier = not (rival.created and pull.closed and rival.created > pull.closed)
            if earlier and rival.base == pull.base and set(context.aims(rival)) & set(aimed):
                _pass_over(context, rival, pull.number)
    return words.merged(merger, approver)


def _pass_over(context: Context, rival: Pull, winner: int) -> None:
    """The comment comes first: if the round is cut off, it tells the next one why the rival was closed."""
    graded = any(attempt.key == f"pr-{rival.number}" for _, attempt in _known(context, context.aims(rival)))
    reopened = graded and _passed_over_for(context, context.github.comments(None, rival.number)) == winner
    if not reopened:
        context.reconciler.apply(EnsureComment(rival.number, f"{PASSED_OVER}{winner}", words.passed_over(winner)))
        context.reconciler.apply(ClosePull(rival.number))
        _settle(context, replace(rival, closed=context.now), winner)


def _passed_over_for(context: Context, comments: Sequence[Comment]) -> int:
    """Return the pull request for which this one was last passed over, by the bot's comment on it, or 0."""
    for comment in reversed(comments):
        marker = trusted_marker(comment, context.github)
        if marker and marker.key.startswith(PASSED_OVER):
            number = marker.key.removeprefix(PASSED_OVER)
            if number.isdecimal():
                return int(number)
    return 0


def _approver(context: Context, pull: Pull) -> str | None:
    verdicts = {r.author: r.state for r in context.github.reviews(pull.number) if r.state != "COMMENTED"}
    people = (user for user, state in verdicts.items() if state == "APPROVED" and not user.bot)
    return next((user.login for user in people if context.github.can_write(user)), None)


def _closed(context: Context, pull: Pull, winner: int) -> str:
    if winner:
        return words.not_selected(winner)
    comments = context.github.comments(None, pull.number)
    if winner := _passed_over_for(context, comments):
        return words.not_selected(winner)
    said: list[Comment | Review] = [
        *comments,
        *(r for r in context.github.reviews(pull.number) if r.state != "APPROVED"),
    ]
    said = [s for s in said if s.body.strip() and not (s.author.bot or marker_of(s.body) or commands_in(s.body))]
    said.sort(key=lambda one: (one.author != pull.author, one.created))  # a reviewer's word before the author's
    reason = next((one for one in reversed(said[-10:]) if context.github.can_write(one.author)), None)
    return words.closed(reason.author.login, reason.body) if reason else words.closed()


def _last_grades(context: Context, pull: Pull, due: Sequence[Aim]) -> list[tuple[Grade, str]]:
    row = context.ledger.table(TABLE, GateRow).get(str(pull.number))
    grades = row.grades if row and row.head == pull.head else {}
    return [grades.get(aim.task, (Grade.UNCLEAR, words.UNCHECKED)) for aim in due]


def _grades_of_merge(context: Context, pull: Pull, due: Sequence[Aim]) -> list[tuple[Grade, str]] | None:
    """From the default branch just before and just after. None while a result is still to come."""
    patient = bool(pull.closed and pull.closed > context.now - PATIENCE)
    try:
        context.repository.fetch(commits=[pull.merge, pull.head])
    except Interrupted:
        if patient:
            raise
        return [(Grade.UNCLEAR, words.UNCHECKED)] * len(due)  # history was rewritten, and they are gone
    before = _before(context.repository, pull)
    found, base = gate_commits(context, before, pull.merge), context.repository.snapshot(before)
    start, grades = context.repository.snapshot(context.repository.merge_base(before, pull.head) or before), []
    for aim in due:
        then, criterion = _idyll(context, aim, base), _idyll(context, aim, base).get(aim.id)
        first = _idyll(context, aim, start).get(aim.id)
        if not criterion or (first and first.fingerprint != criterion.fingerprint):
            grades.append((Grade.UNCLEAR, words.CHANGED))
            continue
        if not (compared := found.comparison(aim.folder, aim.id)):
            result = context.verifier.verify(then, base, [aim.id]).results[aim.id]
            compared = Comparison(criterion, result, result)
        waiting = found.has(FindingKind.PENDING) or compared.before.transient or compared.after.transient
        if waiting and patient:
            return None
        grades.append(grade_candidate(found, aim.folder, compared))
    return grades


def _idyll(context: Context, aim: Aim, snapshot: Snapshot | None = None) -> Idyll:
    idylls = context.find_idylls(snapshot) if snapshot else context.idylls
    return next((i for i in idylls if isinstance(i, Idyll) and i.folder == aim.folder), Idyll(aim.folder, ""))


def _known(context: Context, aimed: Sequence[Aim]) -> list[tuple[str, Attempt]]:
    base, folders = context.repository.snapshot(context.branches.base), {aim.folder for aim in aimed}
    written = [(f, a) for f in folders for a in read_attempts(base.text(paths.resolve(f, paths.ATTEMPTS)))]
    rows = context.ledger.table("attempts", PendingAttempt).values() if folders else ()
    return written + [(row.idyll, row.attempt) for row in rows]


def _before(repository: Repository, pull: Pull) -> str:
    """The default branch's tip before a merge, a squash or a rebase. A rebase keeps each commit's message and date."""
    own = [(c.message.strip(), c.when) for c in repository.log(pull.head, exclude=pull.merge) if len(c.parents) == 1]
    landed = repository.log(pull.merge, limit=max(len(own), 1), merges=False)
    rebased = list(takewhile(lambda commit: (commit.message.strip(), commit.when) in own, landed))
    return next(iter((rebased or landed[:1])[-1].parents), pull.merge)
