"""Finds the triage that a person turned down, by closing the standing pull request without merging it."""

from collections.abc import Sequence
from contextlib import suppress

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.snapshot import Snapshot
from bot.steward.thought import Deed
from bot.sync.context import Context
from bot.sync.markers import marker_of
from bot.threads.inbox import NEW, read_items


def without_turned_down(context: Context, idyll: Idyll, triage: Sequence[Deed], files: Snapshot) -> list[Deed]:
    """Return the triage of the items that have had none turned down. The others are the owner's to decide."""
    if not triage:
        return []
    ids = _turned_down_ids(context, idyll)
    numbers = {str(item.number) for item in read_items(files, idyll.path(paths.INBOX)) if item.id in ids}
    return [deed for deed in triage if deed.arguments[1] not in numbers]  # as in `triage -- 3 plan`


def _turned_down_ids(context: Context, idyll: Idyll) -> set[str]:
    heads = []
    for pull in context.github.closed_pulls(branch=paths.STATE_BRANCH):
        marker = marker_of(pull.body)
        if marker and marker.basis and not pull.merge and not pull.fork:  # One that the bot closed has no basis.
            heads.append(pull.head)
    context.repository.fetch(commits=heads)
    ids: set[str] = set()
    for files in map(context.repository.snapshot, heads):
        for folder in context.lineage.folders_of(idyll.folder):
            with suppress(IdyllError):
                items = read_items(files, paths.resolve(folder, paths.INBOX))
                ids.update(item.id for item in items if item.state != NEW)
    return ids
