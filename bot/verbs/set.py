"""`set` starts an entry, or changes its stage or fields."""

from collections.abc import Sequence

import click

from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.words import split_fields
from bot.render.report import warnings
from bot.threads import messages
from bot.threads.entries import Entry, find_entry, locate_entry, new_note, read_entry, similar_entry, with_remark
from bot.verbs.shared.entry import accepted_values, current_entry, edit_entry, split_pairs
from bot.verbs.shared.measures import moved_list
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session

NOTE = "--note"


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("typed", nargs=-1, required=True, metavar=f"[SET/NAME] FIELD=VALUE... [{NOTE} WORDS]")
@click.option("--new", is_flag=True, help="Start the entry even though another has a similar name.")
@pass_session
def command(session: Session, typed: tuple[str, ...], new: bool) -> Reply:
    """Change an entry's stage or fields, and start it if there is none. In a thread, the entry needn't be named.

    A value replaces the old one, and `FIELD=` clears it. The words of --note go at the end of the entry.
    """
    words, remark = _split_off_remark(typed, session)
    typed_name, pairs = split_pairs(words, session)
    if not pairs and not remark:
        raise IdyllError("Write each change as `FIELD=VALUE`.")
    snapshot, before = _find_or_start(session, typed_name, new)
    values = accepted_values(pairs, before.type, session)
    snapshot = with_remark(snapshot, before.path, remark, session.scope.today)
    edit = edit_entry(session, snapshot, before, values)

    commits = []
    if edit.changes:
        commits.append(Commit(f"Set {edit.entry.name}: {messages.pairs(values) or 'a note'}", edit.changes))
    is_new = before.path not in session.snapshot
    opening = messages.changed(before, values, bool(edit.changes), bool(remark))
    if is_new:
        opening = messages.started(edit.entry, values)
    return Reply([opening, moved_list(edit.moved), *warnings(edit.warnings)], edit.data | {"new": is_new}, commits)


def _split_off_remark(typed: Sequence[str], session: Session) -> tuple[list[str], str]:
    """Return the other words, and those of `--note`. They need no quotes, so they run to the next field."""
    for index, word in enumerate(typed):
        option, _, attached = word.partition("=")
        if option != NOTE or word in session.given:
            continue
        following = list(filter(None, [attached, *typed[index + 1 :]]))
        remark, _ = split_fields(following, {*session.given, *following[:1]})
        return [*typed[:index], *following[len(remark) :]], " ".join(remark)
    return list(typed), ""


def _find_or_start(session: Session, typed_name: str, surely_new: bool) -> tuple[Snapshot, Entry]:
    """Return the entry, and files that hold its note. Only an entry that was named outright can be started."""
    snapshot = session.snapshot
    folder = session.idyll.folder
    if "/" not in typed_name:
        return snapshot, find_entry(snapshot, folder, _current_name(session, typed_name))
    entry_type, path, title = locate_entry(snapshot, folder, typed_name)
    if path not in snapshot:
        similar = similar_entry(snapshot, entry_type, title)
        if similar and not surely_new:
            raise IdyllError(f"There is no entry `{typed_name}`. Did you mean `{similar}`? If not, add `--new`.")
        snapshot = snapshot.with_changes({path: new_note(entry_type, path, title, session.scope.today)})
    return snapshot, read_entry(snapshot, entry_type, path)


def _current_name(session: Session, stray_words: str) -> str:
    """Return the SET/NAME of the entry that the verb is about, where none was typed."""
    if stray_words:
        fix = "Name an entry as SET/NAME. A field's name with spaces takes `_`, as in `last_contact=today`."
        raise IdyllError(f"`{stray_words}` is neither an entry nor `FIELD=VALUE`. {fix}")
    if name := current_entry(session):
        return name
    if session.in_action:
        raise IdyllError("Say this in an entry's thread, or add `--entry SET/NAME`.")
    raise IdyllError("Say this in an entry's thread, or name the entry first: `idyll set SET/NAME FIELD=VALUE`.")
