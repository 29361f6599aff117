"""Finds the records that `undo` can take back. Git's history gives their order, and the files say which still stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.core import paths, said
from bot.core.repository import Edit, Revision
from bot.core.snapshot import Blob
from bot.core.text import decode, one_line
from bot.core.undoing import SUBJECT, UNDO, version_of, versions_taken_back
from bot.goal.find import idyll_folders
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
    """One file's text before and after a record. A new file has none before."""

    path: str
    before: str | None
    after: str

    @property
    def version(self) -> str:
        return version_of(self.path, self.after)

    @property
    def added(self) -> str:
        old_lines = set((self.before or "").split("\n"))
        return "\n".join(line for line in self.after.split("\n") if line not in old_lines)


@dataclass(frozen=True)
class PastRecord:
    """What one verb, or one action, recorded."""

    title: str
    files: Sequence[FileChange]
    committed: bool = True

    @property
    def path(self) -> str:
        return self.files[0].path


def standing_records(session: Session) -> Iterator[PastRecord]:
    """Yield the idyll's records, newest first, without those that were undone or are gone."""
    undone: Counter[str] = Counter()
    for subject, edits in _commits(session):
        for edit in edits:
            if edit.after and not edit.before and (name := _stamp(edit.path)) and name["kind"] == UNDO:
                undone.update(versions_taken_back(_text(edit.after)))
        for record in _records_in(session, subject, edits):
            versions = Counter(file.version for file in record.files)
            if versions & undone:
                undone -= versions
            elif any(_stands(session, file) for file in record.files):
                yield record


def _stands(session: Session, file: FileChange) -> bool:
    return file.path in session.snapshot and session.snapshot.text(file.path) != file.before


def _commits(session: Session) -> Iterator[tuple[str, Sequence[Edit]]]:
    """Yield each commit's subject and edits, newest first. The files that a shell hasn't committed come before all."""
    heads = _heads(session)
    if not session.request:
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
    edits = [edit for edit in edits if edit.after and _may_be_recorded(session, edit)]
    if edits and _SUBJECT.search(subject) and not subject.startswith(SUBJECT):
        yield PastRecord(subject, [_file_change(edit) for edit in edits])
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
        return bool(name and name["kind"] != UNDO and not edit.before)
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
    assert edit.after
    if edit.before:
        return FileChange(edit.path, _text(edit.before), _text(edit.after))
    return FileChange(edit.path, None, _text(edit.after))


def _title_of(file: FileChange) -> str:
    """Describe a record whose commit doesn't, by what it wrote."""
    words = file.added
    if said.holds_words(file.path):
        words = file.after.partition("\n---\n")[2]
    return one_line(re.sub(r"(?m)^---$", "", words), 80)


def _text(blob: Blob) -> str:
    return decode(blob.read())
