"""A worker's commits are held to its contract. What a person adds to the same candidate is not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.core.snapshot import Blob
from bot.gate.change import Change
from bot.gate.checks.contract import contract_breaches
from bot.gate.findings import Finding, FindingKind
from bot.goal.worker import Worker, find_worker
from bot.progress.trailers import WORKER, author_of

Patch = tuple[Worker, Mapping[str, Blob | None]]


def worker_patches(repository: Repository, base: str, head: str) -> list[Patch]:
    """Return what each of the workers' commits changes, with its worker.

    A worker whose file is gone from the base, or broken there, is held to the contract that all workers have.
    """
    patches: list[Patch] = []
    for revision in repository.log(head, exclude=base, grep=f"{WORKER}: "):
        author = author_of(revision)
        if author and len(revision.parents) == 1:
            worker = Worker(*author)
            with suppress(IdyllError):
                worker = find_worker(repository.snapshot(base), *author)
            before = repository.snapshot(revision.parents[0])
            after = repository.snapshot(revision.sha)
            patches.append((worker, before.changes_to(after)))
    return patches


def broken_contracts(patches: Sequence[Patch], change: Change) -> Iterator[Finding]:
    """Block what a worker changed outside its contract, unless a later commit undid it."""
    candidate = change.candidate
    for worker, changes in patches:
        standing = {path: blob for path, blob in changes.items() if path in candidate.changed}
        for breach in contract_breaches(worker, candidate.base, standing):
            message = f"The worker `{worker.name}` left its contract: {breach}."
            yield Finding(
                FindingKind.CONTRACT, message, breach.path, blocking=True, advice="Undo that part of the change."
            )
