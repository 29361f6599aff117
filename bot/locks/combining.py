"""Combines whole candidates, as Git merges them."""

from collections.abc import Mapping
from datetime import datetime

from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.core.snapshot import Snapshot
from bot.core.text import listing
from bot.locks.lock import lock_paths


def merge_candidates(
    repository: Repository, base: str, heads: Mapping[str, str], folder: str, now: datetime
) -> Snapshot:
    """Return the base's files with each candidate merged in. `heads` holds their last commits, by name.

    The locks that they propose are left out, because rivals give theirs one name and the selection has its own.
    """
    combined = base
    others = ["the base"]
    for name, head in heads.items():
        own_locks = set(lock_paths(repository.snapshot(head), folder))
        if start := repository.merge_base(base, head):
            own_locks -= set(lock_paths(repository.snapshot(start), folder))
        unlocked = repository.commit([head], dict.fromkeys(own_locks), "Leave out the proposed locks", now)
        if not repository.merge(combined, unlocked):
            advice = f"Select a part of it, as in `{name}:PATH:L3-9`."
            raise IdyllError(f"`{name}` conflicts with {listing(others, 'or')}. {advice}")
        combined = repository.commit([combined, unlocked], {}, f"Merge {head}", now)
        others.append(f"`{name}`")
    return repository.snapshot(combined)
