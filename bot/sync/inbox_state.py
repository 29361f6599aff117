"""What waits on the inbox branch, laid over the default branch as it is now."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.core import paths
from bot.core.github import Pull
from bot.core.repository import Repository
from bot.core.snapshot import Snapshot
from bot.sync.branch_state import BranchState, last_of_the_base, unmerged_commits
from bot.sync.carry_over import carry_over, moves_between


def inbox_state(repository: Repository, base: str, closed_pulls: Callable[[], Sequence[Pull]]) -> BranchState:
    """Work out where the next record starts. `closed_pulls` costs a request, so it is called only when it matters."""
    tip = repository.tip(paths.INBOX_BRANCH)
    base_files = repository.snapshot(base)
    empty = BranchState(tip, (base,), base_files)
    if not tip:
        return empty
    unmerged = unmerged_commits(repository, base, tip)
    commits = [commit.sha for commit in unmerged]
    if not commits:
        return empty
    merged = repository.merge(tip, base)
    if merged and not base_files.changes_to(merged):
        return empty

    # A record may be pushed just as the pull request is merged or closed. Only what came after its head still waits.
    closed_heads = {pull.head for pull in closed_pulls()}
    closed_head = next(filter(closed_heads.__contains__, commits), None)
    if closed_head == tip:
        return empty
    shared = repository.merge_base(tip, base)
    started = last_of_the_base(repository, shared, unmerged)
    before = _files_before(repository, started, closed_head)
    moves = moves_between(before, base_files)
    pending = repository.snapshot(tip)
    state = BranchState(tip, (tip, base), merged or Snapshot(), pending, has_peoples_commits=True)
    if shared == base:
        state = replace(state, parents=(tip,))
    if merged and started == shared and not closed_head and not moves:
        return state

    start, conflicts = carry_over(repository, before, pending, base_files, moves)
    if conflicts:
        return replace(state, parents=(tip,), start=start, conflicts=conflicts)
    if not base_files.changes_to(start):
        return empty
    return replace(state, start=start, repairs=state.start.changes_to(start))


def _files_before(repository: Repository, shared: str | None, closed_head: str | None) -> Snapshot:
    """Return the branch's files without the records that wait. `shared` is the last commit that it has of the base."""
    if shared and closed_head:
        return repository.merge(closed_head, shared) or repository.snapshot(closed_head)
    if shared:
        return repository.snapshot(shared)
    return Snapshot()
