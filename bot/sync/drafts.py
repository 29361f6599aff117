"""What waits in the standing pull request beside the state: plans, memory, triage and readings from notes.

That branch is rebuilt on the default branch whenever the state changes, so these drafts are carried over each time.
They are kept nowhere else: closing the pull request drops them.
"""

from bot.core import paths
from bot.core.repository import Repository
from bot.core.snapshot import Blob
from bot.sync.branch_state import BranchState
from bot.sync.carry_over import carry_over, moves_between


def carried_drafts(repository: Repository, state: BranchState) -> dict[str, Blob | None]:
    """Return the drafts as changes to the files that the branch's next commit starts from.

    One that conflicts with the default branch is dropped. A branch with a person's commits starts from its own drafts.
    """
    if not state.pending or not state.tip or state.has_peoples_commits:
        return {}
    before = repository.snapshot(repository.log(state.tip, limit=1)[0].parents[0])
    drafts = {path: blob for path, blob in before.changes_to(state.pending).items() if _is_draft(path)}
    if not drafts:
        return {}
    moves = moves_between(before, state.start)
    carried, _ = carry_over(repository, before, before.with_changes(drafts), state.start, moves)
    return state.start.changes_to(carried)


def _is_draft(path: str) -> bool:
    """Return whether a changed file is one that no round works out anew."""
    return path.rpartition("/")[2] not in (paths.STATE, paths.ATTEMPTS) and f"/{paths.LOCKS}/" not in f"/{path}"
