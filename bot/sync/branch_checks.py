"""Check runs for the branches that have no pull request. One that has is measured once, by its gate."""

from collections.abc import Mapping
from datetime import timedelta

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.errors import IdyllError
from bot.core.idyll import Broken
from bot.core.repository import Interrupted
from bot.core.result import Reason
from bot.sync.checks import broken_check, criterion_check
from bot.sync.context import Context

CHECKED_TABLE = "checked-branches"
"""The ledger's table of the commit that last got checks on each branch."""
TABLE = "branches"
"""The ledger's table of the tips that need no more checks, by branch. The default branch's row is empty."""
UNJUDGED_TABLE = "unjudged-branches"
"""The ledger's table of the tips whose checks were posted while the model was out of reach or of budget."""
MOST_A_ROUND = 5
RECENT = timedelta(days=7)
NOT_PEOPLES = ("idyll/", f"{paths.MERGE_QUEUE}/")


def post_branch_checks(context: Context) -> None:
    """Post a check run for each criterion on the tip of each branch that has moved, by the branch's own IDEAL.md."""
    if not context.github.connected or context.measurements.runs_here:
        return
    with context.writer.recording_failures():
        seen = context.ledger.table(TABLE, str)
        tips = _peoples_branches(context)
        moved = {branch: tip for branch, tip in tips.items() if seen.get(branch) != tip}
        due = _due(context, moved, first_look=not seen)

        gone = seen.keys() - tips.keys()
        for table in (TABLE, CHECKED_TABLE, UNJUDGED_TABLE):
            context.ledger.stage(*(SetRow(table, branch, None, lazy=True) for branch in gone))
        context.ledger.stage(SetRow(TABLE, context.site.default_branch, "", lazy=not due))
        passed_over = [branch for branch in moved if branch not in due]
        lazy = len(passed_over) <= MOST_A_ROUND
        context.ledger.stage(*(SetRow(TABLE, branch, moved[branch], lazy) for branch in passed_over))

        if len(due) > MOST_A_ROUND:
            context.left_work = True
        for branch in [*due, *_due_again(context, tips, moved)][:MOST_A_ROUND]:
            context.ledger.stage(SetRow(CHECKED_TABLE, branch, tips[branch]))
            if _check_branch(context, branch, tips[branch]):
                context.ledger.stage(SetRow(TABLE, branch, tips[branch]))


def was_checked(context: Context, commit: str) -> bool:
    return commit in context.ledger.table(CHECKED_TABLE, str).values()


def _peoples_branches(context: Context) -> dict[str, str]:
    tips = context.repository.branches("")
    tips.pop(context.site.default_branch, None)
    # The ledger can't hold a name that isn't UTF-8.
    return {branch: tip for branch, tip in tips.items() if branch.isprintable() and not branch.startswith(NOT_PEOPLES)}


def _due(context: Context, moved: Mapping[str, str], first_look: bool) -> list[str]:
    """Return the branches to check, the newest first.

    When many appear at once, as on a repository's first round, the old ones are passed over until they move again.
    """
    if not moved:
        return []
    offered_branches = {pull.branch for pull in context.branches.pulls if not pull.fork}
    offered_commits = {pull.head for pull in [*context.branches.pulls, *context.closed_pulls] if not pull.fork}
    written = {}
    for branch, tip in moved.items():
        if branch not in offered_branches and tip not in offered_commits:
            for commit in context.repository.log(tip, exclude=context.branches.base, limit=1):
                written[branch] = commit.when
    due = sorted(written, key=lambda branch: written[branch], reverse=True)
    if first_look or len(due) > MOST_A_ROUND:
        due = [branch for branch in due if written[branch] > context.now - RECENT]
    if first_look:
        return due[:MOST_A_ROUND]
    return due


def _due_again(context: Context, tips: Mapping[str, str], moved: Mapping[str, str]) -> list[str]:
    """Return the recent branches that haven't moved since a round left one of their criteria unjudged."""
    unjudged = context.ledger.table(UNJUDGED_TABLE, str)
    waiting = {branch: tip for branch, tip in tips.items() if branch not in moved and unjudged.get(branch) == tip}
    return _due(context, waiting, first_look=True)


def _check_branch(context: Context, branch: str, tip: str) -> bool:
    """Post a commit's checks. Return False if a later round must look at it again."""
    try:
        return _post_checks(context, branch, tip)
    except Interrupted:
        raise
    except IdyllError as error:  # It would fail in the same way in every round.
        context.writer.mistakes.append(f"The commit {tip[:7]} got no checks. {error}")
        return True


def _post_checks(context: Context, branch: str, tip: str) -> bool:
    context.writer.check_allowance()
    snapshot = context.repository.snapshot(tip)
    complete = True
    unjudged_tip = None
    for report in context.verifier.verify_all(context.find_idylls(snapshot), snapshot):
        if isinstance(report, Broken):
            context.reconciler.apply(broken_check(tip, report))
            continue
        for criterion, result in report:
            if result.reason is Reason.PENDING and not context.options.last:
                complete = False
            else:
                context.reconciler.apply(criterion_check(tip, report.idyll, criterion, result))
            if result.reason in (Reason.OUTAGE, Reason.BUDGET):
                unjudged_tip = tip
    context.ledger.stage(SetRow(UNJUDGED_TABLE, branch, unjudged_tip))
    return complete
