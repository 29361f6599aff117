"""Finds the records that `undo` can take back. Git's history gives their order, and the files say which still stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.core import paths, said
from bot.core.repository import Edit, Revision
from bot.core.snapshot import Blob
from bot.core.text import decode, one_line
from bot.core.undoing import SUBJECT, UNDO, version_of, versions_taken_back
from bot.goal.find import idyll_folders
from bot.records.names import READ_FROM
from bot.sync.messages import INBOX_TITLE
from bot.threads.routing import sender
from bot.verbs.shared.session import Session

# What `Session.new_record` writes, such as `2027-01-10-093000-attest-c4711_02.md`.
_STAMPED = re.compile(r"\d{4}-\d\d-\d\d-\d{6}(?:-(?P<kind>[a-z]{2,}))?(?:-c(?P<comment>\d+))?(?:_\d+)?\.md")
_FOLDER_OF_KIND = {None: paths.CONTACT, said.NAME: paths.SAID, "attest": paths.DECISIONS, "try": paths.DECISIONS}
# The subjects of the verbs' commits. An action joins those of its steps.
_SUBJECT = re.compile(r"(?:^|; )(?:Log (?:a note|[^=]+=)|Attest \S+: |Try: |(?:Set|Open) [^\s/]+/\S|Send to \S)")


@dataclass(frozen=True)
class FileChange:
    """One file's text before and after a record. A new file has none before, and one that it replaced none after."""

    path: str
    before: str | None
    after: str | None

    @property
    def version(self) -> str:
        return version_of(self.path, self.after or "")

    @property
    def added(self) -> str:
        old_lines = set((self.before or "").split("\n"))
        return "\n".join(line for line in (self.after or "").split("\n") if line not in old_lines)


@dataclass(frozen=True)
class PastRecord:
    """What one verb, one action or the reading of one remark recorded."""

    title: str
    files: Sequence[FileChange]
    committed: bool = True

    @property
    def written(self) -> list[FileChange]:
        """Its files, without those that a correction removed."""
        return [file for file in self.files if file.after is not None]

    @property
    def path(self) -> str:
        return self.written[0].path

    def only(self, files: Sequence[FileChange]) -> Self:
        """Return the part of it that is in some of its files. Only a whole correction knows what it replaced."""
        part = replace(self, files=files)
        if part.written == self.written:
            return part
        return replace(part, files=part.written, title="; ".join(map(_title_of, part.written)))


def standing_records(session: Session) -> Iterator[PastRecord]:
    """Yield the idyll's records, newest first, without those that were undone or are gone."""
    undone: Counter[str] = Counter()
    for subject, edits in _commits(session):
        taken_back = list(_taken_back_in(edits))
        undone.update(taken_back)
        for record in _records_in(session, subject, edits):
            left = []
            for file in record.files:
                if undone[file.version]:
                    undone -= Counter([file.version])
                    # If it was a correction, then what it replaced stands again.
                    undone -= Counter([version_of(file.path, file.before or "")]) & Counter(taken_back)
                else:
                    left.append(file)
            if any(_stands(session, file) for file in left):
                yield record.only(left)


def _taken_back_in(edits: Sequence[Edit]) -> Iterator[str]:
    """Yield the versions that the new `undo` decisions of one commit name."""
    for edit in edits:
        if edit.after and not edit.before and (name := _stamp(edit.path)) and name["kind"] == UNDO:
            yield from versions_taken_back(_text(edit.after))


def _stands(session: Session, file: FileChange) -> bool:
    if file.after is None:
        return False
    return file.path in session.snapshot and session.snapshot.text(file.path) != file.before


def _commits(session: Session) -> Iterator[tuple[str, Sequence[Edit]]]:
    """Yield each commit's subject and edits, newest first. What isn't committed yet comes before all."""
    heads = _heads(session)
    if session.request:
        yield from reversed(session.request.uncommitted)
    else:
        yield "", _uncommitted(session, heads)
    if not heads:
        return
    inboxes = [paths.resolve(folder, paths.INBOX) for folder in idyll_folders(session.snapshot)]
    places = [session.idyll.path(paths.CONTACT), session.idyll.path(paths.REGISTERS), *inboxes]
    for revision, edits in session.repository.history(heads, places):
        commits = [(revision, edits)]
        if head := _squashed_head(session, revision):
            commits = list(session.repository.history([head], places, exclude=revision.parents[0]))
        yield from ((commit.message.partition("\n")[0], its_edits) for commit, its_edits in commits)


