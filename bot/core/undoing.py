"""What `undo` leaves on the record: a decision that names each version of a file that it took back."""

from collections.abc import Iterable
from contextlib import suppress

from bot.core import paths
from bot.core.decisions import read_decision
from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import digest

UNDO = "undo"
"""The kind of the decision, and the part of its file's name."""
VERSIONS = "versions"
SUBJECT = "Undo "
"""The start of the commit's subject."""


def version_of(path: str, text: str) -> str:
    """Return a name for what a record left in a file. It outlasts a squash, a rebase and a move of the idyll."""
    return digest(path.rpartition("/")[2], text)


def versions_taken_back(text: str) -> list[str]:
    """Return the versions that a decision's file names, or none if it isn't that of an `undo`."""
    with suppress(IdyllError, KeyError, ValueError):
        decision = read_decision(text, "")
        if decision.kind == UNDO:
            return decision.fields[VERSIONS].split()
    return []


def taken_back(before: Snapshot, after: Snapshot, folder: str, changed: Iterable[str]) -> set[str]:
    """Return those of the changed files that an `undo` between two snapshots removed, just as they stood."""
    removed = [path for path in changed if path in before and path not in after]
    decisions = [path for path in after.under(paths.resolve(folder, paths.DECISIONS)) if path not in before]
    with suppress(IdyllError):
        versions = {version for path in decisions for version in versions_taken_back(after.text(path))}
        return {path for path in removed if versions and version_of(path, before.text(path)) in versions}
    return set()
