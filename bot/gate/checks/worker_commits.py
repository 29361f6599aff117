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


def patches(repository: Repository, base: str, head: str) -> list[Patch]:
    """A worker whose file is gone from the base, or broken there, is held to the contract that all workers have."""
    found: list[Patch] = []
    for revision in repository.log(head, exclude=base, grep=f"{WORKER}: "):
        if (author := author_of(revision)) and len(revision.parents) == 1:
            worker = Worker(*author)
            with suppress(IdyllError):
                worker = find_worker(repository.snapshot(base), *author)
            before, after = (repository.snapshot(sha) for sha in (revision.parents[0], revision.sha))
            found.append((worker, before.changes_to(after)))
    return found


def contract(made: Sequence[Patch], change: Change) -> Iterator[Finding]:
    candidate = change.candidate
    for worker, changes in made:
        standing = {path: blob for path, blob in changes.items() if path in candidate.changed}
        for breach in contract_breaches(worker, candidate.base, standing):
            message = f"The worker `{worker.name}` left its contract: {breach}."
            yield Finding(FindingKind.CONTRACT, message, breach.path, True, "Undo that part of the change.")
