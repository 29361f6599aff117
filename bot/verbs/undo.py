"""`undo` takes a record back, and leaves a decision that says so."""

import re
from collections.abc import Sequence

import click

from bot.core import paths, undoing
from bot.core.decisions import decision_text
from bot.core.doc import Doc
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Measure
from bot.core.said import holds_words, read_said
from bot.core.text import closing_quote, listing, one_line
from bot.progress.comparison import Comparison
from bot.render.report import result_data
from bot.sync.remark_origin import origin_of
from bot.threads.entries import locate_entry
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.measures import compare_measures, moved_list, only_moved
from bot.verbs.shared.past_records import PastRecord, standing_records
from bot.verbs.shared.reverting import reverted
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session

_WORD = re.compile(r"\w+(?:[.,:-]\w+)*")
"""A word, a number or a date. `81` is no part of `81.4`."""


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("words", nargs=-1, metavar="[RECORD]")
@pass_session
def command(session: Session, words: tuple[str, ...]) -> Reply:
    """Take back the last record, and answer with the verdicts that this moved.

    It takes back `log`, `say`, `set`, `open`, `attest`, `try` and `send`. Give it again to go further back. RECORD
    names an earlier one by its path, a part of that, or some of its words. What else was recorded with it then stays.
    """
    record = _find_record(session, " ".join(words).strip())
    files = [file for file in record.files if (file.path in session.snapshot) == (file in record.written)]
    path = session.new_record(paths.DECISIONS, undoing.UNDO)
    changes = {file.path: reverted(session.snapshot, file) for file in files}
    changes[path] = _decision(session, record).encode()

    ids = [criterion.id for criterion in session.idyll.criteria if isinstance(criterion.procedure, Measure | Ask)]
    moved = only_moved(compare_measures(session, changes, ids))
    data = {
        "path": path,
        "undone": [file.path for file in files],
        "moved": [result_data(comparison.criterion, comparison.after) for comparison in moved],
    }
    return Reply(_undone_doc(record, moved), data, [Commit(f"{undoing.SUBJECT}{_short(record)}", changes)])


def _find_record(session: Session, named: str) -> PastRecord:
    if not named:
        return _last_record(session)

    earlier = []
    for record in standing_records(session):
        for file in record.written:
            if named in (file.path, paths.relative(session.idyll.folder, file.path)):
                return record.only([file])
        earlier.append(record)
    matches = _with_words(earlier, named)
    if not matches:
        matches = [record for record in earlier if any(named in file.path for file in record.written)]
    if not matches:
        raise IdyllError(f"No record that still stands has `{named}` in its path or its words.")
    matches = [_named_part(record, named) for record in matches]
    newest_by_path = {record.path: record for record in reversed(matches)}
    if len(newest_by_path) > 1:
        names = listing([f"`{path}`" for path in reversed(newest_by_path)], most=5)
        raise IdyllError(f"`{named}` fits more than one record, so nothing was done. Name one of {names}.")
    return matches[0]


def _last_record(session: Session) -> PastRecord:
    """Return the newest record. In a thread, other entries' changes and words from elsewhere are passed over."""
    records = (record for record in standing_records(session) if not _came_with_a_command(session, record))
    if session.request and session.request.by_steward:  # The last record is the remark that asks for this.
        records = (record for record in records if not holds_words(record.path))
    if entry := current_entry(session):
        records = (record for record in records if not _is_about_another(session, record, entry))
    if last := next(records, None):
        return last
    raise IdyllError("There is no record to take back.")


def _came_with_a_command(session: Session, record: PastRecord) -> bool:
    """Such words are kept after their command's record, though that is the one which the writer would take back."""
    return holds_words(record.path) and bool(origin_of(session.snapshot, record.path).commands)


def _is_about_another(session: Session, record: PastRecord, entry: str) -> bool:
    if holds_words(record.path):
        return read_said(session.snapshot, record.path).entry != entry
    _, own_path, _ = locate_entry(session.snapshot, session.idyll.folder, entry)
    entries = [file.path for file in record.files if paths.inside(file.path, session.idyll.path(paths.REGISTERS))]
    return bool(entries) and own_path not in entries


def _named_part(record: PastRecord, named: str) -> PastRecord:
    """Return the files that the words name, or the whole record if they name none by itself."""
    files = []
    for file in record.written:
        if named in file.path or _words_of(named) <= _words_of(f"{file.path.removesuffix('.md')} {file.added}"):
            files.append(file)
    return record.only(files or record.written)


def _with_words(records: Sequence[PastRecord], named: str) -> list[PastRecord]:
    """Return the records that hold all the words. A reading is preferred to the remark that it was read from."""
    wanted = _words_of(named)
    matches = []
    for record in records:
        text = " ".join([record.title, *(file.added for file in record.files)])
        if wanted and wanted <= _words_of(text):
            matches.append(record)
    return [record for record in matches if not holds_words(record.path)] or matches


def _words_of(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _decision(session: Session, record: PastRecord) -> str:
    """Return the decision's file. It keeps the text of a record that Git never had."""
    fields = {
        "record": paths.relative(session.idyll.folder, record.path),
        undoing.VERSIONS: " ".join(file.version for file in record.files),
    }
    note = ""
    if not record.committed:
        note = record.files[0].after or ""
    return decision_text(undoing.UNDO, session.scope.today, session.who(), fields, note)


def _short(record: PastRecord) -> str:
    """Return what the commit's subject calls the record. Kept words stay out of it, since they may be anyone's.

    It has no semicolon, which in a subject begins the next verb.
    """
    if holds_words(record.path):
        return record.path
    return one_line(record.title, 80).replace(";", ",")


def _undone_doc(record: PastRecord, moved: Sequence[Comparison]) -> Doc:
    opening = f"Took back {closing_quote(record.title)}"
    if len(record.written) < len(record.files):
        opening += " What it had replaced is back."
    if not moved:
        opening += " No measured verdict moved."
    if not moved and holds_words(record.path):
        opening += " Those were only words: `idyll undo` again takes back the record before them."
    return [opening, moved_list(moved)]
