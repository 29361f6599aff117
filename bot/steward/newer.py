"""Keeps words that are read late from overwriting what a person has recorded since."""

from collections.abc import Mapping
from contextlib import suppress

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.markdown import read_page
from bot.core.repository import Edit
from bot.core.said import Said, holds_words
from bot.core.snapshot import Blob, Changes, Snapshot
from bot.core.text import decode
from bot.records.names import READ_FROM
from bot.steward.memory import read_trailer
from bot.steward.thought import Rejected
from bot.sync.context import Context


def require_nothing_newer(context: Context, idyll: Idyll, said: Said, files: Snapshot, changes: Changes) -> None:
    """Raise Rejected if the changes that some words call for would alter a field that was recorded after them."""
    if not holds_words(said.path) or not any(path in files for path in changes):
        return
    changed = files.with_changes(changes)
    for edit in _edits_since(context, idyll, said):
        ours = _changed_fields(files.files.get(edit.path), changed.files.get(edit.path))
        if ours & _changed_fields(edit.before, edit.after):
            raise Rejected(
                f"{edit.path} was recorded or changed after {said.path}, so those words can't be about that. "
                "Leave what is newer as it is."
            )


def _edits_since(context: Context, idyll: Idyll, said: Said) -> list[Edit]:
    """Return the edits to records that follow the words' own commit. The steward's are left out: it reads in order."""
    heads = filter(None, [context.branches.base, context.repository.tip(paths.INBOX_BRANCH)])
    places = [idyll.path(paths.CONTACT), idyll.path(paths.REGISTERS)]
    newer: list[Edit] = []
    for revision, edits in context.repository.history(list(heads), places):
        if any(edit.path == said.path and not edit.before for edit in edits):
            return newer
        if read_trailer("") not in revision.message:
            newer += edits
    return []


def _changed_fields(before: Blob | None, after: Blob | None) -> set[str]:
    old = _fields(before)
    new = _fields(after)
    return {name for name in {*old, *new} - {READ_FROM} if old.get(name) != new.get(name)}


def _fields(blob: Blob | None) -> Mapping[str, object]:
    with suppress(IdyllError):
        if blob:
            return read_page(decode(blob.read()), "").meta
    return {}
