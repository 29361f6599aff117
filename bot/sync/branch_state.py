"""Where the next commit on one of the bot's branches must start, so that nothing a person put there is lost."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.core import paths
from bot.core.github import Pull
from bot.core.repository import Repository, Revision, reaches
from bot.core.snapshot import Changes, Snapshot
from bot.sync.carry_over import carry_over, moves_between


@dataclass(frozen=True)
class BranchState:
    """One of the bot's branches, and the parents that its next commit must have."""

    tip: str | None
    parents: tuple[str, ...]
    start: Snapshot
    """The files of those parents: the base's, merged with the branch's if a person has commits there."""
    pending: Snapshot | None = None
    """The branch's files, while it holds something that is neither merged nor turned down."""
    has_peoples_commits: bool = False
    """Whether a person has commits on it."""
    adrift: bool = False
    """It stands on commits that the base no longer has, which merging it would bring back."""
    repairs: Changes = field(default_factory=dict)
    """What turns Git's own merge of the parents into `start`, as when an idyll has moved."""
    conflicts: tuple[str, ...] = ()
    """The inbox branch's files that can't be merged with the base's. `start` holds the base's."""

    def lags_in(self, changes: Changes) -> bool:
        """Return whether the branch's own copy of any of these files isn't the one in `start`."""
        return bool(self.pending and changes.keys() & self.pending.changes_to(self.start).keys())


def started_on(base: str) -> str:
    """Return the trailer of a commit that the bot made straight on the base's tip."""
    return f"Idyll-Base: {base}"


def last_of_the_base(repository: Repository, shared: str | None, commits: Sequence[Revision]) -> str | None:
    """Return the last commit that a branch has from the base. `shared` is the last that both still have.

    Once the base's history is rewritten, Git takes its old commits for the branch's own, and only a trailer tells.
    """
    named = _named_base(commits)
    if named and (not shared or reaches(repository, named, shared)):
        return named
    return shared


def _named_base(commits: Sequence[Revision]) -> str | None:
    for commit in commits:
        for parent in commit.parents:
            if started_on(parent) in commit.message:
                return parent
    return None


def unmerged_commits(repository: Repository, base: str, tip: str) -> list[Revision]:
    """Return a branch's commits that the base lacks, newest first.

    A repository made from a template gets each branch as one commit with no parent. That is nobody's work here.
    """
    commits = repository.log(tip, exclude=base)
    if len(commits) == 1 and not commits[0].parents:
        return []
    return commits


def branch_state(repository: Repository, base: str, branch: str, closed: Sequence[Pull]) -> BranchState:
    """Work out where a branch's next commit starts. `closed` holds its closed pull requests, if none is open."""
    tip = repository.tip(branch)
    base_files = repository.snapshot(base)
    # A squash leaves the branch's commits unmerged as far as Git can tell. The closed pull request knows better.
    if not tip or any(pull.head == tip for pull in closed):
        return BranchState(tip, (base,), base_files)
    commits = unmerged_commits(repository, base, tip)
    if not commits:
        return BranchState(tip, (base,), base_files)

    pending = repository.snapshot(tip)
    newest = commits[0]
    # After the base's history is rewritten, its old commits look like a person's. The trailer says that they aren't.
    made_on_base = any(started_on(parent) in newest.message for parent in newest.parents)
    if made_on_base and repository.sealed(newest):
        return BranchState(tip, (base,), base_files, pending, adrift=len(commits) > 1)
    if all(repository.sealed(commit) for commit in commits):
        return BranchState(tip, (base,), base_files, pending)

    return _with_peoples_commits(repository, base, commits)


def _with_peoples_commits(repository: Repository, base: str, commits: Sequence[Revision]) -> BranchState:
    """Merge the base into the branch if that can be done. Git alone leaves new files in a moved idyll's old folder."""
    tip = commits[0].sha
    pending = repository.snapshot(tip)
    unmerged = BranchState(tip, (tip,), pending, pending, has_peoples_commits=True)
    shared = repository.merge_base(tip, base)
    started = last_of_the_base(repository, shared, commits)
    if not started or started == base:
        return unmerged

    merged = repository.merge(tip, base)
    before = repository.snapshot(started)
    base_files = repository.snapshot(base)
    moves = moves_between(before, base_files)
    if moves or started != shared or not merged:
        start, conflicts = carry_over(repository, before, pending, base_files, moves)
        if _are_only_drafts(repository, conflicts, commits):
            repairs = (merged or Snapshot()).changes_to(start)
            return replace(unmerged, parents=(tip, base), start=start, repairs=repairs)
    if merged:
        return replace(unmerged, parents=(tip, base), start=merged)
    return unmerged


def _are_only_drafts(repository: Repository, conflicts: Sequence[str], commits: Sequence[Revision]) -> bool:
    """Return whether each conflict is in a list that only the steward edited on the branch. The bot ticks those too."""
    names = {path.rpartition("/")[2] for path in conflicts}
    if not names <= {*paths.LISTS, paths.MEMORY}:
        return False
    for commit in commits:
        if names and commit.parents and not repository.sealed(commit):
            edited = repository.snapshot(commit.parents[0]).changes_to(repository.snapshot(commit.sha))
            if names & {path.rpartition("/")[2] for path in edited}:
                return False
    return True
