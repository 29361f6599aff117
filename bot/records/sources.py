"""Find the files that a `from:` line names, and tell which of those hold records."""

from collections.abc import Iterable

from bot.core import paths
from bot.core.errors import nearest
from bot.core.result import Reason
from bot.core.said import holds_words
from bot.core.snapshot import Snapshot
from bot.core.source_files import is_source
from bot.records.library import Source, holds_data
from bot.records.table import Doubt, code

_OWN_FILES = (paths.IDEAL, paths.STATE, paths.ATTEMPTS)
_NOT_RECORDS = ("readme.md", "template.md", "_template.md")


def find_sources(snapshot: Snapshot, folder: str, written: Iterable[str]) -> list[Source]:
    """Return the files and sections that the items of a `from:` line name.

    A file named outright is read whatever it is called. An item that matches nothing raises a `Doubt`.
    """
    sources: set[Source] = set()
    for item in written:
        pattern, heading = paths.split_section(item)
        base = paths.resolve(folder, pattern)
        matched = paths.select(snapshot, folder, [pattern])
        if not matched:
            raise _nothing_at(snapshot, folder, pattern)
        sources.update((path, heading) for path in record_files(snapshot, folder, matched, base))
    # A section isn't read again if its whole file is.
    return sorted((path, heading) for path, heading in sources if not heading or (path, "") not in sources)


def record_files(snapshot: Snapshot, folder: str, candidates: list[str], base: str = ".") -> list[str]:
    """Return the candidates that may hold records. `base` is the path that was asked for."""
    excluded_folders = _excluded_folders(snapshot, folder, base)
    plans_and_inbox = {paths.resolve(folder, name) for name in (paths.PLANS, paths.INBOX)}

    def may_hold_records(path: str) -> bool:
        name = path.rpartition("/")[2]
        if name in _OWN_FILES or path.startswith(excluded_folders) or holds_words(path):
            return False
        if paths.SOURCES in path and is_source(path, snapshot.files[path]):
            return False
        if path == base:
            return True
        if path in plans_and_inbox or name.lower() in _NOT_RECORDS or _is_hidden(path, name, base):
            return False
        is_linked_folder = "." not in name and not snapshot.files[path].regular
        return holds_data(name) or is_linked_folder

    return list(filter(may_hold_records, candidates))


def _excluded_folders(snapshot: Snapshot, folder: str, base: str) -> tuple[str, ...]:
    """Return the reserved folders and those of other idylls, whose records are their own unless `base` is in one."""
    idylls = [paths.parent(path) for path in snapshot.paths if path.endswith("/" + paths.IDEAL)]
    others = [idyll for idyll in idylls if not paths.inside(folder, idyll) and not paths.inside(base, idyll)]
    reserved_names = (paths.DECISIONS, *paths.RESERVED)
    reserved = [paths.resolve(idyll, name) for idyll in {folder, *idylls} for name in reserved_names]
    return tuple(f"{excluded}/" for excluded in others + reserved)


def _is_hidden(path: str, name: str, base: str) -> bool:
    """Return whether the part of a path below `base` marks a template, a hidden file or an editor's copy."""
    below = path[len(base) :]
    if base in (".", ""):
        below = f"/{path}"
    is_template = "/templates/" in below.lower()
    is_copy = name.startswith("~$") or "/logseq/bak/" in below or "/logseq/version-files/" in below
    return is_template or is_copy or "/." in below


def _nothing_at(snapshot: Snapshot, folder: str, pattern: str) -> Doubt:
    files = {paths.relative(folder, path) for path in snapshot.under(folder)[:20_000]}
    folders = {paths.parent(path) + "/" for path in files}
    fix = "Add the records there, or correct `from:`."
    if similar := nearest(pattern, (files | folders) - {"./", paths.IDEAL}, 0.75):
        fix = f"Did you mean {code(similar)}?"
    return Doubt(Reason.NO_EVIDENCE, f"There is nothing at {code(pattern)}.", fix)
