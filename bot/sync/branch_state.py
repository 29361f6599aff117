"""Where the next commit on one of the bot's branches must start, so that nothing a person put there is lost."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.github import Pull
from bot.core.repository import Repository
from bot.core.snapshot import Snapshot


@dataclass(frozen=True)
class BranchState:
    tip: str | None
    parents: tuple[str, ...]
    start: Snapshot
    """The files of those parents: the base's, merged with the branch's if a person has commits there."""
    pending: Snapshot | None = None
    """The branch's files, while it holds something that is neither merged nor turned down."""
    touched: bool = False
    adrift: bool = False
    """It stands on commits that the base no longer has, which merging it would bring back."""


def started_on(base: str) -> str:
    """The trailer of a commit that the bot made straight on the base's tip."""
    return f"Idyll-Base: {base}"


def branch_state(repository: Repository, base: str, branch: str, closed: Sequence[Pull]) -> BranchState:
    """`closed` are the branch's closed pull requests, if none is open."""
    tip, fresh = repository.tip(branch), repository.snapshot(base)
    # A squash leaves the branch's commits unmerged as far as Git can tell. The closed pull request knows better.
    commits = repository.log(tip, exclude=base) if tip and all(pull.head != tip for pull in closed) else []
    if not tip or not commits:
        return BranchState(tip, (base,), fresh)
    pending = repository.snapshot(tip)
    # After the base's history is rewritten, its old commits look like a person's. The bot's own says that they aren't.
    alone = any(started_on(parent) in commits[0].message for parent in commits[0].parents)
    if all(map(repository.sealed, commits[:1] if alone else commits)):
        return BranchState(tip, (base,), fresh, pending, adrift=alone and len(commits) > 1)
    merged = repository.merge(tip, base) if repository.merge_base(tip, base) != base else None
    return BranchState(tip, (tip, base) if merged else (tip,), merged or pending, pending, touched=True)
