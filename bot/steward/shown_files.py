"""The files that the steward may read, and those that it is shown at once.

Its steps go into briefs, so it sees nothing of a hidden criterion.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from bot.core import paths
from bot.core.documents import size_of_text, text_of
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll
from bot.core.said import holds_words
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.progress.attempts import read_attempts
from bot.progress.progress import Progress
from bot.progress.state_file import attempt_lines
from bot.steward.consult import readable_files
from bot.threads.overview import read_overview
from bot.work.brief import without_hidden_ids

REVIEWS = "(reviews)"
"""Stands for a file that holds what reviewers asked of the latest candidates."""
RECENT_NOTES = 30
ROOM = 24_000
"""The most characters that are shown of the entries, and of contact. The rest can be read with the tools."""
TAIL = 5000
_DATED_NOTE = re.compile(r"\d{4}-\d\d-\d\d.*\.md")


def stewards_files(progress: Progress, files: Snapshot, reviews: str) -> Snapshot:
    """Return the files that the steward may read. Each line keeps its number, so that a citation holds."""
    idyll = progress.idyll
    left_out = [idyll.path(name) for name in (paths.STATE, paths.DECISIONS, paths.CORRECTIONS)]
    readable = readable_files(Scope(idyll, files, progress.report.today))
    hidden = hidden_files(idyll, files)
    kept = [path for path in readable if path not in hidden and not any(paths.inside(path, out) for out in left_out)]
    rewritten = {
        idyll.path(): _goal_text(idyll, files),
        idyll.path(paths.ATTEMPTS): _without_hidden_items(idyll, _attempts_text(progress, files)),
        REVIEWS: without_hidden_ids(idyll, reviews),
    }
    with suppress(IdyllError):  # The status names a list that can't be read.
        rewritten[idyll.path(paths.PLANS)] = _without_hidden_items(idyll, files.text(idyll.path(paths.PLANS)))
    changes = {path: text or None for path, text in rewritten.items()}
    return Snapshot({path: files.files[path] for path in kept}).with_changes(changes)


def shown_at_once(idyll: Idyll, files: Snapshot, since: str, skipped: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the path and text of each file for the prompt. All notes from the day `since` on are wanted."""
    yield idyll.path(), files.text(idyll.path())
    for path in [*map(idyll.path, ("SOUL.md", paths.MEMORY, paths.IDEAS, paths.ATTEMPTS)), REVIEWS]:
        with suppress(IdyllError):
            if text := files.text(path):
                yield path, text[-TAIL:]

    overview = read_overview(files, idyll.folder)
    entries = sorted(overview.entries, key=lambda entry: entry.final)
    yield from _within_room(files, [*(each.path for each in overview.types.values()), *(each.path for each in entries)])

    contact = [path for path in files.under(idyll.path(paths.CONTACT)) if path not in skipped]
    notes = sorted((path for path in contact if _DATED_NOTE.fullmatch(_name(path))), key=_name, reverse=True)
    wanted = [path for position, path in enumerate(notes) if position < RECENT_NOTES or _name(path) >= since]
    yield from reversed(list(_within_room(files, wanted)))


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _within_room(files: Snapshot, wanted: Iterable[str]) -> Iterator[tuple[str, str]]:
    room = ROOM
    for path in wanted:
        with suppress(IdyllError):
            size = size_of_text(files, path)
            if size <= min(room, ROOM // 4):
                yield path, text_of(files, path).strip()
                room -= size


def hidden_files(idyll: Idyll, files: Snapshot) -> set[str]:
    """Return the files that a hidden criterion protects, and the contact that no other criterion names."""
    hidden = [criterion for criterion in idyll.criteria if criterion.hidden]
    if not hidden:
        return set()
    visible = [criterion for criterion in idyll.criteria if not criterion.hidden]
    held_out = _sources(idyll, files, hidden) - _sources(idyll, files, visible)
    contact = {path for path in held_out if paths.inside(path, idyll.path(paths.CONTACT)) and not holds_words(path)}
    protected = [pattern for criterion in hidden for pattern in criterion.protect]
    return contact.union(paths.select(files, idyll.folder, protected))


def _sources(idyll: Idyll, files: Snapshot, criteria: Sequence[Criterion]) -> set[str]:
    patterns = [paths.split_section(source)[0] for criterion in criteria for source in criterion.sources]
    return set(paths.select(files, idyll.folder, patterns))


def _goal_text(idyll: Idyll, files: Snapshot) -> str:
    lines = files.text(idyll.path()).split("\n")
    for criterion in idyll.criteria:
        if criterion.hidden:
            lines[criterion.line - 1 : criterion.end] = [""] * (criterion.end - criterion.line + 1)
    return "\n".join(lines)


def _attempts_text(progress: Progress, files: Snapshot) -> str:
    """Return ATTEMPTS.md with the lines that are on their way there. A stranger's title is in none of them."""
    text = files.text(progress.idyll.path(paths.ATTEMPTS))
    written = {attempt.key for attempt in read_attempts(text)}
    if pending := [attempt for attempt in progress.record if attempt.key and attempt.key not in written]:
        text = (text or "# Attempts\n\n").removesuffix("\n") + f"\n{attempt_lines(pending)}"
    return text


def _without_hidden_items(idyll: Idyll, text: str) -> str:
    """Blank each line that names a hidden criterion, and the lines that are indented below it."""
    for criterion in idyll.criteria:
        if criterion.hidden:
            item = rf"(?im)^([ \t]*)(?=\S).*`{re.escape(criterion.id)}`.*(?:\n\1[ \t].*)*"
            text = re.sub(item, lambda match: "\n" * match[0].count("\n"), text)
    return text
