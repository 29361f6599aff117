"""Finds the entry that a verb acts on, and changes it by `FIELD=VALUE` words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.core.errors import IdyllError
from bot.core.saving import saved_as_before
from bot.core.snapshot import Blob, Snapshot
from bot.core.source_files import is_source
from bot.core.words import split_fields
from bot.progress.comparison import Comparison
from bot.render.report import result_data
from bot.sync.markers import Marker
from bot.threads.entries import Entry, entry_name_of, read_entry
from bot.threads.frontmatter import with_values
from bot.threads.messages import entry_data
from bot.threads.types import EntryType
from bot.verbs.shared.measures import compare_measures, new_warnings, only_moved
from bot.verbs.shared.session import Session

LONGEST_FIELD_NAME = 60


@dataclass(frozen=True)
class EntryEdit:
    """An entry with its new values, the change to its file if there is one, and the verdicts that this moves."""

    entry: Entry
    changes: Mapping[str, bytes]
    moved: Sequence[Comparison]
    warnings: Sequence[str] = ()
    """What the measures warn of now, and didn't before."""

    @property
    def data(self) -> dict[str, Any]:
        results = [result_data(comparison.criterion, comparison.after) for comparison in self.moved]
        return {**entry_data(self.entry), "moved": results}


def current_entry(session: Session) -> str:
    """Return the SET/NAME that an action has chosen, or that of the idyll's thread that the verb is in, or ''."""
    if session.entry:
        return session.entry
    key = session.issue_key
    if Marker(key).folder == session.idyll.folder:
        return entry_name_of(key)
    return ""


def split_pairs(words: Sequence[str], session: Session) -> tuple[str, list[tuple[str, str]]]:
    """Return the entry's name, which stands first, and each field with its value. A value runs to the next field."""
    if any(word.startswith("--") and word not in session.given for word in words):
        raise IdyllError("This verb has no such option. Write each change as `FIELD=VALUE`.")
    literal = set(session.given)
    if words and "/" in words[0].partition("=")[0]:  # it is SET/NAME, even if a `=` follows
        literal.add(words[0])
    name, fields = split_fields(words, literal)
    return " ".join(name), [(field.name, " ".join(field.words).strip()) for field in fields]


def accepted_values(pairs: Sequence[tuple[str, str]], entry_type: EntryType, session: Session) -> dict[str, str]:
    """Check typed fields against the register's type, and return their values as they are to be saved."""
    values = {}
    for typed_name, value in pairs:
        if not typed_name or len(typed_name) > LONGEST_FIELD_NAME or not typed_name.isprintable():
            raise IdyllError("Write each change as `FIELD=VALUE`, with a short name for the field.")
        name, kind = entry_type.field(typed_name)
        try:
            values[name] = kind.accept(value, name, session.scope.today)
        except IdyllError as error:
            raise IdyllError(error.message, entry_type.path) from None
        if name == "stage" and not values[name]:
            raise IdyllError(f"Name the stage, as in `stage={entry_type.stages[0]}`.")
    return values


def edit_entry(session: Session, snapshot: Snapshot, before: Entry, values: Mapping[str, str]) -> EntryEdit:
    """Give an entry new values. `snapshot` holds its note, which the session's files may not have yet."""
    path = before.path
    changes_stage = values.get("stage", before.stage) != before.stage
    if changes_stage and "since" not in values:
        values = {**values, "since": session.scope.today.isoformat()}

    content = saved_as_before(snapshot, path, with_values(snapshot.text(path), values, path))
    if is_source(path, snapshot.files.get(path)) or is_source(path, Blob.of(content)):
        raise IdyllError("A `run:` line here makes a source, which no verb may write. Edit the file yourself.", path)
    changes = {path: content}
    entry = read_entry(snapshot.with_changes(changes), before.type, path)
    if entry.mistake:
        raise entry.mistake
    if path in session.snapshot and session.snapshot.read(path) == content:
        return EntryEdit(entry, changes={}, moved=[])
    comparisons = compare_measures(session, changes)
    return EntryEdit(entry, changes, only_moved(comparisons), new_warnings(comparisons))
