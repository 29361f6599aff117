"""Takes one record's lines out of a file, and leaves every later edit as it is."""

from difflib import SequenceMatcher

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.verbs.shared.past_records import FileChange

EDITED_SINCE = (
    "This was changed after that record, and `undo` would lose the change, so nothing was done. "
    "Undo the later change first, edit the file by hand, or name another record."
)


def reverted(snapshot: Snapshot, file: FileChange) -> bytes | None:
    """Return the file without the record, or None if the record is all of it. Raise if a later edit is in the way."""
    if file.after is None:
        return (file.before or "").encode()
    now = snapshot.text(file.path)
    before = file.before
    if before is None and now == file.after:
        return None
    if before is None and file.path.rpartition("/")[2] == paths.INBOX:  # Its heading stays for the later items.
        before = file.after.rstrip("\n").rpartition("\n")[0] + "\n"
    if before is None:
        raise IdyllError(EDITED_SINCE, file.path)
    lines = _with_old_lines(before.split("\n"), file.after.split("\n"), now.split("\n"))
    if lines is None:
        raise IdyllError(EDITED_SINCE, file.path)
    return saved_as_before(snapshot, file.path, "\n".join(lines))


def _with_old_lines(before: list[str], after: list[str], now: list[str]) -> list[str] | None:
    """Put the old lines in place of each run that the record wrote. Return None if one no longer stands as written.

    Git's own merge would refuse wherever a neighbouring line has changed, as the next field of an entry often has.
    """
    if now == after:
        return before
    place: dict[int, int] = {}
    for start, now_start, size in SequenceMatcher(None, after, now).get_matching_blocks():
        place |= {start + offset: now_start + offset for offset in range(size)}
    lines = list(now)
    edits = SequenceMatcher(None, before, after).get_opcodes()
    for kind, old_start, old_end, start, end in reversed(edits):
        if kind == "equal":
            continue
        if start not in place:
            return None
        stop = place[start] + end - start
        has_gained_a_child = place.get(end) != stop and "".join(now[stop : stop + 1]).startswith((" ", "\t"))
        if now[place[start] : stop] != after[start:end] or has_gained_a_child:
            return None
        lines[place[start] : stop] = before[old_start:old_end]
    return lines