def _heads(session: Session) -> Sequence[str]:
    """Return the commits that the session's files come from. A replay so sees the history that it saw at first."""
    repository = session.git()
    if not repository:
        return []
    if not session.request:
        return list(filter(None, [repository.resolve("HEAD")]))
    if commits := session.request.with_inbox().commits:
        return commits
    return list(filter(None, [session.request.base, repository.tip(paths.INBOX_BRANCH)]))


def _uncommitted(session: Session, heads: Sequence[str]) -> list[Edit]:
    new_files = set(session.snapshot.under(session.idyll.path(paths.CONTACT)))
    for head in heads:
        new_files -= session.repository.snapshot(head).files.keys()
    now = session.verifier.clock.now
    return [Edit(path, now, None, session.snapshot.files[path], "") for path in new_files]


def _squashed_head(session: Session, revision: Revision) -> str:
    """Return the last commit of the inbox's pull request that a commit squashes. A shell doesn't ask GitHub."""
    if session.request and revision.parents and revision.message.startswith(INBOX_TITLE):
        for pull in session.github.api.closed_pulls(branch=paths.INBOX_BRANCH):
            if pull.merge == revision.sha:
                session.repository.fetch(commits=[pull.head])
                return pull.head
    return ""


def _records_in(session: Session, subject: str, edits: Sequence[Edit]) -> Iterator[PastRecord]:
    """Yield a verb's commit as one record. In any other, such as a squash, each file that a verb wrote is one."""
    edits = [edit for edit in edits if _may_be_recorded(session, edit)]
    if _SUBJECT.search(subject):
        title = "; ".join(part for part in subject.split("; ") if not part.startswith(SUBJECT))
        yield PastRecord(title, [_file_change(edit) for edit in edits])
        return
    if subject.startswith(SUBJECT):  # What it brings back keeps its old place in the order.
        return
    for edit in sorted(edits, key=_place_in_time, reverse=True):
        if _is_a_verbs_file(session, edit.path) or (subject.startswith(INBOX_TITLE) and not _stamp(edit.path)):
            file = _file_change(edit)
            yield PastRecord(_title_of(file), [file], committed=bool(edit.commit))


def _may_be_recorded(session: Session, edit: Edit) -> bool:
    """Return whether a verb of this idyll can have made an edit: a new record, an entry's change or a sent item."""
    idyll = session.idyll
    if paths.inside(edit.path, idyll.path(paths.CONTACT)):
        name = _stamp(edit.path)
        return bool(name and name["kind"] != UNDO and not (edit.before and edit.after))
    if paths.inside(edit.path, idyll.path(paths.REGISTERS)):
        return edit.path.endswith(".md")
    if edit.path == idyll.path(paths.INBOX):
        return True
    signature = _file_change(edit).added.rstrip().rpartition("\n")[2].partition(": ")[0]
    if idyll.folder == ".":
        return " in /" not in signature
    return signature.endswith(sender("", idyll.folder))


def _is_a_verbs_file(session: Session, path: str) -> bool:
    name = _stamp(path)
    if not name or name["kind"] not in _FOLDER_OF_KIND:
        return False
    return paths.parent(path) == session.idyll.path(_FOLDER_OF_KIND[name["kind"]])


def _stamp(path: str) -> re.Match[str] | None:
    return _STAMPED.fullmatch(path.rpartition("/")[2])


def _place_in_time(edit: Edit) -> tuple[int, bool, str]:
    """Order the files of one commit: by their comments, and a comment's words before the readings in them."""
    name = _stamp(edit.path)
    if not name:
        return 0, False, ""
    return int(name["comment"] or 0), not (name["comment"] and said.holds_words(edit.path)), name[0]


def _file_change(edit: Edit) -> FileChange:
    return FileChange(edit.path, _text_if_any(edit.before), _text_if_any(edit.after))


def _text_if_any(blob: Blob | None) -> str | None:
    if blob:
        return _text(blob)
    return None


def _title_of(file: FileChange) -> str:
    """Describe a record whose commit doesn't, by what it wrote."""
    if said.holds_words(file.path):
        return one_line((file.after or "").partition("\n---\n")[2], 80)
    lines = [line for line in file.added.split("\n") if line.strip("- ") and not line.startswith((READ_FROM, "# "))]
    words = ", ".join(lines)
    if not _stamp(file.path):
        words = f"{file.path.rpartition('/')[2]}, {words}"
    return one_line(words, 80)


def _text(blob: Blob) -> str:
    return decode(blob.read())
